/* What each term of the mean adds, and how far the other terms repeat it.
 * Both arrays follow the formula's terms, and are lent by the fit. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "model/fit/gf-fit.h"
#include "model/fit/gf-wald.h"

#include <math.h>

/* Type II tests: each term after all the others that do not contain it. */
const GfTestResult *gf_fit_get_term_tests (const GfFit *fit, GfProgress *progress, GError **error);

typedef struct
{
  double vif; /* The generalised variance inflation factor; NAN where there is none. */
  guint df;   /* The term's coefficients. The vif to the power 1 / df compares between terms. */
  gboolean
      by_design; /* It shares a predictor with another term, so its vif depends on the coding. */
} GfInflation;

/* For one coefficient. */
static inline double
gf_inflation_get_each (const GfInflation *self)
{
  return self->df > 0 ? pow (self->vif, 1.0 / self->df) : 0;
}

const GfInflation *gf_fit_get_inflation (const GfFit *fit, GfProgress *progress, GError **error);

/* For a fit whose rows are dependent, given Wald's test of some coefficients: that test, if the fit
 * is by REML; else the likelihood-ratio test @plain, corrected where few groups would mislead it.
 */
GfTestResult gf_fit_correct_test (const GfFit *fit, GfWald wald, GfTestResult plain);
