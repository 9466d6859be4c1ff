#include "assess/fit/gf-probability-points.h"

#include "assess/diagnostics/gf-residual-points.h"
#include "base/gf-sort.h"

#include <math.h>

/* The least that a band is narrowed to, as rounding and a poor fit blur the rule below. */
#define NARROWEST 0.5

static double
get_reach (double n)
{
  return gf_normal_quantile (0.5 / n, GF_TAIL_UPPER);
}

/* Keeps every row of a small table. Of a large one it keeps rows evenly spaced in their normal
 * scores, so that the tails are whole. */
static void
choose_points (GfProbabilityPoints *self, const GfFit *fit, const guint32 *order)
{
  const GfResponse *response = gf_fit_get_response (fit);
  double spacing = 2 * get_reach (response->n) / (GF_MOST_PROBABILITY_POINTS - 3), passed = 0,
         due = 0;
  gboolean keeps_all = response->n_rows <= GF_MOST_PROBABILITY_POINTS;

  for (gsize first = 0, end = 0; first < response->n_rows; first = end)
    {
      double y = response->y[order[first]], below = passed, middle;

      for (; end < response->n_rows && response->y[order[end]] == y; end++)
        passed += gf_response_get_freq (response, order[end]);
      middle = (below + passed) / 2 / response->n;
      if (passed == below || (!keeps_all && middle < due && end < response->n_rows))
        continue;
      due = gf_normal_tail (gf_normal_quantile (middle, GF_TAIL_LOWER) + spacing, GF_TAIL_LOWER);
      for (gsize i = first;
           i < (keeps_all ? end : first + 1) && self->n < GF_MOST_PROBABILITY_POINTS;
           i++, self->n++)
        {
          self->rows[self->n] = gf_sample_get_row (gf_fit_get_sample (fit), order[i]);
          self->values[self->n] = y;
          self->reached[self->n] = passed / response->n;
          self->observed[self->n] = middle;
        }
    }
}

/* A fit leans towards its data, which takes the variance of the fitted share off that of the
 * observed one (Durbin 1973). */
static void
find_band (GfProbabilityPoints *self, const GfFit *fit, GfDistribution *distribution)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfOutcome *outcome = gf_distribution_get_outcome (distribution);
  double n = gf_fit_get_summary (fit)->n;

  for (int k = 0; k < GF_BAND_POINTS; k++)
    {
      double score = get_reach (n) * (2.0 * k / (GF_BAND_POINTS - 1) - 1), lower, upper, se, factor;
      double p = self->shares.middle[k] = gf_normal_tail (score, GF_TAIL_LOWER);

      self->ends.middle[k] = gf_family_get_quantile (family, p, outcome);
      se = gf_distribution_get_chance (distribution, self->ends.middle[k], GF_TAIL_LOWER).se;
      factor =
          isnan (se) ? 1 : sqrt (fmax (1 - n * se * se / (p * (1 - p)), NARROWEST * NARROWEST));
      gf_normal_band_get_ends (n, score, &lower, &upper);
      self->shares.lower[k] = gf_normal_tail (score + factor * (lower - score), GF_TAIL_LOWER);
      self->shares.upper[k] = gf_normal_tail (score + factor * (upper - score), GF_TAIL_LOWER);
      self->ends.lower[k] = gf_family_get_quantile (family, self->shares.lower[k], outcome);
      self->ends.upper[k] = gf_family_get_quantile (family, self->shares.upper[k], outcome);
    }
}

GfProbabilityPoints *
gf_probability_points_new (const GfFit *fit, GfDistribution *distribution, GfProgress *progress,
                           GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfOutcome *outcome = gf_distribution_get_outcome (distribution);
  g_autofree guint32 *order = gf_sort_order (response->y, response->n_rows, progress, error);
  GfProbabilityPoints *self;

  if (order == NULL)
    return NULL;
  choose_points (self = g_new0 (GfProbabilityPoints, 1), fit, order);
  if (gf_fit_has (fit, GF_TRAIT_DISCRETE))
    return self;
  for (gsize i = 0; i < self->n; i++)
    {
      double y = self->values[i], mass;

      self->fitted[i] = gf_family_get_chance_beyond (family, &(GfObservation){ y, y, y }, outcome,
                                                     GF_TAIL_LOWER, &mass);
      self->fitted[i] += mass / 2;
      self->quantiles[i] = gf_family_get_quantile (family, self->observed[i], outcome);
    }
  find_band (self, fit, distribution);
  return self;
}
