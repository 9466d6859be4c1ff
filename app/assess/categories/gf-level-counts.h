/* How often each level of the response was observed, and expected, in some groups of rows. */
#pragma once

#include "assess/fit/gf-patterns.h"

typedef struct
{
  gsize n_groups, n_levels;
  double *sizes;
  double *observed, *expected; /* Group by group. */
} GfLevelCounts;

/* All these are for a fit with GF_TRAIT_CATEGORIES. By covariate pattern; */
GfLevelCounts *gf_level_counts_new_by_pattern (const GfFit *fit, const GfPatterns *patterns);

/* in up to @n_groups of about equal size, by the rising chance of @level, without splitting ties;
 */
GfLevelCounts *gf_level_counts_new_by_chance (const GfFit *fit, guint level, guint n_groups,
                                              GfProgress *progress, GError **error);

/* the same by Fagerland and Hosmer's score: the expected position on an ordered scale, and else the
 * chance of leaving the first level; */
GfLevelCounts *gf_level_counts_new_by_score (const GfFit *fit, guint n_groups, GfProgress *progress,
                                             GError **error);

/* and by each row's likeliest level, which is a confusion table. */
GfLevelCounts *gf_level_counts_new_by_likeliest (const GfFit *fit);
guint gf_fit_find_likeliest (const GfFit *fit, gsize i);

void gf_level_counts_free (GfLevelCounts *self);

/* A group's share of Pearson's statistic, or of the deviance. */
double gf_level_counts_get_pearson (const GfLevelCounts *self, gsize group);
double gf_level_counts_get_deviance (const GfLevelCounts *self, gsize group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfLevelCounts, gf_level_counts_free)
