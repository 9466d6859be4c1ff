/* The model matrix of one formula on one sample. It is never stored: each operation walks the
 * table's columns in row blocks, on all cores. Immutable.
 *
 * The named columns are those that users see coefficients for. Arithmetic happens on working
 * columns, X below: as many as the rank, well conditioned, and spanning the same space.
 * Vectors over rows follow the sample's order; matrices are row-major; NULL weights are all 1.
 * Functions that return an array hand it over. */
#pragma once

#include "model/spec/gf-sample.h"

typedef struct _GfDesign GfDesign;

#define GF_INTERCEPT_TERM (-1)

/* Learns levels and knots from the sample, with @freq (or NULL), and finds the aliased columns. */
GfDesign *gf_design_new (const GfFormula *formula, GfSample *sample, const double *freq,
                         GfProgress *progress, GError **error);
GfDesign *gf_design_ref (GfDesign *self);
void gf_design_unref (GfDesign *self);

gsize gf_design_get_n_rows (const GfDesign *self);
guint gf_design_get_rank (const GfDesign *self);

/* Whether some combination of the columns is constant, with an intercept or without. */
gboolean gf_design_spans_constant (const GfDesign *self);

guint gf_design_get_n_named (const GfDesign *self);
const char *gf_design_get_name (const GfDesign *self, guint named);
gboolean gf_design_is_aliased (const GfDesign *self, guint named);

/* The position of the column's term in the formula, or GF_INTERCEPT_TERM. */
int gf_design_get_term (const GfDesign *self, guint named);

/* The n_named x rank matrix that turns working coefficients into named ones. */
const double *gf_design_get_basis (const GfDesign *self);

/* The sum of the offsets for each row, or NULL. */
const double *gf_design_get_offset (const GfDesign *self);

/* The levels that a categorical variable has in the sample, reference first; NULL for a number. */
const char *const *gf_design_get_levels (const GfDesign *self, const GfVariable *variable);

/* X' W X, rank x rank. */
double *gf_design_gram (const GfDesign *self, const double *weights, GfProgress *progress,
                        GError **error);

/* X' W z for each of @n_vectors vectors over the rows, n_vectors x rank. */
double *gf_design_cross (const GfDesign *self, const double *weights, const double *const *vectors,
                         guint n_vectors, GfProgress *progress, GError **error);

/* X b, without the offset. */
double *gf_design_apply (const GfDesign *self, const double *coefficients, GfProgress *progress,
                         GError **error);

/* x' M x for each row x, with @matrix symmetric and rank x rank. */
double *gf_design_quadratic (const GfDesign *self, const double *matrix, GfProgress *progress,
                             GError **error);

/* Writes the rows of X from @first on to @out, n_rows x rank. */
void gf_design_get_rows (const GfDesign *self, gsize first, gsize n_rows, double *out);

/* A 64-bit hash for each row; rows with equal predictor values and offsets get equal hashes. */
guint64 *gf_design_hash_rows (const GfDesign *self, GfProgress *progress, GError **error);

/* The log of the determinant that turns working coefficients into named ones. A restricted
 * likelihood depends on the units of the columns, and is quoted for the named. */
double gf_design_get_log_units (const GfDesign *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfDesign, gf_design_unref)
