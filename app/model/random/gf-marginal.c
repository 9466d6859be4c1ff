#include "base/gf-memory.h"
#include "model/algebra/gf-products.h"
#include "model/random/gf-marginal-private.h"

#define MOST_MODE_STEPS 100
#define MOST_HALVINGS 40

/* In squared standard errors. */
#define AS_GOOD_AS_ZERO 1e-12

/* What Newton's step still promises for each effect once the modes count as found. Laplace's
 * determinant moves in step with their error; quadrature only centres its nodes on them. */
#define SETTLED 1e-19
#define NEAR 1e-9
#define CENTRED 1e-4
#define ROWS_WORTH_SPARING 20000

gboolean
gf_marginal_pass (GfMarginal *self, GfWant want, const GfRowAccess *access, GfPoint *point)
{
  GfObjective *base = self->objective.base;
  gboolean done;

  base->rows = access;
  done = gf_objective_evaluate (base, want, point);
  base->rows = NULL;
  return done;
}

/* Evaluates the rows at the modes as they stand, and sets @joint to their joint log-density. */
static gboolean
visit_modes (GfMarginal *self, GfWant want, double *joint)
{
  GfRowAccess access = { .shift = self->shift, .score = self->score, .weight = self->weight };

  gf_blocked_spread (self->blocked, self->modes, self->shift);
  if (!gf_marginal_pass (self, want, &access, &self->rows))
    return FALSE;
  *joint =
      self->rows.value - gf_products_dot (self->modes, self->modes, self->groupings->n_effects) / 2;
  return TRUE;
}

/* Factorises at the modes as they stand, writes Newton's step, and returns twice its gain. Where
 * the rows bend the wrong way, the step leaves that out. */
static double
find_step (GfMarginal *self, double *step, double *slope)
{
  gsize n = self->groupings->n_effects;

  self->log_determinant = gf_blocked_factorise (self->blocked, self->weight, -HUGE_VAL);
  if (isnan (self->log_determinant)
      && isnan (gf_blocked_factorise (self->blocked, self->weight, 0)))
    return NAN;
  gf_blocked_gather (self->blocked, self->score, slope);
  for (gsize j = 0; j < n; j++)
    step[j] = slope[j] -= self->modes[j];
  gf_blocked_solve (self->blocked, step, 1);
  return gf_products_dot (step, slope, n);
}

/* Moves along @step, halving it until that helps. */
static gboolean
take_step (GfMarginal *self, GfWant want, const double *step, double gain, double *joint)
{
  gsize n = self->groupings->n_effects;
  double before = *joint;

  for (int halving = 0; halving < MOST_HALVINGS; halving++)
    {
      double share = halving == 0 ? 1 : -ldexp (1, -halving);

      for (gsize j = 0; j < n; j++)
        self->modes[j] += share * step[j];
      if (!visit_modes (self, want, joint))
        return FALSE;
      if (*joint >= before || gain < 1e-10 * fabs (before) || gf_marginal_is_exact (self))
        return TRUE;
    }
  *joint = NAN;
  return TRUE;
}

/* Newton's method. It leaves no determinant if there are no modes to be found. */
static gboolean
find_modes (GfMarginal *self, GfWant want, double *parameters, double tolerance)
{
  gsize n = self->groupings->n_effects;
  g_autofree double *step = gf_memory_new (double, 2 * n, self->objective.error);
  double joint, last = HUGE_VAL, enough = tolerance * (double) n;
  GfWant visited = GF_WANT_GRADIENT;

  self->rows.parameters = parameters;
  gf_blocked_set_parameters (self->blocked, parameters + self->objective.base->n);
  memcpy (self->modes, self->start, n * sizeof (double));
  if (step == NULL || !visit_modes (self, GF_WANT_GRADIENT, &joint))
    return FALSE;
  for (int count = 0; count < MOST_MODE_STEPS && isfinite (joint); count++)
    {
      double gain = find_step (self, step, step + n);

      if (!isfinite (gain))
        break;
      if (gf_marginal_is_exact (self))
        return take_step (self, want, step, gain, &joint);

      /* The modes of a variance near 0 are small too, and only a step gives them any digits. */
      if ((gain <= enough && (count > 0 || tolerance > SETTLED))
          || (gain <= NEAR * (double) n && gain > last / 4))
        return want == visited || visit_modes (self, want, &joint);

      /* A step squares the error, so the last can be foreseen. */
      visited = gain * gain < 100 * enough * (double) n ? want : GF_WANT_GRADIENT;
      if (!take_step (self, visited, step, gain, &joint))
        return FALSE;
      last = gain;
    }
  self->log_determinant = NAN;
  return TRUE;
}

/* Each step towards a variance of 0 cubes what is left. While other parameters are still moving, a
 * few more would leave the curvature there nothing but rounding. */
static void
rest_at_zero (const GfMarginal *self, GfPoint *point)
{
  gsize n = self->objective.n;

  for (gsize j = self->objective.base->n; j < n; j++)
    if (pow (point->parameters[j], 2) * fabs (self->information[j * n + j]) < AS_GOOD_AS_ZERO
        && point->parameters[j] * point->gradient[j] < 0
        && pow (point->gradient[j], 2) < AS_GOOD_AS_ZERO * self->information[j * n + j])
      point->gradient[j] = 0;
}

