#include "model/fit/gf-variance-error.h"

#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"

#include <math.h>

#define LEAST_SHARE_LEFT 0.1

void
gf_variance_error_free (GfVarianceError *self)
{
  g_free (self->slopes);
  g_free (self->covariance);
  g_free (self->bias);
  g_free (self->excess);
  g_free (self);
}

/* Scaled so that, for a Gaussian model with one variance, this is exactly the t test. */
double
gf_variance_error_get_df (const GfVarianceError *self, const double *gradient, double variance,
                          double *inflation)
{
  gsize p = self->size, q = self->n_variances;
  g_autofree double *slopes = g_new (double, q + 1);
  double left = 1, df;

  *inflation = self->inflation;
  if (q == 0 || gf_products_dot (gradient, gradient, p) == 0)
    return self->df;
  for (gsize j = 0; j < q; j++)
    slopes[j] = gf_matrix_form (self->slopes + j * p * p, p, p, gradient, gradient) / variance;
  if (self->bias != NULL)
    left = CLAMP (1 - gf_products_dot (slopes, self->bias, q), LEAST_SHARE_LEFT, 1);
  *inflation = 1 / left;
  if (self->excess != NULL)
    *inflation *= 1 + fmax (gf_matrix_form (self->excess, p, p, gradient, gradient) / variance, 0);
  df = fmax (2 * left / gf_matrix_form (self->covariance, q, q, slopes, slopes), 1);
  return self->always ? fmin (df, self->df) : df;
}
