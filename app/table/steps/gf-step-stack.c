/* The step that puts several columns one beneath the other, as R's stack () does. */
#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "table/steps/gf-step-private.h"

#include <glib/gi18n.h>

typedef struct
{
  const GfStepInput *input;
  GPtrArray *stacked; /* Lent by the table, as is the next. */
  GfColumn *model;    /* The first of them that has a cell. */
  GHashTable *names;  /* Of the stacked columns. */

  /* For each new row, its old row and the position of its column among the stacked. */
  gsize n_rows;
  guint32 *rows;
  gint32 *groups;
  GBytes *group_bytes;
} Stack;

static void
clear_stack (Stack *self)
{
  g_ptr_array_unref (self->stacked);
  g_hash_table_unref (self->names);
  g_free (self->rows);
  g_clear_pointer (&self->group_bytes, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Stack, clear_stack)

static gsize
count_cells (const GfColumn *column)
{
  return gf_column_get_n_rows (column) - gf_column_get_n_missing (column);
}

static gboolean
check_alike (const GfColumn *model, const GfColumn *column, GError **error)
{
  const char *unit = gf_column_get_unit (model), *other_unit = gf_column_get_unit (column);

  if (gf_column_get_type (model) != gf_column_get_type (column))
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 _ ("“%s” and “%s” cannot be stacked, since their types differ. Treat both as "
                    "numbers, or both as categories."),
                 gf_column_get_name (model), gf_column_get_name (column));
  else if (unit != NULL && other_unit != NULL && !g_str_equal (unit, other_unit))
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 /* Translators: a column and its unit, twice. */
                 _ ("“%s” (%s) and “%s” (%s) cannot be stacked, since their units differ."),
                 gf_column_get_name (model), unit, gf_column_get_name (column), other_unit);
  else
    return TRUE;
  return FALSE;
}

static gboolean
find_columns (Stack *self, GError **error)
{
  for (const char *const *name = self->input->words + 2; *name != NULL; name++)
    {
      GfColumn *column = gf_table_find (self->input->table, *name, error);

      if (column == NULL || !gf_column_check_usable (column, error))
        return FALSE;
      if (!g_hash_table_add (self->names, (char *) gf_column_get_name (column)))
        {
          g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                       _ ("“%s” is named twice among the columns to stack."), *name);
          return FALSE;
        }

      g_ptr_array_add (self->stacked, column);
      self->n_rows += count_cells (column);
      if (count_cells (column) == 0)
        continue;
      self->model = self->model != NULL ? self->model : column;
      if (!check_alike (self->model, column, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
check_size (const Stack *self, GError **error)
{
  const GfTable *table = self->input->table;
  guint64 most = gf_table_get_n_parts (table);

  for (gsize row = 0; row < gf_table_get_n_rows (table); row++)
    most = MAX (most, (guint64) gf_table_get_origin (table, row) + 1);

  if (self->model == NULL)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE,
                         _ ("The columns to stack are empty, so no rows would be left."));
  else if (self->n_rows > GF_MAX_ROWS || most * self->stacked->len >= GF_NO_ROW)
    g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                 _ ("The stacked table would have more than %s million rows, which is Goodfit’s "
                    "limit. Stack fewer columns."),
                 gf_format_count (GF_MAX_ROWS / 1e6).text);
  else
    return TRUE;
  return FALSE;
}

/* The names of the stacked columns are free again. */
static gboolean
check_names (const Stack *self, GError **error)
{
  const char *const *words = self->input->words;

  for (guint i = 0; i < 2; i++)
    if (!g_hash_table_contains (self->names, words[i])
        && !gf_step_check_name (self->input->table, words[i], error))
      return FALSE;
  if (!g_str_equal (words[0], words[1]))
    return TRUE;

  g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE,
                       _ ("The two new columns need different names."));
  return FALSE;
}

