#include "model/fit/gf-divergence.h"

#include "model/algebra/gf-cholesky.h"
#include "model/family/gf-kernel.h"

#include <math.h>

#define LEAST_STEP 1e-3
#define LEAST_MOVE 1e-5
#define FAR_OUT 7.0
#define GONE 25.0 /* A logit at which a row no longer shows in the step. */
#define NOISE 1e-6

void
gf_list_flat_directions (const double *matrix, guint start, guint size, guint n, gboolean *held,
                         GPtrArray *directions)
{
  g_autofree double *floors = g_new (double, size + 1);
  g_autoptr (GfCholesky) factor = NULL;

  for (guint j = 0; j < size; j++)
    floors[j] = held[start + j] ? HUGE_VAL : 0;
  factor = gf_cholesky_new_with_floors (matrix, size, GF_SINGULAR, floors);

  for (gsize j = 0; j < size; j++)
    if (!gf_cholesky_is_kept (factor, j) && !held[start + j])
      {
        double *direction = g_new0 (double, n), *own = direction + start;

        gf_cholesky_regress (factor, j, own);
        for (gsize k = 0; k < j; k++)
          own[k] =
              own[k] * own[k] * matrix[k * size + k] > NOISE * NOISE * fabs (matrix[j * size + j])
                  ? -own[k]
                  : 0;
        own[j] = 1;
        held[start + j] = TRUE;
        g_ptr_array_add (directions, direction);
      }
}

/* Whether moving a row this way for ever can only help. */
static gboolean
is_outward (const GfProblem *problem, GfPart part, gsize i, double move)
{
  GfSupport support = problem->family->kernel->support;
  double y = problem->response->y[i];

  if (part == GF_PART_MEAN && support != GF_SUPPORT_REAL)
    return move < 0 ? y == 0
                    : y == 1 && support == GF_SUPPORT_CLOSED_UNIT && !isfinite (problem->most);
  return (problem->eta[part][i] - (part == GF_PART_MEAN ? problem->centre : 0)) * copysign (1, move)
         > FAR_OUT;
}

static gboolean
is_gone (const GfProblem *problem, GfPart part, gsize i)
{
  return part == GF_PART_ZERO && fabs (problem->eta[part][i]) > GONE;
}

static gboolean
may_diverge (const GfProblem *problem, GfPart part, const double *step)
{
  gboolean has_units =
      part == GF_PART_MEAN && problem->link->ratio == GF_RATIO_NONE
      && (isfinite (problem->least) || problem->family->kernel->support == GF_SUPPORT_REAL);

  for (guint j = problem->starts[part]; j < problem->starts[part + 1] && !has_units; j++)
    if (fabs (step[j]) > LEAST_STEP)
      return TRUE;
  for (gsize i = 0;
       part == GF_PART_ZERO && problem->designs[part] != NULL && i < problem->response->n_rows; i++)
    if (is_gone (problem, part, i))
      return TRUE;
  return FALSE;
}

static gboolean
examine_part (GfDivergence *self, const GfProblem *problem, GfPart part, const double *step)
{
  const GfResponse *response = problem->response;
  const GfDesign *design = problem->designs[part];
  g_autofree double *moves =
      gf_design_apply (design, step + problem->starts[part], problem->progress, problem->error);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree double *gram = NULL;
  guint n_before = self->directions->len;
  gboolean any_still = FALSE, rising = FALSE;

  if (moves == NULL)
    return FALSE;
  for (guint32 i = 0; i < response->n_rows; i++)
    {
      double freq = response->freq != NULL ? response->freq[i] : 1;
      gboolean moved;

      if (is_gone (problem, part, i))
        moves[i] = problem->eta[part][i];
      moved = freq > 0 && fabs (moves[i]) > LEAST_MOVE;

      if (moved && !is_outward (problem, part, i, moves[i]))
        return TRUE;
      if (moved)
        g_array_append_val (rows, i);
      rising |= moved && moves[i] > 0;
      moves[i] = moved ? 0 : freq;
      any_still |= moves[i] > 0;
    }
  if (rows->len == 0)
    return TRUE;

  if ((gram = gf_design_gram (design, moves, problem->progress, problem->error)) == NULL)
    return FALSE;
  gf_list_flat_directions (gram, problem->starts[part], gf_design_get_rank (design), problem->n,
                           self->held, self->directions);
  if (self->directions->len > n_before)
    {
      self->rows[part] = g_steal_pointer (&rows);
      self->all_rows[part] = !any_still;
      self->rising[part] = rising;
    }
  return TRUE;
}

gboolean
gf_divergence_find (GfDivergence *self, const GfProblem *problem, const double *step)
{
  self->directions = g_ptr_array_new_with_free_func (g_free);
  self->held = g_new0 (gboolean, problem->n + 1);
  if (problem->fixed != NULL)
    memcpy (self->held, problem->fixed, problem->n * sizeof (gboolean));

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (may_diverge (problem, part, step) && !examine_part (self, problem, part, step))
      return FALSE;

  if (self->directions->len == 0)
    gf_divergence_clear (self);
  return TRUE;
}

void
gf_divergence_clear (GfDivergence *self)
{
  for (guint part = 0; part < GF_N_PARTS; part++)
    g_clear_pointer (&self->rows[part], g_array_unref);
  g_clear_pointer (&self->directions, g_ptr_array_unref);
  g_clear_pointer (&self->held, g_free);
}
