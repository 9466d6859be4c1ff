/* Expected values are from R 4.2: lm, glm, rstandard, rstudent, hatvalues, cooks.distance, dfbetas,
 * qqnorm and the distribution functions. */
#include "assess/diagnostics/gf-influence.h"
#include "assess/diagnostics/gf-observed-expected.h"
#include "assess/diagnostics/gf-residual-points.h"
#include "assess/diagnostics/gf-smoother.h"
#include "gf-test.h"

#include <math.h>

#define TOLERANCE 1e-7

typedef struct
{
  const char *file, *model;
  gsize row;
  double residuals[5]; /* In the order of the registry. */
  double leverage, cook;
} Case;

static const Case cases[] = {
  { "duncan.csv",
    "prestige ~ income + education",
    6,
    { 34.641225280310, 34.641225280310, 34.641225280310, 2.849416384549, 3.134518583899 },
    0.173058164601,
    0.566379739616 },
  { "duncan.csv",
    "prestige | weights(education) ~ income",
    6,
    { 56.233232234294, 515.386086571369, 515.386086571369, 4.138964259391, 5.273837112165 },
    0.104916248764,
    1.003997052089 },
  { "trees.csv",
    "gamma: Volume ~ log(Girth) + log(Height)",
    18,
    { -5.058515997570, -0.155845572174, -0.164768064816, -2.078748327381, -2.329123114671 },
    0.125504665917,
    0.206721166131 },
  { "menarche.csv",
    "binomial: Menarche | trials(Total) ~ Age",
    10,
    { 0.0628788950671, 1.4023500433700, 1.3675387742816, 1.4771673010812, 1.4441606179394 },
    0.0987329501126,
    0.1195192874690 },
  { "quine.csv",
    "poisson: Days ~ Eth + Age",
    59,
    { 54.4838106814452, 10.5806395520196, 8.4815538967507, 10.7868032950258, 8.7373879677684 },
    0.0378598878519,
    0.9157069620519 },
};

static GfFit *
fit_file (const char *file, const char *model)
{
  g_autoptr (GfTable) table = gf_test_read (file);

  return gf_test_fit (table, model);
}

static double
at (GBytes *values, gsize row)
{
  return ((const double *) g_bytes_get_data (values, NULL))[row - 1];
}

static double
get_residual (const GfFit *fit, const GfResidualKind *kind, const GfOptions *options, gsize row)
{
  return at (gf_fit_get_residuals (fit, kind, options, NULL, NULL), row);
}

static void
test_against_r (void)
{
  for (const Case *c = cases; c < cases + G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (GfFit) fit = fit_file (c->file, c->model);

      for (guint k = 0; k < G_N_ELEMENTS (c->residuals); k++)
        gf_assert_near (get_residual (fit, gf_residual_kind_list ()[k], NULL, c->row),
                        c->residuals[k], TOLERANCE);
      gf_assert_near (at (gf_fit_get_leverage (fit, NULL, NULL), c->row), c->leverage, TOLERANCE);
      gf_assert_near (at (gf_fit_get_cook (fit, NULL, NULL), c->row), c->cook, TOLERANCE);
    }
}

static void
test_dfbetas (void)
{
  static const double wanted[2][3] = { { 0.144936650683, -1.220938551076, 1.263019039144 },
                                       { 1.76228569602, -1.46848401584 } };

  for (guint c = 0; c < 2; c++)
    {
      g_autoptr (GfFit) fit = fit_file (cases[c].file, cases[c].model);

      for (guint j = 0; j < gf_fit_get_summary (fit)->n_coefficients; j++)
        {
          g_autoptr (GBytes) values = gf_fit_compute_dfbetas (fit, j, NULL, NULL);

          gf_assert_near (at (values, 6), wanted[c][j], TOLERANCE);
        }
    }
}

static void
test_leave_out (void)
{
  g_autoptr (GfFit) fit = fit_file (cases[0].file, cases[0].model);
  g_autoptr (GArray) rows = gf_fit_list_influential (fit, 3, NULL, NULL);
  g_autoptr (GfFit) without = gf_fit_leave_out (fit, &(guint32){ 5 }, 1, NULL, NULL);
  g_autoptr (GArray) coefficients =
      gf_fit_list_coefficients (without, GF_PART_MEAN, NULL, NULL, NULL);
  const guint32 wanted[] = { 5, 15, 8 };

  g_assert_cmpmem (rows->data, rows->len * sizeof (guint32), wanted, sizeof wanted);
  gf_assert_near (g_array_index (coefficients, GfCoefficient, 1).estimate, 0.731550091176,
                  TOLERANCE);
  gf_assert_near (gf_fit_get_summary (without)->deviance, 6055.55125971, TOLERANCE);
}

static void
test_lone_row (void)
{
  g_autoptr (GfFit) fit = fit_file ("anscombe.csv", "y4 ~ x4");
  g_autoptr (GArray) rows = gf_fit_list_influential (fit, 1, NULL, NULL);

  g_assert_true (isnan (at (gf_fit_get_cook (fit, NULL, NULL), 8)));
  g_assert_true (isnan (get_residual (fit, &gf_residual_studentized, NULL, 8)));
  g_assert_cmpuint (g_array_index (rows, guint32, 0), ==, 7);
}

