#include "ui/plot/gf-popup.h"

void
gf_popup_show (GtkWidget **popover, GtkWidget *parent, GMenuModel *menu, double x, double y)
{
  g_clear_pointer (popover, gtk_widget_unparent);
  *popover = gtk_popover_menu_new_from_model (menu);
  gtk_widget_set_parent (*popover, parent);
  gtk_widget_set_halign (*popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (*popover), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (*popover), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (*popover));
}
