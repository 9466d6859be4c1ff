/* Entry j x depth + a of a test belongs to its column j in the equation of level a + 1. */
#include "assess/categories/gf-level-score-test.h"

#include "assess/fit/gf-symmetric.h"
#include "base/gf-memory.h"
#include "model/fit/gf-coefficients.h"

/* With less than this share of its information left, a column is in the model already. */
#define ALIASED 1e-8

/* Each row's information on the equations @a and @b, and its score for the first. */
static void
fill_weights (const GfCheckedFit *subject, guint a, guint b, double *weights, double *scores)
{
  for (gsize i = 0; i < subject->n_rows; i++)
    {
      const double *chances = gf_fit_get_outcome (subject->fit, i).chances + 1;
      double freq = gf_checked_fit_get_freq (subject, i);

      weights[i] = freq * chances[a] * ((a == b) - chances[b]);
      scores[i] = freq * ((gf_response_get_value (subject->response, i) == a + 1) - chances[a]);
    }
}

/* @cross has a row for each entry, with its information on every parameter of the model. */
static gboolean
add_pair (GfScoreTest *self, GfCheckedFit *subject, guint a, guint b, const double *weights,
          const double *scores, double *cross)
{
  const GfDesign *design = gf_fit_get_design (subject->fit, GF_PART_MEAN);
  gsize n = subject->n_rows, m = self->depth, size = self->width * m;
  gsize rank = gf_design_get_rank (design);
  g_autofree const double **columns = g_new (const double *, self->width);
  g_autofree double *sums = NULL;

  for (gsize j = 0; j < self->width; j++)
    columns[j] = self->columns + j * n;
  if (!(sums = gf_design_cross (design, weights, columns, self->width, subject->progress,
                                &subject->error)))
    return FALSE;
  for (gsize j = 0; j < self->width; j++)
    {
      self->score[j * m + a] = gf_sum_products (columns[j], scores, NULL, n);
      memcpy (cross + ((j * m + a) * m + b) * rank, sums + j * rank, rank * sizeof (double));
      memcpy (cross + ((j * m + b) * m + a) * rank, sums + j * rank, rank * sizeof (double));
      for (gsize k = 0; k <= j; k++)
        self->information[(j * m + a) * size + k * m + b] =
            self->information[(j * m + b) * size + k * m + a] =
                gf_sum_products (columns[j], columns[k], weights, n);
    }
  return TRUE;
}

static void
partial_out (GfScoreTest *self, const double *cross, const double *covariance, gsize n)
{
  gsize size = (gsize) self->width * self->depth;

  for (gsize j = 0; j < size; j++)
    {
      g_autofree double *solved = gf_symmetric_apply (covariance, n, cross + j * n);
      double *row = self->information + j * size, whole = row[j];

      for (gsize k = 0; k <= j; k++)
        row[k] -= gf_sum_products (solved, cross + k * n, NULL, n);
      row[j] = row[j] > ALIASED * whole ? row[j] : 0;
    }
  g_clear_pointer (&self->columns, g_free);
}

gboolean
gf_score_tests_run_by_level (GPtrArray *score_tests, GfCheckedFit *subject)
{
  gsize n = gf_fit_get_size (subject->fit), n_rows = subject->n_rows;
  g_autofree double *weights = gf_memory_new (double, 2 * n_rows, &subject->error);
  g_autoptr (GPtrArray) crosses = g_ptr_array_new_with_free_func (g_free);
  GfInference inference;

  if (weights == NULL
      || !gf_inference_init (&inference, subject->fit, NULL, subject->progress, &subject->error))
    return FALSE;
  for (guint k = 0; k < score_tests->len; k++)
    g_ptr_array_add (crosses, g_new (double, ((GfScoreTest *) score_tests->pdata[k])->width *n
                                                 * subject->depth));
  for (guint a = 0; a < subject->depth; a++)
    for (guint b = 0; b <= a; b++)
      {
        fill_weights (subject, a, b, weights, weights + n_rows);
        for (guint k = 0; k < score_tests->len; k++)
          if (!add_pair (score_tests->pdata[k], subject, a, b, weights, weights + n_rows,
                         crosses->pdata[k]))
            return FALSE;
      }
  for (guint k = 0; k < score_tests->len; k++)
    partial_out (score_tests->pdata[k], crosses->pdata[k], inference.covariance, n);
  return TRUE;
}
