/* Expected values are from R 4.2: anova (), car's Anova (), lmtest's bptest (), shapiro.test (),
 * nortest's ad.test (), and the formulas of Hosmer et al. (1997) on glm ()'s fitted values. */
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-normality.h"
#include "assess/fit/gf-risks.h"
#include "assess/fit/gf-terms.h"
#include "gf-test.h"

#include <math.h>

static GfFit *
fit_model (GfTable *owned, const char *model)
{
  g_autoptr (GfTable) table = owned;

  return gf_test_fit (table, model);
}

static const GfTestResult *
run (const GfFit *fit, const GfFitTest *test)
{
  g_assert_true (test->applies (fit));
  return gf_fit_test_run (test, fit, NULL, NULL, NULL);
}

static void
assert_withheld (const GfFit *fit, const GfFitTest *test, const char *word)
{
  g_assert_cmpint (run (fit, test)->method, ==, GF_METHOD_NONE);
  g_assert_true (isnan (run (fit, test)->p));
  g_assert_nonnull (strstr (run (fit, test)->reason, word));
}

static void
test_gaussian (void)
{
  g_autoptr (GfFit) fit = fit_model (gf_test_read ("mtcars.csv"), "mpg ~ wt + hp + factor(cyl)");
  g_autoptr (GfFit) origin = fit_model (gf_test_read ("mtcars.csv"), "mpg ~ 0 + wt + hp");
  g_autoptr (GfFit) weighted = fit_model (gf_test_read ("mtcars.csv"), "mpg | weights(carb) ~ wt");
  g_autoptr (GfFit) doses = fit_model (gf_test_read ("toothgrowth.csv"), "len ~ dose");

  gf_assert_near (run (fit, &gf_fit_test_overall)->statistic, 40.5253474924, 1e-9);
  gf_assert_near (run (fit, &gf_fit_test_breusch_pagan)->p, 0.186756270276, 1e-9);
  gf_assert_near (run (fit, &gf_fit_test_normality)->p, 0.167292864465, 1e-6);
  gf_assert_near (run (origin, &gf_fit_test_overall)->statistic, 39.8297611317, 1e-9);
  gf_assert_near (run (origin, &gf_fit_test_breusch_pagan)->p, 0.15968015425, 1e-9);
  gf_assert_near (run (weighted, &gf_fit_test_breusch_pagan)->statistic, 0.166306130463, 1e-9);
  gf_assert_near (run (doses, &gf_fit_test_lack_of_fit)->statistic, 11.23191, 1e-6);
  g_assert_cmpfloat (run (doses, &gf_fit_test_lack_of_fit)->df2, ==, 57);
}

static void
test_normality (void)
{
  static const struct
  {
    gsize n;
    double w, p;
  } cases[] = {
    { 5, 0.947176526906, 0.7170098634 },
    { 11, 0.909827905727, 0.242751711523 },
    { 40, 0.868684232173, 0.000264431378727 },
  };
  const gsize n_large = 20000;
  g_autofree double *values = g_new (double, n_large);
  GfNormality out;

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      for (gsize i = 0; i < cases[k].n; i++)
        values[i] = log (i + 1.0);
      g_assert_true (gf_normality_test (values, NULL, cases[k].n, &out, NULL, NULL));
      gf_assert_near (out.result.statistic, cases[k].w, 1e-8);
      gf_assert_near (out.result.p, cases[k].p, 1e-6);
    }

  for (gsize i = 0; i < n_large; i++)
    {
      double x = gf_normal_quantile ((i + 0.5) / n_large, GF_TAIL_UPPER);

      values[i] = x + 0.006 * x * x;
    }
  g_assert_true (gf_normality_test (values, NULL, n_large, &out, NULL, NULL));
  g_assert_cmpint (out.result.method, ==, GF_METHOD_ANDERSON_DARLING);
  gf_assert_near (out.result.statistic, 0.280006017227, 1e-7);
  gf_assert_near (out.result.p, 0.644456165606, 1e-7);
  g_assert_true (gf_test_result_is_slight (&out.result));
}

static void
test_terms (void)
{
  g_autoptr (GfFit) linear = fit_model (gf_test_read ("quine.csv"), "Days ~ Eth * Age + Sex");
  g_autoptr (GfFit) quasi =
      fit_model (gf_test_read ("quine.csv"), "quasipoisson: Days ~ Eth + Age");
  g_autoptr (GfFit) counts =
      fit_model (gf_test_read ("warpbreaks.csv"), "poisson: breaks ~ wool * tension");

  gf_assert_near (gf_fit_get_term_tests (linear, NULL, NULL)[0].statistic, 12.45847, 1e-6);
  gf_assert_near (gf_fit_get_term_tests (linear, NULL, NULL)[1].p, 0.02497653, 1e-6);
  gf_assert_near (gf_fit_get_term_tests (linear, NULL, NULL)[3].p, 0.00643214, 1e-6);
  gf_assert_near (gf_fit_get_term_tests (quasi, NULL, NULL)[1].p, 0.01832123, 1e-6);
  gf_assert_near (gf_fit_get_term_tests (counts, NULL, NULL)[1].statistic, 70.94157051, 1e-8);
  gf_assert_near (gf_fit_get_term_tests (counts, NULL, NULL)[2].statistic, 28.08675748, 1e-8);
}

