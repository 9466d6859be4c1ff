/* Products with a symmetric n x n matrix, such as a covariance. */
#pragma once

#include <glib.h>
#include <gsl/gsl_cblas.h>

/* M a, handed over. */
static inline double *
gf_symmetric_apply (const double *matrix, gsize n, const double *a)
{
  double *product = g_new0 (double, n + 1);

  cblas_dsymv (CblasRowMajor, CblasLower, (int) n, 1, matrix, MAX ((int) n, 1), a, 1, 0, product,
               1);
  return product;
}

/* a' M b */
static inline double
gf_symmetric_form (const double *matrix, gsize n, const double *a, const double *b)
{
  g_autofree double *product = gf_symmetric_apply (matrix, n, a);

  return cblas_ddot ((int) n, product, 1, b, 1);
}
