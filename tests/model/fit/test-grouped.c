/* Random slopes, and nested and crossed groupings. Expected values are from R 4.2, with lmerTest,
 * with glmmTMB, and for quadrature with integrate () and optim (). */
#include "assess/compare/gf-comparison.h"
#include "assess/fit/gf-measure.h"
#include "assess/fit/gf-terms.h"
#include "base/gf-parallel.h"
#include "gf-test.h"
#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-predict.h"
#include "model/fit/gf-refit.h"
#include "model/spec/gf-random-term.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* The coefficient is the second. The standard deviations are in the order of the model text. */
typedef struct
{
  const char *file, *model;
  double tolerance, log_likelihood, estimate, se, spreads[2], df, restricted;
} Case;

static const Case cases[] = {
  { "sleepstudy.csv",
    "Reaction ~ Days + (Days | Subject)",
    1e-5,
    -875.969672,
    10.467286,
    1.54578893,
    { 24.7404476, 5.92213326 },
    17,
    -871.814136 },
  { "sleepstudy.csv",
    "Reaction ~ Days + (Days || Subject)",
    1e-4,
    -876.001628,
    10.467286,
    1.559566,
    { 25.0513296, 5.98817182 },
    18.156202,
    -871.834647 },
  { "oats.csv",
    "Y ~ V * N + (1 | B/V)",
    1e-4,
    -297.95286,
    6.66666667,
    9.71502509,
    { 14.6450363, 10.2986312 },
    30.2307808,
    -264.514254 },
  { "sleepstudy.csv",
    "gamma: Reaction ~ Days + (Days | Subject)",
    1e-3,
    -866.018343,
    0.0338499554,
    0.00462855879,
    { 0.100857875, 0.0175084028 } },
  { "sleepstudy.csv",
    "student: Reaction ~ Days + (Days | Subject)",
    1e-3,
    -854.669416,
    10.7335123,
    1.57907291,
    { 28.4771722, 6.33883342 } },
  { "oats.csv",
    "negbin: Y ~ N + (1 | B/V)",
    1e-3,
    -300.948546,
    0.220055791,
    0.0428200635,
    { 0.112900238, 0.109696308 } },
  { "quine.csv",
    "zinb: Days ~ Eth + (1 | Age/Sex); zero ~ Eth",
    1e-3,
    -549.048072,
    -0.484231876,
    0.151218752,
    { 0.155005907, 0.235139866 } },
  { "quine.csv",
    "hurdle: Days ~ Eth + (1 | Age/Sex); zero ~ Eth",
    1e-3,
    -549.010632,
    -0.48400147,
    0.153705242,
    { 0.175787204, 0.212240621 } },
  { "quine.csv",
    "tweedie: Days ~ Eth + (0 + Eth || Age)",
    1e-3,
    -553.109417,
    -0.500701167,
    0.254144474,
    { 0.255187893, 0.336139729 } },
  { "quine.csv",
    "negbin: Days ~ Eth + (1 | Age:Sex)",
    1e-3,
    -551.393291,
    -0.556908963,
    0.157762714,
    { 0.277494545 } },
};

static GfFit *
fit_file (const char *name, const char *model)
{
  g_autoptr (GfTable) table = gf_test_read (name);

  return gf_test_fit (table, model);
}

static GfCoefficient
get_second (const GfFit *fit)
{
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);

  return g_array_index (list, GfCoefficient, 1);
}

