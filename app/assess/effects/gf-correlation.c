#include "assess/effects/gf-correlation.h"

#include "base/gf-dist.h"

#include <math.h>

static GfCorrelation
test_correlation (double r, gsize n)
{
  double margin = gf_normal_quantile (0.025, GF_TAIL_UPPER) / sqrt (n - 3.0);
  double t = fabs (r) * sqrt ((n - 2.0) / (1 - r * r));

  return (GfCorrelation){ n, r, tanh (atanh (r) - margin), tanh (atanh (r) + margin),
                          2 * gf_t_tail (t, n - 2.0, GF_TAIL_UPPER) };
}

GfCorrelation
gf_correlation_of (const double *x, const double *y, const GfSample *sample)
{
  const guint32 *rows = gf_sample_get_rows (sample);
  gsize n_rows = gf_sample_get_n_rows (sample), n = 0;
  double mean_x = 0, mean_y = 0;

  /* The second pass works about the means that the first has found. */
  for (int pass = 0;; pass++)
    {
      double sx = 0, sy = 0, xx = 0, yy = 0, xy = 0;

      for (gsize i = n = 0; i < n_rows; i++)
        {
          gsize row = rows != NULL ? rows[i] : i;
          double dx = x[row] - mean_x, dy = y[row] - mean_y;

          if (isnan (dx + dy))
            continue;
          n++;
          sx += dx;
          sy += dy;
          xx += dx * dx;
          yy += dy * dy;
          xy += dx * dy;
        }
      mean_x = sx / (double) n;
      mean_y = sy / (double) n;
      if (pass == 1)
        {
          double spread_x = xx - sx * mean_x, spread_y = yy - sy * mean_y;
          double r = (xy - sx * mean_y) / (sqrt (spread_x) * sqrt (spread_y));
          gboolean both_vary = spread_x > 1e-9 * xx && spread_y > 1e-9 * yy;

          return both_vary && n >= 4 ? test_correlation (CLAMP (r, -1, 1), n)
                                     : (GfCorrelation){ n, NAN, NAN, NAN, NAN };
        }
    }
}
