/* Independent rows, with a linear predictor for each part of their family. These are its members as
 * a GfKind, for the kinds that build on it. */
#pragma once

#include "model/kind/gf-kind.h"

/* With @fits_own, even a constant sigma or shape is a parameter of the objective. A design that the
 * fit has already is kept. */
gboolean gf_regression_make_designs (GfFit *fit, gboolean fits_own, GfProgress *progress,
                                     GError **error);

GfLikelihood *gf_regression_pose_rows (const GfFit *fit, GfProgress *progress, GError **error);

/* For any objective that is built on a GfLikelihood, whose linear predictors it takes. @runaway, if
 * not NULL, says why there is no maximum. */
gboolean gf_regression_conclude (GfFit *fit, GfObjective *objective, GfMaximum *maximum,
                                 GfFinding *runaway);

void gf_regression_predict (const GfFit *fit, const double *const *x, const double *offsets,
                            GfPrediction *out, double *gradient);
void gf_regression_draw (const GfFit *fit, gsl_rng *rng, double *y);
gboolean gf_regression_find_variance_error (const GfFit *fit, GfVarianceError *out,
                                            GfProgress *progress, GError **error);

/* The steps of gf_regression_conclude (). The fitted values and the summary; */
gboolean gf_regression_summarise (GfFit *self, GfProgress *progress, GError **error);

/* the cause, if a spread shrinks to 0 so that there is no maximum, else NULL; and the findings. */
GfFinding *gf_regression_explain_collapse (const GfFit *self, const GfLikelihood *likelihood,
                                           const GfMaximum *maximum);
void gf_regression_add_findings (GfFit *self, const GfLikelihood *likelihood,
                                 const GfMaximum *maximum, GfFinding *runaway);
