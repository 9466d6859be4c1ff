#include "assess/fit/gf-probability-points.h"

#include "assess/diagnostics/gf-residual-points.h"
#include "assess/fit/gf-kaplan-meier.h"
#include "base/gf-sort.h"
#include "base/gf-subsample.h"

#include <math.h>

/* The least that a band is narrowed to, as rounding and a poor fit blur the rule below. */
#define NARROWEST 0.5
#define ROWS_FOR_LOSS 2000
#define LEAST_WORTH 3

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

/* A point for each step of the curve, at an exact value or at the upper end of an interval. An
 * exact value stands halfway up its own part of the step. @order is that of the upper ends. */
static void
choose_steps (GfProbabilityPoints *self, const GfFit *fit, const guint32 *order,
              const GfKaplanMeier *curve)
{
  const GfResponse *response = gf_fit_get_response (fit);
  double spacing = 2 * get_reach (response->n) / (GF_MOST_PROBABILITY_POINTS - 3), reached = 0,
         due = 0;

  for (gsize first = 0, end = 0; first < response->n_rows && self->n < GF_MOST_PROBABILITY_POINTS;
       first = end)
    {
      double y = response->upper[order[first]], below = reached, exact = 0, middle;
      gboolean has_interval = FALSE;

      for (; end < response->n_rows && response->upper[order[end]] == y; end++)
        if (gf_response_is_exact (response, order[end]))
          exact += gf_response_get_freq (response, order[end]) / response->n;
        else
          has_interval = TRUE;
      reached = fmax (1 - gf_kaplan_meier_get_share (curve, y), below);
      middle = reached - fmin (reached - below, has_interval ? exact : 1) / 2;
      if (isinf (y) || reached == below || middle < due || middle > 1 - 0.25 / response->n)
        continue;
      due = gf_normal_tail (gf_normal_quantile (middle, GF_TAIL_LOWER) + spacing, GF_TAIL_LOWER);
      self->rows[self->n] = gf_sample_get_row (gf_fit_get_sample (fit), order[first]);
      self->values[self->n] = y;
      self->reached[self->n] = reached;
      self->observed[self->n++] = middle;
    }
}

/* How many exact values would tell as much about the share @p, which lies below @y. A row whose
 * interval holds @y loses the variance of the side that it is on (Louis 1982). */
static double
count_worth (const GfFit *fit, const GfOutcome *outcome, double y, double p)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfResponse *response = gf_fit_get_response (fit);
  GfSubsample rows = gf_subsample_of (response->n_rows, ROWS_FOR_LOSS, 0);
  double lost = 0, n = 0;

  if (response->lower == NULL)
    return response->n;
  for (gsize k = 0; k < rows.n; k++)
    {
      gsize i = gf_subsample_get (&rows, k);
      GfObservation known = gf_response_get_observation (response, i);
      double mass, q;

      n += gf_response_get_freq (response, i);
      if (!(known.lower < y && y < known.upper))
        continue;
      q = p - gf_family_get_chance_beyond (family, &known, outcome, GF_TAIL_LOWER, &mass);
      lost += gf_response_get_freq (response, i) * q / mass * (1 - q / mass);
    }
  return fmax (response->n * (1 - lost / n / (p * (1 - p))), LEAST_WORTH);
}

/* A fit leans towards its data, which takes the variance of the fitted share off that of the
 * observed one (Durbin 1973). */
static void
find_band (GfProbabilityPoints *self, const GfFit *fit, GfDistribution *distribution)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfOutcome *outcome = gf_distribution_get_outcome (distribution);
  double to = get_reach (gf_fit_get_summary (fit)->n), from = -to;

  /* Bounds hide the rest. */
  if (gf_fit_has (fit, GF_TRAIT_CENSORED))
    {
      from = gf_normal_quantile (self->observed[0], GF_TAIL_LOWER);
      to = gf_normal_quantile (self->observed[self->n - 1], GF_TAIL_LOWER);
    }
  for (int k = 0; k < GF_BAND_POINTS; k++)
    {
      double score = from + (to - from) * k / (GF_BAND_POINTS - 1), lower, upper, se, factor, n;
      double p = self->shares.middle[k] = gf_normal_tail (score, GF_TAIL_LOWER);

      self->ends.middle[k] = gf_family_get_quantile (family, p, outcome);
      n = count_worth (fit, outcome, self->ends.middle[k], p);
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
  gboolean has_bounds = gf_fit_has (fit, GF_TRAIT_CENSORED);
  g_autofree guint32 *order =
      gf_sort_order (has_bounds ? response->upper : response->y, response->n_rows, progress, error);
  const GfKaplanMeier *curve = NULL;
  GfProbabilityPoints *self;

  if (order == NULL || (has_bounds && !(curve = gf_fit_get_kaplan_meier (fit, progress, error))))
    return NULL;
  self = g_new0 (GfProbabilityPoints, 1);
  if (has_bounds)
    choose_steps (self, fit, order, curve);
  else
    choose_points (self, fit, order);
  if (gf_fit_has (fit, GF_TRAIT_DISCRETE) || self->n == 0)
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
