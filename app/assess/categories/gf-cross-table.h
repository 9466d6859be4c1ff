/* The counts of a response with levels against its only predictor, which has levels too. */
#pragma once

#include "assess/categories/gf-level-counts.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-measure.h"

typedef struct
{
  const GfVariable *predictor;
  GStrv rows, columns;  /* The levels of the predictor, and of the response. */
  GfLevelCounts counts; /* A group for each row; expected if the two were independent. */
  double *totals, n;    /* Of the columns, and of all. */
  double pearson;
} GfCrossTable;

/* Whether the model is binomial or has levels, and has one predictor, which is a category or has
 * two values. */
gboolean gf_fit_has_cross_table (const GfFit *fit);

/* Lent by the fit. */
const GfCrossTable *gf_fit_get_cross_table (const GfFit *fit, GfProgress *progress, GError **error);

/* Haberman's (1973) adjusted residual. */
double gf_cross_table_get_residual (const GfCrossTable *self, gsize row, gsize column);

/* How many cells can stand out by themselves: with two columns, each mirrors the other. */
double gf_cross_table_count_free_cells (const GfCrossTable *self);

/* These speak for the predictor when p is small, so they are no tests of fit. */
extern const GfFitTest gf_fit_test_independence, gf_fit_test_fisher;

extern const GfMeasure gf_measure_cramers_v;
