/* Finds the maximum of a GfProblem, by the cheapest route that reaches it. */
#pragma once

#include "model/fit/gf-newton.h"

typedef struct
{
  GfPoint point; /* With its information. */
  gboolean converged;
  gboolean at_bound; /* Some rows' means are at the edge of the valid range. */
  GfDivergence divergence;
} GfMaximum;

/* Starts from @start if it is not NULL and is valid. The problem needs room for its linear
 * predictors, and @self must be zeroed. */
gboolean gf_maximum_find (GfMaximum *self, GfProblem *problem, const double *start);
void gf_maximum_clear (GfMaximum *self);

/* How far a linear predictor is from the nearer bound, as a share of the centre's distance. */
double gf_problem_get_slack (const GfProblem *problem, double eta);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfMaximum, gf_maximum_clear)
