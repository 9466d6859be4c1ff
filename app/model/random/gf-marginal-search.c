/* The route to the maximum: the fit without groups, moment estimates of the variances, Newton's
 * steps, and for quadrature more nodes until they change nothing. */
#include "model/algebra/gf-cholesky.h"
#include "model/design/gf-design-private.h"
#include "model/likelihood/gf-likelihood.h"
#include "model/maximise/gf-newton.h"
#include "model/random/gf-marginal-private.h"

/* A ratio of the groups' variance to the rows' beyond which rounding is all that is left. */
#define COLLAPSE 1e13

/* Standard deviations of logits or logarithms: the widest start, and one that leaves every group at
 * an extreme. */
#define WIDEST_START 2.0
#define WIDEST_GROUPS 100.0

#define LEAST_ROWS_SHARE 0.02

/* What setting a cell of Λ to 0 may cost of twice the log-likelihood. */
#define NO_SPREAD 1e-5
#define MOST_ESCAPES 3

/* Points that one climb may try. An ordinary one takes about ten, and a hard one a hundred. */
#define MOST_TRIES 300

/* With too few nodes the value and the gradient disagree, and the climb creeps. After this many
 * points it sees whether that is why. */
#define FIRST_TRIES 20

/* A gain over a rough fit without groups that a better one might undo. */
#define SLIGHT_GAIN 3

static gboolean
has_units (GfMarginal *self)
{
  const GfLikelihood *rows = gf_likelihood_find (&self->objective);

  return rows != NULL && rows->link->is_identity;
}

/* For each column of z, the sums over its groups of their weights, and of their squared scores over
 * those. Without group effects, each of the squares is 1 on average. */
static void
sum_groups (const GfMarginal *self, double *weights, double *squares, double *counts)
{
  const GfGroupings *groupings = self->groupings;
  g_autofree double *sums = g_new0 (double, 2 * groupings->n_effects);

  for (gsize i = 0, at = 0; i < groupings->n_rows; i++)
    for (gsize b = 0; b < groupings->width; b++, at++)
      {
        double *sum = sums + 2 * (gsize) groupings->places[at], z = groupings->z[at];

        sum[0] += z * self->score[i];
        sum[1] += z * z * MAX (self->weight[i], 0);
      }
  for (guint t = 0; t < groupings->groupings->len; t++)
    {
      const GfGrouping *grouping = groupings->groupings->pdata[t];

      for (guint g = 0; g < grouping->groups.n_groups; g++)
        {
          const double *sum = sums + 2 * gf_groupings_get_place (groupings, grouping, g);

          for (guint b = grouping->column; b < grouping->column + grouping->size; b++, sum += 2)
            if (sum[1] > 0)
              {
                weights[b] += sum[1];
                squares[b] += sum[0] * sum[0] / sum[1];
                counts[b]++;
              }
        }
    }
}

/* Sets Λ from how far the groups' scores stray without it. Gaussian rows have taken the groups'
 * spread for their own, and give it back. */
static void
guess_factor (GfMarginal *self, double *parameters)
{
  const GfObjective *objective = &self->objective;
  gsize width = self->groupings->width;
  g_autofree double *variances = g_new0 (double, 4 * width);
  double *weights = variances + width, *squares = weights + width, *counts = squares + width;
  double left = 1, taken = 0;

  sum_groups (self, weights, squares, counts);
  for (int round = 0; round < (gf_marginal_is_exact (self) ? 10 : 1); round++)
    {
      taken = 0;
      for (gsize b = 0; b < width; b++)
        {
          variances[b] = fmax (squares[b] - left * counts[b], left * counts[b] / 4) / weights[b];
          taken += variances[b] * weights[b] / objective->n_observations;
        }
      left = fmax (1 - taken, LEAST_ROWS_SHARE + (width > 1 ? 0.1 : 0));
    }
  for (guint j = 0; j < self->groupings->cells->len; j++)
    {
      GfFactorCell cell = g_array_index (self->groupings->cells, GfFactorCell, j);
      double spread = sqrt (variances[cell.row]);

      spread = gf_marginal_is_exact (self) ? spread / sqrt (fmax (taken, 1))
               : has_units (self)          ? spread
                                           : fmin (1.2 * spread, WIDEST_START);
      parameters[objective->base->n + j] = cell.row != cell.column ? 0 : spread > 0 ? spread : 1;
    }
  for (guint j = 0; gf_marginal_is_exact (self) && j < objective->blocks[1].size; j++)
    parameters[objective->blocks[1].start + j] +=
        log (left) / 2 * gf_likelihood_find (objective->base)->designs[GF_PART_DISPERSION]->unit[j];
}

