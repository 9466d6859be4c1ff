/* Tests that residuals which are near in time are not alike. */
#include "assess/fit/gf-serial-tests.h"

#include "assess/fit/gf-fit-test.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"

#include <glib/gi18n.h>
#include <gsl/gsl_cblas.h>
#include <math.h>

#define LEAST_PAIRS 8
#define MOST_LAGS 14 /* Past a year of months. */

/* For the exact moments: cells of the model matrix, and multiplications. */
#define MOST_CELLS 1e6
#define MOST_PRODUCTS 1e8

double
gf_series_correlate (const GfSeries *series, const double *values, guint lag, double *n_pairs)
{
  double products = 0, squares = 0;

  *n_pairs = 0;
  for (guint s = 0; s < series->n_series; s++)
    for (gsize k = series->starts[s]; k < series->starts[s + 1]; k++)
      {
        squares += pow (values[series->order[k]], 2);
        if (k < series->starts[s] + lag)
          continue;
        products += values[series->order[k]] * values[series->order[k - lag]];
        ++*n_pairs;
      }
  return products / squares * (double) (series->n_rows - lag) / *n_pairs;
}

/* With A the matrix of the statistic's numerator and M the model's residual maker, turns the traces
 * of A and A² into those of M A and (M A)² (Durbin and Watson 1971). */
static gboolean
allow_for_model (const GfFit *fit, const GfSeries *series, double traces[2], GfProgress *progress,
                 GError **error)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  const double *weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, progress, error);
  gsize n = series->n_rows, p = gf_design_get_rank (design);
  g_autofree double *x = g_new0 (double, 2 * n * p + 3 * p * p);
  g_autofree double *inverse = NULL, *product = NULL;
  double *ax = x + n * p, *grams = ax + n * p;
  g_autoptr (GfCholesky) factor = NULL;

  if (weights == NULL)
    return FALSE;
  gf_design_get_rows (design, 0, n, x);
  for (gsize i = 0; i < n; i++)
    gf_products_rescale (x + i * p, p, 0, sqrt (weights[i]), x + i * p);
  for (guint s = 0; s < series->n_series; s++)
    for (gsize k = series->starts[s] + 1; k < series->starts[s + 1]; k++)
      for (gsize j = 0, i = series->order[k], before = series->order[k - 1]; j < p; j++)
        {
          ax[i * p + j] += x[i * p + j] - x[before * p + j];
          ax[before * p + j] -= x[i * p + j] - x[before * p + j];
        }
  for (gsize k = 0; k < 3; k++)
    cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, (int) p, (int) p, (int) n, 1,
                 k < 2 ? x : ax, (int) p, k < 1 ? x : ax, (int) p, 0, grams + k * p * p, (int) p);
  factor = gf_cholesky_new (grams, p, 1e-11);
  inverse = gf_cholesky_invert (factor);
  product = gf_matrix_sandwich (inverse, grams + p * p, p);
  traces[0] -= gf_products_dot (inverse, grams + p * p, p * p);
  traces[1] += gf_products_dot (product, grams + p * p, p * p)
               - 2 * gf_products_dot (inverse, grams + 2 * p * p, p * p);
  return TRUE;
}

/* From the beta distribution on 0 to 4 that has the statistic's mean and variance. Where those cost
 * too much, the model is taken to be no smoother than the errors. */
static gboolean
find_p (const GfFit *fit, const GfSeries *series, double statistic, double *p, GfProgress *progress,
        GError **error)
{
  double n = (double) series->n_rows, rank = gf_fit_get_summary (fit)->n_coefficients;
  double traces[2] = { 2 * (n - series->n_series), 0 }, mean, variance, size;

  for (guint s = 0; s < series->n_series; s++)
    traces[1] += fmax (6.0 * (series->starts[s + 1] - series->starts[s]) - 8, 0);
  if (gf_fit_has (fit, GF_TRAIT_INDEPENDENT) && n * rank <= MOST_CELLS
      && n * rank * rank <= MOST_PRODUCTS && n == gf_fit_get_summary (fit)->n)
    {
      if (!allow_for_model (fit, series, traces, progress, error))
        return FALSE;
      n -= rank;
    }
  mean = traces[0] / n / 4;
  variance = 2 * (traces[1] - traces[0] * traces[0] / n) / (n * (n + 2)) / 16;
  size = mean * (1 - mean) / variance - 1;
  *p = size > 0 && isfinite (size)
           ? gf_beta_tail (statistic / 4, mean * size, (1 - mean) * size, GF_TAIL_LOWER)
           : 1;
  return TRUE;
}

static const char *
find_obstacle (const GfFit *fit, const GfTimeOrder *order)
{
  const GfSeries *series = order->series;

  if (gf_fit_get_test_obstacle (fit) != NULL)
    return gf_fit_get_test_obstacle (fit);
  if (order->kind == GF_ORDER_RESPONSE)
    return _ ("The rows are sorted by the response, so their order says nothing of time.");
  if (series->n_rows < series->n_series + LEAST_PAIRS || series->longest < 3
      || gf_fit_get_summary (fit)->df_residual < LEAST_PAIRS - 2)
    return _ ("There are too few rows for this test.");
  return NULL;
}

