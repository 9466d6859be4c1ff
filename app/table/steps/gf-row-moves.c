#include "table/steps/gf-row-moves.h"

/* The row's origin, as the less stacked of the two tables would give it. */
static guint32
get_key (const GfRowMoves *self, const GfTable *table, gsize row)
{
  guint32 n_parts = MIN (gf_table_get_n_parts (self->before), gf_table_get_n_parts (self->after));

  return gf_table_get_origin (table, row) / (gf_table_get_n_parts (table) / n_parts);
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
  row = gf_table_get_origin (self->before, row_before) / gf_table_get_n_parts (self->before);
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
  if (row < n_rows && get_key (self, self->after, row) == key)
    return row;
  for (guint32 other = 0; other < n_rows; other++)
    if (get_key (self, self->after, other) == key)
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
    if (gf_row_set_contains (inside, get_key (self, self->after, row)))
      gf_row_set_add (moved, row);
  return moved;
}
