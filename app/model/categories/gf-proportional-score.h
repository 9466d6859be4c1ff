/* Rao's score test of proportional odds: what freeing the terms of an ordinal model would gain. */
#pragma once

#include "model/fit/gf-fit.h"

typedef struct
{
  double statistic;
  guint df; /* 0 for a term that is free already. */
} GfFreeingScore;

/* One for each term of the mean, freed alone, and then one for all of them. Lent by the fit. */
const GfFreeingScore *gf_fit_get_freeing_scores (const GfFit *fit, GfProgress *progress,
                                                 GError **error);
