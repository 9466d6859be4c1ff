#pragma once

#include <glib.h>

/* a' M b, for the symmetric n x n @matrix. */
static inline double
gf_symmetric_form (const double *matrix, gsize n, const double *a, const double *b)
{
  double sum = 0;

  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j < n; j++)
      sum += a[i] * matrix[i * n + j] * b[j];
  return sum;
}
