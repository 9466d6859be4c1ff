/* GSL factorises, solves and inverts. But it stops at a singular matrix or reorders its columns,
 * and we need the order kept, so that it is the later of two aliased terms that goes. So where GSL
 * meets a weak pivot, the columns are searched one by one.
 *
 * A category's levels share no row, so their block of an information matrix is diagonal. A large
 * one is eliminated first, which leaves GSL only the small Schur complement. */
#include "model/algebra/gf-cholesky.h"

#include "model/algebra/gf-products.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

#define LEAST_DIAGONAL_BLOCK 64

struct _GfCholesky
{
  gsize n;
  guint rank;

  /* L, in which a column set aside is one of the identity matrix. The row of L that such a column
   * would have had stands above the diagonal. */
  double *lower;
  double *pivots;
  gboolean *kept;

  /* Or, in place of L: a diagonal block D, whose entries are its pivots; D⁻¹ times its rows of the
   * other columns; and the factor of what it leaves of those. */
  gsize first, count;
  double *coupling;
  GfCholesky *rest;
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

  memcpy (self->lower, matrix, n * n * sizeof (double));
  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; is_barred (floors, i) && j < n; j++)
      self->lower[i * n + j] = self->lower[j * n + i] = i == j;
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

static void
find_diagonal_block (GfCholesky *self, const double *matrix)
{
  for (gsize i = 0, first = 0; i < self->n; i++)
    {
      gsize clear = i;

      while (clear > first && matrix[i * self->n + clear - 1] == 0)
        clear--;
      first = clear;
      if (i + 1 - first > self->count)
        {
          self->first = first;
          self->count = i + 1 - first;
        }
    }
}

/* The position of the @k-th column outside the diagonal block. */
static gsize
get_other (const GfCholesky *self, gsize k)
{
  return k < self->first ? k : k + self->count;
}

/* Returns FALSE if some column has to be set aside that is neither barred nor all 0. */
static gboolean
eliminate_block (GfCholesky *self, const double *matrix, double tolerance, const double *floors)
{
  gsize n = self->n, m = n - self->count;
  g_autofree double *rows = g_new (double, self->count *m + 1), *schur = g_new (double, m *m + 1);
  g_autofree gboolean *barred = g_new (gboolean, m + 1);

  self->coupling = g_new (double, self->count *m + 1);
  for (gsize d = 0, i = self->first; d < self->count; d++, i++)
    {
      self->pivots[i] = matrix[i * n + i];
      keep_if_strong (self, matrix, i, tolerance, floors);
      for (gsize k = 0; k < m; k++)
        {
          double entry = matrix[MAX (i, get_other (self, k)) * n + MIN (i, get_other (self, k))];

          if (!self->kept[i] && !is_barred (floors, i) && (entry != 0 || self->pivots[i] != 0))
            return FALSE;
          rows[d * m + k] = entry;
          self->coupling[d * m + k] = self->kept[i] ? entry / self->pivots[i] : 0;
        }
    }
  for (gsize k = 0; k < m; k++)
    {
      barred[k] = is_barred (floors, get_other (self, k));
      for (gsize j = 0; j <= k; j++)
        schur[k * m + j] = schur[j * m + k] = matrix[get_other (self, k) * n + get_other (self, j)];
    }
  if (m > 0)
    cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, (int) m, (int) m, (int) self->count, -1,
                 rows, (int) m, self->coupling, (int) m, 1, schur, (int) m);
  self->rest = gf_cholesky_new_without (schur, m, 0, barred);
  for (gsize k = 0; k < m; k++)
    {
      self->pivots[get_other (self, k)] = self->rest->pivots[k];
      if (!keep_if_strong (self, matrix, get_other (self, k), tolerance, floors) && !barred[k])
        return FALSE;
    }
  return TRUE;
}