/* Several series have fewer steps than one, which is made up for, so that 2 stays the norm. */
static gboolean
run_durbin_watson (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                   GfProgress *progress, GError **error)
{
  const GfTimeOrder *order = gf_fit_get_time_order (fit, progress, error);
  const double *residuals =
      order != NULL ? gf_fit_get_rows (fit, GF_ROWS_PEARSON, progress, error) : NULL;
  const GfSeries *series;
  double steps = 0, squares = 0;

  if (residuals == NULL)
    return FALSE;
  series = order->series;
  for (guint s = 0; s < series->n_series; s++)
    for (gsize k = series->starts[s]; k < series->starts[s + 1]; k++)
      {
        squares += pow (residuals[series->order[k]], 2);
        if (k > series->starts[s])
          steps += pow (residuals[series->order[k]] - residuals[series->order[k - 1]], 2);
      }
  *result = gf_test_result_make (GF_METHOD_BETA,
                                 steps / squares * (double) (series->n_rows - 1)
                                     / (double) (series->n_rows - series->n_series),
                                 NAN, NAN);
  result->symbol = "d";
  result->is_aside = order->kind != GF_ORDER_TIME;
  if (find_obstacle (fit, order) != NULL)
    {
      gf_test_result_withhold (result, find_obstacle (fit, order));
      return TRUE;
    }
  result->misfit_kind = GF_MISFIT_SERIAL;
  result->misfit = fmax (1 - result->statistic / 2, 0);
  if (series->n_rows < gf_fit_get_response (fit)->n_rows)
    result->reason = _ ("The test reads the first 200,000 rows.");
  return find_p (fit, series, steps / squares, &result->p, progress, error);
}

/* Counts and events are often listed by their outcome, so they need a column of times. */
static gboolean
applies_durbin_watson (const GfFit *fit)
{
  const GfTimeOrder *order;

  if (gf_fit_get_response (fit)->freq != NULL || gf_fit_get_spec (fit)->serial)
    return FALSE;
  if (gf_fit_has (fit, GF_TRAIT_NORMAL))
    return TRUE;
  order = gf_fit_may_have_time (fit) ? gf_fit_get_time_order (fit, NULL, NULL) : NULL;
  return order != NULL && order->kind == GF_ORDER_TIME;
}

const GfFitTest gf_fit_test_durbin_watson = {
  .id = "durbin_watson",
  .title = N_ ("Durbin–Watson test"),
  .p_label = N_ ("Durbin–Watson p"),
  .question = N_ ("Is each residual unrelated to the one before it?"),
  .explanation = N_ ("Follows the residuals along the table’s dates or times, or else down the "
                     "rows. The statistic is near 2 if they are independent, and falls towards 0 "
                     "as each becomes more like the last. A small p means that they are serially "
                     "correlated, which makes the usual standard errors too small."),
  .plot = "series",
  .has_check = TRUE,
  .simulates = TRUE,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .applies = applies_durbin_watson,
  .run = run_durbin_watson,
};

static gboolean
run_ljung_box (const GfFit *fit, const GfOptions *options, GfTestResult *result,
               GfProgress *progress, GError **error)
{
  const GfTimeOrder *order = gf_fit_get_time_order (fit, progress, error);
  const double *residuals =
      order != NULL ? gf_fit_get_rows (fit, GF_ROWS_PEARSON, progress, error) : NULL;
  double statistic = 0, n;
  guint n_lags;

  if (residuals == NULL)
    return FALSE;
  *result = gf_test_result_withheld (find_obstacle (fit, order));
  if (result->reason != NULL)
    return TRUE;
  n = (double) order->series->n_rows;
  n_lags = (guint) CLAMP (MIN (order->series->longest / 2.0, n / 5), 2, MOST_LAGS);
  for (guint lag = 1; lag <= n_lags; lag++)
    {
      double n_pairs, r = gf_series_correlate (order->series, residuals, lag, &n_pairs);

      statistic += n * (n + 2) / pow (n - lag, 2) * n_pairs * r * r;
    }
  *result = gf_test_result_chi_square (statistic, n_lags - 1);
  result->symbol = "Q";
  gf_test_result_set_excess (result, GF_MISFIT_SERIAL, statistic - result->df, n);
  return TRUE;
}

static gboolean
applies_ljung_box (const GfFit *fit)
{
  return gf_fit_get_spec (fit)->serial;
}

const GfFitTest gf_fit_test_ljung_box = {
  .id = "ljung_box",
  .title = N_ ("Ljung–Box test"),
  .p_label = N_ ("Ljung–Box p"),
  .question = N_ ("Has the model accounted for all of the serial correlation?"),
  .explanation = N_ ("Adds up the squared correlations between residuals that are 1, 2 and up to "
                     "14 steps apart, once the fitted correlation has been taken out. A small p "
                     "means that a pattern is left, such as a season or a cycle."),
  .plot = "lags",
  .has_check = TRUE,
  .simulates = TRUE,
  .applies = applies_ljung_box,
  .run = run_ljung_box,
};
