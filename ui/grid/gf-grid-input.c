/* What the pointer and the keys do to the grid. */
#include "ui/grid/gf-grid-private.h"

#include <math.h>

/* In pixels. */
#define EDGE_REACH 5
#define MENU_REACH 26
#define RESIZE_STEP 16

static GdkModifierType
get_modifiers (gpointer controller)
{
  return gtk_event_controller_get_current_event_state (controller);
}

/* The column whose right edge is at this place in the header. */
static int
find_edge (GfGrid *self, double x, double y)
{
  GfGridCell cell;
  GdkRectangle box;

  if (self->columns->len == 0 || y >= self->header_height)
    return GF_GRID_NONE;
  cell = gf_grid_find_cell (self, x - EDGE_REACH, y);
  box = gf_grid_get_bounds (self, cell);
  return fabs (box.x + box.width - x) <= EDGE_REACH ? cell.column : GF_GRID_NONE;
}

/* Returns FALSE beyond the last row or column. */
static gboolean
find_cell (GfGrid *self, double x, double y, GfGridCell *cell)
{
  GdkRectangle box;

  if (self->columns->len == 0)
    return FALSE;
  *cell = gf_grid_find_cell (self, x, y);
  box = gf_grid_get_bounds (self, *cell);
  return gdk_rectangle_contains_point (&box, (int) x, (int) y);
}

static void
on_motion (GfGrid *self, double x, double y)
{
  gboolean edge = self->drag == GF_GRID_DRAG_EDGE || find_edge (self, x, y) != GF_GRID_NONE;

  if (edge != (gtk_widget_get_cursor (self->sheet) != NULL))
    gtk_widget_set_cursor_from_name (self->sheet, edge ? "col-resize" : NULL);
}

static gboolean
on_query_tooltip (GfGrid *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = NULL;
  GdkRectangle box;
  GfGridCell cell;

  if (keyboard || !find_cell (self, x, y, &cell))
    return FALSE;
  text = gf_grid_dup_tooltip (self, cell);
  box = gf_grid_get_bounds (self, cell);
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip, &box);
  return text != NULL;
}

/* Clicks on a heading sort up, then down, then not at all. */
static void
press_heading (GfGrid *self, GfGridCell cell, double x, double y, gboolean secondary)
{
  GfColumn *column = gf_grid_get_column (self, cell.column)->column;
  GdkRectangle box = gf_grid_get_bounds (self, cell);
  gboolean again = column == self->sorted_by;

  self->cursor.column = cell.column;
  self->anchor = self->cursor;
  self->ranged = FALSE;
  gf_grid_update_status (self);
  if (secondary)
    gf_grid_show_menu (self, FALSE, TRUE, x, y);
  else if (x > box.x + box.width - MENU_REACH && y < 2 * self->line_height)
    gf_grid_show_menu (self, FALSE, TRUE, MAX (box.x, self->gutter), box.height - 2);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "grid.sort", "i",
                                !again             ? 1
                                : self->descending ? 0
                                                   : -1);
}

static void
press_cell (GfGrid *self, GfGridCell cell, int n_presses, GdkModifierType modifiers)
{
  gboolean rows = cell.column == GF_GRID_NONE;

  if (rows)
    cell.column = self->cursor.column;
  if (modifiers & GDK_CONTROL_MASK)
    gf_grid_move_to (self, cell, GF_GRID_SELECT_TOGGLE);
  else if (n_presses == 2 && !rows && !(modifiers & GDK_SHIFT_MASK))
    gf_grid_start_editing (self, NULL);
  else
    {
      if (modifiers & GDK_SHIFT_MASK)
        gf_grid_move_to (self, cell, rows ? GF_GRID_SELECT_ROWS : GF_GRID_SELECT_BLOCK);
      else
        gf_grid_move_to (self, cell, rows ? GF_GRID_SELECT_ROW : GF_GRID_SELECT_CELL);
      self->drag = rows ? GF_GRID_DRAG_ROWS : GF_GRID_DRAG_CELLS;
    }
}

