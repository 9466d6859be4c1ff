/* Tells a maximum that lies at infinity from one that is merely far out.
 *
 * Near a true maximum, Newton's step vanishes with the gain that it promises. When the maximum is
 * at infinity the gain vanishes but the step does not: it keeps pushing some rows towards what was
 * observed and leaves the others alone, and so is itself the proof of separation that Albert and
 * Anderson (1984) ask for. What the unmoved rows leave undetermined is infinite. */
#include "model/family/gf-kernel.h"
#include "model/likelihood/gf-likelihood-private.h"

#define LEAST_STEP 1e-3
#define LEAST_MOVE 1e-5
#define FAR_OUT 7.0
#define GONE 25.0 /* A logit at which a row no longer shows in the step. */

/* Whether moving a row this way for ever can only help. */
static gboolean
is_outward (const GfLikelihood *likelihood, GfPart part, gsize i, double move)
{
  GfSupport support = likelihood->family->kernel->support;
  double y = likelihood->response->y[i];

  if (part == GF_PART_MEAN && !gf_response_is_exact (likelihood->response, i))
    return move > 0 ? isinf (likelihood->response->upper[i])
                    : isinf (likelihood->response->lower[i]);

  /* Beyond a hurdle the least count is 1, and the zeros have no say. */
  if (part == GF_PART_MEAN && gf_family_has (likelihood->family, GF_TRAIT_HURDLE))
    return y == 0 || (y == 1 && move < 0);
  if (part == GF_PART_MEAN && support != GF_SUPPORT_REAL)
    return move < 0 ? y == 0
                    : y == 1 && support == GF_SUPPORT_CLOSED_UNIT && !isfinite (likelihood->most);
  return (likelihood->eta[part][i] - (part == GF_PART_MEAN ? likelihood->centre : 0))
             * copysign (1, move)
         > FAR_OUT;
}

static gboolean
is_gone (const GfLikelihood *likelihood, GfPart part, gsize i)
{
  return part == GF_PART_ZERO && fabs (likelihood->eta[part][i]) > GONE;
}

static gboolean
may_diverge (const GfLikelihood *likelihood, GfPart part, const double *step)
{
  gboolean has_units =
      part == GF_PART_MEAN && likelihood->link->ratio == GF_RATIO_NONE
      && (likelihood->response->lower == NULL || !likelihood->link->is_identity)
      && (isfinite (likelihood->least) || likelihood->family->kernel->support == GF_SUPPORT_REAL);

  for (guint j = 0; j < likelihood->objective.blocks[part].size && !has_units; j++)
    if (fabs (step[j]) > LEAST_STEP)
      return TRUE;
  for (gsize i = 0; part == GF_PART_ZERO && likelihood->designs[part] != NULL
                    && i < likelihood->response->n_rows;
       i++)
    if (is_gone (likelihood, part, i))
      return TRUE;
  return FALSE;
}

static gboolean
examine_part (GfDivergence *self, const GfLikelihood *likelihood, GfPart part, const double *step,
              guint n)
{
  const GfResponse *response = likelihood->response;
  const GfDesign *design = likelihood->designs[part];
  g_autofree double *moves =
      gf_design_apply (design, step, likelihood->objective.progress, likelihood->objective.error);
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

      if (is_gone (likelihood, part, i))
        moves[i] = likelihood->eta[part][i];
      moved = freq > 0 && fabs (moves[i]) > LEAST_MOVE;

      if (moved && !is_outward (likelihood, part, i, moves[i]))
        return TRUE;
      if (moved)
        g_array_append_val (rows, i);
      rising |= moved && moves[i] > 0;
      moves[i] = moved ? 0 : freq;
      any_still |= moves[i] > 0;
    }
  if (rows->len == 0)
    return TRUE;

  if ((gram = gf_design_gram (design, moves, likelihood->objective.progress,
                              likelihood->objective.error))
      == NULL)
    return FALSE;
  gf_list_flat_directions (gram, likelihood->objective.blocks[part].start,
                           gf_design_get_rank (design), n, self->aside, self->directions);
  if (self->directions->len > n_before)
    {
      self->blocks[part].rows = g_steal_pointer (&rows);
      self->blocks[part].all_rows = !any_still;
      self->blocks[part].rising = rising;
    }
  return TRUE;
}

gboolean
gf_likelihood_find_divergence (GfObjective *objective, const double *step, guint n,
                               GfDivergence *out)
{
  const GfLikelihood *self = (GfLikelihood *) objective;

  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      const double *own = step + objective->blocks[part].start;

      if (may_diverge (self, part, own) && !examine_part (out, self, part, own, n))
        return FALSE;
    }
  return TRUE;
}
