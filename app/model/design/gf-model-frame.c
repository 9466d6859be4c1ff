#include "model/design/gf-model-frame.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"

#include <glib/gi18n.h>

GfColumn *
gf_model_frame_evaluate (const GfExpr *expr, const GfSample *sample, GfProgress *progress,
                         GError **error)
{
  g_autoptr (GfColumn) column =
      gf_expr_evaluate (expr, gf_sample_get_table (sample), progress, error);
  g_autoptr (GArray) undefined = NULL;
  g_autofree char *rows = NULL;

  if (column == NULL || gf_expr_get_column (expr) != NULL || gf_column_get_n_missing (column) == 0)
    return g_steal_pointer (&column);

  undefined = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (gsize i = 0; i < gf_sample_get_n_rows (sample); i++)
    {
      guint32 row = gf_sample_get_row (sample, i);

      if (gf_column_is_missing (column, row))
        g_array_append_val (undefined, row);
    }
  if (undefined->len == 0)
    return g_steal_pointer (&column);

  rows = gf_format_rows ((guint32 *) (gpointer) undefined->data, undefined->len);
  g_set_error (
      error, GF_ERROR, GF_ERROR_MODEL,
      /* Translators: a transform such as log(x), then a phrase such as "rows 3 and 7". */
      _ ("%s is undefined in %s, as with the log of 0, the root of a negative number or a division "
         "by 0. Use the column as it is, choose another transform, or leave those rows out."),
      gf_expr_get_text (expr), rows);
  return NULL;
}

gboolean
gf_model_frame_check_magnitude (const GfVariable *variable, double size, GError **error)
{
  if (size > GF_MAX_MAGNITUDE)
    g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                 _ ("“%s” has values beyond 1e140, which are too large to compute with. Use larger "
                    "units, or its logarithm."),
                 variable->label);
  else if (size > 0 && size < 1 / GF_MAX_MAGNITUDE)
    g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                 _ ("“%s” varies by less than 1e-140, which is too little to compute with. Use "
                    "smaller units, or its logarithm."),
                 variable->label);
  else
    return TRUE;
  return FALSE;
}

static gboolean
check_numbers (const GfColumn *column, const GfExpr *expr, GError **error)
{
  if (gf_column_get_type (column) != GF_COLUMN_CATEGORY)
    return TRUE;

  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               _ ("“%s” holds categories, but the model needs numbers there. Choose another "
                  "column, or change its type on the Data page."),
               gf_expr_get_text (expr));
  return FALSE;
}

GBytes *
gf_model_frame_evaluate_numbers (const GfExpr *expr, const GfSample *sample, GfProgress *progress,
                                 GError **error)
{
  g_autoptr (GfColumn) column = gf_model_frame_evaluate (expr, sample, progress, error);
  const guint32 *rows = gf_sample_get_rows (sample);
  gsize n = gf_sample_get_n_rows (sample);
  const double *numbers;
  double *gathered;

  if (column == NULL || !check_numbers (column, expr, error))
    return NULL;
  if (rows == NULL)
    return g_bytes_ref (gf_column_get_bytes (column));

  if ((gathered = gf_memory_new (double, n, error)) == NULL)
    return NULL;
  numbers = gf_column_get_numbers (column);
  for (gsize i = 0; i < n; i++)
    gathered[i] = numbers[rows[i]];
  return g_bytes_new_take (gathered, n * sizeof (double));
}

static GfColumn *
evaluate (const GfExpr *expr, const GfTable *table, const GfSample *sample, GfProgress *progress,
          GError **error)
{
  if (sample != NULL)
    return gf_model_frame_evaluate (expr, sample, progress, error);
  return gf_expr_evaluate (expr, table, progress, error);
}

static void
take_column (GfFrameColumn *values, GfColumn *column)
{
  g_clear_pointer (&values->column, gf_column_unref);
  values->column = column;
  values->numbers = gf_column_get_numbers (column);
  values->codes = gf_column_get_codes (column);
}

gboolean
gf_frame_column_make_categories (GfFrameColumn *values, GError **error)
{
  GfColumn *column;

  if (gf_column_get_type (values->column) == GF_COLUMN_CATEGORY)
    return TRUE;
  if ((column = gf_column_new_as_categories (values->column, error)) != NULL)
    take_column (values, column);
  return column != NULL;
}

guint
gf_model_frame_find (const GfModelFrame *self, const GfVariable *variable)
{
  guint i = 0;

  while (i < self->n_variables && !g_str_equal (self->variables[i].variable->text, variable->text))
    i++;
  return i;
}