/* A menu on a selected row is for all that are selected. */
static void
press_for_menu (GfGrid *self, GfGridCell cell, double x, double y)
{
  GfGridCell within = { cell.position,
                        cell.column != GF_GRID_NONE ? cell.column : self->cursor.column };

  if (!gf_row_set_contains (gf_selection_get_rows (self->selection),
                            gf_grid_get_row (self, cell.position))
      || (self->ranged && self->anchor.position == self->cursor.position))
    gf_grid_move_to (self, within,
                     cell.column != GF_GRID_NONE ? GF_GRID_SELECT_CELL : GF_GRID_SELECT_ROW);
  else if (!self->ranged)
    gf_grid_move_to (self, within, GF_GRID_SELECT_NOTHING);
  gf_grid_show_menu (self, TRUE, FALSE, x, y);
}

static void
on_press (GfGrid *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  gboolean secondary =
      gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_SECONDARY;
  int edge = find_edge (self, x, y);
  GfGridCell cell;

  if (gtk_widget_pick (self->sheet, x, y, GTK_PICK_DEFAULT) != self->sheet)
    return;
  gf_grid_stop_editing (self, TRUE);
  gtk_widget_grab_focus (self->sheet);
  self->drag = GF_GRID_DRAG_NONE;

  if (edge != GF_GRID_NONE && n_presses == 2)
    gf_grid_resize_column (self, edge, 0);
  else if (edge != GF_GRID_NONE)
    {
      self->drag = GF_GRID_DRAG_EDGE;
      self->dragged_column = edge;
      self->dragged_width = gf_grid_get_column (self, edge)->width;
    }
  else if (!find_cell (self, x, y, &cell))
    gf_selection_set_rows (self->selection, NULL);
  else if (cell.position == GF_GRID_NONE && cell.column == GF_GRID_NONE)
    gf_grid_select_all (self);
  else if (cell.position == GF_GRID_NONE)
    press_heading (self, cell, x, y, secondary);
  else if (secondary)
    press_for_menu (self, cell, x, y);
  else
    press_cell (self, cell, n_presses, get_modifiers (gesture));

  /* A menu takes the release, which would leave the gesture waiting. */
  if (self->popover != NULL && gtk_widget_get_visible (self->popover))
    gtk_event_controller_reset (GTK_EVENT_CONTROLLER (gesture));
}

static void
scroll_beyond (GtkAdjustment *adjustment, double place, double start, double end)
{
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment)
                                            + 0.4 * (place - CLAMP (place, start, end)));
}

/* Runs on every frame of a drag, so that the grid scrolls while the pointer is past an edge. */
static gboolean
follow_pointer (GtkWidget *sheet, GdkFrameClock *clock, gpointer data)
{
  GfGrid *self = data;
  double right = MAX (gtk_widget_get_width (sheet), self->gutter + 1) - 1;
  double bottom = MAX (gtk_widget_get_height (sheet), self->header_height + 1) - 1;
  gboolean rows = self->drag == GF_GRID_DRAG_ROWS;
  GfGridCell cell;

  if (!rows && self->drag != GF_GRID_DRAG_CELLS)
    {
      self->drag_tick = 0;
      return G_SOURCE_REMOVE;
    }
  scroll_beyond (self->down, self->pointer_y, self->header_height, bottom);
  if (!rows)
    scroll_beyond (self->across, self->pointer_x, self->gutter, right);
  cell = gf_grid_find_cell (self, CLAMP (self->pointer_x, self->gutter, right),
                            CLAMP (self->pointer_y, self->header_height, bottom));
  if (rows)
    cell.column = self->cursor.column;
  if (cell.position != self->cursor.position || cell.column != self->cursor.column)
    gf_grid_move_to (self, cell, rows ? GF_GRID_SELECT_ROWS : GF_GRID_SELECT_BLOCK);
  return G_SOURCE_CONTINUE;
}

static void
on_drag_update (GfGrid *self, double dx, double dy, GtkGestureDrag *gesture)
{
  GdkDevice *device = gtk_gesture_get_device (GTK_GESTURE (gesture));
  double x, y;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  self->pointer_x = x + dx;
  self->pointer_y = y + dy;
  if (self->drag == GF_GRID_DRAG_EDGE)
    gf_grid_resize_column (self, self->dragged_column, MAX (self->dragged_width + (int) dx, 1));
  else if (device != NULL && gdk_device_get_source (device) == GDK_SOURCE_TOUCHSCREEN)
    self->drag = GF_GRID_DRAG_NONE;
  else if (self->drag != GF_GRID_DRAG_NONE && self->drag_tick == 0)
    self->drag_tick = gtk_widget_add_tick_callback (self->sheet, follow_pointer, self, NULL);
}

