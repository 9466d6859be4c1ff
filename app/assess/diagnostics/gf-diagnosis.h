/* What is wrong with a fit, and what would mend it. A sound model shows a problem in fewer than 5%
 * of data sets, all checks together. */
#pragma once

#include "assess/gf-thresholds.h"
#include "model/fit/gf-coefficients.h"

/* The GfFinding of the fit itself, without the sample's or the fitter's: problems first, and among
 * them the one to deal with first. Lent by the fit. Reads gf_param_seed. */
const GPtrArray *gf_fit_diagnose (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                                  GError **error);

/* Those, the sample's and the fitter's, in one order. Handed over. */
GPtrArray *gf_fit_list_findings (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                                 GError **error);

typedef enum
{
  GF_CHECKS_MADE,    /* None if the fit is perfect or did not converge. */
  GF_CHECKS_SKIPPED, /* The fit could have these flaws, but they cannot be looked for. */
} GfChecks;

/* Their translated names as a list for a sentence; NULL if there are none. */
char *gf_fit_dup_checks (const GfFit *fit, GfChecks which);
