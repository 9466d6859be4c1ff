/* Whether a sample could come from some normal distribution. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "base/gf-progress.h"

typedef struct
{
  GfTestResult result; /* Shapiro-Wilk up to 5,000 values, and Anderson-Darling above. */
  double n, mean, sd;
} GfNormality;

/* @counts, or NULL, says how often each of the @n finite @values occurs. */
gboolean gf_normality_test (const double *values, const double *counts, gsize n, GfNormality *out,
                            GfProgress *progress, GError **error);
