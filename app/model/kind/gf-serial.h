/* Gaussian models whose errors are correlated by rho ^ distance. */
#pragma once

#include "model/fit/gf-fit.h"
#include "model/likelihood/gf-series.h"

typedef struct
{
  double rho;             /* At a distance of 1; for dates, at one typical step. */
  double neighbour;       /* At one typical step. */
  const GfSeries *series; /* Only with whole steps can rho be negative. */
} GfSerialSummary;

/* NULL for any other fit. */
const GfSerialSummary *gf_fit_get_serial (const GfFit *self);
