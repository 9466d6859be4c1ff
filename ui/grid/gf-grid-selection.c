/* The cursor is the grid's own; the selected rows are shared with the plots. */
#include "ui/grid/gf-grid-private.h"

static GfRowSet *
list_rows (GfGrid *self, gssize first, gssize last)
{
  GfRowSet *rows;

  /* A run of the table's own rows is filled in a word at a time. */
  if (self->order == NULL || last - first + 1 == self->n_rows)
    {
      g_autofree char *range = g_strdup_printf ("%zd-%zd", first + 1, last + 1);

      return gf_row_set_parse (range, NULL);
    }
  rows = gf_row_set_new ();
  for (gssize position = first; position <= last; position++)
    gf_row_set_add (rows, self->order[position]);
  return rows;
}

static void
share (GfGrid *self, GfRowSet *rows)
{
  self->selecting = TRUE;
  gf_selection_set_rows (self->selection, rows);
  self->selecting = FALSE;
  gf_row_set_unref (rows);
}

static GfRowSet *
toggle_row (GfGrid *self, gssize position)
{
  const GfRowSet *old = gf_selection_get_rows (self->selection);
  g_autoptr (GfRowSet) one = list_rows (self, position, position);

  return gf_row_set_contains (old, gf_grid_get_row (self, position))
             ? gf_row_set_new_difference (old, one)
             : gf_row_set_new_union (old, one);
}

void
gf_grid_move_to (GfGrid *self, GfGridCell cell, GfGridSelect how)
{
  if (gf_grid_is_empty (self))
    return;
  self->cursor.position = CLAMP (cell.position, 0, self->n_rows - 1);
  self->cursor.column = CLAMP (cell.column, 0, (int) self->columns->len - 1);
  if (how != GF_GRID_SELECT_BLOCK && how != GF_GRID_SELECT_ROWS)
    self->anchor = self->cursor;
  self->ranged = how == GF_GRID_SELECT_CELL || how == GF_GRID_SELECT_BLOCK;

  if (how == GF_GRID_SELECT_TOGGLE)
    share (self, toggle_row (self, self->cursor.position));
  else if (how != GF_GRID_SELECT_NOTHING)
    share (self, list_rows (self, MIN (self->anchor.position, self->cursor.position),
                            MAX (self->anchor.position, self->cursor.position)));
  gf_grid_scroll_to (self, (GfGridCell){ self->cursor.position,
                                         how == GF_GRID_SELECT_ROW || how == GF_GRID_SELECT_ROWS
                                             ? GF_GRID_NONE
                                             : self->cursor.column });
  gf_grid_update_status (self);
}

void
gf_grid_select_all (GfGrid *self)
{
  if (gf_grid_is_empty (self))
    return;
  self->ranged = FALSE;
  share (self, list_rows (self, 0, self->n_rows - 1));
}

void
gf_grid_follow_selection (GfGrid *self)
{
  if (!self->selecting)
    {
      self->ranged = FALSE;
      self->seeking = TRUE;
      gtk_widget_queue_allocate (self->sheet);
    }
  gtk_widget_queue_draw (self->sheet);
}

static gssize
find_selected (GfGrid *self, const GfRowSet *rows, gssize first, gssize end)
{
  if (self->order == NULL)
    {
      gssize next = gf_row_set_next (rows, (guint32) first);

      return next < end ? next : GF_GRID_NONE;
    }
  for (gssize position = first; position < end; position++)
    if (gf_row_set_contains (rows, self->order[position]))
      return position;
  return GF_GRID_NONE;
}

static gboolean
update_status_later (gpointer self)
{
  if (GF_GRID (self)->sheet != NULL)
    gf_grid_update_status (self);
  return G_SOURCE_REMOVE;
}

/* Called while the sheet is being allocated, when no label may change. */
void
gf_grid_seek_selection (GfGrid *self)
{
  const GfRowSet *rows = gf_selection_get_rows (self->selection);
  double page = gtk_adjustment_get_page_size (self->down);
  gssize first = (gssize) (gtk_adjustment_get_value (self->down) / self->row_height + 0.9);
  gssize found;

  self->seeking = FALSE;
  if (rows == NULL || gf_grid_is_empty (self))
    return;
  found = find_selected (self, rows, first,
                         MIN (first + (gssize) (page / self->row_height) - 1, self->n_rows));
  if (found == GF_GRID_NONE
      && (found = find_selected (self, rows, 0, self->n_rows)) != GF_GRID_NONE)
    gtk_adjustment_set_value (self->down, ((double) found + 0.5) * self->row_height - page / 2);
  if (found == GF_GRID_NONE)
    return;
  self->cursor.position = self->anchor.position = found;
  g_idle_add_full (G_PRIORITY_HIGH_IDLE, update_status_later, g_object_ref (self), g_object_unref);
}
