/* A response with no predictors. Expected values are from R 4.2: fitdistrplus's fitdist () and
 * gofstat (), optimize () on R's densities, and t.test (). */
#include "assess/compare/gf-comparison.h"
#include "assess/compare/gf-search.h"
#include "assess/fit/gf-rounding.h"
#include "gf-test.h"
#include "model/fit/gf-distribution.h"
#include "model/spec/gf-spec-edit.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static GfCoefficient
get_parameter (const GfFit *fit, guint position)
{
  g_autoptr (GfDistribution) distribution = gf_distribution_new (fit, 0.95, NULL, NULL);

  return gf_distribution_get_parameter (distribution,
                                        &gf_fit_get_spec (fit)->family->parameters[position]);
}

static const GfTestResult *
run (const GfFitTest *test, const GfFit *fit)
{
  g_assert_true (gf_fit_test_applies (test, fit));
  return gf_fit_test_run (test, fit, NULL, NULL, NULL);
}

static void
test_estimates (void)
{
  static const struct
  {
    const char *model;
    double estimates[2], errors[2], anderson_darling, kolmogorov_smirnov;
  } cases[] = {
    { "gamma: Volume ~ 1", { 3.886043, 0.1288007 }, { 0.94747, 0.033521 }, 0.588714, 0.134664 },
    { "weibull: Volume ~ 1", { 2.005092, 34.25186 }, { 0.26777, 3.25509 }, 0.776945, 0.150620 },
    { "lognormal: Volume ~ 1",
      { 3.272732, 0.5177086 },
      { 0.092983, 0.065748 },
      0.418511,
      0.101391 },
  };
  g_autoptr (GfTable) table = gf_test_read ("trees.csv");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfFit) fit = gf_test_fit (table, cases[i].model);

      for (guint k = 0; k < 2; k++)
        {
          gf_assert_near (get_parameter (fit, k).estimate, cases[i].estimates[k], 1e-4);
          gf_assert_near (get_parameter (fit, k).se, cases[i].errors[k], 1e-3);
        }
      gf_assert_near (run (&gf_fit_test_anderson_darling, fit)->statistic,
                      cases[i].anderson_darling, 1e-3);
      gf_assert_near (run (&gf_fit_test_kolmogorov_smirnov, fit)->statistic,
                      cases[i].kolmogorov_smirnov, 1e-3);
    }
}

