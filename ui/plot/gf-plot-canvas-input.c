/* What the pointer and the keys do to a plot. The bare wheel is left to the page. */
#include "ui/plot/gf-plot-canvas-private.h"

#include <math.h>

#define REACH 12     /* Pixels from the pointer to a point. */
#define LEAST_DRAG 4 /* Pixels that make a click a drag. */
#define WHEEL_FACTOR 1.25
#define KEY_STEP 40

static GdkModifierType
get_modifiers (gpointer controller)
{
  return gtk_event_controller_get_current_event_state (controller);
}

/* The page would scroll to show all of the plot, and so move it from under the pointer. */
static void
take_focus (GfPlotCanvas *self)
{
  GtkViewport *page = GTK_VIEWPORT (gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_VIEWPORT));
  gboolean follows = page != NULL && gtk_viewport_get_scroll_to_focus (page);

  if (follows)
    gtk_viewport_set_scroll_to_focus (page, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (follows)
    gtk_viewport_set_scroll_to_focus (page, TRUE);
}

static GfPick
pick_at (GfPlotCanvas *self, double x, double y)
{
  return self->layout != NULL ? gf_pick_nearest (self->layout, x, y, REACH)
                              : (GfPick){ .row = GF_NO_ROW };
}

static void
on_motion (GfPlotCanvas *self, double x, double y)
{
  GfPick pick;

  /* GTK repeats the last motion after a redraw, which must not undo a move by keyboard. */
  if (x == self->pointer_x && y == self->pointer_y)
    return;
  self->pointer_x = x;
  self->pointer_y = y;
  if (self->drag != GF_DRAG_NONE)
    return;
  pick = pick_at (self, x, y);
  gf_plot_canvas_set_pick (self, &pick);
}

static void
on_leave (GfPlotCanvas *self)
{
  gf_plot_canvas_set_pick (self, NULL);
}

/* Selects just @row, or if @toggle, takes it into or out of the selection. */
static void
select_row (GfPlotCanvas *self, guint32 row, gboolean toggle)
{
  GfRowSet *old = toggle ? gf_selection_get_rows (self->selection) : NULL;
  g_autoptr (GfRowSet) one = gf_row_set_new ();
  g_autoptr (GfRowSet) rows = NULL;

  if (row != GF_NO_ROW)
    gf_row_set_add (one, row);
  rows = gf_row_set_contains (old, row) ? gf_row_set_new_difference (old, one)
                                        : gf_row_set_new_union (old, one);
  gf_selection_set_rows (self->selection, rows);
}

static void
on_drag_begin (GfPlotCanvas *self, double x, double y, GtkGesture *gesture)
{
  self->last_dx = self->last_dy = 0;
  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_SECONDARY)
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_DENIED);
}

static GfDrag
choose_drag (GfPlotCanvas *self, GtkGesture *gesture)
{
  GdkDevice *device = gtk_gesture_get_device (gesture);
  gboolean touch = device != NULL && gdk_device_get_source (device) == GDK_SOURCE_TOUCHSCREEN;

  if (gf_plot_has_rows (self->plot) && (!touch || self->alone)
      && gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_PRIMARY
      && !(get_modifiers (gesture) & GDK_SHIFT_MASK))
    return GF_DRAG_SELECT;
  return gf_plot_canvas_is_zoomed (self) ? GF_DRAG_PAN : GF_DRAG_NONE;
}

static void
on_drag_update (GfPlotCanvas *self, double dx, double dy, GtkGesture *gesture)
{
  GtkWidget *widget = GTK_WIDGET (self);
  double x, y, x2, y2;

  if (self->drag == GF_DRAG_NONE)
    {
      if (hypot (dx, dy) < LEAST_DRAG || self->layout == NULL)
        return;
      self->drag = choose_drag (self, gesture);
      gtk_gesture_set_state (gesture, self->drag != GF_DRAG_NONE ? GTK_EVENT_SEQUENCE_CLAIMED
                                                                 : GTK_EVENT_SEQUENCE_DENIED);
      if (self->drag == GF_DRAG_NONE)
        return;
      gf_plot_canvas_set_pick (self, NULL);
      gtk_widget_set_cursor_from_name (widget,
                                       self->drag == GF_DRAG_PAN ? "grabbing" : "crosshair");
    }

  gtk_gesture_drag_get_start_point (GTK_GESTURE_DRAG (gesture), &x, &y);
  if (self->drag == GF_DRAG_PAN)
    gf_plot_canvas_move (self, x, y, 1, dx - self->last_dx, dy - self->last_dy);
  x2 = CLAMP (x + dx, 0, gtk_widget_get_width (widget));
  y2 = CLAMP (y + dy, 0, gtk_widget_get_height (widget));
  self->band = (GfBox){ MIN (x, x2), MIN (y, y2), fabs (x2 - x), fabs (y2 - y) };
  self->last_dx = dx;
  self->last_dy = dy;
  gtk_widget_queue_draw (widget);
}

