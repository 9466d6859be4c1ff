/* A test result as words, keyed fields and a plot. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "view/gf-view.h"

/* As a paper reports it: "χ²(5) = 23.18, p < 0.001". The result has a p-value. */
char *gf_test_view_dup_clause (const GfTestResult *result);

/* Fields keyed statistic, df, df2, p, method, reason and cells, below @key. */
GfNode *gf_test_view_fields_new (const GfTestResult *result, const char *key);

/* The reference distribution, with the statistic marked, its tail shaded and the critical value
 * for @level (such as 0.95) shown. NULL if the result has no reference. */
GfPlot *gf_test_view_plot_new (const GfTestResult *result, double level, const char *id,
                               const char *title);

#define GF_CELLS_PLOT "frequencies"

/* The table of the result's cells, which it must have, beside their plot. */
GfNode *gf_test_view_cells_new (const GfViewContext *context, const GfTestResult *result,
                                gboolean with_plot);