GfCholesky *
gf_cholesky_new_with_floors (const double *matrix, guint n, double tolerance, const double *floors)
{
  GfCholesky *self = g_new0 (GfCholesky, 1);

  self->n = n;
  self->pivots = g_new (double, n);
  self->kept = g_new (gboolean, n);
  find_diagonal_block (self, matrix);
  if (self->count >= LEAST_DIAGONAL_BLOCK && eliminate_block (self, matrix, tolerance, floors))
    return self;

  g_clear_pointer (&self->rest, gf_cholesky_free);
  self->rank = 0;
  self->lower = g_new (double, self->n *n + 1);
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
  g_autofree double *floors = g_new0 (double, n + 1);

  for (guint j = 0; j < n; j++)
    floors[j] = barred[j] ? HUGE_VAL : 0;
  return gf_cholesky_new_with_floors (matrix, n, tolerance, floors);
}

void
gf_cholesky_free (GfCholesky *self)
{
  g_clear_pointer (&self->rest, gf_cholesky_free);
  g_free (self->coupling);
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
    out[j] = j < column && self->rest == NULL ? self->lower[j * self->n + column] : 0;
  if (self->rest == NULL)
    substitute (self, CblasTrans, column, out);
}

static double
solve_by_blocks (const GfCholesky *self, double *vector)
{
  gsize m = self->rest->n;
  g_autofree double *others = g_new0 (double, m + 1);
  double *own = vector + self->first, product = 0;

  for (gsize k = 0; k < m; k++)
    others[k] = vector[get_other (self, k)];
  for (gsize d = 0; d < self->count; d++)
    {
      double solved = own[d] != 0 ? own[d] / self->pivots[self->first + d] : 0;

      for (gsize k = 0; k < m; k++)
        others[k] -= own[d] * self->coupling[d * m + k];
      product += own[d] * solved;
      own[d] = solved;
    }
  product += gf_cholesky_solve (self->rest, others);
  for (gsize d = 0; d < self->count; d++)
    own[d] -= gf_products_dot (self->coupling + d * m, others, m);
  for (gsize k = 0; k < m; k++)
    vector[get_other (self, k)] = others[k];
  return product;
}

/* With S the Schur complement and E = [I; -coupling], the inverse is E S⁻¹ E' plus D⁻¹. */
static double *
invert_by_blocks (const GfCholesky *self)
{
  gsize n = self->n, m = self->rest->n;
  g_autofree double *small = gf_cholesky_invert (self->rest);
  g_autofree double *spread = g_new0 (double, 2 * n * m + 1);
  double *half = spread + n * m, *inverse = g_new0 (double, n *n);

  for (gsize k = 0; k < m; k++)
    spread[get_other (self, k) * m + k] = 1;
  for (gsize k = 0; k < self->count * m; k++)
    spread[self->first * m + k] = -self->coupling[k];
  if (m > 0)
    {
      cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, (int) n, (int) m, (int) m, 1, spread,
                   (int) m, small, (int) m, 0, half, (int) m);
      cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, (int) n, (int) n, (int) m, 1, half,
                   (int) m, spread, (int) m, 0, inverse, (int) n);
    }
  for (gsize i = self->first; i < self->first + self->count; i++)
    inverse[i * n + i] += self->kept[i] ? 1 / self->pivots[i] : 0;
  return inverse;
}

double
gf_cholesky_solve (const GfCholesky *self, double *vector)
{
  double product;

  for (gsize j = 0; j < self->n; j++)
    vector[j] = self->kept[j] ? vector[j] : 0;
  if (self->rest != NULL)
    return solve_by_blocks (self, vector);
  substitute (self, CblasNoTrans, self->n, vector);
  product = gf_products_dot (vector, vector, self->n);
  substitute (self, CblasTrans, self->n, vector);
  return product;
}

double *
gf_cholesky_invert (const GfCholesky *self)
{
  gsize n = self->n;
  double *inverse;

  if (self->rest != NULL)
    return invert_by_blocks (self);
  inverse = g_memdup2 (self->lower, (n * n + 1) * sizeof (double));
  if (n > 0)
    {
      gsl_matrix_view view = gsl_matrix_view_array (inverse, n, n);

      gsl_linalg_cholesky_invert (&view.matrix);
    }
  for (gsize j = 0; j < n; j++)
    inverse[j * n + j] *= self->kept[j];
  return inverse;
}
