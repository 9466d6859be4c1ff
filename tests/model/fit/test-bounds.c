/* Responses with bounds. Expected numbers are those of R's survreg () and survfit (); the gamma's
 * are from nlminb () and optimHess (). */
#include "assess/compare/gf-comparison.h"
#include "assess/compare/gf-search.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-kaplan-meier.h"
#include "assess/fit/gf-measure.h"
#include "assess/fit/gf-probability-points.h"
#include "gf-test.h"
#include "model/fit/gf-pooled.h"
#include "model/fit/gf-predict.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define DIED "days | event(died == 'yes')"

static void
test_reference (void)
{
  static const struct
  {
    const char *left;
    double estimate, se, log_likelihood, tolerance;
  } cases[] = {
    { "weibull: " DIED, 0.0349857920155, 0.00482079741008, -726.036073143, 1e-8 },
    { "lognormal: " DIED, 0.0403735337373, 0.00489588083641, -721.551542777, 1e-8 },
    { "log(days) | event(died == 'yes')", 0.0403735337373, 0.00489588083641, -721.551542777, 1e-8 },
    { "I(-log(days)) | event(died == 'yes')", -0.0403735337373, 0.00489588083641, -721.551542777,
      1e-8 },
    { "loglogistic: " DIED, 0.0395066230011, 0.00455274176157, -720.177896149, 1e-8 },
    { "exponential: " DIED, 0.0348625717961, 0.00471318049371, -726.095505427, 1e-8 },
    { DIED, 3.41529434493, 0.647847510245, -826.079875617, 1e-8 },
    { "gamma: " DIED, 0.034825702034, 0.00460197043805, -726.001620021, 1e-4 },
    { "lognormal: days | at_most(days <= 20)", 0.0476963533747, 0.00603971366562, -706.945570103,
      1e-8 },
    { "weibull: days | up_to(days + age)", 0.0242765118522, 0.00363625921393, -248.065642003,
      1e-8 },
  };
  g_autoptr (GfTable) table = gf_test_read ("veterans.csv");

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autofree char *text = g_strconcat (cases[k].left, " ~ performance", NULL);
      g_autoptr (GfFit) fit = gf_test_fit (table, text);
      g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);

      g_test_message ("%s", text);
      gf_assert_near (g_array_index (list, GfCoefficient, 1).estimate, cases[k].estimate,
                      cases[k].tolerance);
      gf_assert_near (g_array_index (list, GfCoefficient, 1).se, cases[k].se, cases[k].tolerance);
      gf_assert_near (gf_fit_get_summary (fit)->log_likelihood, cases[k].log_likelihood, 1e-9);
    }
}

