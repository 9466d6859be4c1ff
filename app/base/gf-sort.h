#pragma once

#include "base/gf-progress.h"

/* The positions of @values in rising order, ties in their given order and NAN last. */
guint32 *gf_sort_order (const double *values, gsize n, GfProgress *progress, GError **error);

/* The quantile of @n rising values, interpolated as R does by default (type 7). */
double gf_sorted_quantile (const double *sorted, gsize n, double probability);
