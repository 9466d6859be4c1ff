/* The maximiser, on objectives that are no statistical model, and on one that is. */
#include "gf-test.h"
#include "model/algebra/gf-cholesky.h"
#include "model/fit/gf-coefficients.h"
#include "model/maximise/gf-profile.h"

#include <dlfcn.h>

/* Minus Rosenbrock's valley, whose top is 0 at (1, 1). */
static gboolean
evaluate_valley (GfObjective *self, GfWant want, GfPoint *point)
{
  double x = point->parameters[0], gap = point->parameters[1] - x * x;
  const double information[] = { 2 + 800 * x * x - 400 * gap, -400 * x, -400 * x, 200 };

  point->value = -(1 - x) * (1 - x) - 100 * gap * gap;
  point->gradient[0] = 2 * (1 - x) + 400 * x * gap;
  point->gradient[1] = -200 * gap;
  g_free (point->information);
  point->information = g_memdup2 (information, sizeof information);
  return TRUE;
}

static void
guess_valley (GfObjective *self, double *parameters)
{
  parameters[0] = -1.2;
  parameters[1] = 1;
}

static GfObjective
make_valley (void)
{
  GfObjective valley = { .n_observations = 1, .evaluate = evaluate_valley, .guess = guess_valley };

  gf_objective_add_block (&valley, "along", 1);
  gf_objective_add_block (&valley, "across", 1);
  return valley;
}

static void
test_climb_and_hold (void)
{
  GfObjective valley = make_valley ();
  g_auto (GfMaximum) top = { 0 }, held = { 0 };

  g_assert_true (gf_objective_maximise (&valley, NULL, &top) && top.converged);
  gf_assert_near (top.point.parameters[1], 1, 1e-9);
  valley.held = (const double[]){ 3, NAN };
  g_assert_true (gf_objective_maximise (&valley, top.point.parameters, &held) && held.converged);
  gf_assert_near (held.point.parameters[1], 9, 1e-12);
  gf_assert_near (held.point.value, -4, 1e-12);
}

/* The profile of x is -(1 - x)². */
static void
test_profile (void)
{
  GfObjective valley = make_valley ();
  GfProfile profile = { &valley, (const double[]){ 1, 1 }, 0, (const double[]){ 0.5, 1, 1, 2.005 },
                        (const double[]){ 1, 0 } };
  double move;

  g_assert_true (gf_profile_find_limit (&profile, 4, -1, &move));
  gf_assert_near (move, -2, 1e-8);
}

/* From R: uniroot on the deviance of glm.fit with the coefficient as an offset. */
static void
test_profile_of_fit (void)
{
  static const double wanted[][2] = { { -0.149809444943, 3.775834406895 },
                                      { -0.1050969536253, 0.0220764199665 },
                                      { -0.02575699117918, -0.00126780731698 } };
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "binomial: low ~ age + lwt");
  g_autoptr (GArray) list = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);
  GfInference inference;

  g_assert_true (gf_inference_init (&inference, fit, NULL, NULL, NULL));
  g_assert_cmpuint (list->len, ==, G_N_ELEMENTS (wanted));
  for (gsize k = 0; k < G_N_ELEMENTS (wanted); k++)
    {
      GfCoefficient *c = &g_array_index (list, GfCoefficient, k);

      g_assert_true (gf_inference_profile (&inference, gf_fit_get_equation (fit, 0)->basis + 3 * k,
                                           c, NULL, NULL));
      gf_assert_near (c->lower, wanted[k][0], 1e-7);
      gf_assert_near (c->upper, wanted[k][1], 1e-7);
    }
}

/* The third column is the sum of the first two. */
static void
test_singular_factor (void)
{
  static const double matrix[] = { 2, 1, 3, 0, 1, 2, 3, 1, 3, 3, 6, 1, 0, 1, 1, 4 };
  g_autoptr (GfCholesky) factor = gf_cholesky_new (matrix, 4, 1e-12);
  g_autofree double *inverse = gf_cholesky_invert (factor);
  double slopes[4], vector[] = { 3, 4, 7, 5 };

  g_assert_cmpuint (gf_cholesky_get_rank (factor), ==, 3);
  gf_cholesky_regress (factor, 2, slopes);
  gf_cholesky_solve (factor, vector);
  for (int j = 0; j < 4; j++)
    {
      g_assert_cmpfloat_with_epsilon (slopes[j], j < 2, 1e-14);
      g_assert_cmpfloat_with_epsilon (vector[j], j != 2, 1e-14);
      g_assert_cmpfloat (inverse[8 + j], ==, 0);
    }
  gf_assert_near (inverse[0], 0.7, 1e-14);
}

/* A diagonal block between dense columns, with an empty level and a barred one. */
static void
test_diagonal_block (void)
{
  enum
  {
    N = 90,
    EMPTY = 20,
    BARRED = 30
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autofree double *matrix = g_new0 (double, (gsize) N *N), *inverse = NULL;
  gboolean barred[N] = { [BARRED] = TRUE };
  double truth[N], vector[N] = { 0 };
  g_autoptr (GfCholesky) factor = NULL;

  for (int row = 0; row < 900; row++)
    {
      double x[N] = { 1, g_rand_double (random), [N - 1] = g_rand_double (random) };

      if (row % (N - 2) >= 1 && row % (N - 2) + 1 != EMPTY)
        x[row % (N - 2) + 1] = 1;
      for (int k = 0; k < N * N; k++)
        matrix[k] += x[k / N] * x[k % N];
    }
  for (int j = 0; j < N; j++)
    truth[j] = j == EMPTY || j == BARRED ? 0 : g_rand_double (random);
  for (int k = 0; k < N * N; k++)
    vector[k / N] += matrix[k] * truth[k % N];
  factor = gf_cholesky_new_without (matrix, N, 1e-12, barred);
  inverse = gf_cholesky_invert (factor);
  g_assert_cmpuint (gf_cholesky_get_rank (factor), ==, N - 2);
  for (int i = 0; i < N; i++)
    {
      double sum = 0;

      for (int j = 0; j < N; j++)
        sum += inverse[i * N + j] * vector[j];
      g_assert_cmpfloat_with_epsilon (sum, truth[i], 1e-11);
    }
  gf_cholesky_solve (factor, vector);
  for (int j = 0; j < N; j++)
    g_assert_cmpfloat_with_epsilon (vector[j], truth[j], 1e-11);
}

static void
test_optimised_blas (void)
{
  Dl_info info;

  g_assert_true (dladdr (dlsym (RTLD_DEFAULT, "cblas_dsyrk"), &info));
  g_assert_null (strstr (info.dli_fname, "gslcblas"));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/objective/climb-and-hold", test_climb_and_hold);
  g_test_add_func ("/objective/profile", test_profile);
  g_test_add_func ("/objective/profile-of-fit", test_profile_of_fit);
  g_test_add_func ("/algebra/singular-factor", test_singular_factor);
  g_test_add_func ("/algebra/diagonal-block", test_diagonal_block);
  g_test_add_func ("/algebra/optimised-blas", test_optimised_blas);
  return g_test_run ();
}
