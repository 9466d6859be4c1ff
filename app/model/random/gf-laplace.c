/* Laplace's approximation, l(û) - û'û / 2 - log det H / 2, with its gradient.
 *
 * Let h be each row's a' H⁻¹ a, the variance that the effects leave in its linear predictor. The
 * determinant's slope by any parameter of the rows is then -Σ h dw / 2, which is a second
 * difference of the rows' own gradient along √h. The modes move too, and that is a first difference
 * along A H⁻¹ A' r, where r = -h w' / 2. So a few passes give it all, and no family needs a third
 * derivative. For Gaussian rows the first has a closed form and the second is 0. */
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/likelihood/gf-likelihood.h"
#include "model/random/gf-marginal-private.h"

#include <gsl/gsl_cblas.h>

#define SECOND_STEP 1e-3
#define FIRST_STEP 1e-6
#define ROWS_AT_ONCE ((gsize) 2 * GF_BLOCK)

/* Adds the product of row @i of z and @values to the pull. */
static inline void
add_pull (GfMarginal *self, gsize i, const double *values)
{
  gsize width = self->groupings->width;
  const double *z = self->groupings->z + i * width;

  for (gsize a = 0; a < width; a++)
    for (gsize b = 0; b < width; b++)
      self->pull[a * width + b] += z[a] * values[b];
}

/* Writes h, and adds what Λ does to the joint density and the determinant while all else stays. */
static void
add_direct (GfMarginal *self, double *variances)
{
  gsize width = self->groupings->width;
  g_autofree double *values = g_new (double, width);

  for (gsize i = 0; i < self->groupings->n_rows; i++)
    {
      const guint32 *places = self->groupings->places + i * width;

      variances[i] = gf_blocked_apply_inverse (self->blocked, i, values);
      for (gsize b = 0; b < width; b++)
        values[b] = self->score[i] * self->modes[places[b]] - self->weight[i] * values[b];
      add_pull (self, i, values);
    }
}

/* With U = H⁻¹ A' W X, a row's x - U' a is what the effects leave of it. Given those in @left and
 * their products with Φ in @scaled, adds their share of h and of the pull. */
static void
add_restricted_rows (GfMarginal *self, gsize first, gsize count, const double *left,
                     const double *scaled, double *variances)
{
  gsize width = self->groupings->width, n = self->objective.n, p = self->objective.blocks[0].size;
  g_autofree double *values = g_new (double, width);

  for (gsize i = first; i < first + count; i++, left += p, scaled += p)
    {
      double variance = 0;

      for (gsize j = 0; j < p; j++)
        variance += left[j] * scaled[j];
      variances[i] += MAX (variance, 0);
      for (gsize b = 0; b < width; b++)
        {
          const double *fixed = self->fixed + self->groupings->places[i * width + b] * n;
          double sum = 0;

          for (gsize j = 0; j < p; j++)
            sum += fixed[j] * scaled[j];
          values[b] = self->weight[i] * sum;
        }
      add_pull (self, i, values);
    }
}

/* REML integrates over the coefficients too. Returns what that adds to the value. */
static double
add_restriction (GfMarginal *self, double *variances)
{
  const GfGroupings *groupings = self->groupings;
  gsize width = groupings->width, n = self->objective.n, p = self->objective.blocks[0].size;
  g_autofree double *information = gf_matrix_dup_block (self->information, n, 0, p);
  g_autoptr (GfCholesky) factor = gf_cholesky_new (information, p, GF_SINGULAR);
  g_autofree double *covariance = gf_cholesky_invert (factor);
  g_autofree double *left = g_new (double, 2 * ROWS_AT_ONCE * p);
  const double *rows = gf_blocked_get_rows (self->blocked);
  double *scaled = left + ROWS_AT_ONCE * p;

  for (gsize first = 0; first < groupings->n_rows; first += ROWS_AT_ONCE)
    {
      gsize count = MIN (ROWS_AT_ONCE, groupings->n_rows - first);

      gf_design_get_rows (self->design, first, count, left);
      for (gsize i = 0, at = first * width; i < count; i++)
        for (gsize b = 0; b < width; b++, at++)
          for (gsize j = 0; j < p; j++)
            left[i * p + j] -= rows[at] * self->fixed[groupings->places[at] * n + j];
      cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, (int) count, (int) p, (int) p, 1,
                   left, (int) p, covariance, (int) p, 0, scaled, (int) p);
      add_restricted_rows (self, first, count, left, scaled, variances);
    }
  return (gf_cholesky_get_rank (factor) * log (2 * G_PI) - gf_cholesky_get_log_determinant (factor))
         / 2;
}

