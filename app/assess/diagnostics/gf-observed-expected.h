/* What was observed set against what the model expects, count by count or pattern by pattern. */
#pragma once

#include "model/fit/gf-fit.h"

#define GF_MOST_COUNT_BINS 40

/* Bin k holds the counts from first + k * width on; a few far counts may fall in none. */
typedef struct
{
  double first, width;
  guint n_bins;
  double observed[GF_MOST_COUNT_BINS], expected[GF_MOST_COUNT_BINS];
} GfCountTally;

/* For a family of counts with a likelihood. */
gboolean gf_fit_tally_counts (const GfFit *fit, GfCountTally *tally, GfProgress *progress,
                              GError **error);

/* Shares of Pearson's chi-square, in units of the dispersion. Binomial rows are pooled by covariate
 * pattern, as in the test; others stay as given. */
typedef struct
{
  gboolean pooled; /* Some share comes from several rows, of which the first stands for all. */
  GBytes *shares;  /* Doubles. */
  GBytes *rows;    /* guint32 table rows. */
} GfContributions;

gboolean gf_contributions_init (GfContributions *self, const GfFit *fit, GfProgress *progress,
                                GError **error);
void gf_contributions_clear (GfContributions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfContributions, gf_contributions_clear)
