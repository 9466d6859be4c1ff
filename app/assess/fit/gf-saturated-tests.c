/* The deviance and Pearson tests, against a model that fits every count exactly. */
#include "assess/categories/gf-category-tests.h"
#include "assess/fit/gf-count-reference.h"
#include "assess/fit/gf-fit-test.h"

#include <glib/gi18n.h>
#include <math.h>

/* With fewer trials than this to a pattern, binomial data count as ungrouped. */
#define LEAST_TRIALS 2

typedef struct
{
  const GfFit *fit;
  guint64 seed;
} Request;

/* Returns the number of trials. */
static double
pool_statistics (const GfFit *fit, const GfPatterns *patterns, double statistics[GF_N_SHARES])
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  const double *fitted = gf_fit_get_fitted (fit);
  gboolean as_given = patterns->n_patterns == summary->n;
  double n_trials = 0;

  if (!as_given)
    statistics[GF_SHARE_DEVIANCE] = statistics[GF_SHARE_PEARSON] = 0;
  for (gsize i = 0; i < patterns->n_patterns; i++)
    {
      GfOutcome outcome = { fitted[gf_patterns_get_first (patterns, i)], 1, 0,
                            gf_patterns_get_size (patterns, i) };
      double gap = gf_patterns_get_mean (patterns, i) - outcome.mu;

      n_trials += outcome.size;
      if (as_given || gap == 0)
        continue;
      statistics[GF_SHARE_DEVIANCE] +=
          family->deviance (gf_patterns_get_mean (patterns, i), &outcome);
      statistics[GF_SHARE_PEARSON] += gap * gap / family->variance (&outcome);
    }
  return n_trials;
}

/* No rows can be pooled, and the caller refers the statistic to a simulation. */
static GfTestResult
measure_dependent (GfShare share, const GfFit *fit)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  const GfResponse *response = gf_fit_get_response (fit);
  GfTestResult result = gf_test_result_chi_square (
      share == GF_SHARE_DEVIANCE ? summary->deviance : summary->pearson, summary->df_residual);
  double n_trials = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    n_trials += gf_response_get_size (response, i);
  if (gf_fit_get_test_obstacle (fit) != NULL)
    return gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (gf_fit_has (fit, GF_TRAIT_BINOMIAL) && n_trials < LEAST_TRIALS * (double) response->n_rows)
    return gf_test_result_withheld (_ ("Most rows are single yes-or-no outcomes, so this statistic "
                                       "says nothing about the fit. Use the Hosmer-Lemeshow test "
                                       "instead."));
  gf_test_result_set_excess (&result, GF_MISFIT_SPREAD, result.statistic - result.df, result.df);
  return result;
}

static gpointer
compute_tests (gpointer data, GfProgress *progress, GError **error)
{
  const Request *request = data;
  const GfFit *fit = request->fit;
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  g_autofree GfCountTests *tests = g_new (GfCountTests, 1);
  const char *obstacle = gf_fit_get_test_obstacle (fit);
  const GfPatterns *patterns = NULL;
  double statistics[GF_N_SHARES] = { summary->deviance, summary->pearson };
  double df = summary->df_residual;

  if (gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL))
    {
      double n_trials;

      if ((patterns = gf_fit_get_patterns (fit, progress, error)) == NULL)
        return NULL;
      n_trials = pool_statistics (fit, patterns, statistics);
      df = (double) patterns->n_patterns - summary->n_coefficients;
      if (obstacle == NULL && n_trials < LEAST_TRIALS * patterns->n_patterns)
        obstacle = _ ("Most rows are single yes-or-no outcomes with predictor values of their "
                      "own, so this statistic says nothing about the fit. Use the Hosmer-Lemeshow "
                      "test instead.");
    }
  if (df <= 0)
    obstacle = _ ("The model is saturated: it has a coefficient for every combination of "
                  "predictor values, which leaves nothing to test.");

  for (int share = 0; share < GF_N_SHARES; share++)
    {
      tests->results[share] = gf_test_result_withheld (obstacle);
      tests->results[share].statistic = df <= 0 ? 0 : statistics[share];
      tests->results[share].df = df;
    }
  if (obstacle == NULL
      && !gf_count_tests_calibrate (tests, fit, patterns, request->seed, progress, error))
    return NULL;
  return g_steal_pointer (&tests);
}

static gboolean
run_share (GfShare share, const GfFit *fit, const GfOptions *options, GfTestResult *result,
           GfProgress *progress, GError **error)
{
  Request request = { fit, (guint64) gf_options_get_number (options, &gf_param_seed) };
  g_autofree char *key = g_strdup_printf ("saturated/%" G_GUINT64_FORMAT, request.seed);
  const GfCountTests *tests;

  if (gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    return gf_category_tests_run_share (share, fit, request.seed, result, progress, error);
  if (!gf_fit_has (fit, GF_TRAIT_INDEPENDENT))
    {
      *result = measure_dependent (share, fit);
      return TRUE;
    }
  tests =
      gf_memo_get (gf_fit_get_memo (fit), key, compute_tests, &request, g_free, progress, error);

  if (tests != NULL)
    *result = tests->results[share];
  return tests != NULL;
}

static gboolean
run_deviance (const GfFit *fit, const GfOptions *options, GfTestResult *result,
              GfProgress *progress, GError **error)
{
  return run_share (GF_SHARE_DEVIANCE, fit, options, result, progress, error);
}

static gboolean
run_pearson (const GfFit *fit, const GfOptions *options, GfTestResult *result, GfProgress *progress,
             GError **error)
{
  return run_share (GF_SHARE_PEARSON, fit, options, result, progress, error);
}

static gboolean
applies_to_fixed_dispersion (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_CATEGORIES)
         || (gf_fit_has (fit, GF_TRAIT_NUMBERS | GF_TRAIT_SCORES)
             && gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_FIXED_DISPERSION));
}

const GfFitTest gf_fit_test_deviance = {
  .id = "deviance",
  .title = N_ ("Deviance test"),
  .p_label = N_ ("Deviance p"),
  .question = N_ ("Would a model that matched every count exactly be much better?"),
  .explanation = N_ ("Compares the likelihood with that of the saturated model, which matches "
                     "every count. Binomial rows with the same predictor values are pooled first. "
                     "A small p means that something is missing, or that the counts vary more "
                     "than the family allows."),
  .param = &gf_param_seed,
  .applies = applies_to_fixed_dispersion,
  .simulates = TRUE,
  .run = run_deviance,
};

const GfFitTest gf_fit_test_pearson = {
  .id = "pearson",
  .title = N_ ("Pearson’s test"),
  .p_label = N_ ("Pearson p"),
  .question = N_ ("Are the counts as close to the fitted values as chance allows?"),
  .explanation = N_ ("Adds up the squared gaps between observed and expected counts, each divided "
                     "by its variance. Binomial rows with the same predictor values are pooled "
                     "first. A small p means that the gaps are larger than chance would make "
                     "them."),
  .param = &gf_param_seed,
  .applies = applies_to_fixed_dispersion,
  .simulates = TRUE,
  .run = run_pearson,
};