static void
on_drag_end (GfGrid *self)
{
  if (self->drag_tick != 0)
    {
      gtk_widget_remove_tick_callback (self->sheet, self->drag_tick);
      follow_pointer (self->sheet, NULL, self);
    }
  self->drag_tick = 0;
  self->drag = GF_GRID_DRAG_NONE;
}

/* Where a key moves the cursor to; FALSE if it is no such key. */
static gboolean
find_destination (GfGrid *self, guint key, gboolean far, GfGridCell *cell)
{
  gssize page =
      MAX ((gssize) (gtk_adjustment_get_page_size (self->down) / self->row_height) - 1, 1);
  gssize rows = far ? self->n_rows : 1;
  int all = (int) self->columns->len, columns = far ? all : 1;

  *cell = self->cursor;
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    cell->position += key == GDK_KEY_Up ? -rows : rows;
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    cell->column += key == GDK_KEY_Left ? -columns : columns;
  else if (!far && (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down))
    cell->position += key == GDK_KEY_Page_Up ? -page : page;
  else if (key == GDK_KEY_Home)
    *cell = (GfGridCell){ far ? 0 : cell->position, 0 };
  else if (key == GDK_KEY_End)
    *cell = (GfGridCell){ far ? self->n_rows : cell->position, all };
  else
    return FALSE;
  return TRUE;
}

static gboolean
on_key (GfGrid *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean control = (modifiers & GDK_CONTROL_MASK) != 0, shift = (modifiers & GDK_SHIFT_MASK) != 0;
  gunichar character = gdk_keyval_to_unicode (key);
  char typed[8] = "";
  GfGridCell cell;

  if (gf_grid_is_empty (self) || self->editor != NULL)
    return GDK_EVENT_PROPAGATE;
  if (modifiers & GDK_ALT_MASK)
    {
      if (key != GDK_KEY_Left && key != GDK_KEY_Right)
        return GDK_EVENT_PROPAGATE;
      gf_grid_resize_column (self, self->cursor.column,
                             gf_grid_get_column (self, self->cursor.column)->width
                                 + (key == GDK_KEY_Left ? -RESIZE_STEP : RESIZE_STEP));
    }
  else if (find_destination (self, key, control, &cell))
    gf_grid_move_to (self, cell, shift ? GF_GRID_SELECT_BLOCK : GF_GRID_SELECT_CELL);
  else if (key == GDK_KEY_space)
    gf_grid_move_to (self, self->cursor, shift ? GF_GRID_SELECT_ROWS : GF_GRID_SELECT_TOGGLE);
  else if (key == GDK_KEY_Escape && self->editable && gf_selection_get_rows (self->selection))
    gf_selection_set_rows (self->selection, NULL);
  else if (self->editable
           && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_F2))
    gf_grid_start_editing (self, NULL);
  else if (self->editable && !control && g_unichar_isgraph (character))
    {
      g_unichar_to_utf8 (character, typed);
      gf_grid_start_editing (self, typed);
    }
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* The editor keeps to its cell. */
static void
on_scrolled (GfGrid *self)
{
  if (self->editor != NULL)
    gtk_widget_queue_allocate (self->sheet);
}

void
gf_grid_add_controllers (GfGrid *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *click = gtk_gesture_click_new (), *drag = gtk_gesture_drag_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_press), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  gtk_widget_add_controller (self->sheet, motion);
  gtk_widget_add_controller (self->sheet, keys);
  gtk_widget_add_controller (self->sheet, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (self->sheet, GTK_EVENT_CONTROLLER (drag));

  gtk_widget_set_has_tooltip (self->sheet, TRUE);
  g_signal_connect_swapped (self->sheet, "query-tooltip", G_CALLBACK (on_query_tooltip), self);
  g_signal_connect_swapped (self->across, "value-changed", G_CALLBACK (on_scrolled), self);
  g_signal_connect_swapped (self->down, "value-changed", G_CALLBACK (on_scrolled), self);
}