static void
test_against_r (void)
{
  for (const Case *test = cases; test < cases + G_N_ELEMENTS (cases); test++)
    {
      g_autoptr (GfFit) fit = fit_file (test->file, test->model);
      GfCoefficient second = get_second (fit);
      const double *wanted = test->spreads;
      const GfRandomEffects *random;

      g_test_message ("%s", test->model);
      gf_assert_near (gf_fit_get_summary (fit)->log_likelihood, test->log_likelihood, 1e-7);
      gf_assert_near (second.estimate, test->estimate, test->tolerance);
      gf_assert_near (gf_test_get_plain_error (fit, 1, second.se), test->se, test->tolerance);
      for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
        for (gsize a = 0; a < random->n_effects; a++)
          gf_assert_near (sqrt (random->covariance[a * (random->n_effects + 1)]), *wanted++,
                          test->tolerance);
      g_assert_cmpint (gf_fit_is (fit, GF_FIT_RESTRICTED), ==, test->df > 0);
      if (test->df == 0)
        continue;
      gf_assert_near (second.df, test->df, test->tolerance);
      gf_assert_near (gf_fit_get_summary (fit)->restricted, test->restricted, 1e-8);
    }
}

static void
test_split_plot (void)
{
  g_autoptr (GfFit) fit = fit_file ("oats.csv", "Y ~ V * N + (1 | B/V)");
  const GfTestResult *terms = gf_fit_get_term_tests (fit, NULL, NULL);

  gf_assert_near (terms[0].p, 0.27239, 1e-4);
  gf_assert_near (terms[1].statistic, 37.68565, 1e-5);
  gf_assert_near (terms[2].p, 0.93220, 1e-4);
  g_assert_cmpstr (gf_fit_get_random_effects (fit, 1)->within, ==, "B");
  g_assert_null (gf_fit_get_random_effects (fit, 1)->across);
}

/* Half of the tail of a chi-square on 1 df, and half of that on 2. */
static void
test_added_slope (void)
{
  g_autoptr (GfTable) table = gf_test_read ("sleepstudy.csv");
  g_autoptr (GPtrArray) fits =
      gf_test_fit_together (table, (const char *[]){ "Reaction ~ Days + (1 | Subject)",
                                                     "Reaction ~ Days + (Days | Subject)", NULL });
  GfComparison result;

  g_assert_true (gf_comparison_init (&result, fits->pdata[0], fits->pdata[1], NULL, NULL));
  gf_assert_near (result.lrt.statistic, 42.1392985, 1e-7);
  gf_assert_near (result.lrt.p, 3.9611953e-10, 1e-5);
}

/* A log-normal model is a Gaussian one of the log, by maximum likelihood. */
static void
test_lifetime_correlation (void)
{
  g_autoptr (GfFit) fit = fit_file ("sleepstudy.csv", "lognormal: Reaction ~ Days + (1 | Subject)");
  double icc;

  g_assert_true (gf_measure_compute (gf_measure_lookup ("icc"), fit, &icc, NULL, NULL));
  gf_assert_near (icc, 0.622388768, 1e-5);
}

static void
test_known_groups (void)
{
  g_autoptr (GfFit) fit = fit_file ("sleepstudy.csv", "Reaction ~ Days + (Days | Subject)");
  g_autoptr (GfTable) rows = gf_test_read_text ("Days,Subject\n5,308\n5,1\n,309\n");
  g_autoptr (GArray) typical = gf_fit_predict (fit, rows, NULL, NULL, NULL);
  g_autoptr (GArray) means = g_array_new (FALSE, FALSE, sizeof (double));

  g_assert_true (gf_fit_predict_in_groups (fit, rows, typical, means, NULL, NULL));
  gf_assert_near (g_array_index (means, double, 0), 351.99496, 1e-6);
  g_assert_true (isnan (g_array_index (means, double, 1)));
  g_assert_true (isnan (g_array_index (means, double, 2)));
}

