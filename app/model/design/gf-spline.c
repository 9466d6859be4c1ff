#include "model/design/gf-spline.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_bspline.h>
#include <gsl/gsl_linalg.h>

#define ORDER 4

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_matrix, gsl_matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_vector, gsl_vector_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_bspline_workspace, gsl_bspline_free)

/* Piece i lies below knot i, and the last above them all. Each is kept as a polynomial about a
 * point of its own, which any thread can evaluate; GSL's workspace is not for sharing. */
struct _GfSpline
{
  guint n_columns;
  double *knots;
  double *origins;
  double (*terms)[ORDER]; /* By piece, then column. */
};

/* The derivatives at @x of every B-spline but the first. */
static gsl_vector_view
derive (gsl_bspline_workspace *splines, double x, guint order, gsl_matrix *scratch)
{
  gsl_bspline_deriv_eval (x, ORDER - 1, scratch, splines);
  return gsl_matrix_subcolumn (scratch, order, 1, scratch->size1 - 1);
}

GfSpline *
gf_spline_new (const double *knots, guint n_columns)
{
  gsl_vector_const_view breaks = gsl_vector_const_view_array (knots, n_columns + 1);
  g_autoptr (gsl_bspline_workspace) splines = gsl_bspline_alloc (ORDER, n_columns + 1);
  g_autoptr (gsl_matrix) scratch = gsl_matrix_alloc (n_columns + 3, ORDER);
  g_autoptr (gsl_matrix) constraints = gsl_matrix_alloc (n_columns + 2, 2);
  g_autoptr (gsl_vector) tau = gsl_vector_alloc (2);
  GfSpline *self = g_new0 (GfSpline, 1);

  self->n_columns = n_columns;
  self->knots = g_memdup2 (knots, (n_columns + 1) * sizeof (double));
  self->origins = g_new (double, n_columns + 2);
  self->terms = g_malloc0_n ((n_columns + 2) * n_columns, sizeof *self->terms);

  /* The basis is what is orthogonal to the second derivatives at the two boundaries. */
  gsl_bspline_knots (&breaks.vector, splines);
  for (guint end = 0; end < 2; end++)
    {
      gsl_vector_view bends = derive (splines, knots[end * n_columns], 2, scratch);

      gsl_matrix_set_col (constraints, end, &bends.vector);
    }
  gsl_linalg_QR_decomp (constraints, tau);

  for (guint piece = 0; piece < n_columns + 2; piece++)
    {
      guint below = MAX (piece, 1) - 1, above = MIN (piece, n_columns);
      double factorial = 1;

      self->origins[piece] = knots[below] + (knots[above] - knots[below]) / 2;
      for (guint order = 0; order < (below == above ? 2 : ORDER); factorial *= ++order)
        {
          gsl_vector_view values = derive (splines, self->origins[piece], order, scratch);

          gsl_linalg_QR_QTvec (constraints, tau, &values.vector);
          for (guint column = 0; column < n_columns; column++)
            self->terms[piece * n_columns + column][order] =
                gsl_vector_get (&values.vector, column + 2) / factorial;
        }
    }
  return self;
}

void
gf_spline_free (GfSpline *self)
{
  g_free (self->knots);
  g_free (self->origins);
  g_free (self->terms);
  g_free (self);
}

void
gf_spline_evaluate (const GfSpline *self, double x, guint first, guint count, double *out,
                    gsize stride)
{
  guint piece = 0;

  for (guint left = self->n_columns + 1; left > 1; left -= left / 2)
    piece += x > self->knots[piece + left / 2 - 1] ? left / 2 : 0;
  piece += x > self->knots[piece];
  x -= self->origins[piece];
  for (gsize k = 0; k < count; k++)
    {
      const double *terms = self->terms[piece * self->n_columns + first + k];

      out[k * stride] = terms[0] + x * (terms[1] + x * (terms[2] + x * terms[3]));
    }
}