static gboolean
list_rows (Stack *self, GError **error)
{
  gsize next = 0;

  if ((self->rows = gf_memory_new (guint32, self->n_rows, error)) == NULL
      || (self->groups = gf_memory_new (gint32, self->n_rows, error)) == NULL)
    return FALSE;
  self->group_bytes = g_bytes_new_take (self->groups, self->n_rows * sizeof (gint32));

  for (guint i = 0; i < self->stacked->len; i++)
    for (gsize row = 0, end = gf_table_get_n_rows (self->input->table); row < end; row++)
      if (!gf_column_is_missing (self->stacked->pdata[i], row))
        {
          self->rows[next] = (guint32) row;
          self->groups[next++] = (gint32) i;
        }
  return TRUE;
}

static GfColumn *
make_groups (const Stack *self)
{
  g_autofree const char **levels = g_new (const char *, self->stacked->len);

  for (guint i = 0; i < self->stacked->len; i++)
    levels[i] = gf_column_get_name (self->stacked->pdata[i]);
  return gf_column_new_categories (self->input->words[0], self->group_bytes, levels,
                                   self->stacked->len);
}

static GfColumn *
stack_numbers (const Stack *self, GError **error)
{
  double *values = gf_memory_new (double, self->n_rows, error);
  g_autoptr (GBytes) bytes = NULL, bounds = NULL;
  g_autoptr (GfColumn) column = NULL;

  if (values == NULL)
    return NULL;
  for (gsize i = 0; i < self->n_rows; i++)
    values[i] = gf_column_get_numbers (self->stacked->pdata[self->groups[i]])[self->rows[i]];

  bytes = g_bytes_new_take (values, self->n_rows * sizeof *values);
  column = gf_column_new_numbers (self->input->words[1], gf_column_get_type (self->model), bytes);
  for (gsize i = 0; i < self->n_rows; i++)
    {
      const gint8 *own = gf_column_get_bounds (self->stacked->pdata[self->groups[i]]);

      if (own != NULL && bounds == NULL)
        bounds = g_bytes_new_take (g_malloc0 (self->n_rows), self->n_rows);
      if (own != NULL)
        ((gint8 *) g_bytes_get_data (bounds, NULL))[i] = own[self->rows[i]];
    }
  return bounds != NULL ? gf_column_new_bounded (column, bounds) : g_steal_pointer (&column);
}

/* A level that the earlier columns lack goes before the one that follows it in its own column, so
 * that a scale keeps its order. */
static GPtrArray *
unite_levels (const Stack *self)
{
  g_autoptr (GHashTable) links = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GQueue) order = g_queue_new ();
  GPtrArray *levels = g_ptr_array_new ();

  for (guint i = 0; i < self->stacked->len; i++)
    {
      const GfColumn *column = self->stacked->pdata[i];
      GList *next = NULL;

      for (guint code = gf_column_get_n_levels (column); code-- > 0;)
        {
          char *level = (char *) gf_column_get_level (column, code);

          if (!g_hash_table_contains (links, level))
            {
              g_queue_insert_before (order, next, level);
              g_hash_table_insert (links, level, next != NULL ? next->prev : order->tail);
            }
          next = g_hash_table_lookup (links, level);
        }
    }
  for (const GList *link = order->head; link != NULL; link = link->next)
    g_ptr_array_add (levels, link->data);
  return levels;
}

static GfColumn *
stack_levels (const Stack *self, GError **error)
{
  g_autoptr (GPtrArray) levels = unite_levels (self);
  g_autoptr (GHashTable) by_level = g_hash_table_new (g_str_hash, g_str_equal);
  gint32 *codes = gf_memory_new (gint32, self->n_rows, error);
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GfColumn) stacked = NULL;
  gboolean ordered = FALSE;

  if (codes == NULL)
    return NULL;
  for (guint code = 0; code < levels->len; code++)
    g_hash_table_insert (by_level, levels->pdata[code], GUINT_TO_POINTER (code));
  for (gsize i = 0; i < self->n_rows; i++)
    {
      const GfColumn *column = self->stacked->pdata[self->groups[i]];
      guint code = (guint) gf_column_get_codes (column)[self->rows[i]];

      codes[i] =
          GPOINTER_TO_INT (g_hash_table_lookup (by_level, gf_column_get_level (column, code)));
    }

  bytes = g_bytes_new_take (codes, self->n_rows * sizeof *codes);
  stacked = gf_column_new_categories (self->input->words[1], bytes,
                                      (const char *const *) levels->pdata, levels->len);
  for (guint i = 0; i < self->stacked->len; i++)
    ordered |= gf_column_is_ordered (self->stacked->pdata[i])
               && gf_column_get_n_levels (self->stacked->pdata[i]) == levels->len;
  return gf_column_new_ordered (stacked, ordered);
}

