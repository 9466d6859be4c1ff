#include "ui/grid/gf-grid-private.h"
#include "ui/grid/gf-grid-sheet.h"
#include "ui/plot/gf-painter.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (GfGrid, gf_grid, GTK_TYPE_WIDGET)

static void
gf_grid_dispose (GObject *object)
{
  GfGrid *self = GF_GRID (object);

  if (self->sheet != NULL)
    {
      gf_grid_stop_editing (self, FALSE);
      gf_grid_set_table (self, NULL);
      gf_grid_set_unused_rows (self, NULL, NULL);
      g_signal_handlers_disconnect_by_data (self->selection, self);
    }
  self->sheet = NULL;
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_clear_pointer (&self->scroller, gtk_widget_unparent);
  g_clear_pointer (&self->footer, gtk_widget_unparent);
  G_OBJECT_CLASS (gf_grid_parent_class)->dispose (object);
}

static void
gf_grid_finalize (GObject *object)
{
  GfGrid *self = GF_GRID (object);

  g_array_unref (self->columns);
  g_clear_pointer (&self->extra, gf_table_unref);
  g_object_unref (self->selection);
  g_object_unref (self->across);
  g_object_unref (self->down);
  G_OBJECT_CLASS (gf_grid_parent_class)->finalize (object);
}

static gboolean
gf_grid_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GF_GRID (widget)->sheet);
}

static void
gf_grid_class_init (GfGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_grid_dispose;
  G_OBJECT_CLASS (klass)->finalize = gf_grid_finalize;
  widget_class->grab_focus = gf_grid_grab_focus;
  gtk_widget_class_set_css_name (widget_class, "datagrid");
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  g_signal_new ("cell-edited", GF_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
                G_TYPE_STRING, G_TYPE_UINT, G_TYPE_STRING);
  gf_grid_install_actions (widget_class);
}

static void
add_footer (GfGrid *self)
{
  self->status =
      g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "ellipsize",
                    PANGO_ELLIPSIZE_END, "single-line-mode", TRUE, "max-width-chars", 1, NULL);
  self->order_label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->spinner = g_object_new (GTK_TYPE_SPINNER, "visible", FALSE, "spinning", TRUE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->spinner), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Sorting…"), -1);
  gtk_widget_add_css_class (self->order_label, "dim-label");

  self->footer = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  gtk_box_append (GTK_BOX (self->footer), self->status);
  gtk_box_append (GTK_BOX (self->footer), self->spinner);
  gtk_box_append (GTK_BOX (self->footer), self->order_label);
  gtk_widget_set_parent (self->footer, GTK_WIDGET (self));
}

static void
gf_grid_init (GfGrid *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->columns = g_array_new (FALSE, FALSE, sizeof (GfGridColumn));
  self->across = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->down = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->sheet = gf_grid_sheet_new (self);
  self->scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hadjustment", self->across, "vadjustment",
                    self->down, "hexpand", TRUE, "vexpand", TRUE, "min-content-height", 130,
                    "overlay-scrolling", FALSE, "focusable", FALSE, NULL);
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (self->scroller), self->sheet);
  gtk_widget_set_parent (self->scroller, widget);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (gtk_widget_get_layout_manager (widget)),
                                  GTK_ORIENTATION_VERTICAL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->sheet), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Data table"), -1);
  add_footer (self);
  gf_painter_follow_theme (self->sheet);
  gf_grid_add_controllers (self);
  gf_grid_measure_font (self);
}

GtkWidget *
gf_grid_new (GfSelection *selection)
{
  GfGrid *self = g_object_new (GF_TYPE_GRID, NULL);

  self->selection = selection != NULL ? g_object_ref (selection) : gf_selection_new ();
  g_signal_connect_swapped (self->selection, "changed", G_CALLBACK (gf_grid_follow_selection),
                            self);
  return GTK_WIDGET (self);
}

/* Sorts again if the column of that name now holds other values. */
static void
refresh (GfGrid *self)
{
  int sorted;

  gf_grid_stop_editing (self, FALSE);
  self->drag = GF_GRID_DRAG_NONE;
  gf_grid_list_columns (self);
  self->cursor.position = CLAMP (self->cursor.position, 0, MAX (self->n_rows - 1, 0));
  self->cursor.column = CLAMP (self->cursor.column, 0, MAX ((int) self->columns->len - 1, 0));
  self->anchor = self->cursor;
  self->ranged = FALSE;

  if (self->sorted_by != NULL)
    {
      sorted = gf_grid_find_column (self, gf_column_get_name (self->sorted_by));
      if (sorted == GF_GRID_NONE)
        gf_grid_sort (self, NULL, FALSE);
      else if (gf_grid_get_column (self, sorted)->column != self->sorted_by)
        gf_grid_sort (self, gf_grid_get_column (self, sorted)->column, self->descending);
    }
  gf_grid_update_status (self);
}

void
gf_grid_set_table (GfGrid *self, GfTable *table)
{
  g_autoptr (GfTable) old = self->table;
  gssize n_rows = table != NULL ? (gssize) gf_table_get_n_rows (table) : 0;

  self->table = table != NULL ? gf_table_ref (table) : NULL;
  if (table == old)
    return;
  if (n_rows != self->n_rows)
    {
      g_clear_pointer (&self->order, g_free);
      self->cursor.position = 0;
      gtk_adjustment_set_value (self->down, 0);
    }
  self->n_rows = n_rows;
  refresh (self);
}

void
gf_grid_set_extra_columns (GfGrid *self, GfTable *extra)
{
  g_autoptr (GfTable) old = self->extra;

  self->extra = extra != NULL ? gf_table_ref (extra) : NULL;
  if (extra != old)
    refresh (self);
}

void
gf_grid_set_unused_rows (GfGrid *self, GfRowSet *excluded, GfRowSet *filtered)
{
  gf_row_set_ref (excluded);
  gf_row_set_ref (filtered);
  gf_row_set_unref (self->excluded);
  gf_row_set_unref (self->filtered);
  self->excluded = excluded;
  self->filtered = filtered;
  gf_grid_update_status (self);
}

void
gf_grid_set_editable (GfGrid *self, gboolean editable)
{
  self->editable = editable;
}

void
gf_grid_set_menu_func (GfGrid *self, GfGridMenuFunc func, gpointer data)
{
  self->menu_func = func;
  self->menu_data = data;
}

void
gf_grid_show_column (GfGrid *self, const char *name)
{
  int index = gf_grid_find_column (self, name);

  if (index == GF_GRID_NONE)
    return;
  self->cursor.column = self->anchor.column = index;
  self->ranged = FALSE;
  self->revealing = TRUE;
  gtk_widget_queue_allocate (self->sheet);
  gf_grid_update_status (self);
}
