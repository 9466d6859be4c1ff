/* Finds well-conditioned working columns, and tells aliasing from mere collinearity.
 *
 * X' X keeps only half the digits of X, too few to tell the two apart. So a column that the earlier
 * ones nearly explain is replaced by its residual, formed from the rows, and X' X is formed again
 * (the idea of CholeskyQR2; Fukaya et al. 2014). It is aliased only if that residual is rounding
 * noise. A well-conditioned design needs one look, at a share of its rows. */
#include "model/algebra/gf-cholesky.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-link.h"

#include <float.h>
#include <math.h>

#define SUSPECT 1e-6 /* Of a column's sum of squares. */
#define CLEARLY_SOUND 1e-3
#define EXACT_ZERO 1e-11 /* The same for indicators, whose X' X is exact. */
#define NEGLIGIBLE 1e-11 /* Of a column's length. */
#define ROUNDING (4 * DBL_EPSILON)
#define MOST_ROUNDS 40
#define LEAST_SAMPLED_ROWS 4096

/* How far the rounding of the table's own values may move a base column. */
static double
get_noise (const GfDesign *self, guint named, double root_n)
{
  const GfTermLayout *layout = &self->encoding->layouts[self->encoding->layout_of[named]];
  double shift = 0;

  if (!layout->has_numbers)
    return 0;
  if (layout->n_operands == 1)
    shift = fabs (layout->operands[0].centre)
            * self->encoding->codings[layout->operands[0].variable].scale;
  return ROUNDING * (self->norms[named] + shift * root_n);
}

/* The sum of squares below which what is left of a column is noise. */
static double
get_floor (const GfDesign *self, guint named, double root_n)
{
  const double *combination = self->combinations[named];
  double noise = combination == NULL ? get_noise (self, named, root_n) : 0;

  for (guint k = 0; combination != NULL && k < self->encoding->n_named; k++)
    noise += fabs (combination[k]) * get_noise (self, k, root_n);
  noise = fmax (noise, NEGLIGIBLE * self->norms[named]);
  return noise * noise;
}

/* Takes from a column what the earlier working columns explain. */
static void
subtract_regression (GfDesign *self, const GfCholesky *factor, guint column)
{
  guint n_named = self->encoding->n_named, named = self->sources[column];
  g_autofree double *slopes = g_new (double, self->rank);
  double *combination = self->combinations[named];

  if (combination == NULL)
    {
      combination = self->combinations[named] = g_new0 (double, n_named);
      combination[named] = 1;
    }
  gf_cholesky_regress (factor, column, slopes);
  for (guint j = 0; j < column; j++)
    {
      const double *earlier = self->combinations[self->sources[j]];

      if (earlier == NULL)
        combination[self->sources[j]] -= slopes[j];
      for (guint k = 0; earlier != NULL && slopes[j] != 0 && k < n_named; k++)
        combination[k] -= slopes[j] * earlier[k];
    }
}

static GfCholesky *
factor_gram (GfDesign *self, const double *gram, double tolerance, gboolean first_round,
             double root_n, double *floors)
{
  for (gsize j = 0; first_round && j < self->rank; j++)
    self->norms[self->sources[j]] = sqrt (gram[j * self->rank + j]);
  for (guint j = 0; j < self->rank; j++)
    floors[j] = get_floor (self, self->sources[j], root_n);
  return gf_cholesky_new_with_floors (gram, self->rank, tolerance, floors);
}

/* Drops the aliased columns and replaces the doubtful ones. Returns whether any was doubtful. */
static gboolean
review_columns (GfDesign *self, const double *gram, guint round, double root_n)
{
  g_autofree double *floors = g_new (double, self->rank);
  g_autoptr (GfCholesky) factor = factor_gram (self, gram, SUSPECT, round == 0, root_n, floors);
  gboolean doubtful = FALSE;
  guint n_kept = 0;

  for (gsize j = 0; j < self->rank; j++)
    if (!gf_cholesky_is_kept (factor, j))
      {
        guint named = self->sources[j];
        double squares = gram[j * self->rank + j];
        gboolean is_indicator =
            round == 0 && !self->encoding->layouts[self->encoding->layout_of[named]].has_numbers;

        self->aliased[named] =
            !(SUSPECT * squares > floors[j]) || round == MOST_ROUNDS
            || (is_indicator && gf_cholesky_get_pivot (factor, j) <= EXACT_ZERO * squares);
        doubtful |= !self->aliased[named];
        if (squares > 0)
          subtract_regression (self, factor, j);
      }

  for (guint j = 0; j < self->rank; j++)
    if (!self->aliased[self->sources[j]])
      self->sources[n_kept++] = self->sources[j];
  self->rank = n_kept;
  gf_design_arrange (self);
  return doubtful;
}

gboolean
gf_design_find_rank (GfDesign *self, const guint *order, const double *freq, GfProgress *progress,
                     GError **error)
{
  gsize n_rows = self->frame->n_rows;
  guint stride =
      n_rows
      / MAX (LEAST_SAMPLED_ROWS, 4 * self->encoding->n_dense + 64 * self->encoding->n_sparse);
  gboolean doubtful = TRUE;
  double n = freq != NULL ? 0 : n_rows;

  self->rank = self->encoding->n_named;
  memcpy (self->sources, order, self->rank * sizeof *order);
  gf_design_arrange (self);
  for (gsize i = 0; freq != NULL && i < n_rows; i++)
    n += freq[i];

  if (stride > 1)
    {
      g_autofree double *gram = gf_design_sample_gram (self, freq, stride, progress, error);
      g_autofree double *floors = g_new (double, self->rank);
      g_autoptr (GfCholesky) factor = NULL;

      if (gram == NULL)
        return FALSE;
      factor = factor_gram (self, gram, CLEARLY_SOUND, TRUE, sqrt (n / stride), floors);
      doubtful = gf_cholesky_get_rank (factor) < self->rank;
    }

  for (guint round = 0; doubtful; round++)
    {
      g_autofree double *gram = gf_design_gram (self, freq, progress, error);

      if (gram == NULL)
        return FALSE;
      doubtful = review_columns (self, gram, round, sqrt (n));
    }
  return TRUE;
}
