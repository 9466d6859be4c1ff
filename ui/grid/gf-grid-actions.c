/* The grid's commands, its menus and the field that corrects a cell. */
#include "ui/grid/gf-grid-private.h"
#include "ui/plot/gf-popup.h"

#include <glib/gi18n.h>

static gboolean
can_edit (GfGrid *self)
{
  return self->editable && !gf_grid_is_empty (self)
         && !gf_grid_get_column (self, self->cursor.column)->extra;
}

void
gf_grid_stop_editing (GfGrid *self, gboolean keep)
{
  GtkWidget *editor = g_steal_pointer (&self->editor);
  g_autoptr (GfColumn) column = NULL;
  g_autofree char *text = NULL, *old = NULL;
  guint32 row;

  if (editor == NULL)
    return;
  text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (editor)));
  if (gtk_widget_get_state_flags (editor) & GTK_STATE_FLAG_FOCUS_WITHIN)
    gtk_widget_grab_focus (self->sheet);
  gtk_widget_unparent (editor);
  if (!keep)
    return;

  column = gf_column_ref (gf_grid_get_column (self, self->edited.column)->column);
  row = gf_grid_get_row (self, self->edited.position);
  old = gf_column_dup_text (column, row);
  if (!g_str_equal (text, old != NULL ? old : ""))
    g_signal_emit_by_name (self, "cell-edited", gf_column_get_name (column), row, text);
}

static gboolean
on_editor_key (GfGrid *self, guint key)
{
  GfGridCell next = self->edited;

  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_Down)
    next.position++;
  else if (key == GDK_KEY_Up)
    next.position--;
  else if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    next.column += key == GDK_KEY_Tab ? 1 : -1;
  else if (key != GDK_KEY_Escape)
    return GDK_EVENT_PROPAGATE;

  gf_grid_stop_editing (self, key != GDK_KEY_Escape);
  gf_grid_move_to (self, next, GF_GRID_SELECT_CELL);
  return GDK_EVENT_STOP;
}

static gboolean
keep_if_left (gpointer data)
{
  GfGrid *self = data;
  GtkRoot *root = gtk_widget_get_root (data);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (self->editor != NULL && (focus == NULL || !gtk_widget_is_ancestor (focus, self->editor)))
    gf_grid_stop_editing (self, TRUE);
  return G_SOURCE_REMOVE;
}

/* The field cannot go while the focus is still on its way out of it. */
static void
on_editor_leave (GfGrid *self)
{
  if (self->editor != NULL)
    g_idle_add_full (G_PRIORITY_HIGH, keep_if_left, g_object_ref (self), g_object_unref);
}

void
gf_grid_start_editing (GfGrid *self, const char *typed)
{
  GtkEventController *keys, *focus;
  g_autofree char *text = NULL;

  if (!can_edit (self) || self->editor != NULL)
    return;
  self->edited = self->cursor;
  text = gf_column_dup_text (gf_grid_get_column (self, self->edited.column)->column,
                             gf_grid_get_row (self, self->edited.position));
  self->editor = g_object_new (GTK_TYPE_ENTRY, "text",
                               typed  ? typed
                               : text ? text
                                      : "",
                               "width-chars", 2, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->editor), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Corrected value"), -1);

  keys = gtk_event_controller_key_new ();
  focus = gtk_event_controller_focus_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_editor_key), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (on_editor_leave), self);
  gtk_widget_add_controller (self->editor, keys);
  gtk_widget_add_controller (self->editor, focus);

  gtk_widget_set_parent (self->editor, self->sheet);
  gf_grid_scroll_to (self, self->edited);
  gtk_widget_queue_allocate (self->sheet);
  gtk_widget_grab_focus (self->editor);
  if (typed != NULL)
    gtk_editable_set_position (GTK_EDITABLE (self->editor), -1);
}

