/* The choice between Wald's intervals and those from the profile likelihood. */
#pragma once

#include "model/fit/gf-coefficients.h"

extern const GfParam gf_param_intervals;

/* Whether profile intervals were asked for, and this model has any that differ from Wald's. */
gboolean gf_fit_uses_profile_intervals (const GfFit *fit, const GfOptions *options);

/* gf_equation_list_coefficients (), with the intervals that were asked for. */
GArray *gf_equation_list_as_asked (const GfEquation *self, const GfFit *fit,
                                   const GfOptions *options, GfProgress *progress, GError **error);
