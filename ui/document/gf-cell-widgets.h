/* The cells of a table that are not text: a small plot, or a button. */
#pragma once

#include "doc/gf-tabular.h"

#include <gtk/gtk.h>

/* Makes @widget, a child of @parent or NULL, show @cell; or takes it away if the cell needs none. A
 * new one goes after @previous. @row names the row, for those who cannot see it. */
void gf_cell_widget_update (GtkWidget **widget, GtkWidget *parent, GtkWidget *previous,
                            const GfCell *cell, const char *row);
