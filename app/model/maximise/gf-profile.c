#include "model/maximise/gf-profile.h"

#include "base/gf-root.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/maximise/gf-marquardt.h"
#include "model/maximise/gf-newton.h"

#define FURTHEST 1000 /* In half-widths of the Wald interval. */
#define MOST_DAMPED_STEPS 150
#define MOST_DIRECT_STEPS 10
#define MOST_SEARCHES 4
#define HARDLY_SQUARED 1e140

typedef struct
{
  const GfProfile *profile;
  double drop;
  double *inside, at; /* The furthest point found short of the limit, and its distance. */
  double *direction;  /* In which the parameters were moving there, for each unit of distance. */
  gboolean failed;
  double unit; /* The move of the combination for each unit of distance. */
} Trace;

/* Creeping along a ridge is slow, and the last digits of its height matter only near the limit. */
static GfClimb
climb_damped (const Trace *self, GfPoint *point)
{
  GfObjective *objective = self->profile->objective;
  GfClimb outcome = gf_marquardt_climb (objective, point, 3e-3, MOST_DAMPED_STEPS);
  double share = (self->profile->value - point->value) / self->drop;

  return outcome != GF_CLIMB_ERROR && share > 0.9 && share < 1.2
             ? gf_marquardt_climb (objective, point, 1e-8, MOST_DAMPED_STEPS)
             : outcome;
}

/* A straight line soon leaves a curved ridge, so if that start ends beyond the limit, the
 * combination is also moved alone. */
static GfClimb
climb_ridge (const Trace *self, double distance, GfPoint *point)
{
  const GfProfile *profile = self->profile;
  GfObjective *objective = profile->objective;
  const double *c = profile->combination;
  double move = (distance - self->at) * self->unit / gf_products_dot (c, c, objective->n);
  GfClimb outcome = climb_damped (self, point);
  g_auto (GfPoint) other = { NULL };

  if (outcome == GF_CLIMB_ERROR || profile->value - point->value < self->drop)
    return outcome;
  gf_point_init (&other, objective->n, self->inside);
  for (guint j = 0; j < objective->n; j++)
    other.parameters[j] += move * c[j];
  outcome = climb_damped (self, &other);
  if (other.value > point->value)
    {
      point->value = other.value;
      memcpy (point->parameters, other.parameters, objective->n * sizeof (double));
    }
  return outcome;
}

/* The root of the fall is nearly straight in the distance (Bates and Watts 1988). */
static double
measure (double distance, gpointer data)
{
  Trace *self = data;
  GfObjective *objective = self->profile->objective;
  g_auto (GfPoint) point = { NULL };
  GfClimb outcome = GF_CLIMB_ERROR;
  double excess;

  gf_point_init (&point, objective->n, self->inside);
  for (guint j = 0; j < objective->n; j++)
    point.parameters[j] += (distance - self->at) * self->direction[j];
  if (!self->failed)
    outcome = self->profile->stride > 0 ? climb_ridge (self, distance, &point)
                                        : gf_newton_climb (objective, &point, 1e-10, NULL);
  if ((self->failed = outcome == GF_CLIMB_ERROR))
    return NAN;
  if (self->profile->ordering != NULL
      && gf_products_dot (self->profile->ordering, point.parameters, objective->n) < 0)
    return 1;
  excess = sqrt (CLAMP ((self->profile->value - point.value) / self->drop, 0, 100)) - 1;
  if (excess < 0 && distance > self->at + 1e-3)
    {
      for (guint j = 0; j < objective->n; j++)
        self->direction[j] = (point.parameters[j] - self->inside[j]) / (distance - self->at);
      memcpy (self->inside, point.parameters, objective->n * sizeof (double));
      self->at = distance;
    }
  return excess;
}

/* One step of Venzon and Moolgavkar (1988), towards the ridge and along it at once. Returns about
 * the square of the share of the way that remained; NAN if the profile is not regular. */
