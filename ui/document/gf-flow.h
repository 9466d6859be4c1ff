/* Sets its children side by side, as many to a line as there is room for. Add them with
 * gtk_widget_set_parent (). */
#pragma once

#include <gtk/gtk.h>

#define GF_TYPE_FLOW (gf_flow_get_type ())
G_DECLARE_FINAL_TYPE (GfFlow, gf_flow, GF, FLOW, GtkWidget)

/* With a @least_width, children fill each line in equal shares of at least that, unless one needs
 * more: its natural width or, if it has a width request, just that. With 0 they keep their natural
 * size, like words. */
GtkWidget *gf_flow_new (int least_width, int gap);
