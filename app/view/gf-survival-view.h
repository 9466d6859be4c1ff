/* For a response with bounds: fitted curves over Kaplan and Meier's, and the medians. */
#pragma once

#include "model/fit/gf-distribution.h"
#include "view/gf-view.h"

extern const GfView gf_view_survival, gf_view_compare_survival;

/* Whether this figure stands in for that of the fitted model over the rows, which would show bounds
 * as if they were values. */
gboolean gf_survival_view_leads (const GfFit *fit);

/* One model's curve over that of all its rows; with a band and crosses if given its @distribution.
 */
GfPlot *gf_survival_plot_new (const GfViewModel *model, GfDistribution *distribution,
                              GfProgress *progress, GError **error);
