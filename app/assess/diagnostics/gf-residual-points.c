#include "assess/diagnostics/gf-residual-points.h"

#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "base/gf-subsample.h"

#include <math.h>

#define COPIES_WANTED 50000

static void
fill_copies (GfResidualPoints *self, const GfFit *fit, gboolean redraw, guint64 seed)
{
  const GfResponse *response = gf_fit_get_response (fit);
  g_autoptr (GBytes) by_position = self->values;
  const double *residuals = g_bytes_get_data (by_position, NULL);
  double *values = g_new (double, self->n);
  guint32 *rows = g_new (guint32, self->n);
  double passed = 0;

  self->positions = g_new (guint32, self->n);
  for (gsize k = 0, i = 0; k < self->n; k++)
    {
      while (i + 1 < response->n_rows
             && passed + response->freq[i] < (k + 0.5) / self->n * response->n)
        passed += response->freq[i++];
      self->positions[k] = (guint32) i;
      rows[k] = gf_sample_get_row (gf_fit_get_sample (fit), i);
      values[k] = residuals[i];
      if (redraw && !isnan (values[k]))
        {
          GfOutcome outcome = gf_fit_get_outcome (fit, i);

          values[k] = gf_quantile_residual (gf_fit_get_spec (fit)->family,
                                            gf_response_get_observation (response, i), &outcome,
                                            gf_random_at (seed, k));
        }
    }
  self->values = g_bytes_new_take (values, self->n * sizeof *values);
  self->rows = g_bytes_new_take (rows, self->n * sizeof *rows);
}

GfResidualPoints *
gf_residual_points_new (const GfFit *fit, const GfResidualKind *kind, const GfOptions *options,
                        GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfSample *sample = gf_fit_get_sample (fit);
  GBytes *residuals = gf_fit_get_residuals (fit, kind, options, progress, error);
  GfResidualPoints *self;

  /* A plot holds up to four arrays made from the points, and two more if rows are repeated. */
  if (residuals == NULL
      || !gf_memory_check ((response->freq != NULL ? 2 * 6.0 : 4.0) * response->n_rows, error))
    return NULL;
  self = g_new0 (GfResidualPoints, 1);
  self->n = response->n_rows;
  self->values = g_bytes_ref (residuals);
  if (response->freq != NULL && !gf_fit_is (fit, GF_FIT_SAMPLED))
    {
      self->n = (gsize) MIN (response->n, MAX (COPIES_WANTED, 2.0 * response->n_rows));
      fill_copies (self, fit, kind == &gf_residual_quantile && !gf_fit_has (fit, GF_TRAIT_NORMAL),
                   (guint64) gf_options_get_number (options, &gf_param_seed));
    }
  else if (gf_sample_get_rows (sample) != NULL)
    self->rows = g_bytes_ref (gf_sample_get_bytes (sample));
  return self;
}

GfResidualPoints *
gf_residual_points_new_few (const GfFit *fit, const GfResidualKind *kind, gsize wanted,
                            const GfOptions *options, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  guint64 seed = (guint64) gf_options_get_number (options, &gf_param_seed);
  GfSubsample few = gf_subsample_of (response->n_rows, wanted, seed + 1);
  g_autofree double *all = NULL;
  GfResidualPoints *self;
  guint32 *rows;

  if (few.n == response->n_rows || response->freq != NULL)
    return gf_residual_points_new (fit, kind, options, progress, error);
  if (!(all = gf_memory_new (double, kind->compute_one != NULL ? few.n : response->n_rows, error))
      || (kind->compute_one == NULL && !kind->compute (fit, seed, all, progress, error)))
    return NULL;
  self = g_new0 (GfResidualPoints, 1);
  self->n = few.n;
  self->positions = g_new (guint32, few.n);
  rows = g_new (guint32, few.n);
  for (gsize k = 0; k < few.n; k++)
    {
      self->positions[k] = gf_subsample_get (&few, k);
      rows[k] = gf_sample_get_row (gf_fit_get_sample (fit), self->positions[k]);
      all[k] = kind->compute_one != NULL ? kind->compute_one (fit, seed, self->positions[k])
                                         : all[self->positions[k]];
    }
  self->values = g_bytes_new (all, few.n * sizeof *all);
  self->rows = g_bytes_new_take (rows, few.n * sizeof *rows);
  return self;
}

