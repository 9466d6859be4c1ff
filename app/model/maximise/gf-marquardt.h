/* Levenberg and Marquardt's damped steps, by GSL, for an objective whose information is only a
 * guide to its shape, as J' J is to a nonlinear sum of squares. */
#pragma once

#include "model/maximise/gf-objective.h"

/* Climbs from @point until a step promises less than @tolerance, no step helps, or the value has
 * levelled off along a ridge; it is stuck after @most_steps. The point keeps its information. */
GfClimb gf_marquardt_climb (GfObjective *objective, GfPoint *point, double tolerance,
                            guint most_steps);
