/* The blocks that lead the Fit page of a response with no predictors. */
#pragma once

#include "model/fit/gf-distribution.h"
#include "view/fit/gf-fit-views.h"

extern const GfView gf_view_distribution, gf_view_distribution_plots, gf_view_quantiles;

gboolean gf_distribution_view_applies (const GfFit *fit);

/* NULL, with no error, where they do not apply. */
GfDistribution *gf_distribution_view_open (const GfViewContext *context, GError **error);
