/* Expected values are from R 4.2: summary (), logLik (), car's vif (), wilcox.test (),
 * prop.test () and lme4. */
#include "assess/fit/gf-measure.h"
#include "assess/fit/gf-residual-shares.h"
#include "assess/fit/gf-risks.h"
#include "assess/fit/gf-terms.h"
#include "gf-test.h"

#include <math.h>

#define BIRTHWT "binomial: low ~ age + lwt + race + smoke + ht + ui"

static GfFit *
fit_file (const char *name, const char *model)
{
  g_autoptr (GfTable) table = gf_test_read (name);

  return gf_test_fit (table, model);
}

static double
measure (const GfFit *fit, const char *id)
{
  double value;

  g_assert_true (gf_measure_compute (gf_measure_lookup (id), fit, &value, NULL, NULL));
  return value;
}

static void
test_least_squares (void)
{
  g_autoptr (GfFit) fit = fit_file ("mtcars.csv", "mpg ~ wt + hp + factor(cyl)");
  const GfInflation *inflation = gf_fit_get_inflation (fit, NULL, NULL);
  double shares[GF_N_REACHES];

  gf_assert_near (measure (fit, "r2"), 0.857219452462, 1e-10);
  gf_assert_near (measure (fit, "r2_adjusted"), 0.836066778753, 1e-10);
  gf_assert_near (measure (fit, "sigma"), 2.44023096952, 1e-10);
  gf_assert_near (measure (fit, "ss_residual"), 160.777633985, 1e-10);
  gf_assert_near (measure (fit, "aic"), 154.469229393, 1e-10);
  gf_assert_near (measure (fit, "bic"), 163.26364481, 1e-10);
  g_assert_true (isnan (measure (fit, "correlation")));
  g_assert_true (isnan (measure (fit, "auc")));

  gf_assert_near (inflation[0].vif, 2.58087651732, 1e-9);
  gf_assert_near (inflation[2].vif, 5.10581136966, 1e-9);
  g_assert_cmpuint (inflation[2].df, ==, 2);

  g_assert_true (gf_fit_get_residual_shares (fit, shares, NULL, NULL));
  gf_assert_near (shares[0], 0.71875, 1e-12);
  gf_assert_near (shares[1], 0.9375, 1e-12);
}

static void
test_weights_and_no_intercept (void)
{
  g_autoptr (GfFit) weighted = fit_file ("mtcars.csv", "mpg | weights(carb) ~ wt");
  g_autoptr (GfFit) plain = fit_file ("mtcars.csv", "mpg ~ wt");
  g_autoptr (GfFit) origin = fit_file ("mtcars.csv", "mpg ~ 0 + wt + hp");
  g_autoptr (GfFit) cells = fit_file ("mtcars.csv", "mpg ~ 0 + factor(cyl) + wt + hp");

  gf_assert_near (measure (weighted, "r2"), 0.719100190476, 1e-10);
  gf_assert_near (measure (weighted, "sigma"), 4.72308946596, 1e-10);
  gf_assert_near (measure (plain, "correlation"), -0.867659376517, 1e-10);
  gf_assert_near (measure (origin, "r2"), 0.726425946595, 1e-10);
  gf_assert_near (measure (origin, "r2_adjusted"), 0.708187676368, 1e-10);
  g_assert_true (gf_measure_is_uncentred (gf_measure_lookup ("r2"), origin));

  /* Its levels add up to a constant, so this is the model of the first test. */
  gf_assert_near (measure (cells, "r2"), 0.857219452462, 1e-10);
  g_assert_false (gf_measure_is_uncentred (gf_measure_lookup ("r2"), cells));
}

