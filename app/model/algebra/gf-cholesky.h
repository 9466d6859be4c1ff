/* The Cholesky factor of a symmetric matrix that may be singular. A column that the earlier ones
 * explain is set aside, and counts as zero in every solution. */
#pragma once

#include <glib.h>

typedef struct _GfCholesky GfCholesky;

/* Reads the lower triangle of the row-major @matrix. A column is set aside when its pivot is no
 * more than @tolerance times its diagonal element. */
GfCholesky *gf_cholesky_new (const double *matrix, guint n, double tolerance);

/* Also sets a column aside when its pivot is no more than its entry in @floors. */
GfCholesky *gf_cholesky_new_with_floors (const double *matrix, guint n, double tolerance,
                                         const double *floors);

/* Sets the @barred columns aside whatever their pivots. */
GfCholesky *gf_cholesky_new_without (const double *matrix, guint n, double tolerance,
                                     const gboolean *barred);
void gf_cholesky_free (GfCholesky *self);

guint gf_cholesky_get_rank (const GfCholesky *self);
gboolean gf_cholesky_is_kept (const GfCholesky *self, guint column);
double gf_cholesky_get_log_determinant (const GfCholesky *self);

/* What is left of the column's diagonal element after the earlier columns. */
double gf_cholesky_get_pivot (const GfCholesky *self, guint column);

/* For a column set aside for its pivot: the n coefficients that best rebuild it from the earlier
 * columns kept. */
void gf_cholesky_regress (const GfCholesky *self, guint column, double *out);

/* Replaces b by the solution of A x = b, and returns b' x. */
double gf_cholesky_solve (const GfCholesky *self, double *vector);

/* The inverse, n x n, handed over. */
double *gf_cholesky_invert (const GfCholesky *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfCholesky, gf_cholesky_free)
