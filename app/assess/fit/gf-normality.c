#include "assess/fit/gf-normality.h"

#include "base/gf-dist.h"
#include "base/gf-parallel.h"
#include "base/gf-sort.h"

#include <glib/gi18n.h>
#include <gsl/gsl_poly.h>
#include <math.h>

#define LEAST_VALUES 4
#define MOST_SHAPIRO_WILK 5000
#define CHUNK 16384
#define FAR_TAIL 30.0

#define EVALUATE(x, ...)                                                                           \
  gsl_poly_eval ((const double[]){ __VA_ARGS__ },                                                  \
                 sizeof ((const double[]){ __VA_ARGS__ }) / sizeof (double), (x))

typedef struct
{
  double before; /* How many values precede the chunk. */
  double sum;    /* Its part of the Anderson-Darling sum. */
  double gap;
} Chunk;

typedef struct
{
  const GfSorted *sorted;
  const GfNormality *sample;
  Chunk *chunks;
} Scan;

/* Royston's (1992) weights for the upper half of the order statistics, the largest first. */
static double *
make_weights (gsize n)
{
  gsize half = n / 2, n_ends = n > 5 ? 2 : 1;
  double *weights = g_new0 (double, half);
  double u = 1 / sqrt (n), squares = 0, left = 1, norm;
  double lifts[] = { EVALUATE (u, 0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
                     EVALUATE (u, 0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633) };

  for (gsize i = 0; i < half; i++)
    {
      weights[i] = gf_normal_quantile ((i + 0.625) / (n + 0.25), GF_TAIL_UPPER);
      squares += 2 * weights[i] * weights[i];
    }
  norm = sqrt (squares);
  for (gsize i = 0; i < n_ends; i++)
    {
      squares -= 2 * weights[i] * weights[i];
      weights[i] = weights[i] / norm + lifts[i];
      left -= 2 * weights[i] * weights[i];
    }
  for (gsize i = n_ends; i < half; i++)
    weights[i] *= sqrt (left / squares);
  return weights;
}

/* Royston's transformation of W to a normal score. */
static double
get_shapiro_wilk_p (double w, double n)
{
  double y = log1p (-w), mean, log_sd;

  if (n < 12)
    {
      double limit = 0.459 * n - 2.273;

      if (y >= limit)
        return 0;
      y = -log (limit - y);
      mean = EVALUATE (n, 0.5440, -0.39978, 0.025054, -0.0006714);
      log_sd = EVALUATE (n, 1.3822, -0.77857, 0.062767, -0.0020322);
    }
  else
    {
      mean = EVALUATE (log (n), -1.5861, -0.31082, -0.083751, 0.0038915);
      log_sd = EVALUATE (log (n), -0.4803, -0.082676, 0.0030302);
    }
  return gf_normal_tail ((y - mean) / exp (log_sd), GF_TAIL_UPPER);
}

static GfTestResult
test_shapiro_wilk (const GfSorted *sorted, const GfNormality *sample)
{
  gsize n = (gsize) sample->n, rank = 0;
  g_autofree double *weights = make_weights (n);
  double sum = 0, w;

  for (gsize i = 0; i < sorted->n; i++)
    for (gsize copy = 0; copy < gf_sorted_get_count (sorted, i) && rank < n; copy++, rank++)
      {
        double z = (sorted->values[i] - sample->mean) / sample->sd;

        if (rank < n / 2)
          sum -= weights[rank] * z;
        else if (n - 1 - rank < n / 2)
          sum += weights[n - 1 - rank] * z;
      }
  w = fmin (sum * sum / (n - 1.0), 1);
  return gf_test_result_make (GF_METHOD_SHAPIRO_WILK, w, NAN, get_shapiro_wilk_p (w, n));
}

/* D'Agostino and Stephens (1986), table 4.9. Their last curve turns upwards far beyond the range
 * that it was fitted to, so p goes no lower than its value at 10. */
static GfTestResult
test_anderson_darling (double sum, double n)
{
  double statistic = -n - sum / n;
  double a = fmin (statistic * (1 + 0.75 / n + 2.25 / (n * n)), 10), p;

  if (a < 0.2)
    p = -expm1 (EVALUATE (a, -13.436, 101.14, -223.73));
  else if (a < 0.34)
    p = -expm1 (EVALUATE (a, -8.318, 42.796, -59.938));
  else if (a < 0.6)
    p = exp (EVALUATE (a, 0.9177, -4.279, -1.38));
  else
    p = exp (EVALUATE (a, 1.2937, -5.709, 0.0186));
  return gf_test_result_make (GF_METHOD_ANDERSON_DARLING, statistic, NAN, p);
}

static void
scan_chunk (gsize index, guint worker, gpointer data)
{
  const Scan *scan = data;
  Chunk chunk = scan->chunks[index];
  double n = scan->sample->n;

  for (gsize i = index * CHUNK; i < MIN ((index + 1) * CHUNK, scan->sorted->n); i++)
    {
      double z = (scan->sorted->values[i] - scan->sample->mean) / scan->sample->sd;
      double count = gf_sorted_get_count (scan->sorted, i);
      double tail = erfc (fabs (z) / G_SQRT2) / 2;
      double log_tail =
          fabs (z) < FAR_TAIL ? log (tail) : gf_normal_log_tail (fabs (z), GF_TAIL_UPPER);
      double outside = z < 0 ? chunk.before : n - chunk.before - count;
      double gap = fabs (tail * n - outside - count / 2) + count / 2;

      chunk.sum +=
          count * ((2 * outside + count) * log_tail + (2 * (n - outside) - count) * log (1 - tail));
      chunk.gap = MAX (chunk.gap, gap / n);
      chunk.before += count;
    }
  scan->chunks[index] = chunk;
}

/* Also notes where each chunk starts. */
static void
describe_sample (const GfSorted *sorted, GfNormality *out, Chunk *chunks)
{
  double n = 0, sum = 0, squares = 0;

  for (gsize i = 0; i < sorted->n; i++)
    {
      if (i % CHUNK == 0)
        chunks[i / CHUNK].before = n;
      n += gf_sorted_get_count (sorted, i);
      sum += gf_sorted_get_count (sorted, i) * sorted->values[i];
    }
  for (gsize i = 0; i < sorted->n; i++)
    squares += gf_sorted_get_count (sorted, i) * pow (sorted->values[i] - sum / n, 2);
  out->n = n;
  out->mean = sum / n;
  out->sd = sqrt (squares / (n - 1));
}

gboolean
gf_normality_test (const double *values, const double *counts, gsize n, GfNormality *out,
                   GfProgress *progress, GError **error)
{
  g_autoptr (GfSorted) sorted = gf_sorted_new (values, counts, n, progress, error);
  gsize n_chunks = n / CHUNK + 1;
  g_autofree Chunk *chunks = g_new0 (Chunk, n_chunks);
  Scan scan = { sorted, out, chunks };
  double sum = 0, gap = 0;

  if (sorted == NULL)
    return FALSE;
  describe_sample (sorted, out, chunks);
  if (out->n < LEAST_VALUES || !(out->sd > 0))
    {
      out->result = gf_test_result_withheld (_ ("There are too few different residuals to test."));
      return TRUE;
    }

  if (!gf_parallel_for (n_chunks, scan_chunk, &scan, progress, error))
    return FALSE;
  for (gsize i = 0; i < n_chunks; i++)
    {
      sum += chunks[i].sum;
      gap = fmax (gap, chunks[i].gap);
    }
  out->result = out->n <= MOST_SHAPIRO_WILK ? test_shapiro_wilk (sorted, out)
                                            : test_anderson_darling (sum, out->n);
  out->result.misfit = gap;
  out->result.misfit_kind = GF_MISFIT_SHAPE;
  return TRUE;
}
