/* A natural cubic spline basis: cubic between the knots, straight beyond them, and 0 at the first.
 * The columns are those of R's ns (), so the coefficients agree. */
#pragma once

#include <glib.h>

typedef struct _GfSpline GfSpline;

/* @knots has @n_columns + 1 strictly rising values, the two boundaries included. */
GfSpline *gf_spline_new (const double *knots, guint n_columns);
void gf_spline_free (GfSpline *self);

/* Writes @count columns from @first on, @stride apart. */
void gf_spline_evaluate (const GfSpline *self, double x, guint first, guint count, double *out,
                         gsize stride);
