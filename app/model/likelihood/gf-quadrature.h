/* The likelihood with a random intercept, by adaptive Gauss-Hermite quadrature (Liu and Pierce
 * 1994). A group's effect is s z, with z standard normal, so s is one more linear coefficient, the
 * last, and a variance of 0 is an ordinary point. For Gaussian rows, three nodes are exact. */
#pragma once

#include "model/likelihood/gf-grouping.h"
#include "model/likelihood/gf-likelihood.h"

/* Takes @rows over, and leaves its linear predictors with each group's most likely effect in them.
 */
GfObjective *gf_quadrature_new (GfLikelihood *rows, const GfGrouping *grouping);

/* Evaluates with as many nodes as settle the value's eighth digit. */
gboolean gf_quadrature_evaluate_closely (GfObjective *objective, GfPoint *point);

/* The conditional mode of a group's z at the last point evaluated, and its standard deviation. */
double gf_quadrature_get_mode (const GfObjective *objective, guint group, double *sd);

/* Whether the groups leave nothing to chance at @point, so that there is no maximum. */
gboolean gf_quadrature_is_unbounded (const GfObjective *objective, const GfPoint *point);

/* Replaces each of @n linear predictors by the mean that it gives on average, when a normal effect
 * with this standard deviation is added to it. */
void gf_quadrature_average_means (const GfLink *link, double sd, double *eta, gsize n);
