/* The dialog that exports plots, with a preview. It asks where to, and reports how it went.
 * The format and the sizes are remembered for as long as the engine lives. */
#pragma once

#include "engine/gf-engine.h"
#include "plot/gf-plot.h"

#include <adwaita.h>

#define GF_TYPE_PLOT_DIALOG (gf_plot_dialog_get_type ())
G_DECLARE_FINAL_TYPE (GfPlotDialog, gf_plot_dialog, GF, PLOT_DIALOG, AdwWindow)

/* One plot, to a file. */
void gf_plot_dialog_export (GtkWidget *parent, GfEngine *engine, GfPlot *plot);

/* The lettered figure, whose plots can be ordered and removed there. */
void gf_plot_dialog_export_figure (GtkWidget *parent, GfEngine *engine);

/* "Export all plots": every plot of every model and of the comparison, into a folder. */
void gf_plot_dialog_export_all (GtkWidget *parent, GfEngine *engine);

/* To the clipboard, with no dialog, at the sizes last exported. */
void gf_plot_dialog_copy (GtkWidget *parent, GfEngine *engine, GfPlot *plot);
