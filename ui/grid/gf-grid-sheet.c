#include "ui/grid/gf-grid-sheet.h"

#include "ui/grid/gf-grid-private.h"

#include <math.h>

struct _GfGridSheet
{
  GtkWidget parent_instance;
  GfGrid *grid;
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static gboolean
get_border (GtkScrollable *scrollable, GtkBorder *border)
{
  const GfGrid *grid = GF_GRID_SHEET (scrollable)->grid;

  *border = (GtkBorder){ .left = (gint16) grid->gutter, .top = (gint16) grid->header_height };
  return TRUE;
}

static void
init_scrollable (GtkScrollableInterface *interface)
{
  interface->get_border = get_border;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (GfGridSheet, gf_grid_sheet, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, init_scrollable))

static void
gf_grid_sheet_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const GfGrid *grid = GF_GRID_SHEET (object)->grid;

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, id == PROP_HADJUSTMENT ? grid->across : grid->down);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

/* The scrolled window only ever hands back the grid's adjustments. */
static void
gf_grid_sheet_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
}

/* The scrolled window needs this to know, before it allocates, which scrollbars it will show. */
static void
gf_grid_sheet_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  const double beyond_any_screen = 1e6;

  *minimum = *natural = (int) fmin (gf_grid_get_length (GF_GRID_SHEET (widget)->grid, orientation),
                                    beyond_any_screen);
}

static void
gf_grid_sheet_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS (gf_grid_sheet_parent_class)->css_changed (widget, change);
  gf_grid_measure_font (GF_GRID_SHEET (widget)->grid);
}

static void
gf_grid_sheet_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gf_grid_allocate_sheet (GF_GRID_SHEET (widget)->grid, width, height);
}

static void
gf_grid_sheet_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  gf_grid_paint (GF_GRID_SHEET (widget)->grid, snapshot);
}

static void
gf_grid_sheet_state_flags_changed (GtkWidget *widget, GtkStateFlags old)
{
  GTK_WIDGET_CLASS (gf_grid_sheet_parent_class)->state_flags_changed (widget, old);
  gtk_widget_queue_draw (widget);
}

static void
gf_grid_sheet_class_init (GfGridSheetClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = gf_grid_sheet_get_property;
  object_class->set_property = gf_grid_sheet_set_property;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  widget_class->measure = gf_grid_sheet_measure;
  widget_class->css_changed = gf_grid_sheet_css_changed;
  widget_class->size_allocate = gf_grid_sheet_size_allocate;
  widget_class->snapshot = gf_grid_sheet_snapshot;
  widget_class->state_flags_changed = gf_grid_sheet_state_flags_changed;
  gtk_widget_class_set_css_name (widget_class, "sheet");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
}

static void
gf_grid_sheet_init (GfGridSheet *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

GtkWidget *
gf_grid_sheet_new (GfGrid *grid)
{
  GfGridSheet *self = g_object_new (GF_TYPE_GRID_SHEET, NULL);

  self->grid = grid;
  g_signal_connect_object (grid->across, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (grid->down, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
