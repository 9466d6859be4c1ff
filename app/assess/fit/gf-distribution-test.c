/* Quantile residuals are standard normal if the family is right. Testing them for normality with
 * their own mean and variance allows for the fitted parameters (Chen and Balakrishnan 1995). */
#include "assess/diagnostics/gf-residuals.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-normality.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_RESIDUALS 50000
#define CHECK_EVERY 4096
#define LEAST_DF 5
#define MOST_LEVERAGE 0.5

/* The widest gap between two normal distribution functions, for each unit of log SD between them.
 */
#define GAP_PER_LOG_SD 0.242

/* Rows take their random numbers in order of fitted value and response, so that neither the order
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
    keys[i] = fitted[i] + response->y[i] / G_PI;
  return gf_sort_order (keys, response->n_rows, progress, error);
}

/* Were the random numbers the same for every table, an odd run of them would count against every
 * model. */
static guint64
mix_seed (const GfResponse *response, guint64 seed)
{
  for (gsize i = 0; i < response->n_rows; i++)
    seed += (guint64) (response->freq != NULL ? response->freq[i] : 1)
            * gf_random_mix (g_double_hash (&response->y[i]) + 1);
  return gf_random_mix (seed);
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

  if (mu > 0 && isfinite (mu))
    outcome.mu = mu;
  return outcome;
}

/* One residual for each copy of each row; of more than MOST_RESIDUALS, a random share. */
static GArray *
draw_residuals (const GfFit *fit, guint64 seed, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  g_autofree guint32 *order = order_rows (fit, progress, error);
  g_autoptr (GArray) residuals = g_array_new (FALSE, FALSE, sizeof (double));
  double skip_scale = response->n > MOST_RESIDUALS ? 1 / log1p (-MOST_RESIDUALS / response->n) : 0;
  double next = 0, end = 0;
  guint64 n_draws = 0;
  Pulls pulls;

  if (order == NULL
      || (pulls.leverages = gf_fit_get_rows (fit, GF_ROWS_LEVERAGE, progress, error)) == NULL
      || (pulls.scores = gf_fit_get_rows (fit, GF_ROWS_SCORE, progress, error)) == NULL
      || (pulls.weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, progress, error)) == NULL)
    return NULL;
  for (gsize rank = 0; rank < response->n_rows; rank++)
    for (end += response->freq != NULL ? response->freq[order[rank]] : 1; next < end; n_draws += 2)
      {
        GfOutcome outcome = get_fair_outcome (fit, &pulls, order[rank]);
        double residual = gf_quantile_residual (family, response->y[order[rank]], &outcome,
                                                gf_random_at (seed, n_draws));

        if (n_draws % CHECK_EVERY == 0 && !gf_progress_check (progress, error))
          return NULL;
        if (isfinite (residual))
          g_array_append_val (residuals, residual);
        next += 1 + floor (skip_scale * log (gf_random_at (seed, n_draws + 1)));
      }
  return g_steal_pointer (&residuals);
}

/* With no parameter for the spread, the residuals' variance is evidence too. It is independent of
 * their shape, so Fisher's method joins the two. Fitting costs the sum of squares between one
 * degree of freedom and one for each parameter; each tail takes the cautious end. */
static GfTestResult
add_variance_test (const GfNormality *normality, double n_parameters)
{
  double squares = (normality->n - 1) * normality->sd * normality->sd;
  double log_upper = gf_chi_square_log_tail (squares, normality->n - 1, GF_TAIL_UPPER);
  double log_lower =
      gf_chi_square_log_tail (squares, fmax (normality->n - n_parameters, 1), GF_TAIL_LOWER);
  double log_p = fmin (G_LN2 + fmin (log_upper, log_lower), 0);
  GfTestResult result =
      gf_test_result_chi_square (-2 * (log_p + log (fmax (normality->result.p, DBL_MIN))), 4);

  result.misfit =
      fmax (normality->result.misfit, GAP_PER_LOG_SD * tanh (fabs (log (normality->sd))));
  result.misfit_kind = GF_MISFIT_SHAPE;
  return result;
}

static gboolean
run_distribution (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                  GfProgress *progress, GError **error)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  guint64 seed = mix_seed (gf_fit_get_response (fit),
                           (guint64) gf_options_get_number (options, &gf_param_seed));
  g_autoptr (GArray) residuals = NULL;
  GfNormality normality;

  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason == NULL && summary->df_residual < fmax (LEAST_DF, summary->n_coefficients))
    result->reason = _ ("There are too few rows for this test.");
  if (result->reason != NULL)
    return TRUE;

  if ((residuals = draw_residuals (fit, seed, progress, error)) == NULL
      || !gf_normality_test ((const double *) (gconstpointer) residuals->data, NULL, residuals->len,
                             &normality, progress, error))
    return FALSE;
  *result = normality.result;
  if (result->method == GF_METHOD_NONE)
    return TRUE;
  if (gf_fit_get_spec (fit)->family->own_id == NULL)
    *result = add_variance_test (&normality, summary->n_parameters);
  if (summary->n > MOST_RESIDUALS)
    result->reason = _ ("The test reads a seeded random sample of about 50,000 rows.");
  return TRUE;
}

static gboolean
applies_distribution (const GfFit *fit)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;

  return gf_family_has (family, GF_TRAIT_LIKELIHOOD) && !gf_family_has (family, GF_TRAIT_NORMAL)
         && !gf_family_has (family, GF_TRAIT_BINOMIAL);
}

const GfFitTest gf_fit_test_distribution = {
  .id = "distribution",
  .title = N_ ("Distribution test"),
  .p_label = N_ ("Distribution p"),
  .question = N_ ("Does the response vary in the way that this family describes?"),
  .explanation = N_ ("Turns each row into a quantile residual, which follows a normal curve if the "
                     "family is right, and tests whether they do. A small p means that another "
                     "family may suit the data better."),
  .param = &gf_param_seed,
  .shape_test = TRUE,
  .applies = applies_distribution,
  .run = run_distribution,
};
