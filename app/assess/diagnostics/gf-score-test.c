#include "assess/categories/gf-level-score-test.h"
#include "assess/diagnostics/gf-score-test-private.h"
#include "assess/fit/gf-symmetric.h"
#include "base/gf-memory.h"
#include "base/gf-simd.h"
#include "model/algebra/gf-cholesky.h"

#include <math.h>

/* What a list of score tests may take: cells of memory, and multiplications. */
#define MOST_CELLS 1.0e6
#define MOST_PRODUCTS 2.0e8
#define MOST_COLUMNS 600

/* With less than this share of its information left, a column is in the model already. */
#define ALIASED 1e-8

/* The degrees of freedom that it takes to estimate a dispersion which the family fixes. */
#define DF_FOR_DISPERSION 10

GF_VECTORISED static double
sum_lanes (const double *a, const double *b, const double *c, gsize n)
{
  double lanes[GF_LANES] = { 0 };
  double total = 0;

  if (c == NULL)
    for (gsize i = 0; i < n; i += GF_LANES)
      for (guint k = 0; k < GF_LANES; k++)
        lanes[k] += a[i + k] * b[i + k];
  else
    for (gsize i = 0; i < n; i += GF_LANES)
      for (guint k = 0; k < GF_LANES; k++)
        lanes[k] += a[i + k] * b[i + k] * c[i + k];
  for (guint k = 0; k < GF_LANES; k++)
    total += lanes[k];
  return total;
}

double
gf_sum_products (const double *a, const double *b, const double *c, gsize n)
{
  gsize whole = n - n % GF_LANES;
  double total = sum_lanes (a, b, c, whole);

  for (gsize i = whole; i < n; i++)
    total += a[i] * b[i] * (c != NULL ? c[i] : 1);
  return total;
}

static void
free_score_test (gpointer data)
{
  GfScoreTest *self = data;

  g_free (self->columns);
  g_free (self->score);
  g_free (self->information);
  g_free (self);
}

GPtrArray *
gf_score_tests_new (void)
{
  return g_ptr_array_new_with_free_func (free_score_test);
}

GfScoreTest *
gf_score_tests_add (GPtrArray *score_tests, GfCheckedFit *subject, GfCandidateTerm candidate,
                    guint width)
{
  double *columns = gf_memory_new (double, subject->n_rows *width, &subject->error);
  gsize size = (gsize) width * subject->depth;
  GfScoreTest *self;

  if (columns == NULL)
    return NULL;
  self = g_new (GfScoreTest, 1);
  *self = (GfScoreTest){
    candidate, width, columns, g_new (double, size), g_new (double, size *size), subject->depth
  };
  g_ptr_array_add (score_tests, self);
  return self;
}

gboolean
gf_score_tests_have_room (const GPtrArray *score_tests, const GfCheckedFit *subject, guint width)
{
  double cells;

  for (guint k = 0; k < score_tests->len; k++)
    width += ((GfScoreTest *) score_tests->pdata[k])->width;
  cells = (double) width * subject->n_rows;
  return score_tests->len == 0
         || (width * subject->depth <= MOST_COLUMNS && cells <= MOST_CELLS
             && cells * subject->depth * subject->summary->n_coefficients <= MOST_PRODUCTS);
}

/* Z' u and Z' W Z. */
static void
sum_columns (GfScoreTest *self, const double *score, const double *weight, gsize n)
{
  for (guint j = 0; j < self->width; j++)
    {
      self->score[j] = gf_sum_products (self->columns + j * n, score, NULL, n);
      for (guint k = 0; k <= j; k++)
        self->information[j * self->width + k] =
            gf_sum_products (self->columns + j * n, self->columns + k * n, weight, n);
    }
}

/* Takes from each column what the dependence would absorb, so that weighted products with it are
 * those of generalised least squares. */
static gboolean
remove_dependence (GfScoreTest *self, GfCheckedFit *subject)
{
  gsize n = subject->n_rows;

  for (guint j = 0; j < self->width; j++)
    {
      double *column = self->columns + j * n;
      g_autofree double *given = g_memdup2 (column, n * sizeof (double));

      if (!gf_fit_absorb (subject->fit, column, subject->progress, &subject->error))
        return FALSE;
      for (guint k = 0; k <= j; k++)
        self->information[j * self->width + k] =
            gf_sum_products (given, self->columns + k * n, subject->weight, n);
    }
  return TRUE;
}