static gboolean
start_afresh (GfMarginal *self, GfPoint *point, double *plain_value)
{
  GfObjective *objective = &self->objective;
  g_auto (GfPoint) plain = { NULL };

  gf_point_init (&plain, objective->base->n, point->parameters);
  objective->base->held = objective->held;
  if (gf_newton_climb (objective->base, &plain, 1, NULL) == GF_CLIMB_ERROR
      || !gf_marginal_pass (self, GF_WANT_GRADIENT,
                            &(GfRowAccess){ .score = self->score, .weight = self->weight }, &plain))
    return FALSE;
  memcpy (point->parameters, plain.parameters, objective->base->n * sizeof (double));
  *plain_value = plain.value;
  guess_factor (self, point->parameters);
  for (guint j = 0; objective->held != NULL && j < objective->n; j++)
    point->parameters[j] = isnan (objective->held[j]) ? point->parameters[j] : objective->held[j];
  memset (self->start, 0, self->groupings->n_effects * sizeof (double));
  return TRUE;
}

/* The grouping within whose groups a measurement, or an event, never varies. */
static const GfGrouping *
find_deciding (GfMarginal *self)
{
  const GfLikelihood *rows = gf_likelihood_find (&self->objective);

  if (rows == NULL
      || (rows->response->event == NULL
          && (gf_family_has (rows->family, GF_TRAIT_DISCRETE)
              || rows->designs[GF_PART_DISPERSION] == NULL)))
    return NULL;
  for (guint t = 0; t < self->groupings->groupings->len; t++)
    {
      const GfGrouping *grouping = self->groupings->groupings->pdata[t];

      if (gf_groups_decide (&grouping->groups, rows->response->y, self->groupings->n_rows))
        return grouping;
    }
  return NULL;
}

const GfGrouping *
gf_marginal_find_unbounded (GfObjective *objective, const GfPoint *point)
{
  GfMarginal *self = (GfMarginal *) objective;
  const GfGroupings *groupings = self->groupings;
  g_autofree double *factor =
      gf_groupings_make_factor (groupings, point->parameters + objective->base->n);
  double weight = 0;

  for (gsize i = 0; i < groupings->n_rows; i++)
    weight += self->weight[i] / objective->n_observations;
  for (guint t = 0; t < groupings->groupings->len; t++)
    {
      const GfGrouping *grouping = groupings->groupings->pdata[t];
      double spread = fabs (factor[(gsize) grouping->column * (groupings->width + 1)]);

      if (has_units (self) ? spread * spread * weight > COLLAPSE : spread > WIDEST_GROUPS)
        return grouping;
    }
  return find_deciding (self);
}

gboolean
gf_marginal_evaluate_closely (GfObjective *objective, GfPoint *point)
{
  gboolean refined = TRUE;

  while (refined)
    if (!gf_objective_evaluate (objective, GF_WANT_GRADIENT, point)
        || !gf_quadrature_refine ((GfMarginal *) objective, point, &refined))
      return FALSE;
  return TRUE;
}

gboolean
gf_marginal_is_zero (const GfObjective *objective, const double *parameters, gsize j)
{
  const GfMarginal *self = (const GfMarginal *) objective;

  return pow (parameters[j], 2) * fabs (self->information[j * objective->n + j]) < NO_SPREAD;
}

/* The slope is 0 wherever a column of Λ is, at the top or not. Where the likelihood bends upwards
 * from there, this moves @point off by a share of a standard error. */
static gboolean
leave_saddle (GfMarginal *self, GfPoint *point)
{
  const GfObjective *objective = &self->objective;
  gsize n = objective->n, first = objective->base->n;
  gboolean moved = FALSE;

  for (gsize j = first; j < n; j++)
    {
      GfFactorCell cell = g_array_index (self->groupings->cells, GfFactorCell, j - first);
      double bend = self->information[j * n + j];

      if (cell.row == cell.column && gf_marginal_is_zero (objective, self->last, j) && bend > 0
          && self->last[n + j] / self->last[j] > bend / 2)
        {
          point->parameters[j] = 0.3 / sqrt (bend);
          moved = TRUE;
        }
    }
  return moved;
}

/* A linear model's estimates come from REML, and parameters are held only to test them. */
static gboolean
wants_value (const GfMarginal *self)
{
  return self->objective.constraint == NULL && self->integral != GF_INTEGRAL_RESTRICTED
         && (self->wants_value || self->integral == GF_INTEGRAL_EXACT
             || self->objective.held != NULL);
}

