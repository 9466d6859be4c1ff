#include "table/steps/gf-row-moves.h"

#include "base/gf-memory.h"

#define MOST_SKIPPED 100
#define MOST_COMPARED_ROWS 500
#define MOST_COMPARED_COLUMNS 50

static GfTable *
take_rows (const GfTable *table, guint32 first, gsize n_rows, guint n_columns, GError **error)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  g_autofree guint32 *rows = gf_memory_new (guint32, n_rows, error);

  if (rows == NULL)
    return NULL;
  for (guint32 i = 0; i < n_rows; i++)
    rows[i] = first + i;
  for (guint i = 0; i < MIN (n_columns, gf_table_get_n_columns (table)); i++)
    {
      GfColumn *column = gf_column_new_picked (gf_table_get_column (table, i), rows, n_rows, error);

      if (column == NULL)
        return NULL;
      g_ptr_array_add (columns, column);
    }
  return gf_table_new ((GfColumn *const *) columns->pdata, columns->len, n_rows, NULL);
}

/* The columns of @part with which those of @table begin. */
static guint
count_matches (const GfTable *part, const GfTable *table)
{
  guint count = 0;

  for (guint i = 0; i < gf_table_get_n_columns (part); i++)
    {
      const GfColumn *a = gf_table_get_column (part, i);
      const GfColumn *b = gf_table_lookup (table, gf_column_get_name (a));
      gboolean same = b != NULL && gf_column_get_type (a) == gf_column_get_type (b);

      for (gsize row = 0; same && row < gf_table_get_n_rows (part); row++)
        same = gf_column_has_same_cell (a, b, row);
      count += same;
    }
  return count;
}

GfTable *
gf_row_moves_align (GfTable *before, const GfTable *after, guint32 *n_skipped, GError **error)
{
  gsize n_before = gf_table_get_n_rows (before), n_after = gf_table_get_n_rows (after);
  guint most = 0;

  *n_skipped = 0;
  for (guint32 first = 0; first <= MOST_SKIPPED && first + n_after <= n_before; first++)
    {
      g_autoptr (GfTable) part = take_rows (before, first, MIN (n_after, MOST_COMPARED_ROWS),
                                            MOST_COMPARED_COLUMNS, error);

      if (part == NULL)
        return NULL;
      if (count_matches (part, after) <= most)
        continue;
      most = count_matches (part, after);
      *n_skipped = first;
    }
  return *n_skipped > 0 ? take_rows (before, *n_skipped, n_before - *n_skipped, G_MAXUINT, error)
                        : gf_table_ref (before);
}

/* The row's origin, as the less stacked of the two tables would give it. */
static guint32
get_key (const GfRowMoves *self, const GfTable *table, gsize row)
{
  guint32 n_parts = MIN (gf_table_get_n_parts (self->before), gf_table_get_n_parts (self->after));

  return gf_table_get_origin (table, row) / (gf_table_get_n_parts (table) / n_parts);
}

static guint32
get_file_row (const GfRowMoves *self, guint32 row_before)
{
  return gf_table_get_origin (self->before, row_before) / gf_table_get_n_parts (self->before);
}

/* The same for a row of the later table, counted as if no rows had been skipped. */
static guint32
get_key_after (const GfRowMoves *self, gsize row)
{
  return get_key (self, self->after, row)
         + self->n_skipped
               * MIN (gf_table_get_n_parts (self->before), gf_table_get_n_parts (self->after));
}

static gboolean
is_unchanged (const GfRowMoves *self, guint32 row_before)
{
  const GfTable *before = self->file_before, *after = self->file_after;
  guint n_compared = 0;
  guint32 row;

  if (row_before >= gf_table_get_n_rows (self->before))
    return FALSE;
  if (before == NULL)
    return TRUE;

  /* A skipped row is gone, and so is no other row now. */
  if (get_file_row (self, row_before) < self->n_skipped)
    return TRUE;
  row = get_file_row (self, row_before) - self->n_skipped;
  if (row >= gf_table_get_n_rows (after))
    return FALSE;

  for (guint i = 0; i < gf_table_get_n_columns (before); i++)
    {
      const GfColumn *a = gf_table_get_column (before, i);
      const GfColumn *b = gf_table_lookup (after, gf_column_get_name (a));

      if (b == NULL || gf_column_get_type (a) != gf_column_get_type (b))
        continue;
      if (!gf_column_has_same_cell (a, b, row))
        return FALSE;
      n_compared++;
    }
  return n_compared > 0;
}

guint32
gf_row_moves_follow (const GfRowMoves *self, guint32 row)
{
  gsize n_rows = gf_table_get_n_rows (self->after);
  guint32 key;

  if (!is_unchanged (self, row))
    return GF_NO_ROW;

  key = get_key (self, self->before, row);
  if (row < n_rows && get_key_after (self, row) == key)
    return row;
  for (guint32 other = 0; other < n_rows; other++)
    if (get_key_after (self, other) == key)
      return other;
  return GF_NO_ROW;
}

GfRowSet *
gf_row_moves_follow_set (const GfRowMoves *self, const GfRowSet *rows, gsize *n_lost)
{
  g_autoptr (GfRowSet) outside = gf_row_set_new ();
  g_autoptr (GfRowSet) inside = gf_row_set_new ();
  GfRowSet *moved = gf_row_set_new ();

  *n_lost = 0;
  if (gf_row_set_get_size (rows) == 0)
    return moved;

  for (guint32 row = 0; row < gf_table_get_n_rows (self->before); row++)
    if (!gf_row_set_contains (rows, row))
      gf_row_set_add (outside, get_key (self, self->before, row));
  for (guint32 row = gf_row_set_next (rows, 0); row != GF_NO_ROW;
       row = gf_row_set_next (rows, row + 1))
    if (is_unchanged (self, row)
        && !gf_row_set_contains (outside, get_key (self, self->before, row)))
      gf_row_set_add (inside, get_key (self, self->before, row));
    else
      ++*n_lost;

  for (guint32 row = 0; row < gf_table_get_n_rows (self->after); row++)
    if (gf_row_set_contains (inside, get_key_after (self, row)))
      gf_row_set_add (moved, row);
  return moved;
}
