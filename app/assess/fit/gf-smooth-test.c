/* A count covers a stretch of cumulative probability, and scores the mean of each Legendre
 * polynomial over that stretch (Rayner and Best 1989). From each score goes the part that the row's
 * own parameters could explain, so estimating them, by whatever terms, leaves the sums as they
 * were (Neyman's C(alpha) principle). Their covariance is exact. */
#include "assess/fit/gf-smooth-test.h"

#include "model/algebra/gf-cholesky.h"

#include <glib/gi18n.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_sf_legendre.h>
#include <math.h>

#define DEGREE 4
#define MOST_CELLS 13
#define LEAST_CHANCE 1e-3
#define N_PARAMETERS 3
#define STEP 0.01
#define N_KEPT 2048

/* A sum with less variance than this rests on a few rare counts, and is far from normal. */
#define LEAST_VARIANCE 4.0

/* One distribution, cut into cells. */
typedef struct
{
  GfOutcome outcome;
  guint n;
  double ends[MOST_CELLS], chances[MOST_CELLS];
  double scores[DEGREE][MOST_CELLS];
  double covariance[DEGREE * DEGREE];
} Cells;

struct _GfSmoothTest
{
  const GfFamily *family;
  double n, sums[DEGREE], covariance[DEGREE * DEGREE];
  Cells kept[N_KEPT];
};

GfSmoothTest *
gf_smooth_test_new (const GfFamily *family)
{
  GfSmoothTest *self = g_new0 (GfSmoothTest, 1);

  self->family = family;
  return self;
}

/* The SD of the counts, without any extra zeros; or their mean, if that is less. */
static double
get_unit (const GfFamily *family, GfOutcome outcome)
{
  outcome.zero = 0;
  return fmin (sqrt (family->variance (&outcome)), gf_family_has (family, GF_TRAIT_BINOMIAL)
                                                       ? outcome.mu * (1 - outcome.mu)
                                                       : outcome.mu);
}

/* The first cell ends at 0, and the others at quantiles of a like log-normal distribution: of the
 * counts, or of the odds of events out of trials. */
static double
get_end (const GfFamily *family, GfOutcome at, int k)
{
  gboolean has_trials = gf_family_has (family, GF_TRAIT_BINOMIAL);
  double rest = has_trials ? 1 - at.mu : 1, spread, end;

  at.zero = 0;
  spread = sqrt (log1p (family->variance (&at) / (at.mu * rest * at.mu * rest)));
  end = at.mu * exp (spread * (k - 6 - (has_trials ? 0 : spread)) / 2);
  return k == 0 ? 0 : has_trials ? floor (at.size * end / (rest + end)) / at.size : floor (end);
}

static void
cut_cells (Cells *cells, const GfFamily *family)
{
  double passed = 0, tried = -1;

  cells->n = 0;
  for (int k = 0; k < MOST_CELLS - 1; k++)
    {
      double end = get_end (family, cells->outcome, k);
      double through = end > tried ? family->tail (end, &cells->outcome, GF_TAIL_LOWER) : passed;

      tried = end;
      if (!(through - passed >= LEAST_CHANCE && 1 - through >= LEAST_CHANCE))
        continue;
      cells->ends[cells->n] = end;
      cells->chances[cells->n++] = through - passed;
      passed = through;
    }
  cells->ends[cells->n] = HUGE_VAL;
  cells->chances[cells->n++] = 1 - passed;
}

static double
expect_product (const Cells *cells, const double *a, const double *b)
{
  double sum = 0;

  for (guint c = 0; c < cells->n; c++)
    sum += cells->chances[c] * a[c] * b[c];
  return sum;
}

/* How each cell's chance changes with each parameter that is not at its limit. Returns how many. */
static guint
find_slopes (const Cells *cells, const GfFamily *family, double slopes[N_PARAMETERS][MOST_CELLS])
{
  const GfOutcome *at = &cells->outcome;
  GfOutcome moved[N_PARAMETERS] = { *at, *at, *at };
  guint n = 0;

  moved[n++].mu += STEP * get_unit (family, *at);
  if (family->own_id != NULL && at->own < 1e4 * at->mu)
    moved[n++].own *= 1 + STEP;
  if (at->zero > 1e-4)
    moved[n++].zero += STEP * at->zero * (1 - at->zero);
  for (guint k = 0; k < n; k++)
    {
      double passed = 0;

      for (guint c = 0; c < cells->n; c++)
        {
          double through =
              c + 1 < cells->n ? family->tail (cells->ends[c], &moved[k], GF_TAIL_LOWER) : 1;

          slopes[k][c] = (through - passed) / cells->chances[c] - 1;
          passed = through;
        }
    }
  return n;
}