static void
append_row_items (GfGrid *self, GMenu *menu)
{
  const GfRowSet *rows = gf_selection_get_rows (self->selection);
  g_autoptr (GfRowSet) in_use = gf_row_set_new_difference (rows, self->excluded);
  g_autoptr (GMenu) cells = g_menu_new ();
  g_autoptr (GMenu) use = g_menu_new ();

  g_menu_append (cells, _ ("_Copy"), "grid.copy");
  g_menu_append (cells, _ ("Select _All"), "grid.select-all");
  if (can_edit (self))
    g_menu_append (cells, _ ("C_orrect Cell"), "grid.edit");
  if (self->editable && gf_row_set_get_size (in_use) > 0)
    g_menu_append (use, _ ("E_xclude Selected Rows"), "win.exclude-rows::");
  if (self->editable && gf_row_set_get_size (in_use) < gf_row_set_get_size (rows))
    g_menu_append (use, _ ("_Restore Selected Rows"), "grid.restore");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (cells));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (use));
}

static void
append_column_items (GfGrid *self, GMenu *menu)
{
  const GfGridColumn *column = gf_grid_get_column (self, self->cursor.column);
  g_autoptr (GMenu) sorting = g_menu_new ();
  g_autoptr (GMenuModel) more = NULL;

  g_menu_append (sorting, _ ("Sort A_scending"), "grid.sort(1)");
  g_menu_append (sorting, _ ("Sort _Descending"), "grid.sort(-1)");
  if (self->sorted_by != NULL)
    g_menu_append (sorting, _ ("Original Order"), "grid.sort(0)");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (sorting));
  if (self->menu_func != NULL && !column->extra)
    more = self->menu_func (column->column, self->menu_data);
  if (more != NULL)
    g_menu_append_section (menu, NULL, more);
}

void
gf_grid_show_menu (GfGrid *self, gboolean for_rows, gboolean for_column, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  if (for_rows)
    append_row_items (self, menu);
  if (for_column)
    append_column_items (self, menu);
  gtk_widget_translate_coordinates (self->sheet, GTK_WIDGET (self), x, y, &x, &y);
  gf_popup_show (&self->popover, GTK_WIDGET (self), G_MENU_MODEL (menu), x, y);
}

static void
open_menu (GtkWidget *widget, const char *name, GVariant *parameter)
{
  GfGrid *self = GF_GRID (widget);
  GdkRectangle box;

  if (gf_grid_is_empty (self))
    return;
  gf_grid_scroll_to (self, self->cursor);
  box = gf_grid_get_bounds (self, self->cursor);
  gf_grid_show_menu (self, TRUE, TRUE, box.x, box.y + box.height - 1);
}

/* By the cursor's column: up for 1, down for -1, and not at all for 0. */
static void
sort (GtkWidget *widget, const char *name, GVariant *parameter)
{
  GfGrid *self = GF_GRID (widget);
  int way = g_variant_get_int32 (parameter);

  if (self->columns->len == 0)
    return;
  self->cursor.position = 0;
  gtk_adjustment_set_value (self->down, 0);
  gf_grid_sort (self, way != 0 ? gf_grid_get_column (self, self->cursor.column)->column : NULL,
                way < 0);
}

static void
copy (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gf_grid_copy (GF_GRID (widget));
}

static void
select_all (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gf_grid_select_all (GF_GRID (widget));
}

static void
edit (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gf_grid_start_editing (GF_GRID (widget), NULL);
}

static void
restore (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const GfRowSet *rows = gf_selection_get_rows (GF_GRID (widget)->selection);
  g_autofree char *text = gf_row_set_to_text (rows);

  if (rows != NULL)
    gtk_widget_activate_action (widget, "win.restore-rows", "s", text);
}

void
gf_grid_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "grid.menu", NULL, open_menu);
  gtk_widget_class_install_action (widget_class, "grid.sort", "i", sort);
  gtk_widget_class_install_action (widget_class, "grid.copy", NULL, copy);
  gtk_widget_class_install_action (widget_class, "grid.select-all", NULL, select_all);
  gtk_widget_class_install_action (widget_class, "grid.edit", NULL, edit);
  gtk_widget_class_install_action (widget_class, "grid.restore", NULL, restore);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "grid.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "grid.menu",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "grid.copy",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_a, GDK_CONTROL_MASK, "grid.select-all",
                                       NULL);
}
