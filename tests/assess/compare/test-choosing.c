/* Expected values come from R 4.2: glm on every subset of the terms, and pROC 1.18. */
#include "assess/compare/gf-holdout.h"
#include "assess/compare/gf-subsets.h"
#include "assess/compare/gf-validation.h"
#include "gf-test.h"

#include <math.h>

#define CARS "mpg ~ cyl + disp + hp + drat + wt + qsec + am"

static void
test_subsets (void)
{
  static const struct
  {
    const char *file, *model, *keep, *best;
    double n_tried, aicc, first_share;
  } cases[] = {
    { "birthwt.csv", "binomial: low ~ age + lwt + race + smoke + ht + ui", NULL, "011111", 64,
      218.835404413, 0.303632336816 },
    { "mtcars.csv", CARS, NULL, "0000111", 128, 156.427063177, 0.418571870578 },
    { "mtcars.csv", CARS, "disp", "0100111", 64, 158.854027045, 0.45157994347 },
    { "mtcars.csv", "mpg ~ qsec + wt * hp", NULL, "0111", 10, 147.918549856, 0.399941836728 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfTable) table = gf_test_read (cases[i].file);
      g_autoptr (GfFit) fit = gf_test_fit (table, cases[i].model);
      g_autoptr (GfOptions) options = gf_options_with (NULL, gf_param_keep.id, cases[i].keep);
      const GfSubsets *found = gf_fit_search_subsets (fit, options, NULL, NULL);
      const GfSubset *best = &g_array_index (found->best, GfSubset, 0);

      g_test_message ("%s", cases[i].model);
      g_assert_true (found->is_complete);
      g_assert_cmpfloat (found->n_tried, ==, cases[i].n_tried);
      g_assert_cmpstr (best->terms, ==, cases[i].best);
      gf_assert_near (best->value, cases[i].aicc, 1e-7);
      gf_assert_near (found->shares[0], cases[i].first_share, 1e-5);
    }
}

/* Among twelve columns of noise, the best subset seems to predict until the search is repeated
 * without the rows that it is scored on. */
static void
test_optimism (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (GfOptions) options = gf_options_with (NULL, "folds", "10");
  double fixed = 0, searched = 0;

  for (guint run = 0; run < 10; run++)
    {
      g_autoptr (GString) csv = g_string_new ("y,a,b,c,d,e,f,g,h,i,j,k,l\n");
      g_autoptr (GfTable) table = NULL;
      g_autoptr (GfFit) whole = NULL, chosen = NULL;
      g_autoptr (GfSpec) spec = NULL;
      g_autofree char *text = NULL;
      const GfSubsets *found;

      for (guint cell = 1; cell <= 40 * 13; cell++)
        g_string_append_printf (csv, "%d%c", g_rand_int_range (rand, 0, 1000),
                                cell % 13 == 0 ? '\n' : ',');
      table = gf_test_read_text (csv->str);
      whole = gf_test_fit (table, "y ~ a + b + c + d + e + f + g + h + i + j + k + l");
      found = gf_fit_search_subsets (whole, options, NULL, NULL);
      spec = gf_subset_dup_spec (g_array_index (found->best, GfSubset, 0).terms, whole);
      chosen = gf_test_fit (table, text = gf_spec_to_text (spec));
      fixed += gf_fit_validate (chosen, NULL, options, NULL, NULL)->held_out.rmse;
      searched += gf_fit_validate_search (whole, options, NULL, NULL)->held_out.rmse;
    }

  /* No model of noise can beat the response's own SD, of 288.7. */
  g_assert_cmpfloat (searched / 10, >, 288.7);
  g_assert_cmpfloat (searched, >, 1.05 * fixed);
}

static GfFit *
fit_young_mothers (GfTable *table, const char *model)
{
  g_autoptr (GfSpec) spec = gf_spec_parse (model, table, NULL);
  g_autoptr (GfExpr) where = gf_expr_parse_filter ("age <= 24", table, NULL);
  g_autoptr (GfSample) sample = gf_sample_new (table, &spec, 1, where, NULL, NULL, NULL);

  return gf_fit_new (spec, sample, NULL, NULL);
}

static void
test_holdout (void)
{
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");
  g_autoptr (GfFit) a = fit_young_mothers (table, "binomial: low ~ lwt + smoke + ht");
  g_autoptr (GfFit) b = fit_young_mothers (table, "binomial: low ~ lwt");
  g_autoptr (GfExpr) older = gf_expr_parse_filter ("age > 24", table, NULL);
  g_autoptr (GfHoldout) holdout =
      gf_holdout_new ((const GfFit *[]){ a, b }, 2, table, older, NULL, NULL, NULL);
  const GfHoldoutModel *first = &holdout->models[0];
  double se;

  g_assert_cmpuint (gf_sample_get_n_rows (holdout->sample), ==, 69);
  gf_assert_near (first->loss.auc, 0.7589473684211, 1e-9);
  gf_assert_near (first->auc_se, 0.0621241584166, 1e-9);
  gf_assert_near (first->loss.brier, 0.1758020199945, 1e-8);
  gf_assert_near (first->loss.calibration.slope, 1.839266027325, 1e-7);
  gf_assert_near (first->loss.calibration.intercept, -0.168678756841, 1e-7);
  gf_assert_near (gf_holdout_compare_aucs (holdout, 0, 1, &se).p, 0.461442264608, 1e-8);
}

/* New rows that lack the event, or bring a new level, must not be coded afresh. */
static void
test_holdout_levels (void)
{
  g_autoptr (GfTable) table =
      gf_test_read_text ("y,g\nno,a\nno,a\nno,a\nyes,a\nno,b\nyes,b\nyes,b\nyes,b\n");
  g_autoptr (GfTable) new_rows = gf_test_read_text ("g,y\nb,no\nb,no\nc,no\n");
  g_autoptr (GfFit) fit = gf_test_fit (table, "binomial: y ~ g");
  g_autoptr (GfHoldout) holdout =
      gf_holdout_new ((const GfFit *[]){ fit }, 1, new_rows, NULL, NULL, NULL, NULL);

  g_assert_null (holdout->models[0].refusal);
  g_assert_cmpuint (holdout->n_unpredictable, ==, 1);
  gf_assert_near (holdout->models[0].loss.brier, 0.75 * 0.75, 1e-8);
  g_assert_true (isnan (holdout->models[0].loss.auc));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/choosing/subsets", test_subsets);
  g_test_add_func ("/choosing/optimism", test_optimism);
  g_test_add_func ("/choosing/holdout", test_holdout);
  g_test_add_func ("/choosing/holdout-levels", test_holdout_levels);
  return g_test_run ();
}
