/* A fitted model, of any kind. Immutable, and safe to read from any thread.
 * "Row i" is position i of the sample; gf_sample_get_row () gives its place in the table.
 *
 * The rest of the program asks a fit a few questions: each row's observation and predicted
 * distribution, here; its estimates, in gf-coefficients.h; a prediction with its gradient, in
 * gf-predict.h; and a refit or a draw, in gf-refit.h. */
#pragma once

#include "base/gf-memo.h"
#include "model/design/gf-design.h"
#include "model/response/gf-response.h"

typedef struct _GfFit GfFit;

/* Refuses a model that cannot be fitted. A doubtful fit succeeds, and carries findings. */
GfFit *gf_fit_new (GfSpec *spec, GfSample *sample, GfProgress *progress, GError **error);

/* For a model that nobody asked for, such as a remedy: it is also refused once it has taken more
 * work than any that has a maximum needs. */
GfFit *gf_fit_new_trial (GfSpec *spec, GfSample *sample, GfProgress *progress, GError **error);

GfFit *gf_fit_ref (GfFit *self);
void gf_fit_unref (GfFit *self);

GfSpec *gf_fit_get_spec (const GfFit *self);
GfSample *gf_fit_get_sample (const GfFit *self);
const GfResponse *gf_fit_get_response (const GfFit *self);

/* NULL for a part that the fitter did not have: a constant sigma or shape needs no predictor. */
GfDesign *gf_fit_get_design (const GfFit *self, GfPart part);

/* Where results that derive from this fit are kept. */
GfMemo *gf_fit_get_memo (const GfFit *self);

/* Those of the fitting: aliased, separation, boundary, perfect-fit, not-converged. */
const GPtrArray *gf_fit_get_findings (const GfFit *self);

typedef enum
{
  GF_FIT_CONVERGED = 1 << 0, /* The maximum, or its limit under separation, was reached. */
  GF_FIT_SEPARATED = 1 << 1, /* Some coefficients are infinite. */
  GF_FIT_BOUNDARY = 1 << 2,  /* The maximum is at the edge of what the model allows. */
  GF_FIT_PERFECT = 1 << 3, /* No residual is left, so errors, tests and likelihood are undefined. */
  GF_FIT_SCALED = 1 << 4,  /* Pearson / df scales the errors, so t and F apply. */
  GF_FIT_GROUPED = 1 << 5, /* It has random effects, so rows are not independent. */
  GF_FIT_LINEAR = 1 << 6,  /* Plain or weighted least squares with the identity link. */
  GF_FIT_SAMPLED = 1 << 12,    /* Its frequencies are survey weights, which count no copies. */
  GF_FIT_RESTRICTED = 1 << 15, /* By REML, though its likelihood is the ordinary maximum. */
} GfFitFlag;

gboolean gf_fit_is (const GfFit *self, GfFitFlag flag);

/* Whether it has all of @traits, from its family or from its kind. Every measure, test, check and
 * view declares the traits that it needs. */
gboolean gf_fit_has (const GfFit *self, GfTrait traits);

/* A translated sentence on the first of @traits that it lacks, or NULL. */
const char *gf_fit_explain_lack (const GfFit *self, GfTrait traits);

typedef struct
{
  double n;              /* Rows, or their frequencies. */
  guint n_coefficients;  /* Of the mean, without the aliased. */
  guint n_parameters;    /* Everything estimated, dispersion included. */
  double df_residual;    /* n - n_coefficients */
  double log_likelihood; /* With constants and Jacobian; NAN if there is none. */
  double objective;      /* For likelihood ratios: penalised for Firth, and without the Jacobian. */
  double deviance;
  double pearson;
  double dispersion; /* Pearson / df */
  double own; /* The family's parameter at its maximum, maybe infinite; NAN if it varies or there is
                 none. */
  double group_sd;   /* NAN unless the only random effect is one intercept. */
  double restricted; /* The log-likelihood of REML, if the fit is GF_FIT_RESTRICTED. */
} GfFitSummary;

const GfFitSummary *gf_fit_get_summary (const GfFit *self);

/* The linear predictor of each row, with the offset and any group effect; NULL as for the design.
 */
const double *gf_fit_get_eta (const GfFit *self, GfPart part);

/* The mean of each row, as doubles. */
GBytes *gf_fit_get_fitted_bytes (const GfFit *self);
const double *gf_fit_get_fitted (const GfFit *self);

/* The fitted distribution of a row, its own parameter at the maximum of the likelihood. */
GfOutcome gf_fit_get_outcome (const GfFit *self, gsize i);

/* One of the family's shapes, which it must have; infinite if the likelihood rises for ever. */
double gf_fit_get_shape (const GfFit *self, guint index);

/* For one copy of each row (frequencies are not multiplied in), and with a dispersion of 1 if
 * the fit is GF_FIT_SCALED. All are computed on first use and lent. */
typedef enum
{
  GF_ROWS_SCORE,  /* d log-likelihood / d eta of the mean */
  GF_ROWS_WEIGHT, /* Its expected information: the working weight. */
  GF_ROWS_LEVERAGE,
  GF_ROWS_PEARSON,  /* Residual. */
  GF_ROWS_DEVIANCE, /* Residual. */
} GfRowValues;

const double *gf_fit_get_rows (const GfFit *self, GfRowValues which, GfProgress *progress,
                               GError **error);

/* The model-based covariance of the mean's working coefficients, rank x rank. */
const double *gf_fit_get_working_covariance (const GfFit *self);

/* How many parameters the objective has, which is the length of a gradient. */
guint gf_fit_get_size (const GfFit *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfFit, gf_fit_unref)
