#include "model/family/gf-vector.h"

#include "base/gf-simd.h"

#include <math.h>

GF_VECTORISED void
gf_vector_exp (const double *restrict x, gsize n, double *restrict out)
{
  for (gsize i = 0; i < n; i++)
    out[i] = exp (x[i]);
}

GF_VECTORISED void
gf_vector_log (const double *restrict x, gsize n, double *restrict out)
{
  for (gsize i = 0; i < n; i++)
    out[i] = log (x[i]);
}

GF_VECTORISED void
gf_vector_log1p (const double *restrict x, gsize n, double *restrict out)
{
  for (gsize i = 0; i < n; i++)
    out[i] = log1p (x[i]);
}

GF_VECTORISED void
gf_vector_erfc (const double *restrict x, gsize n, double *restrict out)
{
  for (gsize i = 0; i < n; i++)
    out[i] = erfc (x[i]);
}

GF_VECTORISED double
gf_vector_reach (const double *x, gsize n, double centre)
{
  double reach = 0;

  for (gsize i = 0; i < n; i++)
    reach = fmax (reach, fabs (x[i] - centre));
  return reach;
}

GF_VECTORISED double
gf_vector_sum (const double *x, gsize n)
{
  double sum = 0;

  for (gsize i = 0; i < n; i++)
    sum += x[i];
  return sum;
}