static gboolean
add_variable (GfModelFrame *self, const GfVariable *variable, const GfTable *table,
              const GfSample *sample, GfProgress *progress, GError **error)
{
  GfFrameColumn *values;
  GfColumn *column;

  if (gf_model_frame_find (self, variable) < self->n_variables)
    return TRUE;
  if ((column = evaluate (variable->expr, table, sample, progress, error)) == NULL)
    return FALSE;

  self->variables = g_renew (GfFrameColumn, self->variables, self->n_variables + 1);
  values = &self->variables[self->n_variables++];
  *values = (GfFrameColumn){ .variable = variable };
  take_column (values, column);

  if (variable->kind == GF_VARIABLE_FACTOR)
    return gf_frame_column_make_categories (values, error);
  return variable->kind == GF_VARIABLE_PLAIN || check_numbers (column, variable->expr, error);
}

static gboolean
add_offset (GfModelFrame *self, const GfExpr *expr, const GfTable *table, const GfSample *sample,
            GfProgress *progress, GError **error)
{
  g_autoptr (GfColumn) column = evaluate (expr, table, sample, progress, error);
  gboolean first = self->offset == NULL;
  const double *numbers;

  if (column == NULL || !check_numbers (column, expr, error))
    return FALSE;
  if (first && (self->offset = gf_memory_new (double, self->n_rows, error)) == NULL)
    return FALSE;

  numbers = gf_column_get_numbers (column);
  for (gsize i = 0; i < self->n_rows; i++)
    self->offset[i] = (first ? 0 : self->offset[i]) + numbers[gf_model_frame_get_row (self, i)];
  return TRUE;
}

GfModelFrame *
gf_model_frame_new (const GfFormula *formula, const GfTable *table, const GfSample *sample,
                    GfProgress *progress, GError **error)
{
  g_autoptr (GfModelFrame) self = g_atomic_rc_box_new0 (GfModelFrame);

  self->n_rows = sample != NULL ? gf_sample_get_n_rows (sample) : gf_table_get_n_rows (table);
  if (sample != NULL && (self->rows = gf_sample_get_rows (sample)) != NULL)
    self->row_bytes = g_bytes_ref (gf_sample_get_bytes (sample));

  for (guint i = 0; i < formula->terms->len; i++)
    {
      const GfTerm *term = formula->terms->pdata[i];

      for (guint j = 0; j < term->variables->len; j++)
        if (!add_variable (self, term->variables->pdata[j], table, sample, progress, error))
          return NULL;
    }
  for (guint i = 0; i < formula->offsets->len; i++)
    if (!add_offset (self, formula->offsets->pdata[i], table, sample, progress, error))
      return NULL;
  return g_steal_pointer (&self);
}

GfModelFrame *
gf_model_frame_new_permuted (const GfModelFrame *frame, const guint32 *positions, GError **error)
{
  g_autofree guint32 *rows = gf_memory_new (guint32, frame->n_rows, error);
  double *offset = NULL;
  GfModelFrame *self;

  if (rows == NULL
      || (frame->offset != NULL && !(offset = gf_memory_new (double, frame->n_rows, error))))
    return NULL;
  self = g_atomic_rc_box_new (GfModelFrame);
  *self = *frame;
  self->offset = offset;
  for (gsize i = 0; i < frame->n_rows; i++)
    {
      rows[i] = gf_model_frame_get_row (frame, positions[i]);
      if (offset != NULL)
        offset[i] = frame->offset[positions[i]];
    }
  self->rows = rows;
  self->row_bytes = g_bytes_new_take (g_steal_pointer (&rows), frame->n_rows * sizeof *rows);

  self->variables = g_memdup2 (frame->variables, frame->n_variables * sizeof (GfFrameColumn));
  for (GfFrameColumn *values = self->variables; values < self->variables + self->n_variables;
       values++)
    {
      gf_column_ref (values->column);
      values->levels = g_memdup2 (values->levels,
                                  (gf_column_get_n_levels (values->column) + 1) * sizeof (gint32));
    }
  return self;
}

GfModelFrame *
gf_model_frame_ref (GfModelFrame *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_frame (gpointer data)
{
  GfModelFrame *self = data;

  for (guint i = 0; i < self->n_variables; i++)
    {
      gf_column_unref (self->variables[i].column);
      g_free (self->variables[i].levels);
    }
  g_free (self->variables);
  g_free (self->offset);
  g_clear_pointer (&self->row_bytes, g_bytes_unref);
}

void
gf_model_frame_unref (GfModelFrame *self)
{
  g_atomic_rc_box_release_full (self, clear_frame);
}