static gboolean
evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  GfMarginal *self = (GfMarginal *) objective;
  const GfGroupings *groupings = self->groupings;
  gsize first = objective->base->n, width = groupings->width;
  gboolean informs = want != GF_WANT_GRADIENT || self->integral == GF_INTEGRAL_RESTRICTED;
  gboolean spares = self->n_nodes > 0 && groupings->n_rows > ROWS_WORTH_SPARING;

  point->value = -HUGE_VAL;
  if (want != GF_WANT_GRADIENT && self->tries_left == 0)
    return TRUE;
  self->tries_left -= self->tries_left > 0;
  if (!find_modes (self, informs ? GF_WANT_OBSERVED : GF_WANT_GRADIENT, point->parameters,
                   spares ? CENTRED : SETTLED))
    return FALSE;
  memset (self->pull, 0, width * width * sizeof (double));
  if (isfinite (self->log_determinant + self->rows.value))
    {
      gf_blocked_invert (self->blocked);
      if ((informs && !gf_marginal_find_information (self))
          || !(self->n_nodes > 0 ? gf_quadrature_integrate : gf_laplace_integrate) (self, point))
        return FALSE;
    }
  for (guint j = 0; j < groupings->cells->len; j++)
    {
      GfFactorCell cell = g_array_index (groupings->cells, GfFactorCell, j);

      point->gradient[first + j] = self->pull[cell.row * width + cell.column];
    }
  if (!isfinite (point->value + gf_products_dot (point->gradient, point->gradient, objective->n)))
    point->value = -HUGE_VAL;
  if (point->value > self->top)
    {
      self->top = point->value;
      memcpy (self->start, self->modes, groupings->n_effects * sizeof (double));
    }
  if (want != GF_WANT_GRADIENT)
    {
      gf_marginal_finish_information (self, point);
      rest_at_zero (self, point);
    }
  return TRUE;
}

static void
clear (GfObjective *objective)
{
  GfMarginal *self = (GfMarginal *) objective;

  g_clear_pointer (&self->blocked, gf_blocked_free);
  self->rows.parameters = NULL;
  gf_point_clear (&self->rows);
  g_free (self->modes);
  g_free (self->shift);
  g_free (self->information);
  g_free (self->fixed);
  g_free (self->pull);
  g_free (self->secants);
}

GfObjective *
gf_marginal_new (GfObjective *rows, const GfDesign *design, const GfGroupings *groupings,
                 GfIntegral integral)
{
  GfMarginal *self = g_new0 (GfMarginal, 1);
  g_autoptr (GfObjective) objective = &self->objective;
  gsize n_rows = groupings->n_rows, n_effects = groupings->n_effects, n;

  gf_objective_init_on (objective, rows);
  gf_objective_add_block (objective, "groups", groupings->cells->len);
  objective->evaluate = evaluate;
  objective->search = gf_marginal_search;
  objective->clear = clear;
  n = objective->n;
  self->design = design;
  self->groupings = groupings;
  self->integral = integral;
  self->tries_left = -1;
  if (!(self->blocked = gf_blocked_new (groupings, rows->error))
      || !(self->modes = gf_memory_new (double, 2 * n_effects, rows->error))
      || !(self->fixed = gf_memory_new (double, n_effects *n, rows->error))
      || !(self->shift =
               gf_memory_new (double, (3 + G_N_ELEMENTS (self->scratch)) * n_rows, rows->error)))
    return NULL;

  memset (self->modes, 0, 2 * n_effects * sizeof (double));
  self->start = self->modes + n_effects;
  self->score = self->shift + n_rows;
  self->weight = self->score + n_rows;
  for (gsize k = 0; k < G_N_ELEMENTS (self->scratch); k++)
    self->scratch[k] = self->weight + (k + 1) * n_rows;
  self->rows.gradient = g_new0 (double, n);
  self->information = g_new0 (double, n *n);
  self->pull = g_new0 (double, (gsize) groupings->width * groupings->width);
  self->secants = g_new (double, 2 * n * (GF_MOST_SECANTS + 1));
  self->last = self->secants + 2 * n * GF_MOST_SECANTS;
  gf_marginal_forget (self);
  if (integral == GF_INTEGRAL_QUADRATURE)
    gf_quadrature_set_nodes (self, n_rows > ROWS_WORTH_SPARING ? 7 : 9);
  return g_steal_pointer (&objective);
}

void
gf_marginal_forget (GfMarginal *self)
{
  self->top = -HUGE_VAL;
  self->has_last = FALSE;
}

void
gf_marginal_restrict (GfObjective *objective)
{
  ((GfMarginal *) objective)->integral = GF_INTEGRAL_RESTRICTED;
  gf_marginal_forget ((GfMarginal *) objective);
}

void
gf_marginal_want_value (GfObjective *objective)
{
  ((GfMarginal *) objective)->wants_value = TRUE;
}

gboolean
gf_marginal_rest (GfObjective *objective, double *parameters)
{
  GfMarginal *self = (GfMarginal *) objective;

  if (!find_modes (self, GF_WANT_GRADIENT, parameters, SETTLED))
    return FALSE;
  if (isfinite (self->log_determinant))
    gf_blocked_invert (self->blocked);
  return TRUE;
}

guint
gf_marginal_get_n_nodes (const GfObjective *objective)
{
  return ((const GfMarginal *) objective)->n_nodes;
}

void
gf_marginal_set_n_nodes (GfObjective *objective, guint n_nodes)
{
  if (n_nodes != gf_marginal_get_n_nodes (objective))
    gf_quadrature_set_nodes ((GfMarginal *) objective, n_nodes);
}

const double *
gf_marginal_get_modes (const GfObjective *objective)
{
  return ((const GfMarginal *) objective)->modes;
}

const GfBlocked *
gf_marginal_get_blocked (const GfObjective *objective)
{
  return ((const GfMarginal *) objective)->blocked;
}

const double *
gf_marginal_get_average_information (const GfObjective *objective)
{
  return ((const GfMarginal *) objective)->information;
}