/* Moves the linear predictors by @step times @direction, and adds @share of the change in the rows'
 * gradient to that of @point. @weights, unless NULL, gets the rows' weights there. */
static gboolean
probe (GfMarginal *self, const double *direction, double step, double share, double *weights,
       GfPoint *point)
{
  gsize n = self->objective.base->n;
  double *shift = self->scratch[3];
  g_autofree double *gradient = g_new (double, n + 1);

  for (gsize i = 0; i < self->groupings->n_rows; i++)
    shift[i] = self->shift[i] + step * direction[i];
  if (!gf_marginal_pass (self, GF_WANT_GRADIENT,
                         &(GfRowAccess){ .shift = shift, .weight = weights, .is_probe = TRUE },
                         &(GfPoint){ point->parameters, 0, gradient }))
    return FALSE;
  for (gsize j = 0; j < n; j++)
    point->gradient[j] += share * (gradient[j] - self->rows.gradient[j]);
  return TRUE;
}

/* What the determinant does because the weights depend on the linear predictors, given r. */
static gboolean
add_indirect (GfMarginal *self, const double *slopes, double *moves, GfPoint *point)
{
  const GfGroupings *groupings = self->groupings;
  gsize width = groupings->width;
  g_autofree double *solved = gf_memory_new (double, groupings->n_effects, self->objective.error);
  g_autofree double *values = g_new (double, width);

  if (solved == NULL)
    return FALSE;
  gf_blocked_gather (self->blocked, slopes, solved);
  gf_blocked_solve (self->blocked, solved, 1);
  gf_blocked_spread (self->blocked, solved, moves);
  for (gsize i = 0; i < groupings->n_rows; i++)
    {
      const guint32 *places = groupings->places + i * width;

      for (gsize b = 0; b < width; b++)
        values[b] = (slopes[i] - self->weight[i] * moves[i]) * self->modes[places[b]]
                    + self->score[i] * solved[places[b]];
      add_pull (self, i, values);
    }
  return probe (self, moves, FIRST_STEP, 1 / FIRST_STEP, NULL, point);
}

/* A Gaussian row's weight falls by twice as much as the log of its standard deviation rises. */
static gboolean
add_gaussian (GfMarginal *self, const double *variances, GfPoint *point)
{
  const GfObjective *objective = &self->objective;
  const GfParameterBlock *block = &objective->blocks[GF_PART_DISPERSION];
  g_autofree double *slopes =
      gf_design_cross (gf_likelihood_find (objective->base)->designs[GF_PART_DISPERSION],
                       self->weight, &variances, 1, objective->progress, objective->error);

  for (guint j = 0; slopes != NULL && j < block->size; j++)
    point->gradient[block->start + j] += slopes[j];
  return slopes != NULL;
}

gboolean
gf_laplace_integrate (GfMarginal *self, GfPoint *point)
{
  gsize n_rows = self->groupings->n_rows;
  double step = SECOND_STEP, share = 1 / (2 * step * step);
  double *spreads = self->scratch[0], *above = self->scratch[1], *below = self->scratch[2];

  point->value = self->rows.value - self->log_determinant / 2
                 - gf_products_dot (self->modes, self->modes, self->groupings->n_effects) / 2;
  memcpy (point->gradient, self->rows.gradient, self->objective.base->n * sizeof (double));
  add_direct (self, spreads);
  if (self->integral == GF_INTEGRAL_RESTRICTED)
    point->value += add_restriction (self, spreads);
  if (gf_marginal_is_exact (self))
    return add_gaussian (self, spreads, point);
  for (gsize i = 0; i < n_rows; i++)
    spreads[i] = sqrt (spreads[i]);
  if (!probe (self, spreads, step, share, above, point)
      || !probe (self, spreads, -step, share, below, point))
    return FALSE;
  for (gsize i = 0; i < n_rows; i++)
    above[i] = spreads[i] * (below[i] - above[i]) / (4 * step);
  return add_indirect (self, above, below, point);
}
