/* The cheapest route to the maximum for independent rows, and the starts that guard against a
 * lesser peak. */
#include "model/design/gf-design-private.h"
#include "model/likelihood/gf-likelihood-private.h"
#include "model/maximise/gf-secant.h"

#include <glib/gi18n.h>

#define REHEARSAL_STRIDE 16
#define LEAST_REHEARSAL_ROWS 8192
#define COSTLY_FROM 16 /* Parameters, from which the information is much of a pass. */
#define WIDE_FROM 64
#define TOUCHING 1e-6
#define MOST_ROWS_WITH_PEAKS 5000
#define SAME_HEIGHT 1e-6

/* The same likelihood on every @stride-th block of rows. It owns nothing. */
static GfLikelihood
thin (const GfLikelihood *self, guint stride)
{
  GfLikelihood share = *self;

  share.stride = stride;
  share.objective.n_observations /= stride;
  share.objective.flags &= ~GF_OBJECTIVE_REPORTS_EXPECTED;
  return share;
}

static gboolean
is_wide (const GfLikelihood *self)
{
  return self->designs[GF_PART_MEAN]->encoding->n_dense >= WIDE_FROM;
}

/* Secant steps on all the rows, from the information that @point has for a @share of them. */
static gboolean
approach_from (GfLikelihood *self, const GfLikelihood *share, GfPoint *point, double tolerance)
{
  for (gsize j = 0; j < (gsize) self->objective.n * self->objective.n; j++)
    point->information[j] *= share->stride;
  return gf_secant_approach (&self->objective, point, tolerance);
}

/* Takes the first, long steps on a share of the rows, as far as that share can tell. */
static gboolean
rehearse (GfLikelihood *self, GfPoint *point)
{
  guint n = self->objective.n;
  guint stride =
      MIN (REHEARSAL_STRIDE, self->response->n_rows / MAX (LEAST_REHEARSAL_ROWS, 100 * n));
  GfLikelihood share;
  GfClimb outcome;

  if (stride < 3 || n < 2)
    return TRUE;
  share = thin (self, stride);
  if ((outcome = gf_newton_climb (&share.objective, point, 0.05, NULL)) != GF_CLIMB_CONVERGED)
    {
      gf_objective_guess (&self->objective, point->parameters);
      return outcome != GF_CLIMB_ERROR;
    }

  /* The share's information serves until one step of Newton's, which squares the gain, can finish.
   * A secant step leaves about n / rows of the gain. */
  return n < COSTLY_FROM || is_wide (self)
         || approach_from (
             self, &share, point,
             sqrt (gf_newton_get_tolerance (&self->objective) * self->objective.n_observations)
                 * share.objective.n_observations / n);
}

/* With many columns, the information is taken once, from a share of the rows. */
static gboolean
approach (GfLikelihood *self, GfPoint *point)
{
  gsize n = self->objective.n;
  GfLikelihood share = thin (self, MAX (self->response->n_rows / (16 * n + 1), 1));

  if (!is_wide (self))
    return TRUE;
  return gf_objective_evaluate (&share.objective, GF_WANT_OBSERVED, point)
         && approach_from (self, &share, point, gf_newton_get_tolerance (&self->objective));
}

static GfClimb
climb (GfLikelihood *self, GfMaximum *maximum, gboolean is_warm)
{
  GfObjective *objective = &self->objective;
  GfClimb outcome;

  if (!(objective->flags & GF_OBJECTIVE_QUADRATIC)
      && ((!is_warm && !rehearse (self, &maximum->point)) || !approach (self, &maximum->point)))
    return GF_CLIMB_ERROR;
  outcome = gf_newton_climb (objective, &maximum->point, gf_newton_get_tolerance (objective),
                             &maximum->divergence);
  if (objective->flags & GF_OBJECTIVE_BOUNDED && outcome != GF_CLIMB_ERROR
      && (outcome != GF_CLIMB_CONVERGED || gf_likelihood_find_least_slack (self) < TOUCHING))
    return gf_barrier_search (self, maximum);
  return outcome;
}

/* A simpler model that this one contains: one without a part, or with that part constant. */
typedef struct
{
  GfPart part;
  gboolean vanishes;
  double near, far; /* The part's linear predictor close to vanishing, and as good as gone. */
} SpecialCase;

static const SpecialCase special_cases[] = {
  { GF_PART_ZERO, TRUE, -5, -27 },
  { GF_PART_DISPERSION, TRUE, 6, 25 },
  { GF_PART_ZERO, FALSE },
  { GF_PART_DISPERSION, FALSE },
};

static const GfFamily *
get_special_family (const GfLikelihood *self, const SpecialCase *special)
{
  const GfParameterBlock *block = &self->objective.blocks[special->part];
  const double *held = self->objective.held;

  if (special->vanishes)
    return special->part == GF_PART_ZERO ? self->family->without_zeros : self->family->without_own;
  return block->size > 1 && (held == NULL || isnan (held[block->start + 1])) ? self->family : NULL;
}

