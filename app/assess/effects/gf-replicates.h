/* The mean and the scatter of the rows that repeat the same predictor values. */
#pragma once

#include "model/fit/gf-fit.h"

typedef struct
{
  guint32 row; /* Of the table: the first of them. */
  double n, mean;
  double sd, se; /* NAN for a single row. */
} GfReplicates;

/* A GfReplicates for each pattern of the mean's predictors. Weights are left out. */
GArray *gf_fit_list_replicates (const GfFit *fit, GfProgress *progress, GError **error);
