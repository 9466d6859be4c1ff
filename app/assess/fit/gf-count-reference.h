/* What the deviance and Pearson's statistic would be if a model of counts were right. */
#pragma once

#include "assess/fit/gf-count-moments.h"
#include "assess/fit/gf-patterns.h"
#include "assess/fit/gf-test-result.h"

#define GF_COUNT_DRAWS 1999

typedef struct
{
  GfTestResult results[GF_N_SHARES];
  double draws[GF_COUNT_DRAWS];
} GfCountTests;

/* Takes results that hold a statistic and its df, and refers each to the chi-square distribution
 * where that holds and to a calibrated one elsewhere. The cells are the @patterns, or with NULL the
 * rows. */
gboolean gf_count_tests_calibrate (GfCountTests *self, const GfFit *fit, const GfPatterns *patterns,
                                   guint64 seed, GfProgress *progress, GError **error);