/* Of the Legendre polynomial of @degree, with a variance of 1 between 0 and 1, from 0 to @u. */
static double
integrate (int degree, double u)
{
  double x = CLAMP (2 * u - 1, -1, 1);

  return (gsl_sf_legendre_Pl (degree + 1, x) - gsl_sf_legendre_Pl (degree - 1, x))
         / (2 * sqrt (2 * degree + 1));
}

static void
score_cells (Cells *cells, const GfFamily *family)
{
  double slopes[N_PARAMETERS][MOST_CELLS] = { 0 }, information[N_PARAMETERS * N_PARAMETERS];
  guint n = find_slopes (cells, family, slopes);
  g_autoptr (GfCholesky) factor = NULL;

  for (guint k = 0; k < n * n; k++)
    information[k] = expect_product (cells, slopes[k / n], slopes[k % n]);
  factor = gf_cholesky_new (information, n, 1e-9);
  for (int j = 0; j < DEGREE; j++)
    {
      double *scores = cells->scores[j], explained[N_PARAMETERS], passed = 0;

      for (guint c = 0; c < cells->n; passed += cells->chances[c++])
        scores[c] = (integrate (j + 1, passed + cells->chances[c]) - integrate (j + 1, passed))
                    / cells->chances[c];
      for (guint k = 0; k < n; k++)
        explained[k] = expect_product (cells, scores, slopes[k]);
      gf_cholesky_solve (factor, explained);
      for (guint k = 0; k < n; k++)
        for (guint c = 0; c < cells->n; c++)
          scores[c] -= explained[k] * slopes[k][c];
    }
  for (int k = 0; k < DEGREE * DEGREE; k++)
    cells->covariance[k] =
        expect_product (cells, cells->scores[k / DEGREE], cells->scores[k % DEGREE]);
}

/* To a multiple of the power of two below @unit. */
static double
coarsen (double value, double unit)
{
  double step = isnormal (unit) ? ldexp (1, ilogb (unit)) : 0;

  return step > 0 ? round (value / step) * step : value;
}

/* The scores do not feel a small change in a parameter, so like rows can share their cells. */
void
gf_smooth_test_add (GfSmoothTest *self, double y, GfOutcome outcome)
{
  guint64 bits[N_PARAMETERS];
  Cells *cells;
  guint c = 0;

  outcome.own = coarsen (outcome.own, outcome.own / 16);
  outcome.zero = coarsen (outcome.zero, outcome.zero * (1 - outcome.zero) / 16);
  outcome.mu = coarsen (outcome.mu, get_unit (self->family, outcome) / 16);
  memcpy (bits, (double[]){ outcome.mu, outcome.own, outcome.zero + outcome.size }, sizeof bits);
  cells = &self->kept[gf_random_mix (bits[0] + gf_random_mix (bits[1] + gf_random_mix (bits[2])))
                      % N_KEPT];
  if (cells->n == 0 || cells->outcome.mu != outcome.mu || cells->outcome.own != outcome.own
      || cells->outcome.zero != outcome.zero || cells->outcome.size != outcome.size)
    {
      *cells = (Cells){ outcome };
      cut_cells (cells, self->family);
      if (cells->n > 2)
        score_cells (cells, self->family);
    }

  while (y > cells->ends[c])
    c++;
  for (int j = 0; j < DEGREE; j++)
    self->sums[j] += cells->scores[j][c];
  for (int k = 0; k < DEGREE * DEGREE; k++)
    self->covariance[k] += cells->covariance[k];
  self->n++;
}

GfTestResult
gf_smooth_test_get_result (const GfSmoothTest *self)
{
  double matrix[DEGREE * DEGREE], axes[DEGREE * DEGREE], variances[DEGREE], statistic = 0, df = 0;
  gsl_matrix_view matrix_view = gsl_matrix_view_array (matrix, DEGREE, DEGREE);
  gsl_matrix_view axes_view = gsl_matrix_view_array (axes, DEGREE, DEGREE);
  gsl_vector_view variances_view = gsl_vector_view_array (variances, DEGREE);
  gsl_eigen_symmv_workspace *work = gsl_eigen_symmv_alloc (DEGREE);
  GfTestResult result;

  memcpy (matrix, self->covariance, sizeof matrix);
  gsl_eigen_symmv (&matrix_view.matrix, &variances_view.vector, &axes_view.matrix, work);
  gsl_eigen_symmv_free (work);
  for (int k = 0; k < DEGREE; k++)
    if (variances[k] >= LEAST_VARIANCE)
      {
        statistic += pow (cblas_ddot (DEGREE, axes + k, DEGREE, self->sums, 1), 2) / variances[k];
        df++;
      }
  if (df == 0)
    return gf_test_result_withheld (
        _ ("The counts are too few or too small to show the shape of their distribution."));

  /* No cumulative share is off by more than half the root of the chi-square distance. */
  result = gf_test_result_chi_square (statistic, df);
  gf_test_result_set_excess (&result, GF_MISFIT_SHAPE, (statistic - df) / 4, self->n);
  return result;
}
