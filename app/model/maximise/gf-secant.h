/* Climbs with gradients alone (L-BFGS; Nocedal 1980), from a curvature that is already known. It
 * pays where the information costs many gradients, and gives up quietly where it does not work.
 * Several climbs share each pass over the rows, if the objective can; if not, they are only moved
 * to their held values. */
#pragma once

#include "model/maximise/gf-objective.h"

typedef struct
{
  const double *held; /* As in GfObjective. */
  GfPoint point;      /* In: where to start. Out: the best found, without its information. */
  gboolean settled;
  double fall; /* Once settled: how far below the top. */
} GfSecantClimb;

/* @covariance is the inverse of the information at the start, where the value is @top. Each climb
 * first moves to its held values at the least cost that this foretells. It settles once a step
 * promises less than @tolerance, or than @precision times its distance below @top. */
gboolean gf_secant_climb (GfObjective *objective, const double *covariance, double top,
                          double tolerance, double precision, GfSecantClimb *climbs,
                          guint n_climbs);

/* Brings @point close to the maximum, starting from the information that it has. Its last step
 * promises less than @tolerance. */
gboolean gf_secant_approach (GfObjective *objective, GfPoint *point, double tolerance);
