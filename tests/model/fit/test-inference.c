/* Intervals in small samples, predictions, simulation, and the limits on work. */
#include "base/gf-format.h"
#include "base/gf-parallel.h"
#include "gf-test.h"
#include "model/fit/gf-predict.h"
#include "model/fit/gf-refit.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static GfFit *
fit_text (const char *csv, const char *model)
{
  g_autoptr (GfTable) table = gf_test_read_text (csv);

  return gf_test_fit (table, model);
}

static GfCoefficient
get_coefficient (const GfFit *fit, guint k)
{
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);

  return g_array_index (list, GfCoefficient, k);
}

static GfPrediction
predict (const GfFit *fit, const char *csv, guint row)
{
  g_autoptr (GfTable) table = gf_test_read_text (csv);
  g_autoptr (GArray) list = gf_fit_predict (fit, table, NULL, NULL, NULL);

  return g_array_index (list, GfPrediction, row);
}

/* A group with its own spread has the one-sample t interval: 4 ± qt (0.975, 4) sqrt (10 / 5). */
static void
test_corrected_t (void)
{
  g_autoptr (GfFit) fit =
      fit_text ("y,g\n1,a\n2,a\n3,a\n5,a\n9,a\n20,b\n35,b\n60,b\n41,b\n", "y ~ g; dispersion ~ g");

  gf_assert_near (get_coefficient (fit, 0).df, 4, 1e-4);
  gf_assert_near (get_coefficient (fit, 0).upper, 4 + 2.7764451052 * G_SQRT2, 1e-4);
}

