/* The dialog that exports plots, with a preview. It asks where to, and reports how it went. */
#pragma once

#include "plot/gf-plot.h"

#include <gtk/gtk.h>

typedef struct _GfEngine GfEngine;

/* One plot, to a file. */
void gf_plot_dialog_export (GtkWidget *parent, GfEngine *engine, GfPlot *plot);

/* "Export all plots": every plot of every model and of the comparison, into a folder. */
void gf_plot_dialog_export_all (GtkWidget *parent, GfEngine *engine);