static void
test_logistic (void)
{
  g_autoptr (GfFit) fit = fit_file ("birthwt.csv", BIRTHWT);
  GfConfusion table = gf_risks_classify (gf_fit_get_risks (fit, NULL, NULL), 0.3);
  double lower, upper;

  gf_assert_near (measure (fit, "r2_mcfadden"), 0.130922874245, 1e-8);
  gf_assert_near (measure (fit, "r2_cox_snell"), 0.150035324058, 1e-8);
  gf_assert_near (measure (fit, "r2_nagelkerke"), 0.210992519752, 1e-8);
  gf_assert_near (measure (fit, "r2_tjur"), 0.153701602923, 1e-7);
  gf_assert_near (measure (fit, "brier"), 0.18233707498, 1e-8);
  gf_assert_near (measure (fit, "auc"), 0.734354628422, 1e-10);
  gf_assert_near (measure (fit, "aicc"), 220.748063947, 1e-10);

  g_assert_cmpfloat (table.true_positives, ==, 43);
  g_assert_cmpfloat (table.false_positives, ==, 44);
  g_assert_cmpfloat (table.false_negatives, ==, 16);
  g_assert_cmpfloat (table.true_negatives, ==, 86);

  gf_risk_group_get_interval (&(GfRiskGroup){ .n = 19, .observed = 3 }, 0.95, &lower, &upper);
  gf_assert_near (lower, 0.0552047163853, 1e-10);
  gf_assert_near (upper, 0.375654752703, 1e-10);
}

static void
test_random_intercept (void)
{
  g_autoptr (GfFit) fit = fit_file ("sleepstudy.csv", "Reaction ~ Days + (1 | Subject)");

  gf_assert_near (measure (fit, "icc"), 0.5893089219, 1e-5);
  gf_assert_near (measure (fit, "r2_marginal"), 0.2798856347, 1e-5);
  gf_assert_near (measure (fit, "r2_conditional"), 0.7042554550, 1e-5);
  gf_assert_near (measure (fit, "sigma"), 30.9912338710, 1e-5);
  g_assert_true (isnan (measure (fit, "r2")));
}

static void
test_perfect_fit (void)
{
  g_autoptr (GfTable) table = gf_test_read_text ("x,y\n1,3\n2,5\n3,7\n4,9\n");
  g_autoptr (GfFit) fit = gf_test_fit (table, "y ~ x");

  gf_assert_near (measure (fit, "r2"), 1, 1e-12);
  g_assert_true (isnan (measure (fit, "aic")));
  g_assert_nonnull (strstr (gf_measure_get_reason (gf_measure_lookup ("aic"), fit), "every point"));
}

/* With one rising predictor and no ties, the groups are runs of rows whose ends are known. */
static void
test_many_risks (void)
{
  const guint n = 20011;
  g_autoptr (GString) csv = g_string_new ("x,y\n");
  g_autoptr (GfTable) table = NULL;
  g_autoptr (GfFit) fit = NULL;

  for (guint i = 0; i < n; i++)
    g_string_append_printf (csv, "%u,%d\n", i, gf_random_at (7, i) * n < 0.2 * i);
  table = gf_test_read_text (csv->str);
  fit = gf_test_fit (table, "binomial: y ~ x");
  for (guint n_groups = 3; n_groups <= 100; n_groups++)
    {
      g_autoptr (GArray) groups =
          gf_risks_list_groups (gf_fit_get_risks (fit, NULL, NULL), n_groups);

      g_assert_cmpuint (groups->len, ==, n_groups);
      for (guint k = 0, i = 0; k < n_groups; k++)
        {
          double events = 0, first = i;

          for (; i <= (n - 1) * (k + 1) / n_groups; i++)
            events += gf_response_get_value (gf_fit_get_response (fit), i);
          g_assert_cmpfloat (g_array_index (groups, GfRiskGroup, k).n, ==, i - first);
          g_assert_cmpfloat (g_array_index (groups, GfRiskGroup, k).observed, ==, events);
        }
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/measures/least-squares", test_least_squares);
  g_test_add_func ("/measures/weights-and-no-intercept", test_weights_and_no_intercept);
  g_test_add_func ("/measures/logistic", test_logistic);
  g_test_add_func ("/measures/many-risks", test_many_risks);
  g_test_add_func ("/measures/random-intercept", test_random_intercept);
  g_test_add_func ("/measures/perfect-fit", test_perfect_fit);
  return g_test_run ();
}
