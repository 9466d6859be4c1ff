/* A test of a family's shape that holds when values are censored on one side. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "model/fit/gf-fit.h"

/* FALSE if some values lie between two bounds, or if they are censored on both sides. */
gboolean gf_hazard_test_applies (const GfFit *fit);

gboolean gf_hazard_test_run (const GfFit *fit, GfTestResult *result, GfProgress *progress,
                             GError **error);
