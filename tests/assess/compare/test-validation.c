/* Expected values come from R 4.2, refitting lm, glm or lme4::lmer on each training set; a held-out
 * group's likelihood is its multivariate normal density. */
#include "assess/compare/gf-validation.h"
#include "gf-test.h"

#include <math.h>

static const GfValidation *
validate (const GfFit *fit, const char *option, const char *value)
{
  g_autoptr (GfOptions) options = gf_options_with (NULL, option, value);
  g_autoptr (GError) error = NULL;
  const GfValidation *result = gf_fit_validate (fit, NULL, options, NULL, &error);

  g_assert_no_error (error);
  return result;
}

static void
test_against_r (void)
{
  static const struct
  {
    const char *file, *model, *option, *value;
    double rmse, cross_entropy, n_unseen;
  } cases[] = {
    { "birthwt.csv", "binomial: low ~ age + lwt", "fold-column", "ftv", 0.4716265911963,
      0.6443251411019 },
    { "birthwt.csv", "binomial: low ~ age + lwt", "folds", "189", 0.4611078275583,
      0.6169626006628 },
    { "mtcars.csv", "mpg ~ wt + hp", "leave-one-out", "true", 2.775485650272, 2.520019550336 },
    { "mtcars.csv", "mpg ~ wt + hp", "fold-column", "car", 2.775485650272, 2.520019550336 },
    { "mtcars.csv", "log(mpg) ~ wt", "folds", "1000", 2.793402209606, 2.481021382558 },
    { "mtcars.csv", "mpg ~ factor(carb)", "folds", "32", 5.091601298081, 3.110286571022, 2 },
    { "sleepstudy.csv", "Reaction ~ Days + (1 | Subject)", "leave-one-out", "true", 49.60447583845,
      5.04865528378 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfTable) table = gf_test_read (cases[i].file);
      g_autoptr (GfFit) fit = gf_test_fit (table, cases[i].model);
      const GfValidation *result = validate (fit, cases[i].option, cases[i].value);
      const GfFitSummary *summary = gf_fit_get_summary (fit);

      g_test_message ("%s", cases[i].model);
      gf_assert_near (result->held_out.rmse, cases[i].rmse, 1e-7);
      gf_assert_near (result->held_out.cross_entropy, cases[i].cross_entropy, 1e-7);
      g_assert_cmpfloat (result->n_unseen, ==, cases[i].n_unseen);
      if (!gf_fit_is (fit, GF_FIT_RESTRICTED))
        gf_assert_near (result->training.cross_entropy, -summary->log_likelihood / summary->n,
                        1e-8);
    }
}

/* Every copy is held out once, and the folds differ by at most one row and one event. */
static void
check_deal (const GfFit *fit, guint n_folds, guint64 seed)
{
  const GfResponse *response = gf_fit_get_response (fit);
  g_autoptr (GfFolds) folds = gf_folds_new (fit, &(GfFoldsPlan){ n_folds, seed }, NULL);
  g_autofree double *held = g_new (double, response->n_rows);
  g_autofree double *dealt = g_new0 (double, response->n_rows);
  double n_events = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    n_events += response->y[i] * (response->freq != NULL ? response->freq[i] : 1);
  for (guint k = 0; k < n_folds; k++)
    {
      double size = 0, events = 0;

      gf_folds_deal (folds, held);
      for (gsize i = 0; i < response->n_rows; i++)
        {
          size += held[i];
          events += held[i] * response->y[i];
          dealt[i] += held[i];
        }
      g_assert_cmpfloat (fabs (size - response->n / n_folds), <, 1);
      g_assert_cmpfloat (fabs (events - n_events / n_folds), <, 1);
    }
  for (gsize i = 0; i < response->n_rows; i++)
    g_assert_cmpfloat (dealt[i], ==, response->freq != NULL ? response->freq[i] : 1);
}

static void
test_stratified (void)
{
  g_autoptr (GfTable) births = gf_test_read ("birthwt.csv");
  g_autoptr (GfTable) admissions = gf_test_read ("admissions.csv");
  g_autoptr (GfFit) rows = gf_test_fit (births, "binomial: low ~ age");
  g_autoptr (GfFit) counts = gf_test_fit (admissions, "binomial: Admit | freq(Freq) ~ Dept");
  g_autoptr (GfFit) census = gf_test_fit (admissions, "binomial: Admit | freq(Freq * 1e6) ~ Dept");

  for (guint n_folds = 2; n_folds < 189; n_folds += 1 + n_folds / 3)
    {
      check_deal (rows, n_folds, n_folds);
      check_deal (counts, n_folds, n_folds);
    }
  check_deal (census, 10, 1);
}

