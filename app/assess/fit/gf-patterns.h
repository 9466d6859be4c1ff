/* Covariate patterns: the rows of a fit pooled where the mean's predictors and offset are equal. */
#pragma once

#include "model/fit/gf-fit.h"

/* Use the functions below: where no two rows pool, the arrays are NULL, to save their memory. */
typedef struct
{
  gsize n_patterns; /* Numbered in the order of their first rows. */
  const GfResponse *response;
  guint32 *of_row, *first;
  double *sizes, *means;
} GfPatterns;

/* Lent by the fit. */
const GfPatterns *gf_fit_get_patterns (const GfFit *fit, GfProgress *progress, GError **error);

/* The pattern of a row of the sample. */
gsize gf_patterns_find (const GfPatterns *self, gsize row);

/* A pattern's first row. */
gsize gf_patterns_get_first (const GfPatterns *self, gsize pattern);

/* Its trials or precision weights, summed with the frequencies. */
double gf_patterns_get_size (const GfPatterns *self, gsize pattern);

/* Its mean response, weighted by those. */
double gf_patterns_get_mean (const GfPatterns *self, gsize pattern);