/* Writes the special case's maximum as parameters of the whole model, but for a part that vanishes.
 */
static gboolean
fit_special_case (GfLikelihood *self, const SpecialCase *special, double *parameters, double *value)
{
  const GfObjective *whole = &self->objective;
  const GfParameterBlock *block = &whole->blocks[special->part];
  guint gap = special->vanishes ? block->size : 0;
  g_autofree double *held = g_new (double, whole->n);
  g_autoptr (GfObjective) simpler = NULL;
  g_auto (GfMaximum) maximum = { 0 };
  GfDesign *designs[GF_N_PARTS];

  memcpy (designs, self->designs, sizeof designs);
  designs[special->part] = special->vanishes ? NULL : designs[special->part];
  if (!(simpler = (GfObjective *) gf_likelihood_new (get_special_family (self, special), self->link,
                                                     self->response, designs, whole->progress,
                                                     whole->error)))
    return FALSE;
  gf_objective_guess (&self->objective, parameters);
  for (guint j = 0; j < simpler->n; j++)
    if (!special->vanishes && j > block->start && j < block->start + block->size)
      held[j] = parameters[j];
    else
      held[j] = whole->held != NULL ? whole->held[j < block->start ? j : j + gap] : (double) NAN;
  simpler->held = held;
  if (!gf_objective_maximise (simpler, NULL, &maximum))
    return FALSE;
  for (guint j = 0; j < simpler->n; j++)
    parameters[j < block->start ? j : j + gap] = maximum.point.parameters[j];
  *value = maximum.point.value;
  return TRUE;
}

/* Climbs from @start, and keeps the result if it is better. One that has not converged must have
 * @reason to be believed. */
static gboolean
try_start (GfLikelihood *self, const double *start, gboolean reason, GfMaximum *best,
           GfClimb *best_outcome)
{
  g_auto (GfMaximum) other = { 0 };
  GfClimb outcome;

  gf_point_init (&other.point, self->objective.n, start);
  if ((outcome = climb (self, &other, TRUE)) == GF_CLIMB_ERROR)
    return FALSE;
  if ((outcome == GF_CLIMB_CONVERGED || reason)
      && other.point.value - best->point.value
             > (*best_outcome == GF_CLIMB_CONVERGED ? SAME_HEIGHT : -SAME_HEIGHT))
    {
      GfMaximum worse = *best;

      *best = other;
      other = worse;
      *best_outcome = outcome;
    }
  return TRUE;
}

/* No fit may end below a special case of itself, so it climbs on from any that is higher. Zeros can
 * be put down to the counts' mean, to their spread or to the zero part, and a small sample may have
 * a peak for each, so there it climbs on from them all. */
static gboolean
try_special_case (GfLikelihood *self, const SpecialCase *special, gboolean has_peaks,
                  GfMaximum *best, GfClimb *outcome)
{
  const GfParameterBlock *block = &self->objective.blocks[special->part];
  g_autofree double *start = g_new (double, self->objective.n);
  double value;

  if (!fit_special_case (self, special, start, &value))
    return FALSE;
  for (int far = 0; far <= special->vanishes; far++)
    {
      gboolean is_below = value > best->point.value + SAME_HEIGHT;

      for (guint j = 0; special->vanishes && j < block->size; j++)
        start[block->start + j] =
            (far ? special->far : special->near) * self->designs[special->part]->unit[j];
      if ((is_below || (has_peaks && !far)) && !try_start (self, start, is_below, best, outcome))
        return FALSE;
    }
  return TRUE;
}

GfClimb
gf_likelihood_search (GfObjective *objective, GfMaximum *maximum, gboolean is_warm)
{
  GfLikelihood *self = (GfLikelihood *) objective;
  gboolean is_small = self->response->n_rows <= MOST_ROWS_WITH_PEAKS, moved = FALSE;
  GfClimb outcome = climb (self, maximum, is_warm);

  if (is_warm || outcome == GF_CLIMB_ERROR)
    return outcome;
  if (outcome == GF_CLIMB_INVALID)
    {
      g_set_error (
          objective->error, GF_ERROR, GF_ERROR_MODEL,
          /* Translators: a link, and a family. */
          _ ("With the link “%s”, no coefficients were found that give every row a mean that the "
             "%s "
             "family allows. Add an intercept, remove the offset, or use the default link."),
          self->link->id, _ (self->family->title));
      return GF_CLIMB_ERROR;
    }
  for (gsize k = 0; k < (is_small ? G_N_ELEMENTS (special_cases) : 1); k++)
    if (get_special_family (self, &special_cases[k]) != NULL)
      {
        if (!try_special_case (self, &special_cases[k],
                               is_small && self->designs[GF_PART_ZERO] != NULL, maximum, &outcome))
          return GF_CLIMB_ERROR;
        moved = TRUE;
      }

  /* This puts the linear predictors back. */
  return !moved || gf_objective_evaluate (objective, GF_WANT_GRADIENT, &maximum->point)
             ? outcome
             : GF_CLIMB_ERROR;
}
