/* One plot, large, in a window of its own. It follows the plot through every refit. */
#pragma once

#include "engine/gf-engine.h"
#include "plot/gf-plot.h"
#include "ui/plot/gf-selection.h"

#include <adwaita.h>

#define GF_TYPE_PLOT_WINDOW (gf_plot_window_get_type ())
G_DECLARE_FINAL_TYPE (GfPlotWindow, gf_plot_window, GF, PLOT_WINDOW, AdwWindow)

/* With the plot's settings beside it, if @editing. */
void gf_plot_window_present (GtkWidget *parent, GfEngine *engine, GfSelection *selection,
                             GfPlot *plot, gboolean editing);

/* The plots on the page that @engine shows, lent until its next signal. */
GPtrArray *gf_plot_window_list_shown (GfEngine *engine);
