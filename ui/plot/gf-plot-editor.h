/* The rows that set a plot's axes, legend and texts. Each change is an edit of the analysis. */
#pragma once

#include "engine/gf-engine.h"
#include "plot/gf-plot.h"

#include <gtk/gtk.h>

#define GF_TYPE_PLOT_EDITOR (gf_plot_editor_get_type ())
G_DECLARE_FINAL_TYPE (GfPlotEditor, gf_plot_editor, GF, PLOT_EDITOR, GtkBox)

GtkWidget *gf_plot_editor_new (GfEngine *engine);

/* @plot, which may be NULL, is as its view made it. */
void gf_plot_editor_set_plot (GfPlotEditor *self, GfPlot *plot);