static void
test_z_where_it_holds (void)
{
  g_autoptr (GfTable) table = gf_test_read ("quine.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "negbin: Days ~ Eth + Sex + Age + Lrn");

  g_assert_true (isinf (get_coefficient (fit, 1).df));
}

typedef struct
{
  const char *family, *formula;
  guint n;
  double level, own, own_slope;
} Study;

/* Uncorrected, these cover in 78 to 90% of samples. */
static void
test_coverage (gconstpointer data)
{
  const Study *study = data;
  const GfFamily *family = gf_family_lookup (study->family);
  g_autofree char *model = g_strconcat (study->family, ": ", study->formula, NULL);
  guint covered = 0, runs = 500;

  for (guint run = 0; run < runs; run++)
    {
      g_autoptr (gsl_rng) rng = gf_random_new (7, run);
      g_autoptr (GString) csv = g_string_new ("y,x,z\n");
      g_autoptr (GfFit) fit = NULL;

      for (guint i = 0; i < study->n; i++)
        {
          double x = gsl_ran_ugaussian (rng), z = gsl_ran_ugaussian (rng);
          GfOutcome outcome = { gf_link_get_mean (family->links[0], study->level + 0.4 * x, NULL),
                                study->own * exp (study->own_slope * x), 0, 1 };

          g_string_append_printf (csv, "%s,%s,%s\n",
                                  gf_format_exact (family->draw (rng, &outcome)).text,
                                  gf_format_exact (x).text, gf_format_exact (z).text);
        }
      fit = fit_text (csv->str, model);
      covered += get_coefficient (fit, 1).lower < 0.4 && get_coefficient (fit, 1).upper > 0.4;
    }
  g_assert_cmpfloat_with_epsilon (covered, 0.95 * runs, 3 * sqrt (0.95 * 0.05 * runs));
}

static GfTable *
draw_counts (guint run)
{
  g_autoptr (gsl_rng) rng = gf_random_new (9, run);
  g_autoptr (GString) csv = g_string_new ("y,share,x,g,id\n");
  double mean = exp (gsl_ran_flat (rng, 0, 4)), zeros = run % 3 == 0 ? 0.3 : 0;

  for (guint i = 0; i < 20 + 10 * (run % 8); i++)
    {
      gboolean is_zero = (run % 2 == 0 && i % 3 == 2) || gsl_rng_uniform (rng) < zeros;
      double x = round (100 * gsl_ran_ugaussian (rng)) / 100;
      guint count = gsl_ran_poisson (rng, mean * exp (0.3 * x)
                                              * (run % 5 < 2 ? gsl_ran_gamma (rng, 2, 0.5) : 1));

      g_string_append_printf (csv, "%u,%s,%s,%c,%u\n", is_zero ? 0 : count + (i == 0),
                              gf_format_exact (gsl_ran_beta (rng, 2, 3)).text,
                              gf_format_exact (x).text, (char) ('a' + i % 3), i / 5);
    }
  return gf_test_read_text (csv->str);
}

static void
assert_no_lower (GfTable *table, const GfFamily *large, const char *more, const GfFamily *small)
{
  const char *left = gf_family_has (large, GF_TRAIT_COUNTS) ? "y" : "share";
  g_autofree char *outer = g_strdup_printf ("%s: %s ~ x + g%s", large->id, left, more);
  g_autofree char *inner = g_strdup_printf ("%s: %s ~ x + g", small->id, left);
  g_autoptr (GfFit) a = gf_test_try_fit (table, outer, NULL),
                    b = gf_test_try_fit (table, inner, NULL);

  if (a != NULL && b != NULL && gf_fit_is (a, GF_FIT_CONVERGED)
      && !(gf_fit_get_summary (a)->log_likelihood > gf_fit_get_summary (b)->log_likelihood - 1e-5))
    g_test_fail_printf ("%s ends at %g, below %s at %g", outer,
                        gf_fit_get_summary (a)->log_likelihood, inner,
                        gf_fit_get_summary (b)->log_likelihood);
}

/* Half the tables have a level that is always 0. */
static void
test_never_below_a_special_case (void)
{
  for (guint run = 0; run < 30; run++)
    {
      g_autoptr (GfTable) table = draw_counts (run);

      for (const GfFamily *const *each = gf_family_list (); *each != NULL; each++)
        {
          const GfFamily *family = *each;

          if (family->without_own != NULL)
            assert_no_lower (table, family, "", family->without_own);
          if (family->without_zeros != NULL)
            assert_no_lower (table, family, "", family->without_zeros);
          assert_no_lower (table, family, "; zero ~ x", family);
          assert_no_lower (table, family, "; dispersion ~ x", family);
          if (run < 2 || (run % 3 == 0 && family->shapes[0] == NULL))
            assert_no_lower (table, family, " + (1 | id)", family);
        }
    }
}

/* No row has b with high, whichever level comes first. The other cells' means are their own. */
static void
test_empty_cell (void)
{
  static const char *const models[] = { "y ~ arm * dose", "y ~ factor(arm, ref=\"b\") * dose",
                                        "y ~ arm * factor(dose, ref=\"hi\")", "y ~ 0 + arm:dose" };
  const char *rows = "arm,dose\nb,hi\nb,lo\n";

  for (gsize k = 0; k < G_N_ELEMENTS (models); k++)
    {
      g_autoptr (GfFit) fit =
          fit_text ("y,arm,dose\n1,a,lo\n2,a,lo\n5,a,hi\n7,a,hi\n3,b,lo\n4,b,lo\n", models[k]);

      g_assert_cmpint (predict (fit, rows, 0).flags, ==, GF_PREDICTION_INESTIMABLE);
      g_assert_true (isnan (predict (fit, rows, 0).fitted));
      gf_assert_near (predict (fit, rows, 1).fitted, 3.5, 1e-12);
    }
}

static void
test_unknown_weight (void)
{
  g_autoptr (GfFit) fit =
      fit_text ("y,x,w\n1,1,100\n3,2,200\n2,3,100\n5,4,300\n4,5,100\n", "y | weights(w) ~ x");

  g_assert_true (isnan (predict (fit, "x,z\n2,0\n", 0).new_lower));
  g_assert_true (isfinite (predict (fit, "x,z\n2,0\n", 0).lower));
  g_assert_true (isfinite (predict (fit, "x,w\n2,100\n", 0).new_lower));
}

/* From R, with the knot on the boundary moved to an eighth of the next. */
static void
test_tied_knots (void)
{
  g_autoptr (GfFit) fit =
      fit_text ("x,y\n0,1.2\n0,0.8\n0,1.1\n0,0.7\n0,1.4\n0,1\n0,0.9\n1,2.1\n2,2.4\n"
                "3,3.3\n5,3.1\n8,4.2\n9,3.9\n12,4.4\n",
                "y ~ ns(x, 3)");

  gf_assert_near (gf_fit_get_summary (fit)->deviance, 0.732076587612, 1e-10);
}

/* From R's qnbinom; for the largest mean, from the gamma distribution that it approaches. */
static void
test_count_quantiles (void)
{
  const GfFamily *negbin = gf_family_lookup ("negbin");

  g_assert_cmpfloat (gf_family_get_quantile (negbin, 0.025, &(GfOutcome){ 1e5, 3, 0, 1 }), ==,
                     20621);
  g_assert_cmpfloat (gf_family_get_quantile (negbin, 0.975, &(GfOutcome){ 1e5, 3, 0, 1 }), ==,
                     240825);
  gf_assert_near (gf_family_get_quantile (negbin, 0.975, &(GfOutcome){ 1e9, 3, 0, 1 }),
                  2408229222.57, 1e-8);
}

static void
test_library_is_silent (void)
{
  if (g_test_subprocess ())
    {
      g_assert_true (gf_poisson_log_density (1.5, 2) < 0); /* Rmath warns of a fraction. */
      return;
    }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_passed ();
  g_test_trap_assert_stdout_unmatched ("*integer*");
}

static void
test_budget (void)
{
  g_autoptr (GfTable) table = gf_test_read ("bacteria.csv");
  g_autoptr (GfSpec) spec = gf_spec_parse ("binomial: y ~ week + (1 | ID)", table, NULL);
  g_autoptr (GfSpec) hopeless = gf_spec_parse ("binomial: ap ~ week + (1 | ID)", table, NULL);
  g_autoptr (GfSample) sample = gf_sample_new (table, &spec, 1, NULL, NULL, NULL, NULL);
  g_autoptr (GfProgress) little = gf_progress_new_budget (NULL, 50), counter = gf_progress_new ();
  g_autoptr (GfFit) trial = gf_fit_new_trial (spec, sample, NULL, NULL);
  g_autoptr (GfFit) unbounded = gf_fit_new (hopeless, sample, counter, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (gf_fit_is (trial, GF_FIT_CONVERGED));
  g_assert_null (gf_fit_new (spec, sample, little, &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_MODEL);
  g_assert_false (gf_fit_is (unbounded, GF_FIT_CONVERGED));
  g_assert_cmpuint (gf_progress_get_spent (counter), <, 100);
}

static gboolean
keep_intercept (guint run, const GfFit *refit, const GError *refusal, gpointer data,
                GfProgress *progress, GError **error)
{
  ((double *) data)[run] = get_coefficient (refit, 0).estimate;
  return TRUE;
}

/* The log of a Poisson mean of 122 events has a standard deviation of 1 / sqrt (122). */
static void
test_simulation (void)
{
  g_autoptr (GfFit) fit =
      fit_text ("y,n\n0,109\n1,65\n2,22\n3,3\n4,1\n", "poisson: y | freq(n) ~ 1");
  double alone[400], shared[400], squares = 0;
  GfResampling plan = { 400, 5, .measure = keep_intercept, .data = alone };

  gf_parallel_set_n_threads (1);
  g_assert_true (gf_fit_resample (fit, &plan, NULL, NULL));
  gf_parallel_set_n_threads (3);
  plan.data = shared;
  g_assert_true (gf_fit_resample (fit, &plan, NULL, NULL));
  g_assert_cmpmem (alone, sizeof alone, shared, sizeof shared);
  for (gsize run = 0; run < 400; run++)
    squares += pow (alone[run] - log (0.61), 2) / 400;
  gf_assert_near (sqrt (squares), 1 / sqrt (122), 0.12);

  plan.budget = 1e5;
  g_assert_true (gf_fit_resample (fit, &plan, NULL, NULL));
  g_assert_cmpuint (plan.n_runs, <, 400);
}

int
main (int argc, char **argv)
{
  static const Study studies[] = { { "gaussian", "y ~ x + z; dispersion ~ x", 20, 0, 1, 0.5 },
                                   { "beta", "y ~ x + z", 12, 0, 20, 0 },
                                   { "negbin", "y ~ x + z", 15, 2.5, 2, 0 } };

  gf_test_init (&argc, &argv);
  g_test_add_func ("/inference/corrected-t", test_corrected_t);
  g_test_add_func ("/inference/z-where-it-holds", test_z_where_it_holds);
  g_test_add_data_func ("/inference/coverage/spread", &studies[0], test_coverage);
  g_test_add_data_func ("/inference/coverage/beta", &studies[1], test_coverage);
  g_test_add_data_func ("/inference/coverage/negbin", &studies[2], test_coverage);
  g_test_add_func ("/fit/never-below-a-special-case", test_never_below_a_special_case);
  g_test_add_func ("/fit/tied-knots", test_tied_knots);
  g_test_add_func ("/fit/budget", test_budget);
  g_test_add_func ("/fit/simulation", test_simulation);
  g_test_add_func ("/predict/empty-cell", test_empty_cell);
  g_test_add_func ("/predict/unknown-weight", test_unknown_weight);
  g_test_add_func ("/predict/count-quantiles", test_count_quantiles);
  g_test_add_func ("/predict/library-is-silent", test_library_is_silent);
  return g_test_run ();
}