/* Partials out the model's columns X, given X' W Z as @cross, X' u and the inverse of X' W X. */
static void
partial_out (GfScoreTest *self, const double *cross, const double *model_score,
             const double *covariance, guint rank)
{
  for (guint j = 0; j < self->width; j++)
    {
      double *row = self->information + j * self->width;
      double whole = row[j];
      g_autofree double *solved = gf_symmetric_apply (covariance, rank, cross + j * rank);

      self->score[j] -= gf_sum_products (solved, model_score, NULL, rank);
      for (guint k = 0; k <= j; k++)
        row[k] -= gf_sum_products (solved, cross + k * rank, NULL, rank);
      if (!(row[j] > ALIASED * whole))
        row[j] = 0;
    }
  g_clear_pointer (&self->columns, g_free);
}

/* The variance of a row's weighted score. The row's own square is right on average whatever the
 * family, but says too little where events are rare. */
static double
get_sampled_variance (const GfCheckedFit *subject, gsize i)
{
  double own = subject->score[i] * subject->score[i];
  double expected = subject->weight[i] * gf_checked_fit_get_freq (subject, i);

  if (subject->binary)
    return expected;
  return gf_fit_has (subject->fit, GF_TRAIT_DISCRETE) && !gf_fit_is (subject->fit, GF_FIT_SCALED)
             ? fmax (own, expected)
             : own;
}

/* Under survey weights, the information is the sandwich's meat for what the model leaves of each
 * column (Rao, Scott and Skinner 1998). */
static gboolean
run_sampled (GfScoreTest *self, GfCheckedFit *subject, const double *covariance)
{
  const GfDesign *design = gf_fit_get_design (subject->fit, GF_PART_MEAN);
  gsize n = subject->n_rows;
  g_autofree double *variances = gf_memory_new (double, n, &subject->error);

  for (guint j = 0; variances != NULL && j < self->width; j++)
    {
      double *column = self->columns + j * n;
      double whole = gf_sum_products (column, column, subject->weight, n);
      g_autofree double *cross =
          gf_design_cross (design, subject->weight, (const double *[]){ column }, 1,
                           subject->progress, &subject->error);
      g_autofree double *solved =
          cross != NULL ? gf_symmetric_apply (covariance, gf_design_get_rank (design), cross)
                        : NULL;
      g_autofree double *explained =
          solved != NULL ? gf_design_apply (design, solved, subject->progress, &subject->error)
                         : NULL;

      if (explained == NULL)
        return FALSE;
      for (gsize i = 0; i < n; i++)
        column[i] -= explained[i];
      if (!(gf_sum_products (column, column, subject->weight, n) > ALIASED * whole))
        memset (column, 0, n * sizeof *column);
    }
  if (variances == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    variances[i] = get_sampled_variance (subject, i);
  sum_columns (self, subject->score, variances, n);
  g_clear_pointer (&self->columns, g_free);
  return TRUE;
}

gboolean
gf_score_tests_run (GPtrArray *score_tests, GfCheckedFit *subject)
{
  const GfDesign *design = gf_fit_get_design (subject->fit, GF_PART_MEAN);
  guint rank = gf_design_get_rank (design);
  g_autoptr (GPtrArray) vectors = g_ptr_array_new ();
  g_autofree double *cross = NULL;
  const double *covariance;
  gsize n = subject->n_rows;

  if (score_tests->len > 0 && subject->depth > 1)
    return gf_score_tests_run_by_level (score_tests, subject);
  if (score_tests->len == 0 || (covariance = gf_checked_fit_get_covariance (subject)) == NULL)
    return FALSE;

  for (guint k = 0; gf_fit_is (subject->fit, GF_FIT_SAMPLED) && k < score_tests->len; k++)
    if (!run_sampled (score_tests->pdata[k], subject, covariance))
      return FALSE;
  if (gf_fit_is (subject->fit, GF_FIT_SAMPLED))
    return TRUE;

  g_ptr_array_add (vectors, subject->score);
  for (guint k = 0; k < score_tests->len; k++)
    {
      GfScoreTest *score_test = score_tests->pdata[k];

      sum_columns (score_test, subject->score, subject->weight, n);
      if (!gf_fit_has (subject->fit, GF_TRAIT_INDEPENDENT)
          && !remove_dependence (score_test, subject))
        return FALSE;
      for (guint j = 0; j < score_test->width; j++)
        {
          for (gsize i = 0; i < n; i++)
            score_test->columns[j * n + i] *= subject->weight[i];
          g_ptr_array_add (vectors, score_test->columns + j * n);
        }
    }

  cross = gf_design_cross (design, NULL, (const double *const *) vectors->pdata, vectors->len,
                           subject->progress, &subject->error);
  for (guint k = 0, next = 1; cross != NULL && k < score_tests->len; k++)
    {
      GfScoreTest *score_test = score_tests->pdata[k];

      partial_out (score_test, cross + (gsize) next * rank, cross, covariance, rank);
      next += score_test->width;
    }
  return cross != NULL;
}

void
gf_score_test_run_alone (GfScoreTest *self, const double *score, const double *weight, gsize n)
{
  g_autofree double *cross = g_new (double, self->width);
  double total_score = 0, total_weight = 0;

  for (gsize i = 0; i < n; i++)
    {
      total_score += score[i];
      total_weight += weight[i];
    }
  sum_columns (self, score, weight, n);
  for (guint j = 0; j < self->width; j++)
    cross[j] = gf_sum_products (self->columns + j * n, weight, NULL, n);
  partial_out (self, cross, &total_score, &(double){ 1 / total_weight }, 1);
}

GfScoreResult
gf_score_test_measure (const GfScoreTest *self, guint first, guint count)
{
  gsize start = (gsize) first * self->depth, n = (gsize) count * self->depth;
  gsize size = (gsize) self->width * self->depth;
  g_autofree double *matrix = g_new0 (double, n *n);
  g_autofree double *score = g_memdup2 (self->score + start, n * sizeof (double));
  g_autoptr (GfCholesky) factor = NULL;
  const double *corner = self->information + start * size + start;

  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k <= j; k++)
      if (corner[j * size + j] > 0 && corner[k * size + k] > 0)
        matrix[j * n + k] = corner[j * size + k];
  factor = gf_cholesky_new (matrix, n, 1e-6);
  return (GfScoreResult){ gf_cholesky_solve (factor, score), gf_cholesky_get_rank (factor), 1, 0 };
}

