/* What must hold on any data: the layout of a study changes nothing, and sound models pass. */
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-measure.h"
#include "assess/fit/gf-terms.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "gf-test.h"
#include "model/fit/gf-refit.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#define N_CELLS 40
#define N_RUNS 300

static void
assert_same (double got, double wanted)
{
  if (isnan (wanted))
    g_assert_true (isnan (got));
  else
    gf_assert_near (got, wanted, 1e-5);
}

static void
assert_same_tests (const GfFit *a, const GfFit *b)
{
  for (const GfFitTest *const *test = gf_fit_test_list (); *test != NULL; test++)
    if (gf_fit_test_applies (*test, a))
      assert_same (gf_fit_test_run (*test, a, NULL, NULL, NULL)->p,
                   gf_fit_test_run (*test, b, NULL, NULL, NULL)->p);
  assert_same (gf_fit_test_run (&gf_fit_test_overall, a, NULL, NULL, NULL)->statistic,
               gf_fit_test_run (&gf_fit_test_overall, b, NULL, NULL, NULL)->statistic);
  assert_same (gf_fit_get_term_tests (a, NULL, NULL)[0].statistic,
               gf_fit_get_term_tests (b, NULL, NULL)[0].statistic);
  assert_same (gf_fit_get_inflation (a, NULL, NULL)[0].vif,
               gf_fit_get_inflation (b, NULL, NULL)[0].vif);
}

static void
assert_same_measure (const GfMeasure *measure, const GfFit *a, const GfFit *b)
{
  double one, other;

  g_assert_true (gf_measure_compute (measure, a, &one, NULL, NULL));
  g_assert_true (gf_measure_compute (measure, b, &other, NULL, NULL));
  assert_same (one, other);
}

static GfFit *
fit_text (const GString *csv, const char *family, const char *response)
{
  g_autoptr (GfTable) table = gf_test_read_text (csv->str);
  g_autofree char *model = g_strdup_printf ("%s: %s ~ x + g", family, response);

  return gf_test_fit (table, model);
}

/* The expanded rows go in backwards, so that their order is tested too. */
static void
add_rows (GString *counted, GString *expanded, guint cell, double y, guint copies)
{
  g_autofree char *row =
      g_strdup_printf ("\n%u,%c,%s", cell / 2, "ab"[cell % 3 == 0], gf_format_exact (y).text);

  g_string_append_printf (counted, "%s,%u", row, copies);
  for (guint copy = 0; copy < copies; copy++)
    g_string_insert (expanded, strlen ("x,g,y"), row);
}

static void
test_binomial_layouts (void)
{
  static const char *const ids[] = { "r2_mcfadden", "r2_cox_snell", "r2_nagelkerke",
                                     "r2_tjur",     "auc",          "brier" };

  for (guint seed = 1; seed <= 6; seed++)
    {
      g_autoptr (gsl_rng) rng = gf_random_new (seed, 0);
      g_autoptr (GString) trials = g_string_new ("x,g,y,n"), counts = g_string_new ("x,g,y,n");
      g_autoptr (GString) rows = g_string_new ("x,g,y");

      for (guint cell = 0; cell < N_CELLS; cell++)
        {
          guint n = 2 + gsl_rng_uniform_int (rng, 5 * seed);
          guint y = gsl_ran_binomial (rng, 0.1 + 0.02 * cell, n);

          g_string_append_printf (trials, "\n%u,%c,%u,%u", cell / 2, "ab"[cell % 3 == 0], y, n);
          add_rows (counts, rows, cell, 1, y);
          add_rows (counts, rows, cell, 0, n - y);
        }

      g_autoptr (GfFit) by_trials = fit_text (trials, "binomial", "y | trials(n)");
      g_autoptr (GfFit) by_counts = fit_text (counts, "binomial", "y | freq(n)");
      g_autoptr (GfFit) by_rows = fit_text (rows, "binomial", "y");

      assert_same_tests (by_trials, by_rows);
      assert_same_tests (by_counts, by_rows);
      for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
        assert_same_measure (gf_measure_lookup (ids[i]), by_trials, by_rows);
    }
}

/* A response that the family can take. */
static double
draw_response (gsl_rng *rng, const GfFamily *family, guint cell)
{
  if (gf_family_has (family, GF_TRAIT_BINOMIAL))
    return gsl_ran_bernoulli (rng, 0.2 + 0.015 * cell);
  if (gf_family_has (family, GF_TRAIT_CATEGORIES))
    return gsl_ran_binomial (rng, 0.2 + 0.015 * cell, 3);
  if (gf_family_has (family, GF_TRAIT_COUNTS))
    return gsl_ran_bernoulli (rng, 0.7) * gsl_ran_negative_binomial (rng, 0.3, 2 + 0.05 * cell);
  return gsl_ran_beta (rng, 2 + 0.1 * cell, 5);
}

