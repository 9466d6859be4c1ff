#include "assess/diagnostics/gf-observed-expected.h"

#include "assess/diagnostics/gf-row-diagnostics-private.h"
#include "assess/fit/gf-patterns.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"

/* Rows of like means expect like counts, so this many, in order of mean, stand for them all. */
#define MOST_DISTRIBUTIONS 600

/* The bins reach as far as the counts, unless the last few are far beyond the rest. */
static gboolean
choose_bins (GfCountTally *tally, const GfResponse *response, GfProgress *progress, GError **error)
{
  g_autofree guint32 *order =
      gf_sort_order (gf_response_get_values (response), response->n_rows, progress, error);
  gsize last = response->n_rows - 1;
  double least, most;

  if (order == NULL)
    return FALSE;
  least = gf_response_get_value (response, order[0]);
  most = MIN (gf_response_get_value (response, order[last]),
              2 * gf_response_get_value (response, order[last - last / 100]) + 5)
         + 1;
  tally->first = least > (most - least) / 2 ? floor (least - (most - least) / 10) : 0;
  tally->width = ceil ((most + 1 - tally->first) / GF_MOST_COUNT_BINS);
  tally->n_bins = (guint) ceil ((most + 1 - tally->first) / tally->width);
  return TRUE;
}

static void
expect_row (GfCountTally *tally, const GfFit *fit, gsize i, double copies)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  GfOutcome outcome = gf_fit_get_outcome (fit, i);
  double below = tally->first > 0 ? family->tail (tally->first - 1, &outcome, GF_TAIL_LOWER) : 0;

  for (guint k = 0; k < tally->n_bins && below < 1; k++)
    {
      double through =
          family->tail (tally->first + (k + 1) * tally->width - 1, &outcome, GF_TAIL_LOWER);

      tally->expected[k] += copies * MAX (through - below, 0);
      below = through;
    }
}

gboolean
gf_fit_tally_counts (const GfFit *fit, GfCountTally *tally, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  gsize step = (response->n_rows + MOST_DISTRIBUTIONS - 1) / MOST_DISTRIBUTIONS;
  g_autofree guint32 *order =
      gf_sort_order (gf_fit_get_fitted (fit), response->n_rows, progress, error);

  *tally = (GfCountTally){ 0 };
  if (order == NULL || !choose_bins (tally, response, progress, error))
    return FALSE;

  for (gsize first = 0; first < response->n_rows; first += step)
    {
      gsize end = MIN (first + step, response->n_rows);
      double copies = 0;

      for (gsize k = first; k < end; k++)
        {
          double freq = response->freq != NULL ? response->freq[order[k]] : 1;
          double bin =
              floor ((gf_response_get_value (response, order[k]) - tally->first) / tally->width);

          if (bin < tally->n_bins)
            tally->observed[(guint) bin] += freq;
          copies += freq;
        }
      expect_row (tally, fit, order[(first + end) / 2], copies);
    }
  return TRUE;
}

gboolean
gf_contributions_init (GfContributions *self, const GfFit *fit, GfProgress *progress,
                       GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const double *pearson = gf_fit_get_rows (fit, GF_ROWS_PEARSON, progress, error);
  const double *fitted = gf_fit_get_fitted (fit);
  gboolean pools = gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL)
                   && gf_fit_has (fit, GF_TRAIT_INDEPENDENT) && !gf_fit_is (fit, GF_FIT_SCALED);
  const GfPatterns *patterns = NULL;
  double scale = gf_fit_get_scale (fit);
  gsize n = response->n_rows;
  double *shares;
  guint32 *rows;

  if (pearson == NULL || (pools && (patterns = gf_fit_get_patterns (fit, progress, error)) == NULL))
    return FALSE;
  self->pooled = pools && patterns->n_patterns < n;
  if (self->pooled)
    n = patterns->n_patterns;

  if (!gf_memory_check (1.5 * n, error))
    return FALSE;
  shares = g_new (double, n);
  rows = g_new (guint32, n);
  for (gsize k = 0; k < n; k++)
    {
      gsize i = self->pooled ? gf_patterns_get_first (patterns, k) : k;

      rows[k] = gf_sample_get_row (gf_fit_get_sample (fit), i);
      if (self->pooled)
        shares[k] = gf_patterns_get_size (patterns, k)
                    * pow (gf_patterns_get_mean (patterns, k) - fitted[i], 2)
                    / (fitted[i] * (1 - fitted[i]));
      else
        shares[k] = gf_response_get_freq (response, i) * pearson[i] * pearson[i] / scale;
    }
  self->shares = g_bytes_new_take (shares, n * sizeof *shares);
  self->rows = g_bytes_new_take (rows, n * sizeof *rows);
  return TRUE;
}

void
gf_contributions_clear (GfContributions *self)
{
  g_clear_pointer (&self->shares, g_bytes_unref);
  g_clear_pointer (&self->rows, g_bytes_unref);
}
