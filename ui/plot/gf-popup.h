#pragma once

#include <gtk/gtk.h>

/* Opens @menu at (x, y) of @parent, in place of the popover that @popover holds, if any. The
 * parent must present it when it is allocated, as a layout manager does, and unparent it at last.
 */
void gf_popup_show (GtkWidget **popover, GtkWidget *parent, GMenuModel *menu, double x, double y);