/* lme4 calls each of these a singular fit. */
static void
test_boundaries (void)
{
  static const struct
  {
    const char *file, *model, *words, *simpler;
  } boundaries[] = {
    { "sleepstudy.csv", "Reaction ~ Days + (1 | Subject) + (1 | Days)", "*“Days” differ no more*",
      "Reaction ~ Days + (1 | Subject)" },
    { "oats.csv", "Y ~ N + (I(N == '0.6cwt') | V)", "*perfectly correlated*", "*|| V)" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (boundaries); i++)
    {
      g_autoptr (GfFit) fit = fit_file (boundaries[i].file, boundaries[i].model);
      const GfFinding *finding = gf_findings_find (gf_fit_get_findings (fit), "boundary");

      g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
      g_assert_true (g_pattern_match_simple (boundaries[i].words, finding->text));
      g_assert_true (g_pattern_match_simple (boundaries[i].simpler, finding->fix));
      g_assert_true (isfinite (get_second (fit).p));
    }
}

/* Few groups and small variances, where half of the fits end on a boundary. */
static void
test_convergence (void)
{
  static const char *const models[][2] = {
    { "oats.csv", "Y ~ N + (V | B)" },
    { "oats.csv", "Y ~ V + N + (1 | B/V); dispersion ~ V" },
    { "oats.csv", "student: Y ~ N + (1 | B/V)" },
    { "oats.csv", "negbin: Y ~ N + (V | B)" },
    { "quine.csv", "zinb: Days ~ Eth + (1 | Age) + (1 | Sex:Lrn); zero ~ Eth" },
    { "quine.csv", "hurdle: Days ~ Eth + (Eth | Age)" },
    { "quine.csv", "zip: Days ~ Eth + (Eth | Age)" },
    { "bacteria.csv", "binomial: y ~ week + (week | ID)" },
    { "bacteria.csv", "binomial: y ~ week + (1 | ID)" },
    { "veterans.csv", "weibull: days ~ performance + (performance | cell_type)" },
    { "veterans.csv", "invgauss: days ~ performance + (performance | cell_type)" },
    { "wine.csv", "ordinal: rating ~ temp + (temp | judge)" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (models); i++)
    {
      g_autoptr (GfFit) fit = fit_file (models[i][0], models[i][1]);
      g_autofree double *y = g_new (double, gf_fit_get_response (fit)->n_rows);

      for (guint run = 0; run < 5; run++)
        {
          g_autoptr (gsl_rng) rng = gf_random_new (1, run);
          g_autoptr (GfFit) again = NULL;

          gf_fit_draw (fit, rng, y);
          again = gf_fit_refit (fit, y, NULL, NULL, NULL);
          g_test_message ("%s, run %u", models[i][1], run);
          g_assert_true (gf_fit_is (again, GF_FIT_CONVERGED));
        }
    }
}

/* A spread that is free would shrink for ever. */
static void
test_response_of_whole_groups (void)
{
  g_autoptr (GfTable) table =
      gf_test_read_text ("y,x,g\n.2,1,a\n.2,4,a\n.2,2,a\n.5,3,b\n.5,1,b\n.5,5,b\n"
                         ".3,2,c\n.3,6,c\n.3,3,c\n.7,4,d\n.7,1,d\n.7,2,d\n");

  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    if (gf_family_takes_groups (*family) && (*family)->own_id != NULL
        && !gf_family_has (*family, GF_TRAIT_DISCRETE))
      {
        g_autofree char *text = g_strdup_printf ("%s: y ~ x + (1 | g)", (*family)->id);
        g_autoptr (GfFit) fit = gf_test_fit (table, text);

        g_test_message ("%s", text);
        g_assert_nonnull (
            strstr (gf_findings_find (gf_fit_get_findings (fit), "not-converged")->text,
                    "leaves nothing to chance"));
      }
}

static void
test_refusals (void)
{
  static const char *const refusals[][2] = {
    { "Y ~ V + (1 | V)", "*“V” a mean of its own*" },
    { "poisson: Y ~ B:V + (1 | B)", "*“B” a mean of its own*" },
    { "Y ~ V + (V | B:V)", "*“V” never changes within*" },
    { "Y ~ N + (1 | B:V:N)", "*each row a group of its own*" },
  };
  g_autoptr (GfTable) table = gf_test_read ("oats.csv");

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gf_test_try_fit (table, refusals[i][0], &error));
      g_assert_true (g_pattern_match_simple (refusals[i][1], error->message));
    }
}

