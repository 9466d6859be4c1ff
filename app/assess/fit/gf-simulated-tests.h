/* Where rows are dependent, no statistic of fit has its textbook distribution. So whole studies are
 * drawn from the model, each is fitted afresh, and every test's statistic is ranked among theirs.
 */
#pragma once

#include "assess/fit/gf-fit-test.h"

/* Lent by the fit. */
const GfTestResult *gf_fit_simulate_test (const GfFit *fit, const GfFitTest *test,
                                          const GfOptions *options, GfProgress *progress,
                                          GError **error);
