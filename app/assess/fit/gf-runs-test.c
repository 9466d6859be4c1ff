/* Wald and Wolfowitz's runs test, on the signs of the residuals along a curve. */
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-patterns.h"
#include "model/curve/gf-curve-estimates.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

#define FEWEST_SIGNS 8

/* The log of the ways to cut @n signs into @k runs. */
static double
count_cuts (guint n, guint k)
{
  return k >= 1 && k <= n ? gsl_sf_lnchoose (n - 1, k - 1) : -HUGE_VAL;
}

/* The chance of so few runs, when every order of the signs is as likely as any other. */
static double
get_lower_tail (guint runs, guint above, guint below)
{
  double all = gsl_sf_lnchoose (above + below, above), sum = 0;
  double reach = 10 * sqrt (above + below);
  double top = fmin (runs, 2.0 * above * below / (above + below) + reach);

  for (guint r = (guint) fmax (top - 2 * reach, 2); r <= top; r++)
    sum += exp (count_cuts (above, r / 2) + count_cuts (below, r - r / 2) - all)
           + exp (count_cuts (above, r - r / 2) + count_cuts (below, r / 2) - all);
  return fmin (sum, 1);
}

/* Rows with the same predictor values give one sign between them. */
static gboolean
run (const GfFit *fit, const GfOptions *options, GfTestResult *result, GfProgress *progress,
     GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfPatterns *patterns = gf_fit_get_patterns (fit, progress, error);
  g_autofree guint32 *order = patterns != NULL ? gf_curve_order_rows (fit, progress, error) : NULL;
  guint counts[2] = { 0 }, runs = 0;
  double correlation;
  int last = -1;

  if (order == NULL)
    return FALSE;
  for (gsize k = 0; k < response->n_rows; k++)
    {
      gsize pattern = gf_patterns_find (patterns, order[k]);
      double miss = gf_patterns_get_mean (patterns, pattern) - gf_fit_get_fitted (fit)[order[k]];

      if (gf_patterns_get_first (patterns, pattern) != order[k] || miss == 0
          || !(gf_patterns_get_size (patterns, pattern) > 0))
        continue;
      counts[miss > 0]++;
      runs += (miss > 0) != last;
      last = miss > 0;
    }
  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason == NULL && (counts[0] + counts[1] < FEWEST_SIGNS || runs < 2))
    result->reason = _ ("There are too few rows for this test.");
  if (result->reason != NULL)
    return TRUE;

  *result =
      gf_test_result_make (GF_METHOD_EXACT, runs, NAN, get_lower_tail (runs, counts[1], counts[0]));
  result->symbol = "R";

  /* Neighbours with this correlation change sign so often; the part that they share is the gap. */
  correlation = fmax (cos (G_PI * (runs - 1) / (counts[0] + counts[1] - 1)), 0);
  result->misfit_kind = GF_MISFIT_GAP;
  result->misfit = sqrt (correlation / (1 - correlation));
  return TRUE;
}

/* It stands in for the lack-of-fit test. The sign of a count's residual goes with its mean. */
static gboolean
applies (const GfFit *fit)
{
  const GfPatterns *patterns;

  if (gf_fit_get_spec (fit)->curve->inputs->len > 1 || gf_fit_has (fit, GF_TRAIT_COUNTS)
      || gf_fit_has (fit, GF_TRAIT_BINOMIAL))
    return FALSE;
  if (!gf_fit_test_applies (&gf_fit_test_lack_of_fit, fit))
    return TRUE;
  patterns = gf_fit_get_patterns (fit, NULL, NULL);
  return patterns != NULL
         && gf_fit_get_summary (fit)->n - (double) patterns->n_patterns < GF_LEAST_TELLING_DF;
}

const GfFitTest gf_fit_test_runs = {
  .id = "runs",
  .title = N_ ("Runs test"),
  .p_label = N_ ("Runs p"),
  .question = N_ ("Do the points fall above and below the curve at random?"),
  .explanation = N_ ("Follows the curve, and counts the stretches in which the points stay on one "
                     "side of it. A small p means that there are too few, as when the curve has "
                     "the wrong shape."),
  .needs = GF_TRAIT_CURVE | GF_TRAIT_NUMBERS,
  .applies = applies,
  .run = run,
};
