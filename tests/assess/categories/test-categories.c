/* Responses with levels. Expected values are from R 4.2: ordinal's clm () and clmm (), nnet's
 * multinom (), chisq.test () and fisher.test (); the tests of fit are their formulas on those fits,
 * and the exact p is dmultinom () summed over every table. */
#include "assess/categories/gf-category-tests.h"
#include "assess/categories/gf-cross-table.h"
#include "assess/compare/gf-comparison.h"
#include "assess/compare/gf-validation.h"
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/fit/gf-risks.h"
#include "gf-test.h"
#include "model/categories/gf-frequency-column.h"
#include "model/fit/gf-coefficients.h"
#include "view/diagnostics/gf-observations.h"

#include <math.h>

static const char peas[] = "pea,n\nry,315\nrg,108\nwy,101\nwg,32\n";

static GfFit *
fit_model (GfTable *owned, const char *model)
{
  g_autoptr (GfTable) table = owned;

  return gf_test_fit (table, model);
}

static const GfTestResult *
run (const GfFit *fit, const GfFitTest *test)
{
  g_assert_true (gf_fit_test_applies (test, fit));
  return gf_fit_test_run (test, fit, NULL, NULL, NULL);
}

static GfCoefficient
find (const GfFit *fit, const char *name)
{
  g_autoptr (GArray) all = gf_fit_list_coefficients (
      fit, strchr (name, '|') && !strchr (name, '~') ? GF_PART_THRESHOLD : GF_PART_MEAN, NULL, NULL,
      NULL);

  for (guint k = 0; k < all->len; k++)
    if (g_str_equal (g_array_index (all, GfCoefficient, k).name, name))
      return g_array_index (all, GfCoefficient, k);
  g_error ("There is no coefficient %s", name);
}

static void
test_estimates (void)
{
  /* With groups, the errors allow for few of them, and are not R's. */
  static const struct
  {
    const char *file, *model, *name;
    double log_likelihood, estimate, se;
  } cases[] = {
    { "wine.csv", "ordinal(cloglog): rating ~ temp + contact", "4|5", -86.6340792088,
      2.596797048758, 0.379395735529 },
    { "wine.csv", "ordinal: rating ~ temp + contact; threshold ~ contact", "3|4 ~ contact[yes]",
      -86.2085532315, 1.67475569699, 0.648837306741 },
    { "wine.csv", "ordinal: rating ~ temp + contact + (1 | judge)", "temp[warm]", -81.532460711,
      3.06189099252, NAN },
    { "wine.csv", "ordinal(probit): rating ~ temp + contact + (1 | judge/temp)", "2|3",
      -80.9137534102, 0.89699409471, NAN },
    { "womenlf.csv", "multinomial: partic ~ hincome + children", "parttime ~ hincome",
      -211.440962897, 0.1041228329465, 0.0332848065907 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfFit) fit = fit_model (gf_test_read (cases[i].file), cases[i].model);
      GfCoefficient coefficient = find (fit, cases[i].name);

      gf_assert_near (gf_fit_get_summary (fit)->log_likelihood, cases[i].log_likelihood, 1e-7);
      gf_assert_near (coefficient.estimate, cases[i].estimate, isnan (cases[i].se) ? 1e-4 : 1e-6);
      if (!isnan (cases[i].se))
        gf_assert_near (coefficient.se, cases[i].se, 1e-6);
    }
}

static void
test_tests_of_fit (void)
{
  g_autoptr (GfFit) housing =
      fit_model (gf_test_read ("housing.csv"), "ordinal: Sat | freq(Freq) ~ Infl + Type + Cont");
  g_autoptr (GfFit) work =
      fit_model (gf_test_read ("womenlf.csv"), "multinomial: partic ~ hincome + children");
  g_autoptr (GfFit) wine =
      fit_model (gf_test_read ("wine.csv"), "ordinal: rating ~ temp + contact");

  gf_assert_near (run (housing, &gf_fit_test_deviance)->statistic, 47.7276374383, 1e-7);
  gf_assert_near (run (housing, &gf_fit_test_pearson)->statistic, 47.8867775984, 1e-7);
  g_assert_cmpfloat (run (housing, &gf_fit_test_pearson)->df, ==, 24 * 2 - 8);
  gf_assert_near (run (housing, &gf_fit_test_proportional_odds)->statistic, 8.72930186831, 1e-6);
  g_assert_cmpfloat (run (housing, &gf_fit_test_proportional_odds)->df, ==, 6);
  gf_assert_near (run (work, &gf_fit_test_hosmer_lemeshow)->statistic, 22.0552042812, 1e-6);

  /* Chi-square puts 3.57 on 10 df at 0.965. Rare cells must not make so common a value impossible.
   */
  g_assert_cmpfloat (run (wine, &gf_fit_test_pearson)->p, <, 0.99);
}