static void
test_ungrouped (void)
{
  g_autoptr (GfFit) fit = fit_model (gf_test_read ("birthwt.csv"),
                                     "binomial: low ~ age + lwt + race + smoke + ht + ui");
  g_autoptr (GArray) groups = gf_risks_list_groups (gf_fit_get_risks (fit, NULL, NULL), 10);

  gf_assert_near (run (fit, &gf_fit_test_hosmer_lemeshow)->statistic, 10.9072204111, 1e-7);
  g_assert_cmpfloat (g_array_index (groups, GfRiskGroup, 0).n, ==, 19);
  gf_assert_near (g_array_index (groups, GfRiskGroup, 0).expected, 1.20447960265, 1e-7);
  gf_assert_near (run (fit, &gf_fit_test_le_cessie)->statistic, 0.699479326316, 1e-6);
  assert_withheld (fit, &gf_fit_test_deviance, "Hosmer-Lemeshow");
  assert_withheld (fit, &gf_fit_test_pearson, "Hosmer-Lemeshow");
}

static void
test_dense_counts (void)
{
  g_autoptr (GfFit) pooled =
      fit_model (gf_test_read ("admissions.csv"), "binomial: Admit | freq(Freq) ~ Gender + Dept");
  g_autoptr (GfFit) saturated =
      fit_model (gf_test_read ("admissions.csv"), "binomial: Admit | freq(Freq) ~ Gender * Dept");
  g_autoptr (GfFit) counts =
      fit_model (gf_test_read ("warpbreaks.csv"), "poisson: breaks ~ wool * tension");

  gf_assert_near (run (pooled, &gf_fit_test_deviance)->statistic, 20.20427533, 1e-8);
  g_assert_cmpint (run (pooled, &gf_fit_test_deviance)->method, ==, GF_METHOD_CHI_SQUARE);
  assert_withheld (pooled, &gf_fit_test_hosmer_lemeshow, "Pearson");
  assert_withheld (saturated, &gf_fit_test_deviance, "saturated");
  gf_assert_near (run (counts, &gf_fit_test_deviance)->p, 1.58253788652e-17, 1e-6);
  gf_assert_near (run (counts, &gf_fit_test_pearson)->statistic, 180.666303808, 1e-7);
  g_assert_cmpfloat (run (counts, &gf_fit_test_distribution)->p, <, 1e-6);
}

/* Given their total, Poisson counts with one mean are multinomial. 50,000 draws of rmultinom ()
 * gave the deviance a mean of 402.279, an SD of 14.94 and, for these counts, a tail of 0.0531. */
static void
test_sparse_counts (void)
{
  g_autoptr (GfFit) fit = fit_model (gf_test_read_text ("y,n\n0,250\n1,110\n2,31\n3,8\n4,1\n"),
                                     "poisson: y | freq(n) ~ 1");
  const GfTestResult *result = run (fit, &gf_fit_test_deviance);

  g_assert_cmpint (result->method, ==, GF_METHOD_MOMENTS);
  gf_assert_near (result->shift + result->scale * result->shape, 402.279, 1e-3);
  gf_assert_near (result->scale * sqrt (2 * result->shape), 14.94, 0.01);
  gf_assert_near (result->p, 0.0531, 0.05);
}

static void
test_withheld (void)
{
  g_autoptr (GfFit) grouped =
      fit_model (gf_test_read ("toothgrowth.csv"), "len ~ supp + (1 | dose)");
  g_autoptr (GfFit) separated =
      fit_model (gf_test_read_text ("x,y\n1,0\n2,0\n3,0\n4,1\n5,1\n6,1\n"), "binomial: y ~ x");
  g_autoptr (GfFit) paired =
      fit_model (gf_test_read ("sleepstudy.csv"), "Reaction ~ factor(Subject) * I(Days > 4)");

  assert_withheld (grouped, &gf_fit_test_group_normality, "10 groups");
  assert_withheld (separated, &gf_fit_test_le_cessie, "infinite");
  assert_withheld (paired, &gf_fit_test_breusch_pagan, "each level");

  /* The likelihood ratio survives separation: 12 log 2. */
  gf_assert_near (run (separated, &gf_fit_test_overall)->statistic, 12 * G_LN2, 1e-6);
}

static void
test_references (void)
{
  GfTestResult mixture = gf_test_result_mixture (2.705543454095404, 1);
  GfTestResult matched = gf_test_result_moments (11.07049769351635, 5, 10, 40);
  double draws[] = { 3, 1, 2, 4 };

  /* R's qchisq (0.9, 1) and qchisq (0.95, 5); the cumulants are those of 5 df. */
  gf_assert_near (mixture.p, 0.05, 1e-12);
  gf_assert_near (gf_test_result_get_quantile (&mixture, 0.05), mixture.statistic, 1e-10);
  gf_assert_near (matched.p, 0.05, 1e-10);
  gf_assert_near (gf_test_result_simulated (3, draws, 4).p, 0.6, 1e-15);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/fit-tests/gaussian", test_gaussian);
  g_test_add_func ("/fit-tests/normality", test_normality);
  g_test_add_func ("/fit-tests/terms", test_terms);
  g_test_add_func ("/fit-tests/ungrouped", test_ungrouped);
  g_test_add_func ("/fit-tests/dense-counts", test_dense_counts);
  g_test_add_func ("/fit-tests/sparse-counts", test_sparse_counts);
  g_test_add_func ("/fit-tests/withheld", test_withheld);
  g_test_add_func ("/fit-tests/references", test_references);
  return g_test_run ();
}
