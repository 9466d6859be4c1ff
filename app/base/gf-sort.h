#pragma once

#include "base/gf-progress.h"

/* The positions of @values in rising order, ties in their given order and NAN last. */
guint32 *gf_sort_order (const double *values, gsize n, GfProgress *progress, GError **error);

/* Values in rising order, each with how often it counts. */
typedef struct
{
  gsize n;
  double *values;
  double *counts; /* NULL means all 1. */
} GfSorted;

GfSorted *gf_sorted_new (const double *values, const double *counts, gsize n, GfProgress *progress,
                         GError **error);
void gf_sorted_free (GfSorted *self);

static inline double
gf_sorted_get_count (const GfSorted *self, gsize i)
{
  return self->counts != NULL ? self->counts[i] : 1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSorted, gf_sorted_free)

/* Sorts a short array of structs by the double at @offset in each, keeping ties in order. */
void gf_sort_by_member (GArray *array, gsize offset, gboolean falling);

/* The quantile of @n rising values, interpolated as R does by default (type 7). */
double gf_sorted_quantile (const double *sorted, gsize n, double probability);