static double
step_to_limit (const Trace *self, GfPoint *point, double *distance)
{
  const GfProfile *profile = self->profile;
  gsize n = profile->objective->n;
  g_autofree gboolean *held = gf_objective_list_held (profile->objective);
  g_autoptr (GfCholesky) factor = gf_cholesky_new_without (point->information, n, 1e-14, held);
  g_autofree double *along = g_memdup2 (profile->combination, n * sizeof (double));
  double variance = gf_cholesky_solve (factor, along), *step = point->gradient;
  double slope = gf_products_dot (along, step, n) / variance, gain, root, move;

  for (gsize j = 0; j < n; j++)
    step[j] -= slope * profile->combination[j];
  gain = gf_cholesky_solve (factor, step) / 2;
  root = sqrt ((profile->value - point->value - gain) / self->drop);
  move = 2 * self->drop * root * (root - 1) / slope;
  for (gsize j = 0; j < n; j++)
    point->parameters[j] += step[j] + move * along[j] / variance;
  *distance += move / self->unit;
  return slope * self->unit < 0 ? pow (move / self->unit, 2) + gain / self->drop : (double) NAN;
}

/* A profile that is nearly a parabola needs only a pass or a few. Returns NAN for any other. */
static double
find_regular_limit (Trace *self)
{
  GfObjective *objective = self->profile->objective;
  g_auto (GfPoint) point = { NULL };
  double distance = 1, last = 0.5, left;

  gf_point_init (&point, objective->n, self->inside);
  for (guint j = 0; j < objective->n; j++)
    point.parameters[j] += self->direction[j];
  for (guint count = 0; count < MOST_DIRECT_STEPS; count++, last = left)
    {
      self->failed = !gf_objective_evaluate (objective, GF_WANT_OBSERVED, &point);
      if (self->failed || !isfinite (point.value)
          || !((left = step_to_limit (self, &point, &distance)) < last))
        break;

      /* The error that remains is this times the profile's skewness, which falls with the rows. */
      if (left < fmin (1e-11 * pow (objective->n_observations, 1.3), 2e-4))
        return distance;
    }
  return NAN;
}

/* A point that seemed beyond the limit may prove short of it when it is climbed from nearer by. The
 * search then goes on from there; and a limit that never stays put is none. Nor is one that only
 * marks where another parameter, running off along the ridge, would overflow. */
static double
follow_ridge (Trace *self)
{
  double reach = self->profile->reach * self->profile->stride / fabs (self->unit), distance = NAN;

  for (guint count = 0; count < MOST_SEARCHES && isnan (distance) && !self->failed; count++)
    distance =
        gf_root_find (measure, self, fmax (self->at, 1), 0.25 * fmax (self->at, 1), reach, 1e-6);
  for (guint j = 0; j < self->profile->objective->n; j++)
    if (fabs (self->inside[j]) > HARDLY_SQUARED)
      return HUGE_VAL;
  return isnan (distance) ? HUGE_VAL : distance;
}

gboolean
gf_profile_find_limit (const GfProfile *self, double drop, int side, double *move)
{
  gsize n = self->objective->n;
  g_autofree double *inside = g_memdup2 (self->parameters, n * sizeof (double));
  g_autofree double *direction = g_new (double, n);
  Trace trace = { self, drop, inside, 0, direction };
  gboolean is_ridge = self->stride > 0;
  double variance, wald, distance = NAN;

  gf_matrix_apply (self->covariance, n, n, self->combination, direction);
  variance = gf_products_dot (direction, self->combination, n);
  wald = sqrt (2 * drop * variance);
  if (is_ridge && !(variance > 0))
    {
      memcpy (direction, self->combination, n * sizeof (double));
      variance = gf_products_dot (direction, direction, n);
      wald = HUGE_VAL;
    }
  trace.unit = side * (is_ridge ? fmin (wald, self->stride) : wald);
  for (gsize j = 0; j < n; j++)
    direction[j] *= trace.unit / variance;

  if (variance > 0 && fabs (trace.unit) == wald)
    distance = find_regular_limit (&trace);
  self->objective->constraint = self->combination;
  if (variance > 0 && isnan (distance))
    distance =
        is_ridge ? follow_ridge (&trace) : gf_root_find (measure, &trace, 1, 0.125, FURTHEST, 1e-9);
  self->objective->constraint = NULL;
  *move = trace.unit * distance;
  return !trace.failed;
}
