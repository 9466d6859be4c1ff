/* What is wrong with a fit, and what would mend it. A sound model shows a problem in fewer than 5%
 * of data sets, all checks together. */
#pragma once

#include "model/fit/gf-coefficients.h"

/* The GfFinding of the fit itself, without the sample's or the fitter's: problems first, and among
 * them the one whose remedy explains most. Lent by the fit. Reads gf_param_seed. */
const GPtrArray *gf_fit_diagnose (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                                  GError **error);
