#include "model/random/gf-groups.h"

#include "base/gf-memory.h"
#include "model/design/gf-model-frame.h"

gboolean
gf_groups_sort (GfGroups *self, gsize n_rows, GError **error)
{
  g_autofree guint32 *next = NULL;

  if (self->members == NULL && !(self->members = gf_memory_new (guint32, n_rows, error)))
    return FALSE;
  g_free (self->starts);
  self->starts = g_new0 (guint32, self->n_groups + 1);
  for (gsize i = 0; i < n_rows; i++)
    self->starts[self->of_row[i] + 1]++;
  for (guint g = 0; g < self->n_groups; g++)
    self->starts[g + 1] += self->starts[g];
  next = g_memdup2 (self->starts, (self->n_groups + 1) * sizeof (guint32));
  for (gsize i = 0; i < n_rows; i++)
    self->members[next[self->of_row[i]]++] = i;
  return TRUE;
}

static int
compare_codes (gconstpointer a, gconstpointer b)
{
  return *(const gint32 *) a - *(const gint32 *) b;
}

/* Splits each group by the levels of @column that its rows have, in the order of those. */
static void
split (GfGroups *self, const GfColumn *column, const GfSample *sample)
{
  const gint32 *codes = gf_column_get_codes (column);
  g_autofree guint32 *group_of = g_new (guint32, gf_column_get_n_levels (column) + 1);
  g_autofree guint32 *seen_in = g_new0 (guint32, gf_column_get_n_levels (column) + 1);
  g_autoptr (GArray) present = g_array_new (FALSE, FALSE, sizeof (gint32));
  GPtrArray *names = g_ptr_array_new ();

  for (guint g = 0; g < self->n_groups; g++)
    {
      g_array_set_size (present, 0);
      for (guint32 k = self->starts[g]; k < self->starts[g + 1]; k++)
        {
          gint32 code = codes[gf_sample_get_row (sample, self->members[k])];

          if (seen_in[code] != g + 1)
            g_array_append_val (present, code);
          seen_in[code] = g + 1;
        }
      g_array_sort (present, compare_codes);
      for (guint k = 0; k < present->len; k++)
        {
          gint32 code = g_array_index (present, gint32, k);
          const char *level = gf_column_get_level (column, code);

          group_of[code] = names->len;
          g_ptr_array_add (names, self->names != NULL
                                      ? g_strconcat (self->names[g], ":", level, NULL)
                                      : g_strdup (level));
        }
      for (guint32 k = self->starts[g]; k < self->starts[g + 1]; k++)
        self->of_row[self->members[k]] =
            group_of[codes[gf_sample_get_row (sample, self->members[k])]];
    }
  self->n_groups = names->len;
  g_ptr_array_add (names, NULL);
  g_strfreev (self->names);
  self->names = (GStrv) g_ptr_array_free (names, FALSE);
}

gboolean
gf_groups_init (GfGroups *self, const GPtrArray *factors, const GfSample *sample,
                GfProgress *progress, GError **error)
{
  gsize n_rows = gf_sample_get_n_rows (sample);

  *self = (GfGroups){ 1, NULL, gf_memory_new (guint32, n_rows, error) };
  if (self->of_row == NULL)
    return FALSE;
  memset (self->of_row, 0, n_rows * sizeof (guint32));
  for (guint i = 0; i < factors->len; i++)
    {
      g_autoptr (GfColumn) values =
          gf_model_frame_evaluate (factors->pdata[i], sample, progress, error);
      g_autoptr (GfColumn) column =
          values != NULL ? gf_column_new_as_categories (values, error) : NULL;

      if (column == NULL || !gf_groups_sort (self, n_rows, error))
        return FALSE;
      split (self, column, sample);
    }
  return gf_groups_sort (self, n_rows, error);
}

void
gf_groups_clear (GfGroups *self)
{
  g_clear_pointer (&self->names, g_strfreev);
  g_clear_pointer (&self->of_row, g_free);
  g_clear_pointer (&self->members, g_free);
  g_clear_pointer (&self->starts, g_free);
  g_clear_pointer (&self->name, g_free);
}

gboolean
gf_groups_is_nested (const GfGroups *self, const GfGroups *outer)
{
  for (guint g = 0; g < self->n_groups; g++)
    for (guint32 k = self->starts[g] + 1; k < self->starts[g + 1]; k++)
      if (outer->of_row[self->members[k]] != outer->of_row[self->members[k - 1]])
        return FALSE;
  return TRUE;
}

gboolean
gf_groups_decide (const GfGroups *self, const double *values, gsize n_rows)
{
  for (gsize i = 0; i < n_rows; i++)
    if (values[i] != values[self->members[self->starts[self->of_row[i]]]])
      return FALSE;
  return TRUE;
}
