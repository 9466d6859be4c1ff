/* Tests for a binary response whose rows cannot be pooled. */
#include "assess/categories/gf-category-tests.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-patterns.h"
#include "assess/fit/gf-risks.h"
#include "assess/fit/gf-symmetric.h"
#include "base/gf-memory.h"

#include <glib/gi18n.h>
#include <math.h>

/* Below this share of its total, le Cessie's variance is rounding error. */
#define LEAST_VARIANCE 1e-9

static const char *
find_hosmer_lemeshow_obstacle (const GfFit *fit, double df, const GfPatterns *patterns)
{
  if (gf_fit_get_test_obstacle (fit) != NULL)
    return gf_fit_get_test_obstacle (fit);
  if (!gf_fit_has (fit, GF_TRAIT_FIXED_DISPERSION))
    return _ ("This family estimates its own dispersion, so the test does not hold.");
  if (patterns->n_patterns <= gf_fit_get_summary (fit)->n_coefficients)
    return _ ("The model has a coefficient for every combination of predictor values, so it "
              "matches every group exactly.");
  if (df < 1
      || (gf_fit_has (fit, GF_TRAIT_INDEPENDENT)
          && df > patterns->n_patterns - gf_fit_get_summary (fit)->n_coefficients))
    return _ ("There are too few different combinations of predictor values for this test. "
              "Pearson’s test is the right one here.");
  return NULL;
}

static gboolean
run_hosmer_lemeshow (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                     GfProgress *progress, GError **error)
{
  const GfRisks *risks = gf_fit_get_risks (fit, progress, error);
  const GfPatterns *patterns = risks != NULL ? gf_fit_get_patterns (fit, progress, error) : NULL;
  g_autoptr (GArray) groups = NULL;
  double statistic = 0, n = 0, df;
  const char *obstacle;

  if (patterns == NULL)
    return FALSE;
  groups = gf_risks_list_groups (risks, (guint) gf_options_get_number (options, &gf_param_groups));
  df = groups->len - 2.0;
  if ((obstacle = find_hosmer_lemeshow_obstacle (fit, df, patterns)) != NULL)
    {
      *result = gf_test_result_withheld (obstacle);
      return TRUE;
    }

  for (guint i = 0; i < groups->len; i++)
    {
      statistic += g_array_index (groups, GfRiskGroup, i).contribution;
      n += g_array_index (groups, GfRiskGroup, i).n;
    }
  *result = gf_test_result_chi_square (statistic, df);
  gf_test_result_set_excess (result, GF_MISFIT_GAP, statistic - df, n);
  return TRUE;
}

static gboolean
applies_to_binomial (const GfFit *fit)
{
  return gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL);
}

static gboolean
applies_by_groups (const GfFit *fit)
{
  if (gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    return gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0;
  return gf_fit_has (fit, GF_TRAIT_NUMBERS | GF_TRAIT_SCORES) && applies_to_binomial (fit);
}

static gboolean
run_by_groups (const GfFit *fit, const GfOptions *options, GfTestResult *result,
               GfProgress *progress, GError **error)
{
  if (!gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    return run_hosmer_lemeshow (fit, options, result, progress, error);
  return gf_category_tests_run_hosmer_lemeshow (
      fit, (guint) gf_options_get_number (options, &gf_param_groups), result, progress, error);
}

const GfFitTest gf_fit_test_hosmer_lemeshow = {
  .id = "hosmer_lemeshow",
  .title = N_ ("Hosmer-Lemeshow test"),
  .p_label = N_ ("Hosmer-Lemeshow p"),
  .question = N_ ("Do events happen as often as predicted, from low risk to high?"),
  .explanation = N_ ("Sorts the observations by fitted probability into groups of about equal "
                     "size, and compares the events observed in each group with those expected. A "
                     "small p means that the probabilities are off somewhere in their range."),
  .param = &gf_param_groups,
  .applies = applies_by_groups,
  .simulates = TRUE,
  .run = run_by_groups,
};

/* Le Cessie and van Houwelingen, in the form of Hosmer et al. (1997): the sum of squared errors
 * less its mean is the sum of (1 - 2p) (y - p), and its variance is the weighted residual sum of
 * squares of 1 - 2p on the predictors. Both are linear in the trials. */
static gboolean
run_le_cessie (const GfFit *fit, const GfOptions *options, GfTestResult *result,
               GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  const double *fitted = gf_fit_get_fitted (fit);
  const double *covariance = gf_fit_get_working_covariance (fit);
  guint rank = gf_design_get_rank (design);
  g_autofree double *weighted = NULL, *cross = NULL;
  double excess = 0, total = 0, variance, n = 0;

  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason != NULL)
    return TRUE;
  if ((weighted = gf_memory_new (double, response->n_rows, error)) == NULL)
    return FALSE;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      double count = gf_response_get_size (response, i) * gf_response_get_freq (response, i);
      double lean = 1 - 2 * fitted[i];

      weighted[i] = count * fitted[i] * (1 - fitted[i]) * lean;
      excess += count * lean * (gf_response_get_value (response, i) - fitted[i]);
      total += weighted[i] * lean;
      n += count;
    }
  cross = gf_design_cross (design, NULL, (const double *[]){ weighted }, 1, progress, error);
  if (cross == NULL)
    return FALSE;

  variance = total - gf_symmetric_form (covariance, rank, cross, cross);
  if (variance > LEAST_VARIANCE * total)
    {
      *result = gf_test_result_normal (excess / sqrt (variance));
      gf_test_result_set_excess (result, GF_MISFIT_GAP, excess * excess / variance - 1, n);
    }
  else
    result->reason = _ ("The fitted probabilities vary too little for this test.");
  return TRUE;
}

static gboolean
applies_le_cessie (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  return gf_family_has (spec->family, GF_TRAIT_BINOMIAL | GF_TRAIT_FIXED_DISPERSION)
         && !gf_family_has (spec->family, GF_TRAIT_PENALISED) && spec->link->ratio == GF_RATIO_ODDS;
}

const GfFitTest gf_fit_test_le_cessie = {
  .id = "le_cessie",
  .title = N_ ("Le Cessie test"),
  .p_label = N_ ("Le Cessie p"),
  .question = N_ ("Are the errors of prediction as large as the model expects?"),
  .explanation = N_ ("Compares the sum of squared differences between outcomes and fitted "
                     "probabilities with what the model expects. It needs no groups. A small p "
                     "means that the logistic curve has the wrong shape."),
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES | GF_TRAIT_INDEPENDENT,
  .applies = applies_le_cessie,
  .run = run_le_cessie,
};
