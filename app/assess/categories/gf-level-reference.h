/* What a statistic of counts by level would be if the expected counts were right. */
#pragma once

#include "assess/categories/gf-level-counts.h"
#include "assess/fit/gf-test-result.h"

#define GF_LEVEL_DRAWS 9999

/* Statistics that differ by a smaller share are tied. */
#define GF_LEVEL_TIE 1e-9

/* Cochran's rule: with smaller expected counts, chi-square is not to be trusted. */
#define GF_AMPLE_COUNT 5

typedef double (*GfLevelStatistic) (const GfLevelCounts *counts, gsize group);

/* The test on @df, by chi-square where that holds. Otherwise, where nothing was estimated, p is
 * exact or simulated, and the result borrows @draws, which has room for GF_LEVEL_DRAWS; and where
 * something was, the statistic's own moments are matched. */
GfTestResult gf_level_counts_test (const GfLevelCounts *counts, GfLevelStatistic statistic,
                                   double df, guint64 seed, double *draws);

/* For a statistic that takes few values, so that many @draws tie with it. */
GfTestResult gf_test_result_simulated_with_ties (double statistic, double df, double *draws,
                                                 gsize n_draws);
