/* Ordinal and multinomial models as a kind. */
#pragma once

#include "model/kind/gf-kind.h"

/* The halves of its conclude (), between which any group effects are found. The first takes the
 * parameters. The second describes the @rows; a @runaway says why there is no maximum. */
gboolean gf_categorical_adopt (GfFit *fit, GfObjective *objective, GfMaximum *maximum);
gboolean gf_categorical_describe (GfFit *fit, GfObjective *rows, const GfMaximum *maximum,
                                  GfFinding *runaway);

/* Its members that serve with groups too. */
void gf_categorical_predict (const GfFit *fit, const double *const *x, const double *offsets,
                             GfPrediction *out, double *gradient);
gboolean gf_categorical_fill_rows (const GfFit *fit, GfRowValues which, double *out,
                                   GfProgress *progress, GError **error);

/* The steps of describing. The equations, whose names and bases join what the fit keeps; */
void gf_categorical_add_equations (GfFit *fit);

/* and the findings, given how many rows have thresholds that are out of order. */
void gf_categorical_add_findings (GfFit *fit, const GfMaximum *maximum, double n_crossed,
                                  GfFinding *runaway);

/* The named column of the mean that a named column of the thresholds frees, or -1. */
int gf_categorical_find_freed (const GfFit *fit, guint named);
