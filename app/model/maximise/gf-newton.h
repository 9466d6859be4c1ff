/* Newton's method with step halving. Every rule for stopping is in units of log-likelihood, so none
 * depends on the units of the data. */
#pragma once

#include "model/maximise/gf-objective.h"

/* The gain that a finished fit leaves unclaimed. */
double gf_newton_get_tolerance (const GfObjective *objective);

/* Climbs from @point until a step promises less than @tolerance. The point is left with its
 * information, and is the last one evaluated. @divergence may be NULL. */
GfClimb gf_newton_climb (GfObjective *objective, GfPoint *point, double tolerance,
                         GfDivergence *divergence);

/* Whether to move @to the end of a @step that promised this @gain. */
gboolean gf_newton_accepts (const GfObjective *objective, const GfPoint *from, const GfPoint *to,
                            const double *step, double gain);