static void
test_interval_is_t (void)
{
  g_autoptr (GfTable) table = gf_test_read ("trees.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "Volume ~ 1");
  g_autoptr (GfDistribution) distribution = gf_distribution_new (fit, 0.95, NULL, NULL);

  gf_assert_near (get_parameter (fit, 0).lower, 24.141516989, 1e-6);
  gf_assert_near (gf_distribution_get_quantile (distribution, 0.5).upper, 36.200418495, 1e-6);
}

/* By uniroot () on R's profiles, where the deviance reaches n log (1 + t² / (n - 1)). */
static void
test_interval_is_profile (void)
{
  g_autoptr (GfTable) trees = gf_test_read ("trees.csv");
  g_autoptr (GfTable) veterans = gf_test_read ("veterans.csv");
  g_autoptr (GfFit) student = gf_test_fit (trees, "student: Volume ~ 1");
  g_autoptr (GfFit) weibull = gf_test_fit (veterans, "weibull: days | event(died == 'yes') ~ 1");
  g_autoptr (GfDistribution) distribution = gf_distribution_new (weibull, 0.95, NULL, NULL);

  gf_assert_near (get_parameter (student, 0).lower, 20.825801, 1e-3);
  gf_assert_near (get_parameter (student, 0).upper, 35.860697, 1e-3);
  g_assert_true (isinf (get_parameter (student, 2).upper));
  gf_assert_near (gf_distribution_get_quantile (distribution, 0.99).lower, 566.32783, 1e-4);
  gf_assert_near (gf_distribution_get_quantile (distribution, 0.99).upper, 980.43279, 1e-4);
}

static void
test_held (void)
{
  g_autoptr (GfTable) trees = gf_test_read ("trees.csv");
  g_autoptr (GfTable) duncan = gf_test_read ("duncan.csv");
  g_autoptr (GfFit) rate = gf_test_fit (trees, "gamma: Volume ~ 1; hold rate = 0.1");
  g_autoptr (GfFit) shape = gf_test_fit (duncan, "beta: prestige / 100 ~ 1; hold shape1 = 2");
  g_autoptr (GfFit) mean = gf_test_fit (trees, "Volume ~ 1; hold mean = 25");
  g_autoptr (GfFit) other = gf_test_fit (trees, "Volume ~ 1; hold mean = 26");
  g_autoptr (GfFit) both = gf_test_fit (trees, "Volume ~ 1; hold mean = 25, sd = 15");
  GfComparison comparison;

  gf_assert_near (get_parameter (rate, 0).estimate, 3.1227759, 1e-6);
  gf_assert_near (get_parameter (rate, 0).se, 0.29256611, 1e-5);
  gf_assert_near (gf_fit_get_summary (rate)->log_likelihood, -126.15918106, 1e-9);
  gf_assert_near (get_parameter (shape, 1).estimate, 1.7259776, 1e-6);
  gf_assert_near (get_parameter (mean, 1).estimate, 16.977204831, 1e-7);
  gf_assert_near (gf_fit_get_summary (both)->log_likelihood, -132.29218410, 1e-9);
  gf_assert_near (run (&gf_fit_test_kolmogorov_smirnov, both)->statistic, 0.16866468557, 1e-9);
  g_assert_cmpuint (gf_fit_get_summary (both)->n_parameters, ==, 0);

  g_assert_true (gf_comparison_init (&comparison, both, mean, NULL, NULL));
  g_assert_cmpfloat (comparison.lrt.df, ==, 1);
  g_assert_true (gf_comparison_init (&comparison, both, other, NULL, NULL));
  g_assert_nonnull (comparison.not_nested);
}

static void
test_held_refusals (void)
{
  static const char *const cases[][2] = {
    { "Volume ~ 1; hold rate = 2", "*mean and sd*" },
    { "Volume ~ 1; hold sd = 0", "*above 0*" },
    { "Volume ~ Girth; hold sd = 1", "*does not apply*" },
  };
  g_autoptr (GfTable) table = gf_test_read ("trees.csv");
  g_autoptr (GfSpec) spec = gf_spec_parse ("Volume ~ 1; hold sd = 1", table, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gf_test_try_fit (table, cases[i][0], &error));
      g_assert_true (g_pattern_match_simple (cases[i][1], error->message));
    }
  gf_spec_add_predictor (spec, GF_PART_MEAN, "Girth");
  g_assert_null (spec->clauses[GF_CLAUSE_HOLD]);
}