static void
test_frequencies_equal_repeats (void)
{
  static const char *const folds[] = { "4", "1000" };
  g_autoptr (GString) tally = g_string_new ("y,x,n\n");
  g_autoptr (GString) repeats = g_string_new ("y,x\n");
  g_autoptr (GfTable) short_table = NULL;
  g_autoptr (GfTable) long_table = NULL;

  for (int i = 0; i < 15; i++)
    {
      g_string_append_printf (tally, "%d,%d,%d\n", i * 7 % 5 + i / 2, i, 1 + i % 4);
      for (int k = 0; k <= i % 4; k++)
        g_string_append_printf (repeats, "%d,%d\n", i * 7 % 5 + i / 2, i);
    }
  short_table = gf_test_read_text (tally->str);
  long_table = gf_test_read_text (repeats->str);
  for (int k = 0; k < 4; k++)
    {
      g_autoptr (GfFit) a =
          gf_test_fit (short_table, k < 2 ? "y | freq(n) ~ x" : "poisson: y | freq(n) ~ x");
      g_autoptr (GfFit) b = gf_test_fit (long_table, k < 2 ? "y ~ x" : "poisson: y ~ x");
      GfLoss got = validate (a, "folds", folds[k % 2])->held_out;
      GfLoss wanted = validate (b, "folds", folds[k % 2])->held_out;

      gf_assert_near (got.rmse, wanted.rmse, 1e-8);
      gf_assert_near (got.cross_entropy, wanted.cross_entropy, 1e-8);
    }
}

static void
test_seed (void)
{
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "binomial: low ~ lwt");
  g_autoptr (GfFit) swapped = gf_test_fit (table, "binomial: factor(low, ref=1) ~ lwt");
  double rmse = validate (fit, "seed", "5")->held_out.rmse;

  gf_assert_near (validate (swapped, "seed", "5")->held_out.rmse, rmse, 1e-9);
  g_assert_cmpfloat (fabs (validate (fit, "seed", "6")->held_out.rmse - rmse), >, 1e-6);
}

static void
test_groups_stay_whole (void)
{
  g_autoptr (GfTable) table = gf_test_read ("bacteria.csv");
  g_autoptr (GfFit) grouped = gf_test_fit (table, "binomial: y ~ week + (1 | ID)");
  g_autoptr (GfFit) plain = gf_test_fit (table, "binomial: y ~ week");
  const GfValidation *result = validate (grouped, "folds", "5");
  const GfFitSummary *summary = gf_fit_get_summary (grouped);

  g_assert_null (result->failure);
  gf_assert_near (result->training.cross_entropy, -summary->log_likelihood / summary->n, 1e-6);
  g_assert_cmpint (gf_fit_validate (plain, grouped, NULL, NULL, NULL)->kind, ==, GF_FOLDS_GROUPS);
  g_assert_nonnull (strstr (validate (grouped, "fold-column", "week")->failure, "split a group"));
}

static void
test_bad_column (void)
{
  g_autoptr (GfTable) table = gf_test_read ("airquality.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "Temp ~ Wind");
  g_autoptr (GfOptions) options = gf_options_with (NULL, "fold-column", "Ozone");
  g_autoptr (GError) error = NULL;

  g_assert_null (gf_fit_validate (fit, NULL, options, NULL, &error));
  g_assert_nonnull (strstr (error->message, "row 5"));
}

/* So many rows are left out by one Newton step, and not by refits as in R. */
static void
test_many_left_out (void)
{
  static const struct
  {
    const char *model;
    double rmse, cross_entropy;
  } cases[] = {
    { "binomial: y ~ x", 0.477384130523, 0.6476624854505 },
    { "binomial(probit): y ~ x", 0.4773804591887, 0.6476558567817 },
    { "poisson: k ~ x", 0.9787772719813, 1.48445792535 },
  };
  g_autoptr (GString) csv = g_string_new ("x,y,k");
  g_autoptr (GfTable) table = NULL;

  for (int i = 0; i < 3000; i++)
    {
      int x = i * 37 % 101, u = i * 53 % 97;

      g_string_append_printf (csv, "\n%d,%d,%d", x, 2 * u < 40 + x, u / 30 + x / 40);
    }
  table = gf_test_read_text (csv->str);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GfFit) fit = gf_test_fit (table, cases[i].model);
      const GfValidation *result = validate (fit, "leave-one-out", "true");

      gf_assert_near (result->held_out.rmse, cases[i].rmse, 1e-6);
      gf_assert_near (result->held_out.cross_entropy, cases[i].cross_entropy, 1e-6);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/validation/against-r", test_against_r);
  g_test_add_func ("/validation/many-left-out", test_many_left_out);
  g_test_add_func ("/validation/stratified", test_stratified);
  g_test_add_func ("/validation/frequencies-equal-repeats", test_frequencies_equal_repeats);
  g_test_add_func ("/validation/seed", test_seed);
  g_test_add_func ("/validation/groups-stay-whole", test_groups_stay_whole);
  g_test_add_func ("/validation/bad-column", test_bad_column);
  return g_test_run ();
}
