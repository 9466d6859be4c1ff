#include "assess/fit/gf-fit-test.h"

#include "assess/categories/gf-category-tests.h"
#include "assess/fit/gf-simulated-tests.h"

#include <glib/gi18n.h>

typedef struct
{
  const GfFitTest *test;
  const GfFit *fit;
  const GfOptions *options;
} Request;

const GfFitTest *const *
gf_fit_test_list (void)
{
  static const GfFitTest *const tests[] = {
    &gf_fit_test_proportional_odds,
    &gf_fit_test_anderson_darling,
    &gf_fit_test_kolmogorov_smirnov,
    &gf_fit_test_binned,
    &gf_fit_test_deviance,
    &gf_fit_test_pearson,
    &gf_fit_test_hosmer_lemeshow,
    &gf_fit_test_le_cessie,
    &gf_fit_test_lack_of_fit,
    &gf_fit_test_runs,
    &gf_fit_test_distribution,
    &gf_fit_test_breusch_pagan,
    &gf_fit_test_normality,
    &gf_fit_test_group_normality,
    &gf_fit_test_durbin_watson,
    &gf_fit_test_ljung_box,
    &gf_fit_test_survey,
    NULL,
  };

  return tests;
}

const char *
gf_fit_get_test_obstacle (const GfFit *fit)
{
  if (!gf_fit_is (fit, GF_FIT_CONVERGED))
    return _ ("The fit did not converge, so it cannot be tested.");
  if (gf_fit_is (fit, GF_FIT_PERFECT))
    return _ ("The model passes through every point, which leaves nothing to test.");
  if (!gf_fit_has (fit, GF_TRAIT_INDEPENDENT) && gf_fit_has (fit, GF_TRAIT_CENSORED))
    return _ ("With groups this needs a simulation, which cannot tell which values would be only "
              "bounds.");
  if (gf_fit_is (fit, GF_FIT_SEPARATED))
    return _ ("Some coefficients are infinite, so the usual distribution of the statistic does "
              "not hold.");
  if (gf_fit_is (fit, GF_FIT_BOUNDARY)
      && gf_fit_has (fit, GF_TRAIT_INDEPENDENT | GF_TRAIT_FIXED_DISPERSION))
    return _ ("Some fitted values are at the edge of their range, so the usual distribution of "
              "the statistic does not hold.");
  return NULL;
}

gboolean
gf_fit_test_applies (const GfFitTest *self, const GfFit *fit)
{
  return (self->takes_sampling || !gf_fit_is (fit, GF_FIT_SAMPLED)) && gf_fit_has (fit, self->needs)
         && self->applies (fit);
}

static gpointer
compute_result (gpointer data, GfProgress *progress, GError **error)
{
  const Request *request = data;
  GfTestResult result;

  if (!request->test->run (request->fit, request->options, &result, progress, error))
    return NULL;
  return g_memdup2 (&result, sizeof result);
}

const GfTestResult *
gf_fit_test_run (const GfFitTest *self, const GfFit *fit, const GfOptions *options,
                 GfProgress *progress, GError **error)
{
  Request request = { self, fit, options };
  const char *setting = self->param != NULL ? gf_options_get_text (options, self->param) : NULL;
  g_autofree char *key = g_strjoin ("/", "test", self->id, setting, NULL);

  if (self->simulates && !gf_fit_has (fit, GF_TRAIT_INDEPENDENT))
    return gf_fit_simulate_test (fit, self, options, progress, error);
  return gf_memo_get (gf_fit_get_memo (fit), key, compute_result, &request, g_free, progress,
                      error);
}
