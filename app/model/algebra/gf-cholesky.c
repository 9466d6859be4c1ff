/* GSL factorises, solves and inverts. But it stops at a singular matrix or reorders its columns,
 * and we need the order kept, so that it is the later of two aliased terms that goes. So where GSL
 * meets a weak pivot, the columns are searched one by one. */
#include "model/algebra/gf-cholesky.h"

#include "model/algebra/gf-products.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

struct _GfCholesky
{
  gsize n;
  guint rank;

  /* L, in which a column set aside is one of the identity matrix. The row of L that such a column
   * would have had stands above the diagonal. */
  double *lower;
  double *pivots;
  gboolean *kept;
};

static gboolean
keep_if_strong (GfCholesky *self, const double *matrix, gsize i, double tolerance,
                const double *floors)
{
  self->kept[i] = self->pivots[i] > tolerance * fabs (matrix[i * self->n + i])
                  && self->pivots[i] > (floors != NULL ? floors[i] : 0);
  self->rank += self->kept[i];
  return self->kept[i];
}

static gboolean
is_barred (const double *floors, gsize i)
{
  return floors != NULL && isinf (floors[i]);
}

/* Returns FALSE if some column that is not barred from the start has to be set aside. */
static gboolean
factorise_whole (GfCholesky *self, const double *matrix, double tolerance, const double *floors)
{
  gsize n = self->n;
  gsl_matrix_view view = gsl_matrix_view_array (self->lower, n, n);

  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j <= i; j++)
      self->lower[i * n + j] =
          is_barred (floors, i) || is_barred (floors, j) ? i == j : matrix[i * n + j];
  if (gsl_linalg_cholesky_decomp1 (&view.matrix) != GSL_SUCCESS)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    {
      self->pivots[i] = self->lower[i * n + i] * self->lower[i * n + i];
      if (!keep_if_strong (self, matrix, i, tolerance, floors) && !is_barred (floors, i))
        return FALSE;
    }
  return TRUE;
}

static void
search_columns (GfCholesky *self, const double *matrix, double tolerance, const double *floors)
{
  gsize n = self->n;

  self->rank = 0;
  for (gsize i = 0; i < n; i++)
    {
      double *row = self->lower + i * n;

      for (gsize j = 0; j < i; j++)
        row[j] = self->kept[j] ? (matrix[i * n + j] - gf_products_dot (row, self->lower + j * n, j))
                                     / self->lower[j * n + j]
                               : 0;
      self->pivots[i] = matrix[i * n + i] - gf_products_dot (row, row, i);
      row[i] = keep_if_strong (self, matrix, i, tolerance, floors) ? sqrt (self->pivots[i]) : 1;
      for (gsize j = 0; j < i && !self->kept[i]; j++)
        {
          self->lower[j * n + i] = row[j];
          row[j] = 0;
        }
    }
}

GfCholesky *
gf_cholesky_new_with_floors (const double *matrix, guint n, double tolerance, const double *floors)
{
  GfCholesky *self = g_new0 (GfCholesky, 1);

  self->n = n;
  self->lower = g_new (double, self->n *n + 1);
  self->pivots = g_new (double, n);
  self->kept = g_new (gboolean, n);
  if (n > 0 && !factorise_whole (self, matrix, tolerance, floors))
    search_columns (self, matrix, tolerance, floors);
  return self;
}

GfCholesky *
gf_cholesky_new (const double *matrix, guint n, double tolerance)
{
  return gf_cholesky_new_with_floors (matrix, n, tolerance, NULL);
}

GfCholesky *
gf_cholesky_new_without (const double *matrix, guint n, double tolerance, const gboolean *barred)
{
  g_autofree double *floors = g_new (double, n + 1);

  for (guint j = 0; j < n; j++)
    floors[j] = barred[j] ? HUGE_VAL : 0;
  return gf_cholesky_new_with_floors (matrix, n, tolerance, floors);
}

void
gf_cholesky_free (GfCholesky *self)
{
  g_free (self->lower);
  g_free (self->pivots);
  g_free (self->kept);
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
  return self->kept[column];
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
    if (self->kept[i])
      sum += log (self->pivots[i]);
  return sum;
}

/* Solves L x = b or L' x = b in the first @count columns. */
static void
substitute (const GfCholesky *self, CBLAS_TRANSPOSE_t transpose, gsize count, double *vector)
{
  if (count > 0)
    cblas_dtrsv (CblasRowMajor, CblasLower, transpose, CblasNonUnit, (int) count, self->lower,
                 (int) self->n, vector, 1);
}

void
gf_cholesky_regress (const GfCholesky *self, guint column, double *out)
{
  for (gsize j = 0; j < self->n; j++)
    out[j] = j < column ? self->lower[j * self->n + column] : 0;
  substitute (self, CblasTrans, column, out);
}

double
gf_cholesky_solve (const GfCholesky *self, double *vector)
{
  double product;

  for (gsize j = 0; j < self->n; j++)
    vector[j] = self->kept[j] ? vector[j] : 0;
  substitute (self, CblasNoTrans, self->n, vector);
  product = gf_products_dot (vector, vector, self->n);
  substitute (self, CblasTrans, self->n, vector);
  return product;
}

double *
gf_cholesky_invert (const GfCholesky *self)
{
  gsize n = self->n;
  double *inverse = g_memdup2 (self->lower, (n * n + 1) * sizeof (double));

  if (n > 0)
    {
      gsl_matrix_view view = gsl_matrix_view_array (inverse, n, n);

      gsl_linalg_cholesky_invert (&view.matrix);
    }
  for (gsize j = 0; j < n; j++)
    inverse[j * n + j] *= self->kept[j];
  return inverse;
}
