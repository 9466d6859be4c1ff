/* The likelihood with a random intercept, by adaptive Gauss-Hermite quadrature (Liu and Pierce
 * 1994). A group's effect is s z, with z standard normal, so s is one more linear coefficient and
 * a variance of 0 is an ordinary point. For Gaussian rows, three nodes are exact. */
#pragma once

#include "model/fit/gf-grouping.h"

GfQuadrature *gf_quadrature_new (const GfProblem *problem, const GfGrouping *grouping);
void gf_quadrature_free (GfQuadrature *self);

/* The problem's linear predictors are left with each group's most likely effect in them. */
gboolean gf_quadrature_evaluate (const GfProblem *problem, GfWant want, GfPoint *point);

/* Takes more nodes if they change the value at @point in its eighth digit, and says so. */
gboolean gf_quadrature_refine (const GfProblem *problem, const GfPoint *point, gboolean *refined);

/* The conditional mode of a group's z at the last point evaluated, and its standard deviation. */
double gf_quadrature_get_mode (const GfQuadrature *self, guint group, double *sd);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfQuadrature, gf_quadrature_free)
