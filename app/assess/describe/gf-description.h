/* What the rows of a sample are like, before any model: each column's summary, group by group. */
#pragma once

#include "assess/effects/gf-reference-grid.h"

/* Rows, and how they fall into groups. The arrays go by position in the sample. */
typedef struct
{
  const GfSample *sample;
  const double *freq;  /* NULL means all 1. */
  const guint *of_row; /* NULL if there are no groups. */
  guint n_groups;
} GfStrata;

typedef struct
{
  double n, n_missing;

  /* Of numbers and dates, with quartiles as R gives them by default. What is undefined is NAN. */
  double mean, sd, skewness, min, q1, median, q3, max;

  double *counts; /* Of categories: one for each level. Else NULL. */
} GfDescription;

/* A GfDescription for each group, and a last one for all the rows. */
GArray *gf_describe_column (const GfColumn *column, const GfStrata *strata, GfProgress *progress,
                            GError **error);

/* How many events row @i holds: successes, or times that are known to have ended. It is NAN for a
 * response that has no events. The second adds up the rows. */
double gf_fit_get_row_events (const GfFit *fit, gsize i);
double gf_fit_count_events (const GfFit *fit);

/* How many cases row @i stands for: its frequency, times any trials. */
double gf_fit_get_row_cases (const GfFit *fit, gsize i);
double gf_fit_count_cases (const GfFit *fit);

typedef struct
{
  double cases, events;
} GfLevelCount;

/* The same sums over the rows that have each of these @values of a predictor. */
GfLevelCount *gf_fit_count_levels (const GfFit *fit, const GfPredictor *predictor,
                                   const double *values, guint n_values);
