/* How much of the variation a term of a least-squares model accounts for. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "model/fit/gf-fit.h"

typedef struct
{
  double squares, partial_eta2, partial_omega2;
} GfEffectSize;

/* From the term's F @test. */
GfEffectSize gf_fit_measure_term (const GfFit *fit, const GfTestResult *test);
