/* GSL's factorisations stop at a singular matrix or reorder its columns; we need the order kept,
 * so that it is the later of two aliased terms that goes. */
#include "model/algebra/gf-cholesky.h"

#include "model/algebra/gf-products.h"

#include <math.h>

struct _GfCholesky
{
  gsize n;
  guint rank;
  double *lower;      /* L below its diagonal, row by row. */
  double *reciprocal; /* Of its diagonal; 0 for a column set aside. */
  double *pivots;
};

GfCholesky *
gf_cholesky_new_with_floors (const double *matrix, guint n, double tolerance, const double *floors)
{
  GfCholesky *self = g_new0 (GfCholesky, 1);

  self->n = n;
  self->lower = g_new (double, self->n *n + 1);
  self->reciprocal = g_new0 (double, n);
  self->pivots = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    {
      double *row = self->lower + i * n;
      double diagonal = matrix[i * n + i];

      for (gsize j = 0; j < i; j++)
        row[j] = (matrix[i * n + j] - gf_products_dot (row, self->lower + j * n, j))
                 * self->reciprocal[j];
      self->pivots[i] = diagonal - gf_products_dot (row, row, i);
      if (self->pivots[i] > tolerance * fabs (diagonal)
          && self->pivots[i] > (floors != NULL ? floors[i] : 0))
        {
          self->reciprocal[i] = 1 / sqrt (self->pivots[i]);
          self->rank++;
        }
    }
  return self;
}

GfCholesky *
gf_cholesky_new (const double *matrix, guint n, double tolerance)
{
  return gf_cholesky_new_with_floors (matrix, n, tolerance, NULL);
}

void
gf_cholesky_free (GfCholesky *self)
{
  g_free (self->lower);
  g_free (self->reciprocal);
  g_free (self->pivots);
  g_free (self);
}

guint
gf_cholesky_get_rank (const GfCholesky *self)
{
  return self->rank;
}

gboolean
gf_cholesky_is_kept (const GfCholesky *self, guint column)
{
  return self->reciprocal[column] > 0;
}

double
gf_cholesky_get_pivot (const GfCholesky *self, guint column)
{
  return self->pivots[column];
}

double
gf_cholesky_get_log_determinant (const GfCholesky *self)
{
  double sum = 0;

  for (guint i = 0; i < self->n; i++)
    if (gf_cholesky_is_kept (self, i))
      sum += log (self->pivots[i]);
  return sum;
}

/* Solves L x = b, where b is 0 before @first. */
static void
substitute_forwards (const GfCholesky *self, gsize first, double *vector)
{
  for (gsize i = first; i < self->n; i++)
    vector[i] =
        (vector[i] - gf_products_dot (self->lower + i * self->n + first, vector + first, i - first))
        * self->reciprocal[i];
}

/* Solves L' x = b in the first @count columns. */
static void
substitute_backwards (const GfCholesky *self, gsize count, double *restrict vector)
{
  for (gsize i = count; i-- > 0;)
    {
      const double *restrict row = self->lower + i * self->n;
      double x = vector[i] *= self->reciprocal[i];

      for (gsize j = 0; j < i; j++)
        vector[j] -= x * row[j];
    }
}

void
gf_cholesky_regress (const GfCholesky *self, guint column, double *out)
{
  for (gsize j = 0; j < self->n; j++)
    out[j] = j < column ? self->lower[column * self->n + j] : 0;
  substitute_backwards (self, column, out);
}

double
gf_cholesky_solve (const GfCholesky *self, double *vector)
{
  double product;

  substitute_forwards (self, 0, vector);
  product = gf_products_dot (vector, vector, self->n);
  substitute_backwards (self, self->n, vector);
  return product;
}

double *
gf_cholesky_invert (const GfCholesky *self)
{
  gsize n = self->n;
  g_autofree double *columns = g_new0 (double, n *n + 1); /* Those of the inverse of L. */
  double *inverse = g_new (double, n *n + 1);

  for (gsize i = 0; i < n; i++)
    {
      double *column = columns + i * n;

      column[i] = 1;
      substitute_forwards (self, i, column);
      for (gsize j = 0; j <= i; j++)
        inverse[i * n + j] = inverse[j * n + i] =
            gf_products_dot (column + i, columns + j * n + i, n - i);
    }
  return inverse;
}
