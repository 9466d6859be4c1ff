#include "model/algebra/gf-matrix.h"

#include "model/algebra/gf-products.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_linalg.h>

void
gf_matrix_apply (const double *matrix, gsize n, gsize stride, const double *x, double *out)
{
  cblas_dgemv (CblasRowMajor, CblasNoTrans, (int) n, (int) n, 1, matrix, (int) MAX (stride, 1), x,
               1, 0, out, 1);
}

double
gf_matrix_form (const double *matrix, gsize n, gsize stride, const double *a, const double *b)
{
  double sum = 0;

  for (gsize j = 0; j < n; j++)
    if (a[j] != 0)
      sum += a[j] * gf_products_dot (matrix + j * stride, b, n);
  return sum;
}

double *
gf_matrix_multiply (const double *a, const double *b, gsize n)
{
  double *product = g_new0 (double, n *n + 1);
  int size = (int) n, stride = MAX (size, 1);

  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, size, size, size, 1, a, stride, b, stride,
               0, product, stride);
  return product;
}

double *
gf_matrix_sandwich (const double *a, const double *b, gsize n)
{
  g_autofree double *half = gf_matrix_multiply (a, b, n);

  return gf_matrix_multiply (half, a, n);
}

double *
gf_matrix_dup_block (const double *matrix, gsize n, gsize start, gsize size)
{
  double *block = g_new (double, size *size + 1);

  for (gsize i = 0; i < size; i++)
    memcpy (block + i * size, matrix + (start + i) * n + start, size * sizeof (double));
  return block;
}

/* A large matrix of this kind is mostly 0, and walking down its columns is slow. */
void
gf_matrix_gather (const double *lower, gsize stride, const guint *places, gsize n, double *out)
{
  memset (out, 0, n * n * sizeof (double));
  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j <= i; j++)
      {
        double entry = lower[MAX (places[i], places[j]) * stride + MIN (places[i], places[j])];

        if (entry != 0)
          out[i * n + j] = out[j * n + i] = entry;
      }
}

double *
gf_matrix_invert (const double *matrix, gsize n, double *log_determinant)
{
  double *inverse = g_memdup2 (matrix, n * n * sizeof (double));
  gsl_matrix_view view = gsl_matrix_view_array (inverse, n, n);
  gsl_permutation *order = gsl_permutation_alloc (n);

  gsl_linalg_LU_decomp (&view.matrix, order, &(int){ 0 });
  if (log_determinant != NULL)
    *log_determinant = gsl_linalg_LU_lndet (&view.matrix);
  gsl_linalg_LU_invx (&view.matrix, order);
  gsl_permutation_free (order);
  return inverse;
}
