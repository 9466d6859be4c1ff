/* A standard error rests on variances that were themselves estimated. This is what is needed to
 * allow for that: their bias, and Satterthwaite's (1946) degrees of freedom. */
#pragma once

#include <glib.h>

typedef struct
{
  /* For any estimate that the matrices do not cover. A df of 0 means that nothing is needed. */
  double df, inflation;

  guint size;         /* The leading parameters, whose covariance Φ the matrices are about. */
  guint n_variances;  /* The parameters γ that Φ depends on. */
  double *slopes;     /* dΦ/dγ: size x size for each. */
  double *covariance; /* Of γ. */
  double *bias;       /* How far γ falls short on average; or NULL. */
  double *excess;     /* What Φ leaves out because γ is not known; or NULL. */

  /* The df are given even where z would do, and the errors themselves are inflated. */
  gboolean always;
} GfVarianceError;

void gf_variance_error_free (GfVarianceError *self);

/* The df of the estimate with this @gradient and @variance, and by what to inflate the variance. */
double gf_variance_error_get_df (const GfVarianceError *self, const double *gradient,
                                 double variance, double *inflation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfVarianceError, gf_variance_error_free)
