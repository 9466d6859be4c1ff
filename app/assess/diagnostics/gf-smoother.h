/* A local linear smoother, for the trend in a scatter of points. */
#pragma once

#include <glib.h>

#define GF_SMOOTH_POINTS 60

typedef struct
{
  guint n; /* 0 if there are too few distinct points for a trend. */
  double x[GF_SMOOTH_POINTS];
  double y[GF_SMOOTH_POINTS];
} GfSmooth;

/* @weights may be NULL; points with NAN are passed over. Of very many points it reads only some,
 * evenly spread, so it is always quick. */
GfSmooth gf_smooth (const double *x, const double *y, const double *weights, gsize n);
