/* How the information about the coefficients, X' V⁻¹ X, moves with the variances while the rows'
 * modes stay. With U = H⁻¹ A' W X, the effects leave L = X - A U of the columns. A change of the
 * weights then adds L' dW L; and one of Λ takes away T' dΛ U and its transpose, for T = Z' W L. */
#include "base/gf-memory.h"
#include "model/likelihood/gf-likelihood.h"
#include "model/random/gf-marginal-private.h"

#include <gsl/gsl_cblas.h>

#define ROWS_AT_ONCE ((gsize) 2 * GF_BLOCK)

typedef struct
{
  GfMarginal *marginal;
  gsize size;
  GfParameterBlock spread; /* The dispersion's parameters, if the rows have any. */
  double *others;          /* As gf_marginal_differentiate_rows () gives them. */
  double *totals;          /* T */
  double *slopes;
} Slopes;

static void
add_rows (const Slopes *self, gsize first, gsize count, double *room)
{
  const GfMarginal *marginal = self->marginal;
  const GfGroupings *groupings = marginal->groupings;
  const double *rows = gf_blocked_get_rows (marginal->blocked);
  gsize size = self->size, p = marginal->objective.blocks[0].size, n = marginal->objective.n;
  double *left = room, *weighted = room + ROWS_AT_ONCE * size;

  gf_design_get_rows (marginal->design, first, count, left);
  for (gsize k = 0, i = first; k < count; k++, i++)
    {
      gsize from = i * groupings->width, to = from + groupings->width;

      for (gsize j = 0; j < size; j++)
        {
          double taken = 0;

          for (gsize at = from; at < to; at++)
            taken += rows[at] * marginal->fixed[groupings->places[at] * n + j];
          weighted[j] =
              j < p ? marginal->weight[i] * (left[k * p + j] -= taken)
                    : self->others[(j - p) * groupings->n_rows + i] - marginal->weight[i] * taken;
        }
      for (gsize at = from; at < to; at++)
        for (gsize j = 0; j < size; j++)
          self->totals[groupings->places[at] * size + j] += groupings->z[at] * weighted[j];
    }
  for (gsize v = self->spread.start - p; v < self->spread.start + self->spread.size - p; v++)
    {
      for (gsize k = 0; k < count; k++)
        for (gsize j = 0; j < p; j++)
          weighted[k * p + j] = -self->others[v * groupings->n_rows + first + k] * left[k * p + j];
      cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, (int) p, (int) p, (int) count, 1, left,
                   (int) p, weighted, (int) p, 1, self->slopes + v * p * p, (int) p);
    }
}

static void
add_cell (const Slopes *self, const GfGrouping *grouping, GfFactorCell cell, double *room,
          double *out)
{
  const GfMarginal *marginal = self->marginal;
  gsize size = self->size, n_groups = grouping->groups.n_groups;
  double *totals = room, *solved = room + ROWS_AT_ONCE * size;

  for (gsize first = 0; first < n_groups; first += ROWS_AT_ONCE)
    {
      gsize count = MIN (ROWS_AT_ONCE, n_groups - first);

      for (gsize k = 0; k < count; k++)
        {
          gsize place = gf_groupings_get_place (marginal->groupings, grouping, first + k);

          memcpy (totals + k * size, self->totals + (place + cell.row - grouping->column) * size,
                  size * sizeof (double));
          memcpy (solved + k * size,
                  marginal->fixed
                      + (place + cell.column - grouping->column) * marginal->objective.n,
                  size * sizeof (double));
        }
      for (int turn = 0; turn < 2; turn++)
        cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, (int) size, (int) size, (int) count,
                     -1, turn ? totals : solved, (int) size, turn ? solved : totals, (int) size, 1,
                     out, (int) size);
    }
}

double *
gf_marginal_find_slopes (GfObjective *objective, guint *n_coefficients)
{
  GfMarginal *marginal = (GfMarginal *) objective;
  const GfGroupings *groupings = marginal->groupings;
  gboolean has_parts = gf_likelihood_find (objective) != NULL;
  gsize p = objective->blocks[0].size, first = objective->base->n, size = has_parts ? p : first;
  gsize n_slopes = (objective->n - size) * size * size, n_totals = groupings->n_effects * size;
  g_autofree double *others = gf_marginal_differentiate_rows (marginal, has_parts);
  g_autofree double *slopes =
      others != NULL ? gf_memory_new (double, n_slopes + n_totals + 1, objective->error) : NULL;
  g_autofree double *room = g_new (double, 2 * ROWS_AT_ONCE * size + 1);
  Slopes self = { marginal, size, { NULL, p, 0 }, others, NULL, slopes };

  if (slopes == NULL)
    return NULL;
  self.totals = (double *) memset (slopes, 0, (n_slopes + n_totals) * sizeof (double)) + n_slopes;
  if (has_parts && objective->blocks[GF_PART_DISPERSION].size > 0)
    self.spread = objective->blocks[GF_PART_DISPERSION];
  for (gsize i = 0; size > 0 && i < groupings->n_rows; i += ROWS_AT_ONCE)
    add_rows (&self, i, MIN (ROWS_AT_ONCE, groupings->n_rows - i), room);
  for (guint t = 0; size > 0 && t < groupings->groupings->len; t++)
    for (guint j = 0; j < groupings->cells->len; j++)
      {
        const GfGrouping *grouping = groupings->groupings->pdata[t];
        GfFactorCell cell = g_array_index (groupings->cells, GfFactorCell, j);

        if (cell.row - grouping->column < grouping->size)
          add_cell (&self, grouping, cell, room, slopes + (first - size + j) * size * size);
      }
  *n_coefficients = size;
  return g_realloc (g_steal_pointer (&slopes), (n_slopes + 1) * sizeof (double));
}
