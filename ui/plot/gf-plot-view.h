/* A plot as a card: its title, buttons to enlarge, edit, copy and save it, the drawing and the
 * caption. It follows the plot's settings in the analysis. Its height follows its width. Selected
 * rows are excluded through win.exclude-rows. */
#pragma once

#include "plot/gf-plot.h"
#include "ui/plot/gf-selection.h"

#include <gtk/gtk.h>

typedef struct _GfEngine GfEngine;

#define GF_TYPE_PLOT_VIEW (gf_plot_view_get_type ())
G_DECLARE_FINAL_TYPE (GfPlotView, gf_plot_view, GF, PLOT_VIEW, GtkWidget)

/* The engine's table names the rows under the pointer, and the engine writes the files. */
GtkWidget *gf_plot_view_new (GfEngine *engine, GfSelection *selection);

/* Reuse a view for a plot's successor: the old picture stays until the new one is ready. */
void gf_plot_view_set_plot (GfPlotView *self, GfPlot *plot);
GfPlot *gf_plot_view_get_plot (GfPlotView *self);

/* Just the drawing and the caption, filling a window that has its own buttons for the actions
 * plot.copy, plot.export, plot.zoom-in, plot.zoom-out, plot.reset-zoom and plot.exclude. */
GtkWidget *gf_plot_view_new_large (GfEngine *engine, GfSelection *selection);
GActionGroup *gf_plot_view_get_actions (GfPlotView *self);

/* The button that shows while the plot is pinned to the report. */
GtkWidget *gf_plot_view_get_pin (GfPlotView *self);
