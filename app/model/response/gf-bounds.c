/* A response of which some values are known only as bounds. */
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/design/gf-model-frame.h"
#include "model/family/gf-kernel.h"
#include "model/response/gf-response-private.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const GfSpec *spec;
  const GfSample *sample;
  gsize n;
  double *y, *lower, *upper;
  const double *source; /* If the response transforms one column, that column's numbers. */
  GfProgress *progress;
  GError **error;
} Reading;

static const GfColumn *
find_bounded_column (const GfSpec *spec, const GfSample *sample)
{
  for (const char *const *name = gf_expr_get_columns (spec->response->expr); *name != NULL; name++)
    {
      const GfColumn *column = gf_table_lookup (gf_sample_get_table (sample), *name);

      if (gf_column_get_bounds (column) != NULL)
        return column;
    }
  return NULL;
}

gboolean
gf_response_may_have_bounds (const GfSpec *spec, const GfSample *sample)
{
  return gf_spec_has_bounds (spec) || find_bounded_column (spec, sample) != NULL;
}

gboolean
gf_response_check_bounded_cells (const GfSpec *spec, const GfSample *sample, GError **error)
{
  const GfColumn *column =
      gf_family_has (spec->family, GF_TRAIT_BOUNDS) ? NULL : find_bounded_column (spec, sample);

  for (gsize i = 0; column != NULL && i < gf_sample_get_n_rows (sample); i++)
    if (gf_column_get_bounds (column)[gf_sample_get_row (sample, i)] != GF_CELL_EXACT)
      {
        g_set_error (
            error, GF_ERROR, GF_ERROR_MODEL,
            /* Translators: the response, and a family such as "Poisson". */
            _ ("“%s” has cells that are only bounds, which the %s family cannot take. Choose "
               "a family for measurements, such as log-normal."),
            gf_column_get_name (column), _ (spec->family->title));
        return FALSE;
      }
  return TRUE;
}

/* Whether a larger value in the column is a smaller one of the response, as with 1 / y. */
static gboolean
is_reversed (const Reading *self, gsize i)
{
  double slope = 1;

  if (self->source != NULL)
    gf_expr_apply (self->spec->response->expr, self->source[gf_sample_get_row (self->sample, i)],
                   &slope);
  return slope < 0;
}

static void
open_end (Reading *self, gsize i, gboolean upwards)
{
  if (upwards != is_reversed (self, i))
    self->upper[i] = HUGE_VAL;
  else
    self->lower[i] = -HUGE_VAL;
}

static char *
list_rows (const GArray *rows)
{
  return gf_format_rows ((const guint32 *) (gconstpointer) rows->data, rows->len);
}

/* A plain column of other ends is transformed as the response is. */
static gboolean
read_other_ends (Reading *self)
{
  const GfSpec *spec = self->spec;
  const char *name = gf_expr_get_column (spec->up_to);
  g_autoptr (GfExpr) expr =
      self->source != NULL && name != NULL ? gf_expr_new_renamed (
          spec->response->expr, gf_expr_get_columns (spec->response->expr)[0], name)
                                           : gf_expr_ref (spec->up_to);
  g_autoptr (GfColumn) ends =
      gf_expr_evaluate (expr, gf_sample_get_table (self->sample), self->progress, self->error);
  g_autoptr (GArray) wrong = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree char *rows = NULL;
  gboolean reversed = FALSE;

  if (ends == NULL)
    return FALSE;
  for (gsize i = 0; i < self->n; i++)
    reversed |= is_reversed (self, i);
  for (gsize i = 0; i < self->n; i++)
    {
      guint32 row = gf_sample_get_row (self->sample, i);
      double end = gf_column_get_numbers (ends)[row];

      self->lower[i] = fmax (reversed ? end : self->y[i], -HUGE_VAL);
      self->upper[i] = fmin (reversed ? self->y[i] : end, HUGE_VAL);
      if (self->lower[i] > self->upper[i])
        g_array_append_val (wrong, row);
    }
  if (wrong->len == 0)
    return TRUE;
  rows = list_rows (wrong);
  g_set_error (self->error, GF_ERROR, GF_ERROR_MODEL,
               /* Translators: two columns, and rows such as "rows 3 and 7". */
               _ ("“%s” is the upper end of an interval that starts at “%s”, but is smaller in %s. "
                  "Check which column holds which end."),
               gf_expr_get_text (spec->up_to), spec->response->label, rows);
  return FALSE;
}

/* Opens one end of the rows in which @condition has the value @when. */
static gboolean
read_condition (Reading *self, const GfExpr *condition, double when, gboolean upwards)
{
  g_autoptr (GBytes) bytes =
      gf_model_frame_evaluate_numbers (condition, self->sample, self->progress, self->error);
  const double *values = bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;

  for (gsize i = 0; values != NULL && i < self->n; i++)
    if (values[i] == when)
      open_end (self, i, upwards);
    else if (values[i] != 1 - when)
      {
        g_set_error (self->error, GF_ERROR, GF_ERROR_MODEL,
                     /* Translators: a column, the same again, and one of its values. */
                     _ ("“%s” holds other values than 0 and 1. Say which of them is meant, as in "
                        "%s == %s."),
                     gf_expr_get_text (condition), gf_expr_get_text (condition),
                     gf_format_exact (values[i]).text);
        return FALSE;
      }
  return values != NULL;
}