static void
test_frequencies (void)
{
  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    {
      g_autoptr (gsl_rng) rng = gf_random_new (7, 0);
      g_autoptr (GString) counts = g_string_new ("x,g,y,n"), rows = g_string_new ("x,g,y");

      /* It needs trials, which these rows lack. */
      if ((*family)->without_own == gf_family_lookup ("binomial"))
        continue;
      for (guint i = 0; i < 3 * N_CELLS; i++)
        add_rows (counts, rows, i / 3, draw_response (rng, *family, i / 3), 1 + i % 4);

      g_autoptr (GfFit) by_counts = fit_text (counts, (*family)->id, "y | freq(n)");
      g_autoptr (GfFit) by_rows = fit_text (rows, (*family)->id, "y");

      g_test_message ("%s", (*family)->id);
      assert_same_tests (by_counts, by_rows);
      for (const GfMeasure *const *measure = gf_measure_list (); *measure != NULL; measure++)
        assert_same_measure (*measure, by_counts, by_rows);
    }
}

/* Draws responses from the fitted model and refits, so that every test's hypothesis is true. */
static void
assert_few_false_alarms (const char *name, const char *model)
{
  g_autoptr (GfTable) table = gf_test_read (name);
  g_autoptr (GfFit) truth = gf_test_fit (table, model);
  g_autoptr (gsl_rng) rng = gf_random_new (11, 0);
  gsize n = gf_fit_get_response (truth)->n_rows;
  g_autofree double *y = g_new (double, n);
  guint alarms[32] = { 0 }, n_p_values = 0;

  for (guint run = 0; run < N_RUNS; run++)
    {
      g_autoptr (GfFit) fit = NULL;

      for (gsize i = 0; i < n; i++)
        {
          GfOutcome outcome = gf_fit_get_outcome (truth, i);

          y[i] = gf_fit_get_spec (truth)->family->draw (rng, &outcome);
        }
      fit = gf_fit_refit (truth, y, NULL, NULL, NULL);
      for (guint k = 0; gf_fit_test_list ()[k] != NULL; k++)
        if (gf_fit_test_applies (gf_fit_test_list ()[k], fit))
          {
            double p = gf_fit_test_run (gf_fit_test_list ()[k], fit, NULL, NULL, NULL)->p;

            alarms[k] += p < 0.05;
            n_p_values += !isnan (p);
          }
    }
  g_assert_cmpuint (n_p_values, >=, N_RUNS);
  for (gsize k = 0; k < G_N_ELEMENTS (alarms); k++)
    g_assert_cmpfloat (alarms[k], <=, 0.05 * N_RUNS + 3.5 * sqrt (0.05 * 0.95 * N_RUNS));
}

static void
test_false_alarms (void)
{
  assert_few_false_alarms ("birthwt.csv", "poisson: ftv ~ age + race");
  assert_few_false_alarms ("quine.csv", "negbin: Days ~ Eth + Age");
  assert_few_false_alarms ("menarche.csv", "binomial(probit): Menarche | trials(Total) ~ Age");
  assert_few_false_alarms ("trees.csv", "gamma: Volume ~ log(Girth)");
}

static void
test_sorting (void)
{
  const gsize n = 40000;
  g_autoptr (gsl_rng) rng = gf_random_new (3, 0);
  g_autofree double *values = g_new (double, n);

  for (int kind = 0; kind < 6; kind++)
    {
      g_autoptr (GfSorted) sorted = NULL;
      g_autofree guint32 *order = NULL;

      for (gsize i = 0; i < n; i++)
        {
          double u = gsl_rng_uniform_pos (rng);
          const double kinds[] = { u,
                                   floor (5 * u),
                                   exp (-700 * u),
                                   tan (G_PI * u),
                                   tan (G_PI * u) * 1e307,
                                   floor (u * 99) * 0x1p-1074 };

          values[i] = kinds[kind];
        }
      sorted = gf_sorted_new (values, NULL, n, NULL, NULL);
      order = gf_sort_order (values, n, NULL, NULL);
      for (gsize i = 0; i < n; i++)
        {
          g_assert_cmpfloat (values[order[i]], ==, sorted->values[i]);
          if (i > 0 && sorted->values[i - 1] == sorted->values[i])
            g_assert_cmpuint (order[i - 1], <, order[i]);
        }
      gsl_sort (values, 1, n);
      g_assert_cmpmem (sorted->values, n * sizeof (double), values, n * sizeof (double));
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/fit-properties/binomial-layouts", test_binomial_layouts);
  g_test_add_func ("/fit-properties/frequencies", test_frequencies);
  g_test_add_func ("/fit-properties/false-alarms", test_false_alarms);
  g_test_add_func ("/fit-properties/sorted", test_sorting);
  return g_test_run ();
}
