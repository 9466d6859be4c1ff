/* Verdicts and findings that must not mislead, whatever the seed, the names or the order of rows.
 */
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/effects/gf-reference-grid.h"
#include "assess/fit/gf-measure.h"
#include "base/gf-subsample.h"
#include "export/gf-writer.h"
#include "gf-test.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/fit/gf-fit-views.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static void
assert_shows (const GfView *view, const GfWriter *writer, GfTable *table, const char *text,
              const char *pattern)
{
  g_autoptr (GfFit) fit = gf_test_fit (table, text);
  GfViewContext context = { GF_AUDIENCE_TERMINAL, table, .model = &(GfViewModel){ 0, text, fit } };
  g_autoptr (GfNode) block = view->build (&context, NULL);
  g_autofree char *shown = gf_writer_to_text (writer, block, NULL);

  if (!g_regex_match_simple (pattern, g_strdelimit (shown, "\n", ' '), 0, 0))
    g_error ("No “%s” in: %s", pattern, shown);
}

static double
measure (const GfFit *fit, const char *id)
{
  double value;

  g_assert_true (gf_measure_compute (gf_measure_lookup (id), fit, &value, NULL, NULL));
  return value;
}

static void
test_skipped_checks (void)
{
  g_autoptr (GfTable) few =
      gf_test_read_text ("x,y\n1,1.2\n2,1.9\n3,3.3\n4,3.8\n5,5.1\n6,6.4\n7,6.7\n8,8.0\n");
  g_autoptr (GfTable) teeth = gf_test_read ("toothgrowth.csv");

  assert_shows (&gf_view_verdict, &gf_writer_json, few, "y ~ x",
                "\"unknown\".*not be checked for unequal variance");
  assert_shows (&gf_view_findings, &gf_writer_text, few, "y ~ x",
                "could be made.*not +be +checked +for +unequal");
  assert_shows (&gf_view_verdict, &gf_writer_json, teeth, "len ~ supp + (1 | dose)",
                "No evidence of poor fit");
}

static void
test_no_maximum (void)
{
  g_autoptr (GfTable) table = gf_test_read_text ("x,y\n1,0\n2,0\n3,0\n4,1\n5,1\n6,1\n");
  g_autoptr (GfFit) fit = gf_test_fit (table, "binomial: y ~ x");

  g_assert_true (isnan (measure (fit, "aic")) && isnan (measure (fit, "aicc"))
                 && isnan (measure (fit, "bic")));
}

/* Two pairs of trees repeat their girth and height, and happen to agree closely in volume. */
static void
test_little_pure_error (void)
{
  g_autoptr (GfTable) table = gf_test_read ("trees.csv");

  assert_shows (&gf_view_verdict, &gf_writer_json, table, "log(Volume) ~ log(Girth) + log(Height)",
                "\"good\"");
}

/* R's glm (cbind (low, 1 - low) ~ race + smoke) on the six pooled rows has a deviance of 3.157. */
static void
test_pooled_deviance (void)
{
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");

  assert_shows (&gf_view_headline, &gf_writer_text, table, "binomial: low ~ race + smoke",
                "Pooled deviance.*3\\.157");
}

static void
test_explained_measures (void)
{
  g_autoptr (GfTable) breaks = gf_test_read ("warpbreaks.csv");
  g_autoptr (GfTable) girls = gf_test_read ("menarche.csv");
  g_autoptr (GfFit) fit = gf_test_fit (girls, "binomial: Menarche | trials(Total) ~ Age");
  g_autoptr (GError) error = NULL;

  assert_shows (&gf_view_terms, &gf_writer_text, breaks, "breaks ~ wool * tension",
                "by +construction");
  gf_assert_near (1 - measure (fit, "loglik_trials") / measure (fit, "null_loglik_trials"),
                  measure (fit, "r2_mcfadden"), 1e-12);
  g_assert_null (
      gf_test_try_fit (girls, "binomial: I(Menarche / Total) | weights(Total) ~ Age", &error));
  g_assert_nonnull (strstr (error->message, "trials()"));
  g_assert_null (strstr (error->message, "gaussian"));
}

