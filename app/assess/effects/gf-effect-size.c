#include "assess/effects/gf-effect-size.h"

/* Olejnik and Algina (2003). */
GfEffectSize
gf_fit_measure_term (const GfFit *fit, const GfTestResult *test)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  double squares = test->statistic * test->df * summary->dispersion;
  double excess = test->statistic < 1 ? 0 : test->df * (test->statistic - 1);

  return (GfEffectSize){ squares, squares / (squares + summary->deviance),
                         excess / (excess + summary->n) };
}