/* The scale of survreg (dist = "gaussian"). */
static void
test_sigma (void)
{
  g_autoptr (GfTable) table = gf_test_read ("veterans.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, DIED " ~ performance");
  double sigma;

  g_assert_true (gf_measure_compute (gf_measure_lookup ("sigma"), fit, &sigma, NULL, NULL));
  gf_assert_near (sigma, 147.9101505, 1e-7);
}

static void
test_curves (void)
{
  g_autoptr (GfTable) table = gf_test_read ("veterans.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "weibull: " DIED " ~ 1");
  g_autoptr (GfFit) below = gf_test_fit (table, "weibull: days | at_most(days <= 20) ~ 1");
  const GfKaplanMeier *plain = gf_fit_get_kaplan_meier (fit, NULL, NULL);
  const GfKaplanMeier *turnbull = gf_fit_get_kaplan_meier (below, NULL, NULL);
  g_autoptr (GfPooled) pooled = NULL;
  GfInference inference;
  GfCoefficient median;

  g_assert_cmpfloat (gf_kaplan_meier_get_quantile (plain, 0.5), ==, 80);
  gf_assert_near (gf_kaplan_meier_get_share (plain, 100), 0.417994507197, 1e-10);

  /* Above every limit, the estimate is the plain share. */
  gf_assert_near (gf_kaplan_meier_get_share (turnbull, 100), 53 / 137.0, 1e-6);
  g_assert_true (isnan (gf_kaplan_meier_get_share (turnbull, 0.5)));

  pooled = gf_pooled_new (fit, NULL, 137);
  g_assert_true (gf_inference_init (&inference, fit, NULL, NULL, NULL));
  median = gf_pooled_estimate_quantile (pooled, &inference, 0.5);
  gf_assert_near (median.estimate, 78.4929611818, 1e-7);
  gf_assert_near (median.se / median.estimate, 0.118908114769, 1e-4);
}

/* By survfit (), the first of the 97 steps falls to 0.985401, and the last from 0.009005 to 0. */
static void
test_points (void)
{
  g_autoptr (GfTable) table = gf_test_read ("veterans.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "weibull: " DIED " ~ 1");
  g_autoptr (GfDistribution) distribution = gf_distribution_new (fit, 0.95, NULL, NULL);
  g_autofree GfProbabilityPoints *points =
      gf_probability_points_new (fit, distribution, NULL, NULL);

  g_assert_cmpuint (points->n, ==, 97);
  gf_assert_near (points->observed[0], (1 - 0.985401) / 2, 1e-4);
  gf_assert_near (1 - points->observed[96], 0.009005 / 2, 1e-4);
}

/* By predict (type = "uquantile", p = 0.5, se.fit = TRUE). */
static void
test_predicted_median (void)
{
  g_autoptr (GfTable) table = gf_test_read ("veterans.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "weibull: " DIED " ~ performance");
  g_autoptr (GArray) medians = gf_fit_predict_median (fit, table, NULL, NULL, NULL);

  gf_assert_near (g_array_index (medians, GfPrediction, 0).fitted, 78.97329629, 1e-7);
  gf_assert_near (g_array_index (medians, GfPrediction, 0).upper, 96.85850965, 1e-7);
}

/* The textbook tests would take each bound for a value. */
static void
test_ranking (void)
{
  g_autoptr (GfTable) table = gf_test_read ("veterans.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "weibull: " DIED " ~ 1");
  g_autoptr (GArray) ranked = gf_search_run (gf_search_lookup ("families"), fit, NULL, NULL, NULL);

  g_assert_cmpuint (ranked->len, ==, 9);
  for (guint k = 0; k < ranked->len; k++)
    g_assert_true (g_array_index (ranked, GfCandidate, k).test == &gf_fit_test_distribution);
}

static void
test_ranking_with_offset (void)
{
  g_autoptr (GfTable) table = gf_test_read ("veterans.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "weibull: " DIED " ~ offset(log(age))");
  g_autoptr (GArray) ranked = gf_search_run (gf_search_lookup ("families"), fit, NULL, NULL, NULL);

  g_assert_cmpuint (ranked->len, ==, 6);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "weibull: a | event(code) ~ 1", "code == 2" },
    { "weibull: a | event(code == 3) ~ 1", "never happened" },
    { "a | at_most(code > 0) ~ 1", "only an upper bound" },
    { "b | up_to(a) ~ 1", "is smaller in" },
    { "poisson: a | event(code == 1) ~ 1", "cannot take" },
    { "weibull: I(a - 1) | event(code == 2) ~ 1", "rule nothing out in row 1" },
  };
  g_autoptr (GfTable) table = gf_test_read_text ("a,b,code\n1,2,1\n3,5,2\n4,9,2\n7,8,1\n");

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GfFit) fit = gf_test_try_fit (table, cases[k][0], &error);

      g_assert_null (fit);
      g_assert_nonnull (strstr (error->message, cases[k][1]));
    }
}

static void
test_comparisons (void)
{
  g_autoptr (GfTable) table = gf_test_read ("veterans.csv");
  g_autoptr (GPtrArray) fits =
      gf_test_fit_together (table, (const char *[]){ "exponential: " DIED " ~ performance",
                                                     "weibull: " DIED " ~ performance",
                                                     "weibull: days ~ performance", NULL });
  GfComparison nested, other;

  g_assert_true (gf_comparison_init (&nested, fits->pdata[0], fits->pdata[1], NULL, NULL));
  g_assert_cmpint (nested.lrt.method, ==, GF_METHOD_CHI_SQUARE);
  gf_assert_near (nested.lrt.statistic, 2 * (726.095505427 - 726.036073143), 1e-6);
  g_assert_true (gf_comparison_init (&other, fits->pdata[1], fits->pdata[2], NULL, NULL));
  g_assert_nonnull (other.incomparable);
}

static guint
count_rejections (const char *model, gboolean from_below)
{
  guint count = 0;

  for (guint run = 0; run < 100; run++)
    {
      g_autoptr (gsl_rng) rng = gf_random_new (19, run);
      g_autoptr (GString) csv = g_string_new ("y,exact,x\n");
      g_autoptr (GfTable) table = NULL;
      g_autoptr (GfFit) fit = NULL;

      for (int i = 0; i < 120; i++)
        {
          double life = gsl_ran_weibull (rng, 1000 * (1 + i % 2), 2);
          double end = gsl_ran_exponential (rng, from_below ? 700 : 3000) + 1;
          gboolean exact = (life <= end) != from_below;

          g_string_append_printf (csv, "%.0f,%d,%d\n", ceil (exact ? life : end), exact, i % 2);
        }
      fit = gf_test_fit (table = gf_test_read_text (csv->str), model);
      count += gf_fit_test_run (&gf_fit_test_distribution, fit, NULL, NULL, NULL)->p < 0.05;
    }
  return count;
}

/* Of 100 true models, more than 11 are rejected less than once in 200 times. */
static void
test_distribution (void)
{
  g_assert_cmpuint (count_rejections ("weibull: y | event(exact) ~ x", FALSE), <=, 11);
  g_assert_cmpuint (count_rejections ("weibull: y | at_most(exact == 0) ~ x", TRUE), <=, 11);
  g_assert_cmpuint (
      count_rejections ("weibull: I(y / (1 + x)) | event(exact) ~ 1; hold shape = 2, scale = 1000",
                        FALSE),
      <=, 11);
  g_assert_cmpuint (
      count_rejections ("weibull: I(y / (1 + x)) | event(exact) ~ 1; hold shape = 1", FALSE), >=,
      90);
  g_assert_cmpuint (count_rejections ("exponential: y | event(exact) ~ x", FALSE), >=, 90);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/bounds/reference", test_reference);
  g_test_add_func ("/bounds/curves", test_curves);
  g_test_add_func ("/bounds/sigma", test_sigma);
  g_test_add_func ("/bounds/points", test_points);
  g_test_add_func ("/bounds/predicted-median", test_predicted_median);
  g_test_add_func ("/bounds/ranking", test_ranking);
  g_test_add_func ("/bounds/ranking-with-offset", test_ranking_with_offset);
  g_test_add_func ("/bounds/refusals", test_refusals);
  g_test_add_func ("/bounds/comparisons", test_comparisons);
  g_test_add_func ("/bounds/distribution", test_distribution);
  return g_test_run ();
}
