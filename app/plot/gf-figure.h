/* Several plots as one figure, each with a letter. A figure is a GfPlot that can be exported and
 * put in a report, but has no GfLayout of its own. */
#pragma once

#include "base/gf-options.h"
#include "plot/gf-layout.h"

#define GF_FIGURE_ID "figure"
#define GF_MOST_FIGURE_PLOTS 12

/* Takes new references to the @plots, of which there is at least one. */
GfPlot *gf_figure_new (GfPlot *const *plots, guint n_plots);

/* The figure's plots, lent; or NULL for a single plot. */
const GPtrArray *gf_figure_get_plots (const GfPlot *self);

/* The letter of plot @index as it is printed: "(b)" or "B". */
GfText gf_figure_get_letter (const GfPlot *self, const GfOptions *options, guint index);

guint gf_figure_get_n_columns (const GfPlot *self, const GfOptions *options);

/* These take a single plot too. Each plot follows its settings in @options. */
double gf_figure_suggest_height (GfPlot *self, const GfOptions *options, const GfPlotStyle *style,
                                 double width);
void gf_figure_paint (GfPlot *self, const GfOptions *options, const GfPlotStyle *style, cairo_t *cr,
                      GfBox box);
