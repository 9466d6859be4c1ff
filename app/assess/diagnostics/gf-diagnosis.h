/* What is wrong with a fit, and what would mend it. A sound model shows a problem in fewer than 5%
 * of data sets, all checks together. */
#pragma once

#include "assess/gf-thresholds.h"
#include "model/fit/gf-coefficients.h"

/* The GfFinding of the fit itself, without the sample's or the fitter's: problems first, and among
 * them the one whose remedy explains most. Lent by the fit. Reads gf_param_seed. */
const GPtrArray *gf_fit_diagnose (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                                  GError **error);

/* The translated names of the checks that can be made of this fit, ended by NULL; none if it is
 * perfect or did not converge. Free the array alone, with g_free (). */
const char **gf_fit_list_checks (const GfFit *fit);
