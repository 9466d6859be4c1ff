/* What the fitter needs of a family: its log-likelihood and derivatives on a block of rows. */
#pragma once

#include "model/family/gf-family.h"

#define GF_N_PAIRS (GF_N_PARTS * (GF_N_PARTS + 1) / 2)

/* Where the second derivative by parts @a and @b is kept, for @a >= @b. */
#define GF_PAIR(a, b) ((a) * ((a) + 1) / 2 + (b))

typedef struct
{
  gsize n; /* A multiple of GF_LANES. */
  const double *y;
  const double *size;
  const GfMeans *means;
  const double *log_own;  /* NULL when the family's parameter is not being fitted. */
  const double *zero_eta; /* NULL without a zero part. */
  gboolean expected;      /* Which information is wanted. */
  const double *shape_eta[GF_N_SHAPES];
  const double *lower, *upper; /* As in a GfObservation; NULL if every value is exact. */
} GfKernelInput;

/* The length, with what the compiler needs to know to leave out the scalar remainder loops. */
static inline gsize
gf_kernel_input_get_n (const GfKernelInput *rows)
{
  if (rows->n == 0 || rows->n > GF_BLOCK || rows->n % GF_LANES != 0)
    __builtin_unreachable ();
  return rows->n;
}

/* Derivatives are by mu, and by the linear predictors of the other parts. */
typedef struct
{
  /* The log-likelihood less the kernel's constant. With a mean alone, minus half the deviance. */
  double value[GF_BLOCK];
  double score[GF_N_PARTS][GF_BLOCK];
  double info[GF_N_PAIRS][GF_BLOCK];
} GfSlopes;

typedef enum
{
  GF_SUPPORT_REAL,
  GF_SUPPORT_POSITIVE,
  GF_SUPPORT_NON_NEGATIVE,
  GF_SUPPORT_OPEN_UNIT,
  GF_SUPPORT_CLOSED_UNIT,
} GfSupport;

struct _GfKernel
{
  GfSupport support;
  const GfLink *canonical;   /* With it, observed and expected information are the same. */
  gboolean reports_observed; /* Standard errors come from the observed information. */
  gboolean derives_bounds;   /* Else those rows' slopes are found from the family's tails. */

  void (*derive) (const GfKernelInput *rows, GfSlopes *out);
  double (*constant) (double y, double size);

  /* A first guess at the own parameter, from the response's mean and variance; with
   * GF_TRAIT_LIFETIMES, from those of its log. */
  double (*guess_own) (double mean, double variance);

  /* Where a constant own parameter does not move the mean's estimates: sets it to its maximum for
   * this deviance, and returns the log-likelihood there, less the constant. */
  double (*profile) (double deviance, const double *sizes, const double *freq, gsize n_rows,
                     double *own);
};

/* Runs the link and the kernel, and restates the derivatives of the mean as those of its linear
 * predictor. @eta has an entry for each part, NULL for those not fitted. */
void gf_family_derive (const GfFamily *self, const GfLink *link, const double *y,
                       const double *size, const double *const *eta, gsize n_padded,
                       gboolean expected, GfSlopes *out);

/* The same where some rows lie between bounds; with a NULL @lower, none do. What is expected
 * depends on how the bounds came about, so the positive part of what is observed stands in. */
void gf_family_derive_bounded (const GfFamily *self, const GfLink *link, const double *y,
                               const double *size, const double *lower, const double *upper,
                               const double *const *eta, gsize n_padded, gboolean expected,
                               GfSlopes *out);

/* The open interval in which the mean's linear predictor gives a mean that the family allows. */
void gf_family_get_eta_range (const GfFamily *self, const GfLink *link, double *least,
                              double *most);

extern const GfFamily gf_family_gaussian, gf_family_gamma, gf_family_invgauss, gf_family_binomial,
    gf_family_quasibinomial, gf_family_firth, gf_family_poisson, gf_family_quasipoisson,
    gf_family_negbin, gf_family_zip, gf_family_zinb, gf_family_beta, gf_family_lognormal,
    gf_family_weibull, gf_family_exponential, gf_family_loglogistic, gf_family_gumbel,
    gf_family_student, gf_family_tweedie, gf_family_betabinomial, gf_family_ordbeta,
    gf_family_hurdle;

/* These two have a likelihood of their own, and no derive (). */
extern const GfFamily gf_family_ordinal, gf_family_multinomial;
