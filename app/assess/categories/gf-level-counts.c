#include "assess/categories/gf-level-counts.h"

#include "base/gf-memory.h"
#include "base/gf-sort.h"

#include <math.h>

/* Keys that differ by less are the same but for rounding. */
#define TIE 1e-12

static GfLevelCounts *
allocate (const GfFit *fit, gsize n_groups)
{
  GfLevelCounts *self = g_new (GfLevelCounts, 1);
  gsize n_levels = gf_fit_get_response (fit)->n_levels;

  *self =
      (GfLevelCounts){ n_groups, n_levels, g_new0 (double, n_groups),
                       g_new0 (double, n_groups *n_levels), g_new0 (double, n_groups *n_levels) };
  return self;
}

void
gf_level_counts_free (GfLevelCounts *self)
{
  g_free (self->sizes);
  g_free (self->observed);
  g_free (self->expected);
  g_free (self);
}

static void
add_row (GfLevelCounts *self, const GfFit *fit, gsize i, gsize group)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const double *chances = gf_fit_get_outcome (fit, i).chances;
  double freq = gf_response_get_freq (response, i);

  self->sizes[group] += freq;
  self->observed[group * self->n_levels + (gsize) gf_response_get_value (response, i)] += freq;
  for (gsize k = 0; k < self->n_levels; k++)
    self->expected[group * self->n_levels + k] += freq * chances[k];
}

GfLevelCounts *
gf_level_counts_new_by_pattern (const GfFit *fit, const GfPatterns *patterns)
{
  GfLevelCounts *self = allocate (fit, patterns->n_patterns);

  for (gsize i = 0; i < gf_fit_get_response (fit)->n_rows; i++)
    add_row (self, fit, i, gf_patterns_find (patterns, i));
  return self;
}

/* A group ends with the tie in which its quantile falls. */
static GfLevelCounts *
group_by_keys (const GfFit *fit, const double *keys, guint n_groups, GfProgress *progress,
               GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  g_autofree guint32 *order = gf_sort_order (keys, response->n_rows, progress, error);
  GfLevelCounts *self = order != NULL ? allocate (fit, n_groups) : NULL;
  double passed = 0;
  guint cut = 1;

  if (self == NULL)
    return NULL;
  self->n_groups = 1;
  for (gsize rank = 0; rank < response->n_rows; rank++)
    {
      guint before = cut;

      while (rank > 0 && keys[order[rank]] - keys[order[rank - 1]] > TIE && cut < n_groups
             && passed > floor ((response->n - 1) * cut / n_groups))
        cut++;
      self->n_groups += cut > before;
      add_row (self, fit, order[rank], self->n_groups - 1);
      passed += gf_response_get_freq (response, order[rank]);
    }
  return self;
}

static GfLevelCounts *
group_by_chance (const GfFit *fit, guint level, double sign, guint n_groups, GfProgress *progress,
                 GError **error)
{
  gsize n = gf_fit_get_response (fit)->n_rows;
  g_autofree double *keys = gf_memory_new (double, n, error);

  if (keys == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    keys[i] = sign * gf_fit_get_outcome (fit, i).chances[level];
  return group_by_keys (fit, keys, n_groups, progress, error);
}

GfLevelCounts *
gf_level_counts_new_by_chance (const GfFit *fit, guint level, guint n_groups, GfProgress *progress,
                               GError **error)
{
  return group_by_chance (fit, level, 1, n_groups, progress, error);
}

GfLevelCounts *
gf_level_counts_new_by_score (const GfFit *fit, guint n_groups, GfProgress *progress,
                              GError **error)
{
  return gf_fit_has (fit, GF_TRAIT_ORDERED)
             ? group_by_keys (fit, gf_fit_get_fitted (fit), n_groups, progress, error)
             : group_by_chance (fit, 0, -1, n_groups, progress, error);
}

guint
gf_fit_find_likeliest (const GfFit *fit, gsize i)
{
  GfOutcome outcome = gf_fit_get_outcome (fit, i);
  guint likeliest = 0;

  for (guint k = 1; k < outcome.n_levels; k++)
    likeliest = outcome.chances[k] > outcome.chances[likeliest] + TIE ? k : likeliest;
  return likeliest;
}

GfLevelCounts *
gf_level_counts_new_by_likeliest (const GfFit *fit)
{
  GfLevelCounts *self = allocate (fit, gf_fit_get_response (fit)->n_levels);

  for (gsize i = 0; i < gf_fit_get_response (fit)->n_rows; i++)
    add_row (self, fit, i, gf_fit_find_likeliest (fit, i));
  return self;
}

double
gf_level_counts_get_pearson (const GfLevelCounts *self, gsize group)
{
  double sum = 0;

  for (gsize k = group * self->n_levels; k < (group + 1) * self->n_levels; k++)
    {
      double gap = self->observed[k] - self->expected[k];

      sum += gap != 0 ? gap * gap / self->expected[k] : 0;
    }
  return sum;
}

double
gf_level_counts_get_deviance (const GfLevelCounts *self, gsize group)
{
  double sum = 0;

  for (gsize k = group * self->n_levels; k < (group + 1) * self->n_levels; k++)
    if (self->observed[k] > 0)
      sum += 2 * self->observed[k] * log (self->observed[k] / self->expected[k]);
  return fmax (sum, 0);
}
