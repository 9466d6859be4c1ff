/* Survey weights. They stand in the place of frequencies, scaled to a mean of 1, so the maximum is
 * that of the population's likelihood as the sample estimates it. Only the estimates and their
 * sandwich errors then mean anything (Binder 1983). */
#pragma once

#include "model/fit/gf-fit-private.h"

/* Refuses an objective that cannot give each row's score. */
gboolean gf_sampling_check (GfObjective *objective, GError **error);

/* Of all the parameters, for rows that were sampled one by one. Lent by the fit. */
const double *gf_sampling_get_covariance (const GfFit *fit, GfProgress *progress, GError **error);