static void
test_given_shares (void)
{
  g_autoptr (GfTable) table = gf_test_read_text (peas);
  g_autoptr (GfFit) mendel = gf_test_fit (
      table, "multinomial: pea | freq(n) ~ 1; expect 'ry' = 9, 'rg' = 3, 'wy' = 3, 'wg' = 1");
  g_autoptr (GfFit) uncounted = gf_test_fit (table, "multinomial: pea ~ 1");
  g_autoptr (GfFit) few =
      fit_model (gf_test_read_text ("g\nAA\nAA\nAA\nAA\nAA\nAA\nAb\nAb\nAb\nAb\n"),
                 "multinomial: g ~ 1; expect 'AA' = 1, 'Ab' = 2, 'bb' = 1");

  gf_assert_near (run (mendel, &gf_fit_test_pearson)->statistic, 0.470023980815, 1e-9);
  gf_assert_near (run (mendel, &gf_fit_test_pearson)->p, 0.925425895104, 1e-9);
  g_assert_cmpint (run (few, &gf_fit_test_pearson)->method, ==, GF_METHOD_EXACT);
  gf_assert_near (run (few, &gf_fit_test_pearson)->p, 0.0182418823242, 1e-9);
  g_assert_true (gf_frequency_column_find (gf_fit_get_spec (uncounted), table)
                 == gf_table_lookup (table, "n"));
  g_assert_null (gf_frequency_column_find (gf_fit_get_spec (mendel), table));
}

static void
test_cross_tables (void)
{
  g_autoptr (GfFit) regions =
      fit_model (gf_test_read ("womenlf.csv"), "multinomial: partic ~ region");
  g_autoptr (GfFit) small =
      fit_model (gf_test_read_text ("g,k,n\na,3,4\nb,1,6\n"), "binomial: k | trials(n) ~ g");
  g_autoptr (GfFit) sparse =
      fit_model (gf_test_read_text ("g,y,n\na,p,4\nc,p,1\na,q,1\nb,q,3\nb,r,2\nc,r,4\n"),
                 "multinomial: y | freq(n) ~ g");
  double v;

  gf_assert_near (run (regions, &gf_fit_test_independence)->p, 0.709849756013, 1e-9);
  gf_assert_near (gf_cross_table_get_residual (gf_fit_get_cross_table (regions, NULL, NULL), 0, 1),
                  0.914516182012, 1e-9);
  g_assert_true (gf_measure_compute (gf_measure_lookup ("cramers_v"), regions, &v, NULL, NULL));
  gf_assert_near (v, sqrt (5.4384455227 / (263 * 2)), 1e-9);
  gf_assert_near (run (small, &gf_fit_test_fisher)->p, 0.190476190476, 1e-9);

  /* R's million draws give 0.0100, and 9,999 have a standard error of 0.001. */
  g_assert_cmpfloat_with_epsilon (run (sparse, &gf_fit_test_independence)->p, 0.01, 0.003);
  g_assert_nonnull (strstr (gf_findings_find (gf_fit_get_findings (sparse), "separation")->text,
                            "where “g” is a, “y” is never r"));
}

/* In “bent” the log odds of level 3 are a parabola in x. In “uneven”, x acts on one threshold of
 * two. In “sound”, the odds are proportional. All three lean on z, and the last on a group too. */
static GfTable *
simulate (void)
{
  g_autoptr (GString) csv = g_string_new ("x,z,g,bent,uneven,sound\n");

  for (guint i = 0; i < 900; i++)
    {
      int x = (int) (200 * gf_random_at (1, i)) - 100, z = (int) (200 * gf_random_at (2, i)) - 100;
      double u = gf_random_at (3, i), noise = log (u / (1 - u)) + z / 100.0;
      double second = exp (z / 100.0), third = exp (x * x / 4000.0 - 1), total = 1 + second + third;
      double latent = noise + x / 100.0 + 3 * gf_random_at (4, i % 30) - 1.5;

      g_string_append_printf (csv, "%d,%d,g%u,%d,%d,%d\n", x, z, i % 30,
                              1 + (u > 1 / total) + (u > (1 + second) / total),
                              1 + (noise > -1.2) + (noise > 1.2 - x / 70.0 + 0.3),
                              1 + (latent > -1) + (latent > 1));
    }
  return gf_test_read_text (csv->str);
}

