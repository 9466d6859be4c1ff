#include "ui/plot/gf-popup.h"

/* GTK cannot place a menu at a point that is on no monitor, as one scrolled out of sight may be. */
static void
keep_in_window (GtkWidget *parent, double *x, double *y)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_native (parent));

  gtk_widget_translate_coordinates (parent, window, *x, *y, x, y);
  gtk_widget_translate_coordinates (window, parent,
                                    CLAMP (*x, 0, gtk_widget_get_width (window) - 2),
                                    CLAMP (*y, 0, gtk_widget_get_height (window) - 2), x, y);
}

void
gf_popup_show (GtkWidget **popover, GtkWidget *parent, GMenuModel *menu, double x, double y)
{
  keep_in_window (parent, &x, &y);
  g_clear_pointer (popover, gtk_widget_unparent);
  *popover = gtk_popover_menu_new_from_model (menu);
  gtk_widget_set_parent (*popover, parent);
  gtk_widget_set_halign (*popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (*popover), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (*popover), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (*popover));
}
