/* Each level's chance along a predictor, for the figure of fitted curves. */
#pragma once

#include "view/gf-curves-private.h"

/* With a panel for each model, or for each level that the figure is split by. */
GfPlot *gf_curve_figure_draw_levels (const GfCurveFigure *self, const char *id, gboolean stacked,
                                     GError **error);
