/* Estimates with their Wald or t inference. */
#pragma once

#include "base/gf-options.h"
#include "model/fit/gf-fit.h"

/* --level, --standard-errors and --seed. */
extern const GfParam gf_param_level, gf_param_standard_errors, gf_param_seed;

typedef enum
{
  GF_ESTIMATE_FINITE,
  GF_ESTIMATE_ALIASED,  /* Every number is NAN. */
  GF_ESTIMATE_INFINITE, /* The estimate is an infinity, the rest NAN. */
} GfEstimateState;

typedef struct
{
  const char *name; /* Lent by the fit. */
  int term;         /* Its position in the part's formula, or GF_INTERCEPT_TERM. */
  GfEstimateState state;
  double estimate, se, statistic, p, lower, upper; /* NAN where undefined. */
} GfCoefficient;

/* A GfCoefficient for each named column of the part; none if the fit lacks the part. */
GArray *gf_fit_list_coefficients (const GfFit *self, GfPart part, const GfOptions *options,
                                  GfProgress *progress, GError **error);

/* Whether the errors are HC3: they were asked for, and this model has them. */
gboolean gf_fit_uses_robust_errors (const GfFit *self, const GfOptions *options);

/* The t or normal quantile for a two-sided interval. */
double gf_fit_get_critical_value (const GfFit *self, double level);
