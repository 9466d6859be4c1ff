/* Two models set against each other: whether one lies inside the other, and the tests if it does.
 */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "model/fit/gf-fit.h"

typedef struct
{
  /* Static, translated sentences. Each is NULL when its name does not hold. */
  const char *incomparable; /* Why their likelihoods cannot be ranked. */
  const char *not_nested;
  const char *untested; /* Why a nested pair has no test. */

  gboolean second_is_smaller;
  gboolean has_lrt, has_f;
  GfTestResult lrt, f;
  gboolean f_is_exact; /* As it is for least squares. */
} GfComparison;

gboolean gf_comparison_init (GfComparison *self, const GfFit *first, const GfFit *second,
                             GfProgress *progress, GError **error);

/* The test to rely on, which is F where there is one; NULL if no test has a p-value. */
const GfTestResult *gf_comparison_get_test (const GfComparison *self);