void
gf_residual_points_free (GfResidualPoints *self)
{
  g_bytes_unref (self->values);
  g_bytes_unref (self->rows);
  g_free (self->positions);
  g_free (self);
}

GBytes *
gf_residual_points_spread (const GfResidualPoints *self, GBytes *by_position)
{
  const double *given = g_bytes_get_data (by_position, NULL);
  double *values;

  if (self->positions == NULL)
    return g_bytes_ref (by_position);
  values = g_new (double, self->n);
  for (gsize i = 0; i < self->n; i++)
    values[i] = given[self->positions[i]];
  return g_bytes_new_take (values, self->n * sizeof *values);
}

GBytes *
gf_residual_points_read_column (const GfResidualPoints *self, const GfColumn *column)
{
  const guint32 *rows = self->rows != NULL ? g_bytes_get_data (self->rows, NULL) : NULL;
  const double *numbers = gf_column_get_numbers (column);
  const gint32 *codes = gf_column_get_codes (column);
  double *values;

  if (numbers != NULL && rows == NULL)
    return g_bytes_ref (gf_column_get_bytes (column));
  values = g_new (double, self->n);
  for (gsize i = 0; i < self->n; i++)
    {
      gsize row = rows != NULL ? rows[i] : i;

      values[i] = numbers != NULL ? numbers[row] : codes[row];
    }
  return g_bytes_new_take (values, self->n * sizeof *values);
}

GfResidualPointsSummary
gf_residual_points_summarise (const GfResidualPoints *self)
{
  const double *values = gf_residual_points_get_values (self);
  GfResidualPointsSummary summary = { .least = HUGE_VAL, .most = -HUGE_VAL };
  double squares = 0;

  for (gsize i = 0; i < self->n; i++)
    if (isfinite (values[i]))
      {
        summary.n++;
        summary.mean += values[i];
        squares += values[i] * values[i];
        summary.least = MIN (summary.least, values[i]);
        summary.most = MAX (summary.most, values[i]);
      }
  summary.mean /= summary.n;
  summary.sd = sqrt ((squares - summary.n * summary.mean * summary.mean) / (summary.n - 1));
  return summary;
}

GBytes *
gf_residual_points_dup_normal_scores (const GfResidualPoints *self, GfProgress *progress,
                                      GError **error)
{
  const double *values = gf_residual_points_get_values (self);
  g_autofree guint32 *order = gf_sort_order (values, self->n, progress, error);
  double *scores = order != NULL ? gf_memory_new (double, self->n, error) : NULL;
  gsize n = self->n;
  double shift;

  if (scores == NULL)
    return NULL;
  while (n > 0 && isnan (values[order[n - 1]]))
    scores[order[--n]] = NAN;

  /* The plotting positions of R's ppoints (), which are symmetric. */
  shift = n <= 10 ? 0.375 : 0.5;
  for (gsize k = 0; k < (n + 1) / 2; k++)
    {
      double score = gf_normal_quantile ((k + 1 - shift) / (n + 1 - 2 * shift), GF_TAIL_LOWER);

      scores[order[n - 1 - k]] = -score;
      scores[order[k]] = score;
    }
  return g_bytes_new_take (scores, self->n * sizeof *scores);
}

/* Each order statistic of a uniform sample has a beta distribution. Giving all of them the same
 * small level, which falls with log n log log n, makes the band hold for the whole sample. */
void
gf_normal_band_get_ends (double n, double score, double *lower, double *upper)
{
  double level = 0.05 / MAX (2 * log (n) * log (log (n + 2)), 2);
  double rank = MAX (gf_normal_tail (fabs (score), GF_TAIL_UPPER) * n + 0.5, 1);
  double outer = gf_normal_quantile (
      gf_beta_quantile (level / 2, rank, n + 1 - rank, GF_TAIL_LOWER), GF_TAIL_UPPER);
  double inner = gf_normal_quantile (
      gf_beta_quantile (level / 2, rank, n + 1 - rank, GF_TAIL_UPPER), GF_TAIL_UPPER);

  *lower = score < 0 ? -outer : inner;
  *upper = score < 0 ? -inner : outer;
}