static void
test_quantile_residuals (void)
{
  const GfFamily *poisson = gf_family_lookup ("poisson");
  const GfOutcome outcome = { 3.5, 1, 0, 1 };
  g_autoptr (GfFit) gamma = fit_file (cases[2].file, cases[2].model);
  g_autoptr (GfFit) counts = fit_file (cases[4].file, cases[4].model);
  g_autoptr (GfFit) again = fit_file (cases[4].file, cases[4].model);
  g_autoptr (GfOptions) reseeded = gf_options_with (NULL, gf_param_seed.id, "77");
  double residual = get_residual (counts, &gf_residual_quantile, NULL, 4);

  gf_assert_near (gf_quantile_residual (poisson, gf_observation_of (6), &outcome, 0.25),
                  1.37501959777, TOLERANCE);
  gf_assert_near (gf_quantile_residual (poisson, gf_observation_of (200), &outcome, 0.5),
                  34.9960776364, TOLERANCE);
  gf_assert_near (get_residual (gamma, &gf_residual_quantile, NULL, 18), -2.11656581566, 1e-6);
  g_assert_cmpfloat (get_residual (again, &gf_residual_quantile, NULL, 4), ==, residual);
  g_assert_cmpfloat (get_residual (again, &gf_residual_quantile, reseeded, 4), !=, residual);
}

static void
test_normal_scores (void)
{
  g_autoptr (GfFit) fit = fit_file (cases[0].file, cases[0].model);
  g_autoptr (GfResidualPoints) points =
      gf_residual_points_new (fit, &gf_residual_studentized, NULL, NULL, NULL);
  g_autoptr (GBytes) scores = gf_residual_points_dup_normal_scores (points, NULL, NULL);

  gf_assert_near (at (scores, 6), 2.28654795131, TOLERANCE);
  gf_assert_near (at (scores, 9), -2.28654795131, TOLERANCE);
}

static void
test_few (void)
{
  g_autoptr (GfFit) fit = fit_file (cases[4].file, cases[4].model);

  for (int k = 0; k < 2; k++)
    {
      const GfResidualKind *kind = k == 0 ? &gf_residual_quantile : &gf_residual_pearson;
      g_autoptr (GfResidualPoints) few =
          gf_residual_points_new_few (fit, kind, 10, NULL, NULL, NULL);

      g_assert_nonnull (few->positions);
      for (gsize i = 0; i < few->n; i++)
        g_assert_cmpfloat (at (few->values, i + 1), ==,
                           get_residual (fit, kind, NULL, few->positions[i] + 1));
    }
}

/* The model has a parameter for every cell, so its copies' residuals are exactly normal. */
static void
test_copies (void)
{
  g_autoptr (GfFit) fit =
      fit_file ("admissions.csv", "binomial: Admit | freq(Freq) ~ Gender * Dept");
  g_autoptr (GfResidualPoints) points =
      gf_residual_points_new (fit, &gf_residual_quantile, NULL, NULL, NULL);
  GfResidualPointsSummary summary = gf_residual_points_summarise (points);

  g_assert_cmpuint (points->n, ==, 4526);
  g_assert_cmpfloat_with_epsilon (summary.mean, 0, 0.04);
  g_assert_cmpfloat_with_epsilon (summary.sd, 1, 0.04);
}

static void
test_tallies (void)
{
  g_autoptr (GfFit) fit = fit_file (cases[4].file, cases[4].model);
  GfCountTally tally;

  g_assert_true (gf_fit_tally_counts (fit, &tally, NULL, NULL));
  g_assert_cmpfloat (tally.width, ==, 3);
  g_assert_cmpfloat (tally.observed[0], ==, 19);
  gf_assert_near (tally.expected[0], 0.250941519693, TOLERANCE);
}

static void
test_smoother (void)
{
  double x[200], line[200], bend[200];
  GfSmooth smooth;

  for (guint i = 0; i < G_N_ELEMENTS (x); i++)
    {
      x[i] = gf_random_at (1, i);
      line[i] = i == 3 ? (double) NAN : 2 - 3 * x[i];
      bend[i] = pow (2 * x[i] - 1, 2);
    }
  smooth = gf_smooth (x, line, NULL, G_N_ELEMENTS (x));
  g_assert_cmpuint (smooth.n, ==, GF_SMOOTH_POINTS);
  for (guint k = 0; k < smooth.n; k++)
    g_assert_cmpfloat_with_epsilon (smooth.y[k], 2 - 3 * smooth.x[k], 0.01);

  smooth = gf_smooth (x, bend, NULL, G_N_ELEMENTS (x));
  g_assert_cmpfloat (smooth.y[0] - smooth.y[GF_SMOOTH_POINTS / 2], >, 0.6);
  g_assert_cmpuint (gf_smooth (x, line, NULL, 4).n, ==, 0);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/residuals/against-r", test_against_r);
  g_test_add_func ("/residuals/dfbetas", test_dfbetas);
  g_test_add_func ("/residuals/leave-out", test_leave_out);
  g_test_add_func ("/residuals/lone-row", test_lone_row);
  g_test_add_func ("/residuals/quantile", test_quantile_residuals);
  g_test_add_func ("/residuals/normal-scores", test_normal_scores);
  g_test_add_func ("/residuals/few", test_few);
  g_test_add_func ("/residuals/copies", test_copies);
  g_test_add_func ("/residuals/tallies", test_tallies);
  g_test_add_func ("/residuals/smoother", test_smoother);
  return g_test_run ();
}