/* Holding any parameter of any family at its estimate must give the same fit, for one less. */
static void
test_holding_estimates (void)
{
  g_autoptr (gsl_rng) rng = gf_random_new (3, 0);
  g_autoptr (GString) csv = g_string_new ("amount,count,share,ends,events\n");
  g_autoptr (GfTable) table = NULL;
  guint n_held = 0;

  for (int i = 0; i < 150; i++)
    {
      double share = gsl_ran_beta (rng, 2, 3), amount = 5 + 0.5 * gsl_ran_tdist (rng, 5);
      guint count = i % 4 == 0 ? 0 : gsl_ran_negative_binomial (rng, 0.3, 3);

      g_string_append_printf (csv, "%.0f,%u,%.0f,%.0f,%u\n", 100 * amount, count, 1 + 998 * share,
                              CLAMP (1600 * share - 200, 0, 1000),
                              gsl_ran_binomial (rng, share, 12));
    }
  table = gf_test_read_text (csv->str);
  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    {
      const GfFamilyParameter *parameters = (*family)->parameters;
      const char *response =
          gf_family_has (*family, GF_TRAIT_BINOMIAL) ? "cbind(events, 12 - events)"
          : (*family)->group == GF_GROUP_SHARES
              ? (gf_family_has (*family, GF_TRAIT_ATOMS) ? "ends / 1000" : "share / 1000")
          : gf_family_has (*family, GF_TRAIT_COUNTS) || gf_family_has (*family, GF_TRAIT_ATOMS)
              ? "count"
              : "amount";
      g_autofree char *text = g_strdup_printf ("%s: %s ~ 1", (*family)->id, response);
      g_autoptr (GfFit) fit = parameters != NULL ? gf_test_fit (table, text) : NULL;

      for (guint k = 0; parameters != NULL && parameters[k].id != NULL; k++)
        {
          g_autoptr (GfSpec) spec = gf_spec_copy (gf_fit_get_spec (fit));
          g_autoptr (GfFit) held = NULL;

          if (get_parameter (fit, k).state != GF_ESTIMATE_FINITE)
            continue;
          gf_spec_set_number (spec, GF_CLAUSE_HOLD, parameters[k].id,
                              get_parameter (fit, k).estimate);
          g_test_message ("%s; hold %s", text, parameters[k].id);
          held = gf_fit_new (spec, gf_fit_get_sample (fit), NULL, NULL);
          gf_assert_near (gf_fit_get_summary (held)->log_likelihood,
                          gf_fit_get_summary (fit)->log_likelihood, 1e-8);
          g_assert_cmpuint (gf_fit_get_summary (held)->n_parameters + 1, ==,
                            gf_fit_get_summary (fit)->n_parameters);
          n_held++;
        }
    }
  g_assert_cmpuint (n_held, >, 35);
}

