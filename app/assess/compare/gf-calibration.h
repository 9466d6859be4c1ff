/* Whether risks can be taken at face value: Cox's (1958) logistic regression of the outcomes on the
 * log odds that were predicted for them. */
#pragma once

#include "base/gf-progress.h"

/* Some trials with one predicted risk, and the share of them that were events. */
typedef struct
{
  double risk, share, trials;
} GfForecast;

/* NAN where the rows do not determine them. */
typedef struct
{
  double slope, slope_se;
  double intercept, intercept_se; /* With the slope held at 1. */
} GfCalibration;

gboolean gf_calibration_init (GfCalibration *self, const GfForecast *forecasts, gsize n,
                              GfProgress *progress, GError **error);
