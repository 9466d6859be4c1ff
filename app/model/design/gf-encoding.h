/* How a formula's variables become columns: levels, knots, centres and scales, learnt once from
 * a sample and reused for every refit and prediction. Immutable once made.
 *
 * Each named column has a base column, which is the same but for an exact power-of-two scale and,
 * in a main effect beside an intercept, a shift of the variable to near its median. */
#pragma once

#include "model/design/gf-model-frame.h"
#include "model/design/gf-spline.h"

/* 113 bits, for the few sums that need them. */
#ifdef __SIZEOF_FLOAT128__
typedef __float128 GfWide;
#else
typedef long double GfWide;
#endif

/* Whether no bit is set, as after memset (). Comparing such numbers is slow. */
static inline gboolean
gf_wide_is_blank (const GfWide *value)
{
  static const char blank[sizeof *value];

  return memcmp ((const char *) value, blank, sizeof blank) == 0;
}

typedef struct
{
  GStrv levels; /* The reference first; NULL for a number. */
  guint width;  /* How many levels, powers or spline columns. */
  double centre, scale;
  GfSpline *spline;
} GfCoding;

/* A variable within a term. Its index runs over its levels or columns, from @first. */
typedef struct
{
  guint variable;
  guint first; /* 1 where the reference level has no column. */
  guint width;
  guint stride; /* The first variable varies fastest. */
  double centre;
} GfOperand;

/* The intercept is a term with no operands. */
typedef struct
{
  int term;
  guint n_operands;
  GfOperand *operands;
  guint first; /* Named column. */
  guint width;
  guint n_cells; /* Combinations of levels; 1 without any category. */
  gboolean has_numbers;

  /* A term of many cells is sparse: each row has a value in one cell only, and only that is kept.
   */
  gboolean sparse;
  guint place; /* Of its first column among the dense ones, or among the sparse ones. */
} GfTermLayout;

typedef struct
{
  guint n_variables;
  GfCoding *codings;
  guint n_layouts;
  GfTermLayout *layouts;
  guint n_named, n_dense, n_sparse;
  guint n_slots; /* Sparse values in a row. */
  GStrv names;
  guint *layout_of; /* By named column. */
} GfEncoding;

/* Also fills in the levels of @frame. */
GfEncoding *gf_encoding_new (const GfFormula *formula, GfModelFrame *frame, const GfSample *sample,
                             const double *freq, GfProgress *progress, GError **error);
GfEncoding *gf_encoding_ref (GfEncoding *self);
void gf_encoding_unref (GfEncoding *self);

/* For the maker of a tangent, before the encoding is shared: takes away the terms' columns; and
 * adds a column called @name, or one for each level of a @variable that is not -1. */
void gf_encoding_clear_columns (GfEncoding *self);
gboolean gf_encoding_add_columns (GfEncoding *self, const char *name, int variable, GError **error);

/* Fills in the levels of a frame on another table. */
gboolean gf_encoding_adopt (const GfEncoding *self, GfModelFrame *frame, GError **error);

/* Turns coefficients of the base columns into those of the named ones, in place. */
void gf_encoding_to_named (const GfEncoding *self, GfWide *coefficients);

/* The level, or the power less one, or the spline column, that @column of a term takes. */
static inline guint
gf_operand_get_index (const GfOperand *self, guint column)
{
  return self->first + column / self->stride % self->width;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfEncoding, gf_encoding_unref)