static void
test_findings (void)
{
  static const char *const cases[][3] = {
    { "multinomial: bent ~ x + z", "curvature", "poly(x, 2)" },
    { "multinomial: bent ~ poly(x, 2) + z" },
    { "ordinal: uneven ~ x + z", "non-proportional", "threshold ~ x" },
    { "ordinal: uneven ~ x + z; threshold ~ x" },
    { "ordinal: sound ~ x + z", "clustered", "(1 | g)" },
    { "ordinal: sound ~ x + z + (1 | g)" },
    { "multinomial: sound ~ x + z", "clustered" },
  };
  g_autoptr (GfTable) table = simulate ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfFit) fit = gf_test_fit (table, cases[i][0]);
      const GPtrArray *findings = gf_fit_diagnose (fit, NULL, NULL, NULL);
      const GfFinding *first = findings->len > 0 ? findings->pdata[0] : NULL;

      g_test_message ("%s", cases[i][0]);
      g_assert_cmpstr (first != NULL && first->severity == GF_SEVERITY_PROBLEM ? first->code : NULL,
                       ==, cases[i][1]);
      g_assert_true (cases[i][2] == NULL
                     || (first != NULL && strstr (first->fix, cases[i][2]) != NULL));
    }
}

static void
test_comparing (void)
{
  g_autoptr (GfTable) table = gf_test_read ("wine.csv");
  g_autoptr (GPtrArray) fits = gf_test_fit_together (
      table, (const char *[]){ "ordinal: rating ~ temp + contact", "multinomial: rating ~ contact",
                               "ordinal: rating ~ temp + contact; threshold ~ contact",
                               "rating ~ temp", NULL });
  const GfValidation *validation = gf_fit_validate (fits->pdata[0], NULL, NULL, NULL, NULL);
  GfComparison result;

  g_assert_true (gf_comparison_init (&result, fits->pdata[0], fits->pdata[1], NULL, NULL));
  g_assert_null (result.incomparable);
  g_assert_true (gf_comparison_init (&result, fits->pdata[0], fits->pdata[2], NULL, NULL));
  gf_assert_near (result.lrt.statistic, 2 * (86.4919233656 - 86.2085532315), 1e-7);
  g_assert_cmpfloat (result.lrt.df, ==, 3);
  g_assert_true (gf_comparison_init (&result, fits->pdata[0], fits->pdata[3], NULL, NULL));
  g_assert_nonnull (result.incomparable);
  g_assert_true (isnan (validation->held_out.rmse));
  g_assert_cmpfloat (validation->held_out.cross_entropy, >, validation->training.cross_entropy);
}

/* The model is saturated, so its chances are the shares in each group. */
static void
test_observations (void)
{
  g_autoptr (GfFit) fit =
      fit_model (gf_test_read_text ("g,y,n\na,p,1\na,q,2\na,r,5\nb,p,3\nb,q,1\nb,r,1\n"),
                 "multinomial: y | freq(n) ~ g");
  g_autoptr (GfTable) rows = gf_observations_new (fit, GF_OBSERVATIONS_FILE, NULL, NULL, NULL);
  g_autofree char *observed = gf_column_dup_text (gf_table_lookup (rows, "observed"), 1);
  g_autofree char *likeliest = gf_column_dup_text (gf_table_lookup (rows, "likeliest"), 1);

  g_assert_cmpstr (observed, ==, "q");
  g_assert_cmpstr (likeliest, ==, "r");
  gf_assert_near (gf_column_get_numbers (gf_table_lookup (rows, "fitted_p"))[4], 0.6, 1e-8);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "ordinal: partic ~ hincome", "in order" },
    { "multinomial: partic ~ hincome + (1 | region)", "cannot have groups" },
    { "multinomial: partic ~ 0 + hincome", "intercept" },
    { "multinomial: partic ~ offset(hincome)", "offset" },
    { "multinomial: partic ~ hincome; expect equal", "no predictors" },
    { "multinomial: partic ~ 1; expect 'fulltime' = 1, 'parttime' = 1", "not.work" },
    { "ordinal: children ~ hincome; threshold ~ region", "among the predictors" },
  };
  g_autoptr (GfTable) table = gf_test_read ("womenlf.csv");
  g_autoptr (GfTable) alike = gf_test_read_text ("y,g\n1,a\n1,a\n2,b\n2,b\n3,c\n3,c\n");
  g_autoptr (GError) refusal = NULL;

  g_assert_null (gf_test_try_fit (alike, "ordinal: y ~ (1 | g)", &refusal));
  g_assert_nonnull (strstr (refusal->message, "never varies"));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gf_test_try_fit (table, cases[i][0], &error));
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/categories/estimates", test_estimates);
  g_test_add_func ("/categories/tests-of-fit", test_tests_of_fit);
  g_test_add_func ("/categories/given-shares", test_given_shares);
  g_test_add_func ("/categories/cross-tables", test_cross_tables);
  g_test_add_func ("/categories/comparing", test_comparing);
  g_test_add_func ("/categories/observations", test_observations);
  g_test_add_func ("/categories/refusals", test_refusals);
  g_test_add_func ("/categories/findings", test_findings);
  return g_test_run ();
}