/* 20,000 rounded samples in R give 0.209 and 0.259. */
static void
test_simulated_p (void)
{
  g_autoptr (GfTable) table = gf_test_read ("trees.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "lognormal: Girth ~ 1");

  g_assert_cmpfloat_with_epsilon (run (&gf_fit_test_anderson_darling, fit)->p, 0.209, 0.08);
  g_assert_cmpfloat_with_epsilon (run (&gf_fit_test_kolmogorov_smirnov, fit)->p, 0.259, 0.08);
}

/* The frequencies are 2,000 times the chances of a normal curve with an SD of two steps. */
static void
test_ties_are_no_misfit (void)
{
  g_autoptr (GfTable) table =
      gf_test_read_text ("y,n\n140,5\n145,18\n150,56\n155,131\n160,242\n165,349\n170,395\n175,"
                         "349\n180,242\n185,131\n190,56\n195,18\n200,5\n");
  g_autoptr (GfFit) normal = gf_test_fit (table, "y | freq(n) ~ 1");
  g_autoptr (GfFit) skewed = gf_test_fit (table, "gumbel: y | freq(n) ~ 1");

  g_assert_cmpfloat (run (&gf_fit_test_anderson_darling, normal)->statistic, >, 10);
  g_assert_cmpfloat (run (&gf_fit_test_anderson_darling, normal)->p, >, 0.2);
  g_assert_cmpfloat (run (&gf_fit_test_anderson_darling, skewed)->p, <, 0.001);
}

static void
test_rounding (void)
{
  static const struct
  {
    const char *csv, *model;
    double value, rounded;
  } cases[] = {
    { "y\n1.25\n2.5\n2.5\n3.75\n4\n5.25\n", "y ~ 1", 3.1, 3 },
    { "y\n152.4\n154.94\n154.94\n160.02\n167.64\n170.18\n", "y ~ 1", 163, 162.56 },
    { "y\n0.12\n0.47\n1.3\n1.3\n8.9\n23\n170\n", "y ~ 1", 56.7, 57 },
    { "y\n1\n3\n3\n4\n7\n12\n", "gamma: y ~ 1", 0.2, 1 },
    { "y\n1\n3\n3\n4\n7\n12\n", "log(y) ~ 1", 0.8, G_LN2 },
    { "y\n1\n2\n3\n4\n7\n12\n", "y ~ 1", 3.3, 3.3 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfTable) table = gf_test_read_text (cases[i].csv);
      g_autoptr (GfFit) fit = gf_test_fit (table, cases[i].model);
      GfRounding rounding = gf_rounding_find (fit, gf_fit_get_sorted_response (fit, NULL, NULL));

      gf_assert_near (gf_rounding_apply (&rounding, cases[i].value), cases[i].rounded, 1e-9);
    }
}

/* Bortkiewicz's deaths by horse kick. */
static void
test_binned (void)
{
  g_autoptr (GfTable) table = gf_test_read_text ("y,n\n0,109\n1,65\n2,22\n3,3\n4,1\n");
  g_autoptr (GfFit) fit = gf_test_fit (table, "poisson: y | freq(n) ~ 1");
  g_autoptr (GfFit) given = gf_test_fit (table, "poisson: y | freq(n) ~ 1; hold lambda = 0.61");
  const GfTestResult *result = run (&gf_fit_test_binned, fit);

  gf_assert_near (result->statistic, 0.32352357661, 1e-7);
  g_assert_cmpfloat (result->df, ==, 2);
  g_assert_cmpstr (result->cells[3].name, ==, "≥ 3");
  g_assert_cmpfloat (result->cells[3].observed, ==, 4);
  gf_assert_near (result->cells[3].expected, 4.82293431975, 1e-7);
  g_assert_cmpfloat (run (&gf_fit_test_binned, given)->df, ==, 3);
}

static void
test_wide_counts (void)
{
  g_autoptr (GfTable) table = gf_test_read ("quine.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "negbin: Days ~ 1");
  const GfTestResult *result = run (&gf_fit_test_binned, fit);
  double observed = 0, expected = 0;

  for (gsize k = 0; k < result->n_cells; k++)
    {
      g_assert_true (result->cells[k].expected >= 3 && result->cells[k].expected < 146 / 4.0);
      observed += result->cells[k].observed;
      expected += result->cells[k].expected;
    }
  g_assert_cmpfloat (observed, ==, 146);
  gf_assert_near (expected, 146, 1e-10);
}

static void
test_ranking (void)
{
  g_autoptr (GfTable) table = gf_test_read ("trees.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "Volume ~ 1; hold mean = 3");
  g_autoptr (GArray) ranked = gf_search_run (gf_search_lookup ("families"), fit, NULL, NULL, NULL);
  g_autoptr (GfProgress) cancelled = gf_progress_new ();
  g_autoptr (GError) error = NULL;
  double support = 0, gamma = NAN, last = 0;

  for (guint i = 0; i < ranked->len; i++)
    {
      const GfCandidate *each = &g_array_index (ranked, GfCandidate, i);

      g_assert_false (gf_fit_has (each->fit, GF_TRAIT_DISCRETE)
                      || gf_fit_has (each->fit, GF_TRAIT_ATOMS));
      g_assert_true (each->test == &gf_fit_test_anderson_darling);
      g_assert_cmpfloat (each->delta, >=, last);
      last = each->delta;
      support += each->weight;
      gamma = each->spec->family == gf_family_lookup ("gamma") ? each->aic : gamma;
    }
  gf_assert_near (support, 1, 1e-12);
  gf_assert_near (gamma, 255.452086159, 1e-9);

  gf_progress_cancel (cancelled);
  g_assert_null (gf_search_run (gf_search_lookup ("families"), fit, NULL, cancelled, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/one-column/estimates", test_estimates);
  g_test_add_func ("/one-column/interval-is-t", test_interval_is_t);
  g_test_add_func ("/one-column/interval-is-profile", test_interval_is_profile);
  g_test_add_func ("/one-column/held", test_held);
  g_test_add_func ("/one-column/held-refusals", test_held_refusals);
  g_test_add_func ("/one-column/holding-estimates", test_holding_estimates);
  g_test_add_func ("/one-column/simulated-p", test_simulated_p);
  g_test_add_func ("/one-column/ties-are-no-misfit", test_ties_are_no_misfit);
  g_test_add_func ("/one-column/rounding", test_rounding);
  g_test_add_func ("/one-column/binned", test_binned);
  g_test_add_func ("/one-column/wide-counts", test_wide_counts);
  g_test_add_func ("/one-column/ranking", test_ranking);
  return g_test_run ();
}
