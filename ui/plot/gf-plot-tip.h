/* The note that names the point under the pointer and gives its values. */
#pragma once

#include "plot/gf-pick.h"
#include "table/gf-table.h"

#include <gtk/gtk.h>

/* As many lines as @widget has room for. @table may be NULL. */
PangoLayout *gf_plot_tip_new (GtkWidget *widget, const GfPick *pick, const GfTable *table);

/* Beside the pick, within @width and @height. */
void gf_plot_tip_snapshot (PangoLayout *tip, GtkSnapshot *snapshot, const GfPick *pick, int width,
                           int height);
