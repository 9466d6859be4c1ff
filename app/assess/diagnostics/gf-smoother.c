/* Local straight lines with tricube weights on the nearest points (Cleveland 1979). */
#include "assess/diagnostics/gf-smoother.h"

#include "base/gf-sort.h"
#include "base/gf-subsample.h"

#include <math.h>

#define POINTS_WANTED 20000
#define FEWEST_POINTS 8

typedef struct
{
  double x, y, weight;
} Point;

static GArray *
gather_points (const double *x, const double *y, const double *weights, gsize n)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (Point));
  GfSubsample part = gf_subsample_of (n, POINTS_WANTED, 0);

  for (gsize k = 0; k < part.n; k++)
    {
      gsize i = gf_subsample_get (&part, k);
      Point point = { x[i], y[i], weights != NULL ? weights[i] : 1 };

      if (isfinite (point.x) && isfinite (point.y))
        g_array_append_val (points, point);
    }
  gf_sort_by_member (points, offsetof (Point, x), FALSE);
  return points;
}

static double
fit_line (const Point *points, gsize n, double at, double reach)
{
  double total = 0, sx = 0, sy = 0, sxx = 0, sxy = 0, spread;

  for (gsize i = 0; i < n; i++)
    {
      double dx = (points[i].x - at) / reach;
      double closeness = 1 - fabs (dx * dx * dx);
      double weight = closeness > 0 ? points[i].weight * closeness * closeness * closeness : 0;

      total += weight;
      sx += weight * dx;
      sy += weight * points[i].y;
      sxx += weight * dx * dx;
      sxy += weight * dx * points[i].y;
    }

  /* The small ridge keeps the line level where the neighbours all share one place. */
  spread = sxx - sx * sx / total + 1e-4 * total;
  return (sy - sx * (sxy - sx * sy / total) / spread) / total;
}

GfSmooth
gf_smooth (const double *x, const double *y, const double *weights, gsize n)
{
  g_autoptr (GArray) array = gather_points (x, y, weights, n);
  const Point *points = (const Point *) array->data;
  gsize count = array->len;
  gsize span = (gsize) ceil (count * (count < 50 ? 0.8 : count < 1000 ? 0.65 : 0.4));
  gsize trim = count / 500; /* A few far points would set the trend by themselves. */
  GfSmooth smooth = { 0 };
  gsize first = 0;
  double from, width;

  if (count < FEWEST_POINTS)
    return smooth;
  from = points[trim].x;
  width = points[count - 1 - trim].x - from;
  if (!(width > 1e-9 * fabs (from)))
    return smooth;

  for (; smooth.n < GF_SMOOTH_POINTS; smooth.n++)
    {
      double at = from + width * smooth.n / (GF_SMOOTH_POINTS - 1);
      double reach;

      while (first + span < count && points[first + span].x - at < at - points[first].x)
        first++;
      reach = MAX (at - points[first].x, points[first + span - 1].x - at);
      smooth.x[smooth.n] = at;
      smooth.y[smooth.n] = fit_line (points, count, at, 1.1 * reach + 0.01 * width);
    }
  return smooth;
}
