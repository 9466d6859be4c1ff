/* Up to GF_BLOCK consecutive rows of a design. Vectors over its rows have room for n_padded
 * values, and the design is 0 in the padding. */
#pragma once

#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"

struct _GfBlock
{
  const GfDesign *design;
  gsize first, n, n_padded;
  guint n_dense;  /* Derived columns included. */
  double *dense;  /* A panel. */
  double *values; /* A panel with a column for each slot, */
  guint *places;  /* and the place that each value belongs to. */
  double *weighted;
  GfAhead *ahead;       /* The next block's numbers. */
  double *room;         /* For a tangent, */
  const double *curved; /* and its curve's values. */
};

GfBlock *gf_block_new (const GfDesign *design);
void gf_block_free (GfBlock *self);

void gf_block_load (GfBlock *self, gsize first, gsize n);

/* Copies the block's share of @values, or @otherwise if that is NULL, and fills the rest with @pad.
 */
void gf_block_gather (const GfBlock *self, const double *values, double otherwise, double pad,
                      double *out);

/* X b for each vector of coefficients by place, @stride apart, into the panel @out. */
void gf_block_combine (const GfBlock *self, const double *coefficients, guint n_vectors,
                       gsize stride, double *out);

/* Adds X' z, by place, for each column z of @panel to a row of @out. */
void gf_block_add_cross (const GfBlock *self, const double *panel, guint n_vectors, double *out,
                         gsize stride);

/* Adds X' W Z by place. For a block with itself, only the lower triangle is right. */
void gf_block_add_gram (GfBlock *self, const GfBlock *other, const double *weights, double *out,
                        gsize stride);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfBlock, gf_block_free)