/* With many coefficients for its events, a binomial model overfits, and its test statistics run
 * larger than chi-square by about this factor (Sur and Candès 2019). */
static double
get_overfit (const GfCheckedFit *subject)
{
  if (!gf_family_has (subject->spec->family, GF_TRAIT_BINOMIAL))
    return 1;
  return 1 + MIN (1.3 * subject->summary->n_coefficients / subject->information, 1);
}

GfScoreResult
gf_score_test_for_mean (const GfScoreTest *self, const GfCheckedFit *subject, guint first,
                        guint count)
{
  GfScoreResult evidence = gf_score_test_measure (self, first, count);
  const GfFitSummary *summary = subject->summary;
  gboolean sampled = gf_fit_is (subject->fit, GF_FIT_SAMPLED);
  gboolean scaled = gf_fit_is (subject->fit, GF_FIT_SCALED) && !sampled;
  double df2 = summary->df_residual - evidence.df;
  double left = MAX (summary->pearson - evidence.statistic, 1e-12 * summary->pearson);

  if (evidence.df == 0 || !(evidence.statistic > 0) || (scaled && df2 < 1))
    return evidence;

  /* Spread beyond the family's would otherwise pass for a flaw in the mean. */
  if (scaled || (df2 >= DF_FOR_DISPERSION && left > df2 && !subject->binary && !sampled))
    evidence.p = gf_f_tail (evidence.statistic / evidence.df / (left / df2), evidence.df, df2,
                            GF_TAIL_UPPER);
  else
    evidence.p =
        gf_chi_square_tail (evidence.statistic / get_overfit (subject), evidence.df, GF_TAIL_UPPER);
  evidence.gain = scaled ? summary->n * log (summary->pearson / left) : evidence.statistic;
  return evidence;
}
