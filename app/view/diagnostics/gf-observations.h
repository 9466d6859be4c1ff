/* A model's results for each row, as a table. Reads gf_param_seed. */
#pragma once

#include "model/fit/gf-coefficients.h"

typedef enum
{
  /* A row for each row used: row, observed, fitted, residual, pearson, deviance, adjusted,
   * studentized, quantile, leverage, cook, and then dfbetas_NAME for each coefficient.
   * A response with levels has row, observed, likeliest, fitted_LEVEL for each, and quantile. */
  GF_OBSERVATIONS_FILE,

  /* A row for each row of the data, missing where it is not used, to stand beside the data's own
   * columns. It has neither row nor observed. */
  GF_OBSERVATIONS_GRID,
} GfObservationsLayout;

/* The DFBETAS are left out where they would take more than 20 million cells. */
GfTable *gf_observations_new (const GfFit *fit, GfObservationsLayout layout,
                              const GfOptions *options, GfProgress *progress, GError **error);
