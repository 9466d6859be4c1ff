/* What a model expects for new rows, on the scale of the modelled response. With a random
 * intercept, predictions are for a typical group, whose effect is 0. */
#pragma once

#include "model/fit/gf-coefficients.h"

typedef enum
{
  GF_PREDICTION_MISSING = 1 << 0,      /* A predictor is missing or undefined: all is NAN. */
  GF_PREDICTION_UNSEEN_LEVEL = 1 << 1, /* All is NAN. */
  GF_PREDICTION_EXTRAPOLATED = 1 << 2, /* A predictor is outside the range that was fitted. */
} GfPredictionFlag;

typedef struct
{
  GfPredictionFlag flags;
  const char *cause; /* The variable behind a flag; lent by the fit. */
  GfOutcome outcome;
  double eta;
  double fitted, lower, upper; /* For the mean. */
  double new_lower, new_upper; /* For a new observation; NAN if there is no such interval. */
} GfPrediction;

/* A GfPrediction for each row of @table, which needs the columns of the terms and offsets. Its
 * trials or weights are used if it has them, and are otherwise 1. */
GArray *gf_fit_predict (const GfFit *self, const GfTable *table, const GfOptions *options,
                        GfProgress *progress, GError **error);
