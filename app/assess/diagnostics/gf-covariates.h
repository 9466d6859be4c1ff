/* The distinct things that the mean of a model depends on: “x” and “I(x^2)” are one predictor. */
#pragma once

#include "model/fit/gf-fit.h"

/* A lent GfVariable for each, in the order of the formula. */
GPtrArray *gf_covariates_list (const GfSpec *spec);

/* What tells a variable's predictor from the others: its column, or else its expression. */
const char *gf_covariate_get_key (const GfVariable *variable);

/* The variable's values before any powers or splines are taken, for every row of the table. */
GfColumn *gf_covariate_evaluate (const GfVariable *variable, const GfTable *table,
                                 GfProgress *progress, GError **error);

/* A name for those values: “age” for poly(age, 2), “log(hp)” for log(hp). */
const char *gf_covariate_get_label (const GfVariable *variable);
