#include "model/maximise/gf-profile.h"

#include "base/gf-root.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/maximise/gf-newton.h"

#define FURTHEST 1000 /* In half-widths of the Wald interval. */

typedef struct
{
  const GfProfile *profile;
  double drop;
  double *inside, at; /* The furthest point found short of the limit, and its distance. */
  double *direction;  /* In which the parameters were moving there, for each unit of distance. */
  gboolean failed;
} Trace;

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
    outcome = gf_newton_climb (objective, &point, 1e-10, NULL);
  if ((self->failed = outcome == GF_CLIMB_ERROR))
    return NAN;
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

gboolean
gf_profile_find_limit (const GfProfile *self, double drop, int side, double *move)
{
  gsize n = self->objective->n;
  g_autofree double *inside = g_memdup2 (self->parameters, n * sizeof (double));
  g_autofree double *direction = g_new (double, n);
  Trace trace = { self, drop, inside, 0, direction };
  double variance, wald;

  gf_matrix_apply (self->covariance, n, n, self->combination, direction);
  variance = gf_products_dot (direction, self->combination, n);
  wald = side * sqrt (2 * drop * variance);
  for (gsize j = 0; j < n; j++)
    direction[j] *= wald / variance;
  self->objective->constraint = self->combination;
  *move =
      variance > 0 ? wald * gf_root_find (measure, &trace, 1, 0.125, FURTHEST, 1e-9) : (double) NAN;
  self->objective->constraint = NULL;
  return !trace.failed;
}
