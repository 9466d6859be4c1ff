/* The tests of fit for a response with levels. The first two stand in for the usual ones. */
#pragma once

#include "assess/fit/gf-count-moments.h"
#include "assess/fit/gf-fit-test.h"

/* By covariate pattern. With given shares the results have cells. */
gboolean gf_category_tests_run_share (GfShare share, const GfFit *fit, guint64 seed,
                                      GfTestResult *result, GfProgress *progress, GError **error);

gboolean gf_category_tests_run_hosmer_lemeshow (const GfFit *fit, guint n_groups,
                                                GfTestResult *result, GfProgress *progress,
                                                GError **error);

extern const GfFitTest gf_fit_test_proportional_odds;

/* Whether the response is one of some levels, and nothing else is in the model. */
gboolean gf_fit_is_of_shares (const GfFit *fit);

/* For such a fit: itself if it expects shares, and else the model that expects equal ones. Lent. */
const GfFit *gf_fit_get_given_shares (const GfFit *fit, GfProgress *progress, GError **error);

/* (observed - expected) over its standard error, for one of @n observations' levels. */
double gf_share_get_residual (double observed, double expected, double n);

/* How large one of @n_cells residuals must be to stand out, by Bonferroni's rule. */
double gf_cells_get_limit (double n_cells, double level);
