/* Finds where to start fitting a formula, from the data alone. The parameters that enter linearly
 * are solved for (variable projection; Golub and Pereyra 1973), and the others are drawn at random
 * on the data's own scales and then climbed from. The draws are seeded, so the result is fixed. */
#pragma once

#include "base/gf-progress.h"
#include "model/curve/gf-named-curve.h"
#include "model/curve/gf-tape.h"

/* A weighted least-squares problem on a modest number of rows. */
typedef struct
{
  const GfTape *tape;
  const GfNamedCurve *named;   /* Or NULL. */
  const GfLink *const *scales; /* For each parameter, the scale that it is fitted on. */
  double least, most;          /* The mean must lie between these. */

  gsize n_rows;
  const double *y, *weights;
  const double *const *inputs;
} GfStartProblem;

/* Writes a value for each parameter. @held and @hints have one for each too, or NAN. A search that
 * is not @thorough relies on its hints. Fails with GF_ERROR_MODEL if no values give every row a
 * mean. */
gboolean gf_start_problem_solve (const GfStartProblem *self, const double *held,
                                 const double *hints, gboolean thorough, double *values,
                                 GfProgress *progress, GError **error);
