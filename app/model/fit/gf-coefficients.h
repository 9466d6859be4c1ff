/* Estimates, with their standard errors, intervals and tests. */
#pragma once

#include "base/gf-options.h"
#include "model/fit/gf-fit.h"
#include "model/fit/gf-variance-error.h"

/* --level, --standard-errors and --seed. */
extern const GfParam gf_param_level, gf_param_standard_errors, gf_param_seed;

typedef enum
{
  GF_ESTIMATE_FINITE,
  GF_ESTIMATE_ALIASED,  /* Every number is NAN. */
  GF_ESTIMATE_INFINITE, /* The estimate is an infinity, the rest NAN. */
} GfEstimateState;

/* Of a coefficient, or of any other function of the parameters. */
typedef struct
{
  const char *name; /* Lent by the fit. */
  int term;         /* Its position in the equation's formula, or GF_INTERCEPT_TERM. */
  GfEstimateState state;
  double estimate, se, statistic, p, lower, upper; /* NAN where undefined. */
  double df;                                       /* Infinite for z. */
  const char *level;                               /* Of its equation. */
} GfCoefficient;

/* Its name, without the “level ~ ” that leads it in the equation of one level. */
static inline const char *
gf_coefficient_get_column (const GfCoefficient *self)
{
  return self->name + (self->level != NULL ? strlen (self->level) + strlen (" ~ ") : 0);
}

/* What a statistic is referred to. */
typedef enum
{
  GF_REFERENCE_Z,
  GF_REFERENCE_T,
  GF_REFERENCE_CORRECTED_T, /* Where z would reject more than 6.5% of true hypotheses at 5%. */
} GfReference;

/* How a fit's estimates are judged under some options. A plain value, all lent by the fit. */
typedef struct
{
  const GfFit *fit;
  GfReference reference;
  double level;
  const double *covariance; /* Of all the parameters, */
  double scale;             /* once multiplied by this. */
  const GfVarianceError *variance_error;
  double df, critical; /* Unless that decides them. */
} GfInference;

gboolean gf_inference_init (GfInference *self, const GfFit *fit, const GfOptions *options,
                            GfProgress *progress, GError **error);

/* By the delta method, for a function of the parameters with this @value and @gradient. */
GfCoefficient gf_inference_estimate (const GfInference *self, double value, const double *gradient);

/* Replaces the interval of an estimate that is linear in the parameters by its profile interval. An
 * end that the data leave open is infinite. */
gboolean gf_inference_profile (const GfInference *self, const double *gradient,
                               GfCoefficient *estimate, GfProgress *progress, GError **error);

/* A table of coefficients: the mean's, a zero part's. */
typedef struct
{
  GfPart part;
  const char *key;   /* In JSON. */
  const char *title; /* Marked with N_ (). */
  GfDesign *design;  /* Gives the rows their terms; or NULL. */

  guint n_named;
  const char *const *names;
  guint start, size;   /* The parameters that it rests on. */
  const double *basis; /* n_named x size: each coefficient as a combination of those. */

  /* Marked with N_ (), or NULL: what the exponential of a coefficient is called; and what the
   * equation is for, in which %s stands for the family's own parameter. */
  const char *ratio, *caption;

  /* NULL; or where the coefficients are no such combinations, lists them. */
  GArray *(*list) (const GfInference *inference, GfProgress *progress, GError **error);

  const guint *columns; /* The design's named column behind each name; NULL if they are its own. */
  const char *level;    /* The level or threshold that it is for; or NULL. */
} GfEquation;

static inline guint
gf_equation_get_column (const GfEquation *self, guint named)
{
  return self->columns != NULL ? self->columns[named] : named;
}

/* The mean's comes first. NULL past the last. */
const GfEquation *gf_fit_get_equation (const GfFit *self, guint index);

/* A GfCoefficient for each of its names. */
GArray *gf_equation_list_coefficients (const GfEquation *self, const GfFit *fit,
                                       const GfOptions *options, GfProgress *progress,
                                       GError **error);

/* Those of all the part's equations; none if the fit has no such part. */
GArray *gf_fit_list_coefficients (const GfFit *self, GfPart part, const GfOptions *options,
                                  GfProgress *progress, GError **error);

/* Whether the errors are HC3: they were asked for, and this model has them. */
gboolean gf_fit_uses_robust_errors (const GfFit *self, const GfOptions *options);
