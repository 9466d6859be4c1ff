#include "ui/document/gf-cell-widgets.h"

#include "plot/gf-plot-export.h"

#include <adwaita.h>

#define PLOT_WIDTH 84
#define PLOT_HEIGHT 46

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer plot)
{
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  gf_plot_paint_thumbnail (plot, cr, width, height, gtk_widget_get_scale_factor (GTK_WIDGET (area)),
                           dark ? GF_THEME_DARK : GF_THEME_LIGHT);
}

static GtkWidget *
make_plot (void)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", PLOT_WIDTH, "content-height",
                    PLOT_HEIGHT, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), area, G_CONNECT_SWAPPED);
  return area;
}

void
gf_cell_widget_update (GtkWidget **widget, GtkWidget *parent, GtkWidget *previous,
                       const GfCell *cell, const char *row)
{
  gboolean is_plot = cell->kind == GF_CELL_PLOT, is_button = cell->kind == GF_CELL_BUTTON;

  if (!(is_plot && GTK_IS_DRAWING_AREA (*widget)) && !(is_button && GTK_IS_BUTTON (*widget)))
    g_clear_pointer (widget, gtk_widget_unparent);
  if (!is_plot && !is_button)
    return;
  if (*widget == NULL)
    gtk_widget_insert_after (*widget = is_plot ? make_plot () : gtk_button_new (), parent,
                             previous);

  gtk_accessible_update_property (GTK_ACCESSIBLE (*widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  row, -1);
  if (is_plot)
    {
      gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (*widget), draw, gf_plot_ref (cell->plot),
                                      (GDestroyNotify) gf_plot_unref);
      gtk_accessible_update_property (GTK_ACCESSIBLE (*widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      gf_plot_get_description (cell->plot), -1);
      return;
    }
  gtk_button_set_label (GTK_BUTTON (*widget), cell->text);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (*widget), "s", cell->id);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (*widget), cell->action);
}
