/* The drawing within a GfPlotView: it is painted in the background, and answers the pointer and
 * the keys. Signals: "zoomed" (), and "activate" () on Enter or a double click. */
#pragma once

#include "engine/gf-engine.h"
#include "plot/gf-plot.h"
#include "ui/plot/gf-selection.h"

#include <gtk/gtk.h>

#define GF_TYPE_PLOT_CANVAS (gf_plot_canvas_get_type ())
G_DECLARE_FINAL_TYPE (GfPlotCanvas, gf_plot_canvas, GF, PLOT_CANVAS, GtkWidget)

/* One that is @alone in its window takes any height, and zooms with the bare wheel. */
GtkWidget *gf_plot_canvas_new (GfEngine *engine, GfSelection *selection, gboolean alone);

void gf_plot_canvas_set_plot (GfPlotCanvas *self, GfPlot *plot);

/* Magnifies by @factor, about the current point or else the middle. */
void gf_plot_canvas_zoom (GfPlotCanvas *self, double factor);
void gf_plot_canvas_reset_zoom (GfPlotCanvas *self);
gboolean gf_plot_canvas_is_zoomed (GfPlotCanvas *self);

/* Makes it no taller than @room, unless that would leave it too flat to read. 0 means no limit. */
void gf_plot_canvas_set_room (GfPlotCanvas *self, int room);