static void
assert_edited (GfSpec *spec, guint position, const char *column, gboolean nested,
               const char *wanted)
{
  g_autofree char *text = NULL;

  gf_spec_set_grouping (spec, position, column, nested);
  g_assert_cmpstr (text = gf_spec_to_text (spec), ==, wanted);
}

static void
test_edits (void)
{
  g_autoptr (GfSpec) spec = gf_spec_parse_draft ("y ~ a + b + x", NULL, NULL);

  assert_edited (spec, 0, "a", TRUE, "y ~ b + x + (1 | a)");
  assert_edited (spec, 1, "b", TRUE, "y ~ b + x + (1 | a) + (1 | a:b)");
  assert_edited (spec, 2, "c", TRUE, "y ~ b + x + (1 | a) + (1 | a:b) + (1 | a:b:c)");
  assert_edited (spec, 0, "d", FALSE, "y ~ b + x + (1 | d) + (1 | d:b) + (1 | d:b:c)");
  assert_edited (spec, 0, NULL, FALSE, "y ~ b + x + (1 | b) + (1 | b:c)");
  assert_edited (spec, 1, "c", FALSE, "y ~ b + x + (1 | b) + (1 | c)");
}

/* Enough rows and groups for the shortcuts. In a balanced design the exact answers are those of the
 * groups' means, and no digit depends on the threads. */
static void
test_many_groups (void)
{
  enum
  {
    N_GROUPS = 2100,
    SIZE = 10
  };
  g_autoptr (gsl_rng) rng = gf_random_new (1, 0);
  g_autoptr (GString) csv = g_string_new ("y,x,g\n"), means_csv = g_string_new ("y,x\n");
  g_autoptr (GfTable) table = NULL, means = NULL;
  g_autoptr (GfFit) fit = NULL, exact = NULL, counts = NULL, alone = NULL;

  for (int g = 0; g < N_GROUPS; g++)
    {
      double mean = exp (1 + gsl_ran_gaussian (rng, 0.5));
      guint total = 0;

      for (int i = 0; i < SIZE; i++)
        {
          guint y = gsl_ran_poisson (rng, mean);

          total += y;
          g_string_append_printf (csv, "%u,%d,%d\n", y, g % 2, g);
        }
      g_string_append_printf (means_csv, "%u.%u,%d\n", total / SIZE, total % SIZE, g % 2);
    }
  fit = gf_test_fit (table = gf_test_read_text (csv->str), "y ~ x + (1 | g)");
  exact = gf_test_fit (means = gf_test_read_text (means_csv->str), "y ~ x");
  gf_assert_near (get_second (fit).se, get_second (exact).se, 1e-6);
  gf_assert_near (get_second (fit).df, N_GROUPS - 2, 1e-4);

  counts = gf_test_fit (table, "poisson: y ~ x + (1 | g)");
  gf_assert_near (gf_fit_get_summary (counts)->group_sd, 0.5, 0.06);
  gf_parallel_set_n_threads (1);
  alone = gf_test_fit (table, "poisson: y ~ x + (1 | g)");
  gf_parallel_set_n_threads (0);
  g_assert_cmpfloat (get_second (alone).se, ==, get_second (counts).se);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/grouped/against-r", test_against_r);
  g_test_add_func ("/grouped/split-plot", test_split_plot);
  g_test_add_func ("/grouped/added-slope", test_added_slope);
  g_test_add_func ("/grouped/lifetime-correlation", test_lifetime_correlation);
  g_test_add_func ("/grouped/known-groups", test_known_groups);
  g_test_add_func ("/grouped/boundaries", test_boundaries);
  g_test_add_func ("/grouped/convergence", test_convergence);
  g_test_add_func ("/grouped/response-of-whole-groups", test_response_of_whole_groups);
  g_test_add_func ("/grouped/refusals", test_refusals);
  g_test_add_func ("/grouped/edits", test_edits);
  g_test_add_func ("/grouped/many-groups", test_many_groups);
  return g_test_run ();
}