/* Twice the gain at which to stop. The estimates get the last step too; and the value gets that
 * step's gain, which is right to about a tenth. */
static double
get_tolerance (const GfMarginal *self)
{
  double n = self->objective.n_observations;

  return wants_value (self) ? CLAMP (1e-13 * n * n, 1e-13, 1e-2)
                            : fmax (CLAMP (1e-16 * n * n, 1e-13, 9e-7), 1e-12 * n * (n > 1e4));
}

static double
foresee_gain (const GfObjective *objective, const GfPoint *point)
{
  g_autofree gboolean *held = gf_objective_list_held (objective);
  g_autoptr (GfCholesky) factor =
      gf_cholesky_new_without (point->information, objective->n, GF_SINGULAR, held);
  g_autofree double *step = g_memdup2 (point->gradient, objective->n * sizeof (double));

  return gf_cholesky_solve (factor, step) / 2;
}

static GfClimb
climb (GfMarginal *self, GfMaximum *maximum)
{
  GfObjective *objective = &self->objective;
  GfPoint *point = &maximum->point;
  GfClimb outcome = GF_CLIMB_CONVERGED;
  double tolerance = get_tolerance (self);
  gboolean is_patient = self->n_nodes == 0;
  guint n_escapes = 0;

  for (gboolean again = TRUE; again;)
    {
      gboolean is_spent;

      gf_divergence_clear (&maximum->divergence);
      self->tries_left = is_patient ? MOST_TRIES : FIRST_TRIES;
      outcome = gf_newton_climb (objective, point, tolerance, &maximum->divergence);
      is_spent = self->tries_left == 0 && outcome != GF_CLIMB_CONVERGED;
      self->tries_left = -1;
      if (outcome == GF_CLIMB_ERROR || gf_marginal_find_unbounded (objective, point) != NULL)
        break;
      if (!is_spent && n_escapes++ < MOST_ESCAPES && leave_saddle (self, point))
        continue;
      if (!gf_quadrature_refine (self, point, &again))
        return GF_CLIMB_ERROR;
      if (!again && is_spent && !is_patient)
        again = is_patient = TRUE;
    }
  if (outcome == GF_CLIMB_CONVERGED && wants_value (self))
    point->value += fmin (foresee_gain (objective, point), tolerance);
  return outcome;
}

/* The model without groups is a special case, and may lie on a higher peak. */
static GfClimb
try_without_groups (GfMarginal *self, GfMaximum *maximum, GfClimb outcome)
{
  GfObjective *base = self->objective.base;
  g_auto (GfMaximum) plain = { 0 };

  if (!gf_objective_maximise (base, NULL, &plain))
    return GF_CLIMB_ERROR;

  /* That has left the rows' linear predictors without their groups. */
  if (!plain.converged || plain.point.value < maximum->point.value + 1e-7)
    return gf_objective_evaluate (&self->objective, GF_WANT_GRADIENT, &maximum->point)
               ? outcome
               : GF_CLIMB_ERROR;
  memcpy (maximum->point.parameters, plain.point.parameters, base->n * sizeof (double));
  for (guint j = base->n; j < self->objective.n; j++)
    maximum->point.parameters[j] *= 1e-6;
  gf_marginal_forget (self);
  return climb (self, maximum);
}

GfClimb
gf_marginal_search (GfObjective *objective, GfMaximum *maximum, gboolean is_warm)
{
  GfMarginal *self = (GfMarginal *) objective;
  GfPoint *point = &maximum->point;
  double plain = -HUGE_VAL;
  guint n_nodes = self->n_nodes;
  GfClimb outcome;

  gf_marginal_forget (self);
  if (!is_warm && !start_afresh (self, point, &plain))
    return GF_CLIMB_ERROR;
  if (find_deciding (self) != NULL)
    return gf_objective_evaluate (objective, GF_WANT_OBSERVED, point) ? GF_CLIMB_STUCK
                                                                      : GF_CLIMB_ERROR;

  /* Laplace's approximation comes most of the way for a third of the passes. */
  if (n_nodes > 0 && !is_warm && !gf_quadrature_takes_groups (self))
    {
      self->n_nodes = 0;
      if (gf_newton_climb (objective, point, 1, NULL) == GF_CLIMB_ERROR)
        return GF_CLIMB_ERROR;
      gf_quadrature_set_nodes (self, n_nodes);
    }
  outcome = climb (self, maximum);
  return outcome != GF_CLIMB_ERROR && point->value < plain + SLIGHT_GAIN
             ? try_without_groups (self, maximum, outcome)
             : outcome;
}
