/* The likelihood of independent rows whose mean is a curve. Its information is Gauss and Newton's:
 * that of the regression on the curve's Jacobian. */
#pragma once

#include "model/curve/gf-curve-design.h"
#include "model/likelihood/gf-likelihood.h"

/* @designs are lent, and the mean's is a curve's. */
GfObjective *gf_curve_objective_new (const GfSpec *spec, const GfResponse *response,
                                     GfDesign *const *designs, GfProgress *progress,
                                     GError **error);

/* Moves it to @point, unless that was evaluated last, and lends the design there. */
GfDesign *gf_curve_objective_settle (GfObjective *objective, GfPoint *point);
