/* Quantile residuals are standard normal if the family is right. Testing them for normality with
 * their own mean and variance allows for the fitted parameters (Chen and Balakrishnan 1995).
 * Those of counts are partly random, so counts get a smooth test instead, and censored values
 * the test of gf-hazard-test.h. Only intervals, and the exact 0s of a density, are given a random
 * place. */
#include "assess/diagnostics/gf-residuals.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-hazard-test.h"
#include "assess/fit/gf-normality.h"
#include "assess/fit/gf-smooth-test.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "base/gf-subsample.h"
#include "model/fit/gf-distribution.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROWS_WANTED 50000
#define CHECK_EVERY 4096
#define LEAST_DF 5
#define MOST_LEVERAGE 0.5

/* Very many rows are sampled in order of fitted value and response, so that neither the order
 * of the table nor frequencies in place of repeated rows can change the result. */
static guint32 *
order_rows (const GfFit *fit, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const double *fitted = gf_fit_get_fitted (fit);
  g_autofree double *keys = gf_memory_new (double, response->n_rows, error);

  if (keys == NULL)
    return NULL;
  for (gsize i = 0; i < response->n_rows; i++)
    keys[i] = fitted[i] + gf_response_get_value (response, i) / G_PI;
  return gf_sort_order (keys, response->n_rows, progress, error);
}

typedef struct
{
  const double *leverages, *scores, *weights;
} Pulls;

/* A fit leans towards each of its rows, which thins the tails of the residuals; a fit without the
 * row thickens them by as much. Halfway between the two, the first-order effects cancel. */
static GfOutcome
get_fair_outcome (const GfFit *fit, const Pulls *pulls, gsize i)
{
  const GfLink *link = gf_fit_get_spec (fit)->link;
  GfOutcome outcome = gf_fit_get_outcome (fit, i);
  double leverage = fmin (pulls->leverages[i], MOST_LEVERAGE);
  double step = leverage / (2 - leverage) * pulls->scores[i] / pulls->weights[i];
  double mu = gf_link_get_mean (link, gf_fit_get_eta (fit, GF_PART_MEAN)[i] - step, NULL);

  if ((mu > 0 || gf_fit_get_spec (fit)->family->links[0]->is_identity) && isfinite (mu))
    outcome.mu = mu;
  return outcome;
}

/* Takes each copy of each row, or a sample of them. */
static gboolean
test_rows (const GfFit *fit, const GfSubsample *part, GfTestResult *result, GfProgress *progress,
           GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  g_autofree guint32 *order = order_rows (fit, progress, error);
  g_autoptr (GfSmoothTest) counts =
      gf_family_has (family, GF_TRAIT_DISCRETE) ? gf_smooth_test_new (family) : NULL;
  g_autofree double *residuals = g_new (double, part->n);
  gsize rank = 0, n_residuals = 0;
  GfNormality normality;
  double passed = 0;

  /* Were the random numbers the same for every table, an odd run would count against every model.
   */
  guint64 seed = (guint64) fmod (fabs (gf_fit_get_summary (fit)->objective) * 100, 1e15);
  Pulls pulls;

  if (order == NULL
      || (pulls.leverages = gf_fit_get_rows (fit, GF_ROWS_LEVERAGE, progress, error)) == NULL
      || (pulls.scores = gf_fit_get_rows (fit, GF_ROWS_SCORE, progress, error)) == NULL
      || (pulls.weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, progress, error)) == NULL)
    return FALSE;
  for (gsize k = 0; k < part->n; k++)
    {
      double copy = (double) gf_subsample_get (part, k);
      GfOutcome outcome;

      if (k % CHECK_EVERY == 0 && !gf_progress_check (progress, error))
        return FALSE;
      for (; passed <= copy && rank < response->n_rows; rank++)
        passed += response->freq != NULL ? response->freq[order[rank]] : 1;
      outcome = get_fair_outcome (fit, &pulls, order[rank - 1]);
      if (counts != NULL)
        gf_smooth_test_add (counts, gf_response_get_value (response, order[rank - 1]), outcome);
      else
        {
          residuals[n_residuals] =
              gf_quantile_residual (family, gf_response_get_observation (response, order[rank - 1]),
                                    &outcome, gf_random_at (seed, k));
          n_residuals += isfinite (residuals[n_residuals]) != 0;
        }
    }
  if (counts == NULL
      && !gf_normality_test (residuals, NULL, n_residuals, &normality, progress, error))
    return FALSE;
  *result = counts != NULL ? gf_smooth_test_get_result (counts) : normality.result;
  return TRUE;
}

static gboolean
run_distribution (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                  GfProgress *progress, GError **error)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  GfSubsample part = gf_subsample_of ((gsize) summary->n, ROWS_WANTED, 0);

  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason == NULL && summary->df_residual < fmax (LEAST_DF, summary->n_coefficients))
    result->reason = _ ("There are too few rows for this test.");
  if (result->reason != NULL)
    return TRUE;

  /* With no parameter for the spread, the residuals' variance is evidence too. */
  if (!gf_fit_has (fit, GF_TRAIT_DISCRETE) && gf_hazard_test_applies (fit)
      && (gf_fit_has (fit, GF_TRAIT_CENSORED) || gf_fit_get_spec (fit)->family->own_id == NULL))
    return gf_hazard_test_run (fit, result, progress, error);
  if (!test_rows (fit, &part, result, progress, error))
    return FALSE;
  if (result->reason == NULL && part.n < part.n_all)
    result->reason = _ ("The test reads a seeded random sample of about 50,000 rows.");
  return TRUE;
}

static gboolean
applies_distribution (const GfFit *fit)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;

  /* One column has the tests that textbooks give, and categories have their own. */
  if ((gf_fit_is_distribution (fit) && gf_fit_has (fit, GF_TRAIT_NUMBERS))
      || gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    return FALSE;

  /* Of the methods here, only that for censored values can take a parameter as known. */
  if (!gf_fit_has (fit, GF_TRAIT_SCORES))
    return gf_fit_is_distribution (fit) && gf_hazard_test_applies (fit);
  return gf_family_has (family, GF_TRAIT_LIKELIHOOD) && !gf_fit_has (fit, GF_TRAIT_NORMAL)
         && (!gf_family_has (family, GF_TRAIT_BINOMIAL) || family->own_id != NULL);
}

const GfFitTest gf_fit_test_distribution = {
  .id = "distribution",
  .title = N_ ("Distribution test"),
  .p_label = N_ ("Distribution p"),
  .question = N_ ("Does the response vary in the way that this family describes?"),
  .explanation = N_ ("Finds where each row falls in its own fitted distribution, and tests whether "
                     "those places are spread as they should be. A small p means that another "
                     "family may suit the data better."),
  .shape_test = TRUE,
  .applies = applies_distribution,
  .simulates = TRUE,
  .run = run_distribution,
};
