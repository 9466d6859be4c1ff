/* A block of rows holds the dense base columns, then the derived ones, then the sparse ones; a
 * column's index in that order is its place. A derived column stands in for a base column that
 * the earlier ones nearly explain: it is what they leave unexplained. */
#pragma once

#include "model/design/gf-design.h"
#include "model/design/gf-encoding.h"

typedef struct _GfBlock GfBlock;
typedef struct _GfTangent GfTangent;

/* Stands in for the terms where the columns are a curve's derivatives at a point. It is the start
 * of an atomic rc box. */
struct _GfTangent
{
  void (*load) (const GfTangent *self, GfBlock *block); /* The columns, and the curve's values. */
  GDestroyNotify clear;
  guint width; /* Of the panel that it needs as room. */
  double *parameters;
  gboolean is_moving; /* It is being fitted, and X b stands for the curve's own values. */
};

struct _GfDesign
{
  const GfFormula *formula; /* Lent by the spec, which outlives the design. */
  GfEncoding *encoding;
  GfModelFrame *frame;

  guint rank;
  guint *sources; /* The named column behind each working one. */

  /* By named column: NULL, or the combination of base columns that replaces it. For an aliased
   * column, the combination that is zero. */
  double **combinations;
  gboolean *aliased;
  double *norms; /* Of the base columns, roughly. */

  guint n_derived;
  guint *derived;  /* Their named columns. */
  double *recipes; /* Their coefficients by place, n_derived x width. */
  guint width;     /* The number of places. */
  guint *places;   /* By working column. */

  double *basis;
  double *unit; /* The working coefficients that come closest to a column of ones. */
  gboolean spans_constant;
  GfTangent *tangent; /* Or NULL. */
};

/* For a tangent, which the caller then gives it: the named columns are the working ones. It counts
 * as spanning a constant, so that it is judged against the response's mean. */
GfDesign *gf_design_new_unranked (const GfFormula *formula, GfEncoding *encoding,
                                  GfModelFrame *frame);

/* The same columns with those of the @late terms taken last, so that holding the working
 * coefficients of those terms at zero leaves exactly the model without them. */
GfDesign *gf_design_new_reordered (const GfDesign *design, const gboolean *late, const double *freq,
                                   GfProgress *progress, GError **error);

/* The same working columns on all the rows of another table. Missing values give NAN, and unseen
 * levels count as the reference. A tangent's offset is what X b leaves of its curve. */
GfDesign *gf_design_new_for_table (const GfDesign *design, const GfTable *table,
                                   GfProgress *progress, GError **error);

/* The same working columns with the rows in another order. */
GfDesign *gf_design_new_permuted (const GfDesign *design, const guint32 *positions, GError **error);

/* Picks the working columns from the named ones, in the given @order. */
gboolean gf_design_find_rank (GfDesign *self, const guint *order, const double *freq,
                              GfProgress *progress, GError **error);

/* Works out the places and recipes, once the sources and combinations are set. */
void gf_design_arrange (GfDesign *self);
guint gf_design_get_base_place (const GfDesign *self, guint named);

/* From working coefficients to those by place. */
void gf_design_spread (const GfDesign *self, const double *working, double *by_place);

/* X' W X over every @stride-th block. */
double *gf_design_sample_gram (const GfDesign *self, const double *weights, guint stride,
                               GfProgress *progress, GError **error);

/* The finding that explains the aliased columns, or NULL. */
GfFinding *gf_design_explain_aliasing (const GfDesign *self);

/* Adds to @finding the table columns behind a named column. */
void gf_design_name_columns (const GfDesign *self, guint named, GfFinding *finding);

/* A weighted least-squares solution, in doubles. */
typedef struct
{
  const double *y, *sizes, *freq;
  const double *coefficients; /* Working ones. */
  double *covariance;         /* The inverse of X' W X, */
  double inflation;           /* and the largest variance inflation in it. */
  double total, residual;     /* The sums of squares of y, and of its residuals. */
} GfLeastSquares;

/* Sets @estimates to the named ones, right to their last digit, and mends the residual and the
 * covariance; or leaves all alone if the table is not small and doubles have lost next to nothing.
 */
gboolean gf_design_refine (const GfDesign *self, GfLeastSquares *solution, double **estimates,
                           GfProgress *progress, GError **error);

/* For each row of @other, made by gf_design_new_for_table (): an aliased named column of @self that
 * the row would need, plus 1; or 0 if the rows that were fitted can tell its prediction. */
guint16 *gf_design_find_inestimable (const GfDesign *self, const GfDesign *other,
                                     GfProgress *progress, GError **error);

/* Whether a category has a share in a named column, or in what makes it aliased. */
gboolean gf_design_has_levels (const GfDesign *self, guint named);