/* The two new columns take the place of the stacked one that stood first. */
static gboolean
make_columns (const Stack *self, GPtrArray *columns, GError **error)
{
  const GfTable *table = self->input->table;
  g_autoptr (GfColumn) values = gf_column_get_type (self->model) == GF_COLUMN_CATEGORY
                                    ? stack_levels (self, error)
                                    : stack_numbers (self, error);
  gboolean placed = FALSE;

  for (guint i = 0; values != NULL && i < gf_table_get_n_columns (table); i++)
    {
      GfColumn *column = gf_table_get_column (table, i);

      if (!g_hash_table_contains (self->names, gf_column_get_name (column)))
        {
          if (!gf_progress_check (self->input->progress, error)
              || (column = gf_column_new_picked (column, self->rows, self->n_rows, error)) == NULL)
            return FALSE;
          g_ptr_array_add (columns, column);
        }
      else if (!placed)
        {
          g_ptr_array_add (columns, make_groups (self));
          g_ptr_array_add (columns,
                           gf_column_new_labelled (values, NULL, gf_column_get_unit (self->model)));
          placed = TRUE;
        }
    }
  return values != NULL;
}

/* They go on speaking of the file's columns and rows, but point to no row of the new table. */
static GPtrArray *
follow_findings (const Stack *self)
{
  const GPtrArray *old = gf_table_get_findings (self->input->table);
  GPtrArray *findings = gf_findings_new ();

  for (guint i = 0; i < old->len; i++)
    {
      GfFinding *finding = old->pdata[i];
      const char *name = finding->columns->len == 1 ? finding->columns->pdata[0] : NULL;

      if (name != NULL && g_hash_table_contains (self->names, name))
        finding = gf_step_redirect_finding (finding, finding->text, self->input->words[1]);
      else if (finding->rows->len > 0)
        finding = gf_step_redirect_finding (finding, finding->text, name);
      else
        gf_finding_ref (finding);
      g_ptr_array_add (findings, finding);
    }
  return findings;
}

static GfTable *
apply_stack (const GfStepInput *input, GError **error)
{
  g_auto (Stack)
      self = { input, g_ptr_array_new (), NULL, g_hash_table_new (g_str_hash, g_str_equal) };
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  g_autoptr (GPtrArray) findings = NULL;
  g_autoptr (GBytes) origins = NULL;
  GfTable *table;

  if (!find_columns (&self, error) || !check_size (&self, error) || !check_names (&self, error)
      || !list_rows (&self, error) || !make_columns (&self, columns, error))
    return NULL;

  for (gsize i = 0; i < self.n_rows; i++)
    self.rows[i] = gf_table_get_origin (input->table, self.rows[i]) * self.stacked->len
                   + (guint32) self.groups[i];
  origins = g_bytes_new_take (g_steal_pointer (&self.rows), self.n_rows * sizeof (guint32));

  findings = follow_findings (&self);
  table = gf_table_new ((GfColumn *const *) columns->pdata, columns->len, self.n_rows, findings);
  gf_table_set_origins (table, origins, gf_table_get_n_parts (input->table) * self.stacked->len);
  return table;
}

static char *
describe_stack (const char *const *words)
{
  g_autofree char *columns = gf_step_dup_quoted_list (words + 2);

  /* Translators: a list of columns, then two new columns. */
  return g_strdup_printf (_ ("The columns %s were stacked as “%s”, with their names in “%s”."),
                          columns, words[1], words[0]);
}

static void
get_stack_effect (const char *const *words, GfStepEffect *effect)
{
  effect->stacked_as = words[1];
  effect->stacked = words + 2;
}

const GfStepKind gf_step_stack = {
  .verb = "stack",
  .least_words = 3,
  .most_words = G_MAXUINT,
  .creates = TRUE,
  .reshape = apply_stack,
  .describe = describe_stack,
  .get_effect = get_stack_effect,
};
