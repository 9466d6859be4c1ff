/* The inner loops of the linear algebra. A panel is a run of columns GF_STRIDE apart, each with
 * @n values, where @n is a multiple of GF_LANES. */
#pragma once

#include "model/family/gf-link.h"

/* Not a power of two, or the columns would compete for the same cache lines. */
#define GF_STRIDE (GF_BLOCK + 8)

/* Of any length. */
double gf_products_dot (const double *a, const double *b, gsize n);

/* out = (values - centre) x scale, of any length. */
void gf_products_rescale (const double *values, gsize n, double centre, double scale, double *out);

/* Each column of @out is that of @panel times @weights. */
void gf_products_weigh (const double *panel, guint width, const double *weights, gsize n,
                        double *out);

/* Runs of the table that will be read next. Too many columns are read at once for the processor to
 * see them coming, so a product fetches them, last first, while it is busy. */
typedef struct
{
  const double **starts;
  guint n;
} GfAhead;

/* Adds a_i . b_j to out[i x stride + j]. With @lower, entries with j > i are left undefined. @ahead
 * may be NULL. */
void gf_products_cross (const double *a, guint a_width, const double *b, guint b_width, gsize n,
                        gboolean lower, double *out, gsize stride, GfAhead *ahead);

/* Column k of the panel @out becomes the sum over j of coefficients[k x stride + j] x column j. */
void gf_products_combine (const double *panel, guint width, const double *coefficients,
                          guint n_vectors, gsize stride, gsize n, double *out);

/* For each slot and row, adds the row of @panel, times the slot's value, to the row of @out that
 * the slot's place names. @values is a panel; @places has GF_BLOCK entries for each slot. */
void gf_products_scatter (const double *panel, guint width, const double *values,
                          const guint *places, guint n_slots, gsize n, double *out, gsize stride);