static void
on_drag_end (GfPlotCanvas *self, double dx, double dy, GtkGesture *gesture)
{
  const GfBox *band = &self->band;
  const GfFrame *frame = NULL;

  if (self->drag == GF_DRAG_SELECT && self->layout != NULL)
    frame =
        gf_layout_find_frame (self->layout, band->x + band->width / 2, band->y + band->height / 2);
  if (frame != NULL)
    {
      g_autoptr (GfRowSet) inside = gf_pick_rows (self->layout, frame, band);
      g_autoptr (GfRowSet) rows =
          gf_row_set_new_union (inside, get_modifiers (gesture) & GDK_CONTROL_MASK
                                            ? gf_selection_get_rows (self->selection)
                                            : NULL);

      gf_selection_set_rows (self->selection, rows);
    }
  if (self->drag != GF_DRAG_NONE)
    take_focus (self);
  self->drag = GF_DRAG_NONE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_click (GfPlotCanvas *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  gboolean toggle = (get_modifiers (gesture) & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) != 0;
  GfPick pick = pick_at (self, x, y);

  if (self->layout == NULL || self->drag != GF_DRAG_NONE)
    return;
  take_focus (self);
  gf_plot_canvas_set_pick (self, &pick);
  if (n_presses == 2 && !toggle && gf_plot_canvas_is_zoomed (self))
    gf_plot_canvas_reset_zoom (self);
  else if (n_presses == 2 && !toggle)
    gtk_widget_activate (GTK_WIDGET (self));
  else if (gf_plot_has_rows (self->plot))
    select_row (self, pick.row, toggle);
}

/* So that the menu which follows acts on the point under the pointer. */
static void
on_secondary_press (GfPlotCanvas *self, int n_presses, double x, double y)
{
  guint32 row = pick_at (self, x, y).row;

  if (row != GF_NO_ROW && !gf_row_set_contains (gf_selection_get_rows (self->selection), row))
    select_row (self, row, FALSE);
}

static gboolean
on_scroll (GfPlotCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  if (!self->alone && !(get_modifiers (controller) & GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;
  if (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE)
    dy /= 20;
  gf_plot_canvas_move (self, self->pointer_x, self->pointer_y, pow (WHEEL_FACTOR, -dy), 0, 0);
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (GfPlotCanvas *self)
{
  self->last_scale = 1;
}

static void
on_pinch (GfPlotCanvas *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    {
      gf_plot_canvas_move (self, x, y, scale / self->last_scale, 0, 0);
      self->last_scale = scale;
    }
}

/* Arrows step from row to row or, with Shift or where there are no rows, move a zoomed plot. */
static gboolean
take_arrow (GfPlotCanvas *self, GfDirection direction, gboolean backwards, gboolean shifted)
{
  double step = backwards ? KEY_STEP : -KEY_STEP;

  if (!shifted && gf_plot_has_rows (self->plot))
    {
      GfPick pick = gf_pick_next (self->layout, &self->pick, direction, backwards);

      gf_plot_canvas_set_pick (self, &pick);
      return GDK_EVENT_STOP;
    }
  if (!gf_plot_canvas_is_zoomed (self))
    return GDK_EVENT_PROPAGATE;
  gf_plot_canvas_move (self, 0, 0, 1, direction == GF_X ? step : 0, direction == GF_Y ? step : 0);
  return GDK_EVENT_STOP;
}

static gboolean
on_key (GfPlotCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean shifted = (modifiers & GDK_SHIFT_MASK) != 0;

  if (self->layout == NULL || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    return take_arrow (self, GF_X, key == GDK_KEY_Left, shifted);
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    return take_arrow (self, GF_Y, key == GDK_KEY_Up, shifted);

  if (key == GDK_KEY_space && self->pick.frame != NULL)
    select_row (self, self->pick.row, TRUE);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    gtk_widget_activate (GTK_WIDGET (self));
  else if (key == GDK_KEY_Escape && !self->alone)
    {
      gf_plot_canvas_set_pick (self, NULL);
      gf_selection_set_rows (self->selection, NULL);
    }
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gpointer
attach (GfPlotCanvas *self, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

void
gf_plot_canvas_add_controllers (GfPlotCanvas *self)
{
  gpointer motion =
      attach (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  gpointer drag = attach (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (on_drag_begin));
  gpointer pinch = attach (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (on_pinch_begin));
  gpointer secondary =
      attach (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_secondary_press));

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  gtk_gesture_single_set_button (drag, 0);
  gtk_gesture_single_set_button (secondary, GDK_BUTTON_SECONDARY);

  attach (self, gtk_gesture_click_new (), "released", G_CALLBACK (on_click));
  attach (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
          G_CALLBACK (on_scroll));
  attach (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
  attach (self, gtk_event_controller_focus_new (), "leave", G_CALLBACK (on_leave));
}
