/* Pearson's correlation, with Fisher's 95% interval and the t test, as in R's cor.test (). */
#pragma once

#include "model/spec/gf-sample.h"

typedef struct
{
  gsize n;
  double r, lower, upper, p; /* NAN with fewer than four rows, or a column that does not vary. */
} GfCorrelation;

/* Of two columns' numbers, over the rows of @sample that have both. */
GfCorrelation gf_correlation_of (const double *x, const double *y, const GfSample *sample);
