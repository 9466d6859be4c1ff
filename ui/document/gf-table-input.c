/* How a table answers the pointer and the keyboard. */
#include "ui/document/gf-table-body-private.h"

#include <math.h>

static guint
find_span (const int *edges, guint n_spans, int position)
{
  for (guint i = 0; i < n_spans; i++)
    if (position >= edges[i] && position < edges[i + 1])
      return i;
  return NO_ROW;
}

static gboolean
on_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  GfTableBody *self = GF_TABLE_BODY (widget);
  guint row = find_span (self->tops, self->n_rows, y);
  guint column = find_span (self->lefts, self->n_columns, x);
  g_autoptr (GStrvBuilder) builder = NULL;
  g_auto (GStrv) lines = NULL;
  g_autofree char *text = NULL;
  const GfEntry *entry;

  if (column != 0)
    column = find_span (self->lefts, self->n_columns, x + get_scroll (self));
  if (keyboard || row == NO_ROW || column == NO_ROW)
    return FALSE;

  entry = &get_line (self, row)->entries[column];
  builder = g_strv_builder_new ();
  if (entry->caption != NULL && get_line (self, row)->kind == GF_LINE_HEADER)
    g_strv_builder_add (builder, entry->caption);
  if (entry->cell.note != NULL)
    g_strv_builder_add (builder, entry->cell.note);
  if (entry->node != NULL && entry->node->explanation != NULL)
    g_strv_builder_add_many (builder, entry->node->explanation, entry->node->formula, NULL);
  lines = g_strv_builder_end (builder);
  text = g_strjoinv ("\n\n", lines);
  gtk_tooltip_set_text (tooltip, text);
  return *text != '\0';
}

static void
set_current (GfTableBody *self, guint row)
{
  gboolean linked;

  if (row == self->current)
    return;
  self->current = row;
  linked = row != NO_ROW && get_line (self, row)->node != NULL
           && get_line (self, row)->node->data_row != 0;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), linked ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (GfTableBody *self, double x, double y)
{
  set_current (self, find_span (self->tops, self->n_rows, (int) y));
}

static void
on_leave (GfTableBody *self)
{
  set_current (self, NO_ROW);
}

static void
activate_current (GfTableBody *self)
{
  if (self->current != NO_ROW)
    g_signal_emit_by_name (self, "line-activated",
                           (guint) (get_line (self, self->current) - self->table->lines));
}

static void
on_pressed (GfTableBody *self)
{
  self->dragged = 0;
}

static void
on_released (GfTableBody *self, int n_presses, double x, double y)
{
  on_motion (self, x, y);
  activate_current (self);
}

static gboolean
scroll_by (GfTableBody *self, double distance)
{
  double before = gtk_adjustment_get_value (self->adjustment);

  gtk_adjustment_set_value (self->adjustment, before + distance);
  return gtk_adjustment_get_value (self->adjustment) != before;
}

static gboolean
on_scroll (GfTableBody *self, double dx, double dy, GtkEventController *controller)
{
  if (gtk_event_controller_get_current_event_state (controller) & GDK_SHIFT_MASK)
    return scroll_by (self, dy * STEP);
  if (gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (controller))
      == GDK_SCROLL_UNIT_WHEEL)
    return scroll_by (self, dx * STEP);
  return fabs (dx) > fabs (dy) && scroll_by (self, dx);
}

/* The scrollbar of a tall table is often out of sight. */
static void
on_drag (GfTableBody *self, double dx, double dy, GtkGesture *gesture)
{
  if (fabs (dx) > INSET && fabs (dx) > fabs (dy) && scroll_by (self, self->dragged - dx))
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->dragged = dx;
}

/* A screen reader hears the whole line, each value after its heading. */
static void
speak_current (GfTableBody *self)
{
  const GfLine *line = get_line (self, self->current);
  g_autoptr (GString) speech = g_string_new (NULL);

  for (guint c = 0; c < self->n_columns; c++)
    {
      const GfEntry *entry = &line->entries[c], *head = &self->table->lines[0].entries[c];
      g_autofree char *name = gf_text_with_model (head->text, head->cell.model);
      g_autofree char *value = gf_text_with_model (entry->text, entry->cell.model);

      if (*value != '\0' && c > 0 && gf_tabular_has_header (self->table))
        g_string_append_printf (speech, "; %s: %s", name, value);
      else if (*value != '\0')
        g_string_append_printf (speech, "%s%s", c > 0 ? ": " : "", value);
    }
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, speech->str,
                                  -1);
}

static gboolean
step_current (GfTableBody *self, int step)
{
  guint first = gf_tabular_has_header (self->table);
  guint row = self->current == NO_ROW ? first : self->current + step;
  GtkWidget *viewport = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_VIEWPORT);
  double x, y;

  if (row < first || row >= self->n_rows)
    return FALSE;
  set_current (self, row);
  speak_current (self);
  if (viewport != NULL
      && gtk_widget_translate_coordinates (GTK_WIDGET (self),
                                           gtk_viewport_get_child (GTK_VIEWPORT (viewport)), 0,
                                           self->tops[row], &x, &y))
    gtk_adjustment_clamp_page (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport)), y - STEP,
                               y + 2 * STEP);
  return TRUE;
}

static gboolean
on_key (GfTableBody *self, guint key)
{
  switch (key)
    {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      return step_current (self, key == GDK_KEY_Up ? -1 : 1);
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      return scroll_by (self, key == GDK_KEY_Left ? -STEP : STEP);
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
    case GDK_KEY_space:
      activate_current (self);
      return TRUE;
    default:
      return FALSE;
    }
}

static GtkEventController *
add_controller (GfTableBody *self, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

void
gf_table_body_listen (GfTableBody *self)
{
  GtkEventController *motion =
      add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  GtkEventController *drag =
      add_controller (self, gtk_gesture_drag_new (), "drag-update", G_CALLBACK (on_drag));

  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  add_controller (self, gtk_event_controller_focus_new (), "leave", G_CALLBACK (on_leave));
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_pressed), self);
  add_controller (self, gtk_gesture_click_new (), "released", G_CALLBACK (on_released));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                  "scroll", G_CALLBACK (on_scroll));
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
}
