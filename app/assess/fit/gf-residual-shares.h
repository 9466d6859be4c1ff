#pragma once

#include "model/fit/gf-fit.h"

#define GF_N_REACHES 3

/* The shares of rows whose residual is within 1, 2 and 3 standard errors of a single observation.
 */
gboolean gf_fit_get_residual_shares (const GfFit *fit, double shares[GF_N_REACHES],
                                     GfProgress *progress, GError **error);
