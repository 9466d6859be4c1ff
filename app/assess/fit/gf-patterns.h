/* Covariate patterns: the rows of a fit pooled where the mean's predictors and offset are equal. */
#pragma once

#include "model/fit/gf-fit.h"

typedef struct
{
  gsize n_patterns; /* Numbered in the order of their first rows. */
  guint32 *of_row;  /* The pattern of each row of the sample. */
  guint32 *first;   /* The first row of each pattern. */
  double *sizes;    /* Its trials or precision weights, summed with the frequencies. */
  double *means;    /* Its mean response, weighted by those. */
} GfPatterns;

/* Lent by the fit. */
const GfPatterns *gf_fit_get_patterns (const GfFit *fit, GfProgress *progress, GError **error);
