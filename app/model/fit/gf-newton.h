/* Climbs a GfProblem. Every rule for stopping is in units of log-likelihood, so none depends on
 * the units of the data. */
#pragma once

#include "model/fit/gf-divergence.h"

typedef enum
{
  GF_CLIMB_ERROR,
  GF_CLIMB_CONVERGED, /* Or diverged for good, if the GfDivergence says so. */
  GF_CLIMB_INVALID,   /* The starting point is outside the valid range. */
  GF_CLIMB_BLOCKED,   /* The steps keep leaving it. */
  GF_CLIMB_STUCK,
} GfClimb;

/* The gain that a finished fit leaves unclaimed. */
double gf_newton_get_tolerance (const GfProblem *problem);

/* One unit of log-likelihood in the units of the problem's value, which differ by a dispersion. */
double gf_newton_get_scale (const GfProblem *problem, const GfPoint *point);

/* Newton's method with step halving, from @point until a step promises less than @tolerance.
 * The point is left with its information. @divergence may be NULL. */
GfClimb gf_newton_climb (const GfProblem *problem, GfPoint *point, double tolerance,
                         GfDivergence *divergence);

/* Gets close with gradients alone, starting from the information that @point has (L-BFGS). It
 * pays where the information costs many gradients, and gives up quietly where it does not work. */
gboolean gf_newton_approach (const GfProblem *problem, GfPoint *point, double tolerance);
