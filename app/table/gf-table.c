#include "table/gf-table.h"

#include <glib/gi18n.h>

/* Longer names are compared by their beginnings. */
#define MOST_LETTERS 64

struct _GfTable
{
  GPtrArray *columns;
  GHashTable *by_name;
  gsize n_rows;
  GPtrArray *findings;
  GBytes *origins; /* NULL until it has been stacked. */
  guint32 n_parts;
};

GfTable *
gf_table_new (GfColumn *const *columns, guint n_columns, gsize n_rows, const GPtrArray *findings)
{
  GfTable *self = g_atomic_rc_box_new0 (GfTable);

  self->columns = g_ptr_array_new_full (n_columns, (GDestroyNotify) gf_column_unref);
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->n_rows = n_rows;
  self->n_parts = 1;
  for (guint i = 0; i < n_columns; i++)
    {
      g_ptr_array_add (self->columns, gf_column_ref (columns[i]));
      g_hash_table_insert (self->by_name, (char *) gf_column_get_name (columns[i]), columns[i]);
    }

  self->findings = gf_findings_new ();
  if (findings != NULL)
    gf_findings_extend (self->findings, findings);
  return self;
}

GfTable *
gf_table_new_edited (const GfTable *table, GfColumn *const *columns, guint n_columns,
                     const GPtrArray *findings)
{
  GfTable *self = gf_table_new (columns, n_columns, table->n_rows, findings);

  if (table->origins != NULL)
    gf_table_set_origins (self, table->origins, table->n_parts);
  return self;
}

GfTable *
gf_table_new_head (const GfTable *table, gsize n_rows)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);

  for (guint i = 0; i < table->columns->len; i++)
    g_ptr_array_add (columns, gf_column_new_head (table->columns->pdata[i], n_rows));
  return gf_table_new ((GfColumn *const *) columns->pdata, columns->len,
                       MIN (n_rows, table->n_rows), NULL);
}

GfTable *
gf_table_ref (GfTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_table (gpointer data)
{
  GfTable *self = data;

  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->columns);
  g_ptr_array_unref (self->findings);
  g_clear_pointer (&self->origins, g_bytes_unref);
}

void
gf_table_unref (GfTable *self)
{
  g_atomic_rc_box_release_full (self, clear_table);
}

gsize
gf_table_get_n_rows (const GfTable *self)
{
  return self->n_rows;
}

guint
gf_table_get_n_columns (const GfTable *self)
{
  return self->columns->len;
}

GfColumn *
gf_table_get_column (const GfTable *self, guint index)
{
  g_return_val_if_fail (index < self->columns->len, NULL);

  return self->columns->pdata[index];
}

GfColumn *
gf_table_lookup (const GfTable *self, const char *name)
{
  return g_hash_table_lookup (self->by_name, name);
}

static char *
fold_name (const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *folded = g_utf8_casefold (valid, -1);

  return g_utf8_normalize (folded, -1, G_NORMALIZE_NFC);
}

/* Edits that turn one name into the other, a swap of neighbours counting as one. */
static guint
measure_distance (const char *first, const char *second)
{
  glong n, m;
  g_autofree gunichar *a = g_utf8_to_ucs4_fast (first, -1, &n);
  g_autofree gunichar *b = g_utf8_to_ucs4_fast (second, -1, &m);
  guint8 cost[MOST_LETTERS + 1][MOST_LETTERS + 1] = { { 0 } };

  n = MIN (n, MOST_LETTERS);
  m = MIN (m, MOST_LETTERS);
  for (glong i = 0; i <= n; i++)
    for (glong j = 0; j <= m; j++)
      {
        int best = (int) (i + j);

        if (i > 0 && j > 0)
          best = MIN (MIN (cost[i - 1][j], cost[i][j - 1]) + 1,
                      cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          best = MIN (best, cost[i - 2][j - 2] + 1);
        cost[i][j] = (guint8) best;
      }
  return cost[n][m];
}

static void
refuse_name (const GfTable *self, const char *name, const char *folded, GError **error)
{
  g_autofree char *shown = g_utf8_make_valid (name, -1);
  const char *nearest = NULL;
  guint least = G_MAXUINT;

  for (guint i = 0; i < self->columns->len; i++)
    {
      const char *candidate = gf_column_get_name (self->columns->pdata[i]);
      g_autofree char *other = fold_name (candidate);
      guint distance = measure_distance (folded, other);

      /* A name that begins another, as “weight” does “weight (kg)”, is a near miss too. */
      if (strlen (folded) > 2 && g_str_has_prefix (other, folded))
        distance = MIN (distance, 2);
      if (distance < least)
        {
          least = distance;
          nearest = candidate;
        }
    }

  if (nearest == NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL, _ ("There is no column named “%s”."), shown);
  else
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("There is no column named “%s”. The nearest name is “%s”."), shown, nearest);
}

GfColumn *
gf_table_find (const GfTable *self, const char *name, GError **error)
{
  GfColumn *found = gf_table_lookup (self, name);
  g_autofree char *folded = NULL;

  if (found != NULL)
    return found;

  folded = fold_name (name);
  for (guint i = 0; i < self->columns->len; i++)
    {
      GfColumn *column = self->columns->pdata[i];
      g_autofree char *other = fold_name (gf_column_get_name (column));

      if (!g_str_equal (folded, other))
        continue;
      if (found != NULL)
        {
          g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("“%s” could be the column “%s” or the column “%s”. Type the name with "
                          "its own capital and small letters."),
                       name, gf_column_get_name (found), gf_column_get_name (column));
          return NULL;
        }
      found = column;
    }

  if (found == NULL)
    refuse_name (self, name, folded, error);
  return found;
}

GfColumn *
gf_table_get_label_column (const GfTable *self)
{
  for (guint i = 0; i < self->columns->len && self->n_rows > 2; i++)
    {
      GfColumn *column = self->columns->pdata[i];

      /* A few repeats or gaps do not stop names from being useful. */
      if (gf_column_get_n_levels (column) >= self->n_rows - self->n_rows / 20)
        return column;
    }
  return NULL;
}

guint32
gf_table_get_n_parts (const GfTable *self)
{
  return self->n_parts;
}

guint32
gf_table_get_origin (const GfTable *self, gsize row)
{
  return self->origins != NULL ? ((const guint32 *) g_bytes_get_data (self->origins, NULL))[row]
                               : (guint32) row;
}

void
gf_table_set_origins (GfTable *self, GBytes *origins, guint32 n_parts)
{
  g_return_if_fail (self->origins == NULL);

  self->origins = g_bytes_ref (origins);
  self->n_parts = n_parts;
}

GfColumn *
gf_table_get_case_weight (const GfTable *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (gf_column_get_case_weight (self->columns->pdata[i]) != GF_CASE_WEIGHT_NONE)
      return self->columns->pdata[i];
  return NULL;
}

const GPtrArray *
gf_table_get_findings (const GfTable *self)
{
  return self->findings;
}