static void
test_any_seed (void)
{
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");
  double p[2];

  for (int k = 0; k < 2; k++)
    {
      g_autoptr (GfFit) fit = gf_test_fit (table, "poisson: ftv ~ age + race");
      g_autoptr (GfOptions) options = gf_options_with (NULL, "seed", k ? "7" : "2");

      p[k] = gf_fit_test_run (&gf_fit_test_distribution, fit, options, NULL, NULL)->p;
    }
  g_assert_cmpfloat (p[0], ==, p[1]);
  g_assert_cmpfloat (p[0], <, 0.05); /* The counts vary 1.4 times as much as Poisson's. */
}

/* Whatever the period, each place in it gets its share. */
static void
test_subsample (void)
{
  for (gsize period = 2; period <= 12; period++)
    {
      GfSubsample part = gf_subsample_of (period * 6000 + 1, 3000 + 1000 * (period % 4), period);
      double n_first = 0;

      for (gsize k = 0; k < part.n; k++)
        {
          g_assert_cmpuint (gf_subsample_get (&part, k), <,
                            k + 1 < part.n ? gf_subsample_get (&part, k + 1) : part.n_all);
          n_first += gf_subsample_get (&part, k) % period == 0;
        }
      g_assert_cmpfloat_with_epsilon (n_first / part.n, 1.0 / period, 0.03);
    }
}

static void
test_reference_grid (void)
{
  g_autoptr (GString) csv = g_string_new ("y,g,x");
  g_autoptr (GArray) predictors = g_array_new (FALSE, FALSE, sizeof (GfPredictor));

  for (int i = 0; i < 8000; i++)
    g_string_append_printf (csv, "\n%d,%s,%d", i % 7, i % 4 ? "common" : "rare",
                            i % 4 ? 3 + i % 3 : 99);

  g_autoptr (GfTable) table = gf_test_read_text (csv->str);
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ g + x");

  gf_predictors_add_fit (predictors, fit);
  for (guint k = 0; k < 2; k++)
    g_assert_cmpuint (
        gf_predictor_find_typical (&g_array_index (predictors, GfPredictor, k), fit, NULL) % 4, !=,
        0);

  GfGridAxis axes[] = { { gf_predictors_find (predictors, "x"), (const double[]){ 1, 2, 3 }, 3 },
                        { gf_predictors_find (predictors, "g"), (const double[]){ 1, 0 }, 2 } };
  g_autoptr (GfTable) grid = gf_reference_grid_new (predictors, (const double[]){ 0, 0 }, axes, 2);

  for (int row = 0; row < 6; row++)
    {
      g_assert_cmpfloat (gf_column_get_numbers (gf_table_lookup (grid, "x"))[row], ==, 1 + row % 3);
      g_assert_cmpint (gf_column_get_codes (gf_table_lookup (grid, "g"))[row], ==, row < 3);
    }
}

/* A label with effects of its own is found; a quantity that was merely left out is not blamed. */
static void
test_clustering_by_any_name (void)
{
  for (int is_label = FALSE; is_label <= TRUE; is_label++)
    {
      g_autoptr (gsl_rng) rng = gf_random_new (5, 0);
      g_autoptr (GString) csv = g_string_new (is_label ? "y,x,Schule" : "y,x,school");
      double effects[30];

      for (int g = 0; g < 30; g++)
        effects[g] = is_label ? gsl_ran_ugaussian (rng) : g / 8.0;
      for (int i = 0; i < 300; i++)
        g_string_append_printf (csv, "\n%.0f,%d.5,%d",
                                1000 * (effects[i % 30] + gsl_ran_ugaussian (rng)), i % 7, i % 30);

      g_autoptr (GfTable) table = gf_test_read_text (csv->str);
      g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x");

      g_assert_cmpint (gf_findings_find (gf_fit_diagnose (fit, NULL, NULL, NULL), "clustered")
                           != NULL,
                       ==, is_label);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/judgements/skipped-checks", test_skipped_checks);
  g_test_add_func ("/judgements/no-maximum", test_no_maximum);
  g_test_add_func ("/judgements/little-pure-error", test_little_pure_error);
  g_test_add_func ("/judgements/pooled-deviance", test_pooled_deviance);
  g_test_add_func ("/judgements/explained-measures", test_explained_measures);
  g_test_add_func ("/judgements/any-seed", test_any_seed);
  g_test_add_func ("/judgements/subsample", test_subsample);
  g_test_add_func ("/judgements/reference-grid", test_reference_grid);
  g_test_add_func ("/judgements/clustering-by-any-name", test_clustering_by_any_name);
  return g_test_run ();
}