static gboolean
read_cells (Reading *self, const GfColumn *column)
{
  const gint8 *bounds = gf_column_get_bounds (column);

  if (gf_expr_get_columns (self->spec->response->expr)[1] != NULL)
    {
      g_set_error (self->error, GF_ERROR, GF_ERROR_MODEL,
                   _ ("“%s” has cells that are only bounds, so the response cannot combine it with "
                      "other columns. Use it alone; a divisor can be an offset."),
                   gf_column_get_name (column));
      return FALSE;
    }
  for (gsize i = 0; i < self->n; i++)
    if (bounds[gf_sample_get_row (self->sample, i)] != GF_CELL_EXACT)
      open_end (self, i, bounds[gf_sample_get_row (self->sample, i)] == GF_CELL_ABOVE);
  return TRUE;
}

/* An end at the edge of the family's range is open. Each row is given a value in its interval.
 * Returns how many rows are not exact, and counts those that are open at each end. */
static gsize
settle_rows (Reading *self, gsize *n_open)
{
  const GfKernel *kernel = self->spec->family->kernel;
  double least = kernel->support != GF_SUPPORT_REAL ? 0 : -HUGE_VAL;
  double most = kernel->support == GF_SUPPORT_OPEN_UNIT ? 1 : HUGE_VAL;
  gsize n_bounded = 0;

  for (gsize i = 0; i < self->n; i++)
    {
      double lower = self->lower[i], upper = self->upper[i];

      self->y[i] = lower;
      if (lower == upper)
        continue;
      n_bounded++;
      n_open[0] += lower <= least;
      n_open[1] += upper >= most;
      self->lower[i] = lower <= least ? -HUGE_VAL : lower;
      self->upper[i] = upper >= most ? HUGE_VAL : upper;
      self->y[i] = upper >= most    ? (isinf (lower) ? upper : lower)
                   : lower <= least ? upper
                                    : lower / 2 + upper / 2;
    }
  return n_bounded;
}

static gboolean
check_rows (const Reading *self, const gsize *n_open)
{
  const GfSpec *spec = self->spec;
  g_autoptr (GArray) empty = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree char *rows = NULL;

  for (gsize i = 0; i < self->n; i++)
    if (isinf (self->lower[i]) && isinf (self->upper[i]))
      g_array_append_vals (empty, &(guint32){ gf_sample_get_row (self->sample, i) }, 1);

  if (empty->len > 0)
    g_set_error (self->error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: the response, and rows such as "rows 3 and 7". */
                 _ ("The bounds of “%s” rule nothing out in %s, as with a time of 0 that is still "
                    "running. Leave those rows out."),
                 spec->response->label, rows = list_rows (empty));
  else if (n_open[1] == self->n)
    g_set_error (self->error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("Every value of “%s” is only a lower bound, as when the event never happened, "
                    "so there is nothing to estimate from. Check which value marks the event."),
                 spec->response->label);
  else if (n_open[0] == self->n)
    g_set_error (self->error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("Every value of “%s” is only an upper bound, so there is nothing to estimate "
                    "from. Check which rows are marked as below the limit."),
                 spec->response->label);
  else
    return TRUE;
  return FALSE;
}

static gboolean
read_rows (Reading *self)
{
  const GfSpec *spec = self->spec;
  const GfExpr *expr = spec->response->expr;
  const GfTable *table = gf_sample_get_table (self->sample);
  const GfColumn *bounded = find_bounded_column (spec, self->sample);
  g_autoptr (GfColumn) column =
      spec->up_to != NULL
          ? gf_expr_evaluate (expr, table, self->progress, self->error)
          : gf_model_frame_evaluate (expr, self->sample, self->progress, self->error);
  const double *values = column != NULL ? gf_column_get_numbers (column) : NULL;

  if (values == NULL)
    return FALSE;
  if (gf_expr_get_column (expr) == NULL && gf_expr_get_columns (expr)[1] == NULL)
    self->source = gf_column_get_numbers (gf_table_lookup (table, gf_expr_get_columns (expr)[0]));
  for (gsize i = 0; i < self->n; i++)
    self->y[i] = self->lower[i] = self->upper[i] = values[gf_sample_get_row (self->sample, i)];
  return (spec->up_to == NULL || read_other_ends (self))
         && (spec->event == NULL || read_condition (self, spec->event, 0, TRUE))
         && (spec->at_most == NULL || read_condition (self, spec->at_most, 1, FALSE))
         && (bounded == NULL || read_cells (self, bounded));
}

gboolean
gf_response_read_bounds (GfResponse *self, GBytes **bounds, const GfSpec *spec,
                         const GfSample *sample, GfProgress *progress, GError **error)
{
  gsize n = self->n_rows, n_open[2] = { 0 };
  g_autofree double *y = gf_memory_new (double, n, error);
  g_autofree double *ends = y != NULL ? gf_memory_new (double, 2 * n, error) : NULL;
  Reading reading = { spec, sample, n, y, ends, NULL, NULL, progress, error };

  if (ends == NULL)
    return FALSE;
  reading.upper = ends + n;
  if (!read_rows (&reading))
    return FALSE;
  if (settle_rows (&reading, n_open) > 0)
    {
      if (!check_rows (&reading, n_open))
        return FALSE;
      *bounds = g_bytes_new_take (g_steal_pointer (&ends), 2 * n * sizeof (double));
    }
  self->y_bytes = g_bytes_new_take (g_steal_pointer (&y), n * sizeof (double));
  return TRUE;
}
