#include "assess/effects/gf-estimand.h"

#include "model/family/gf-kernel.h"

#include <math.h>

#define ROUNDING 1e-9

static void
add_levels (GArray *list, GfEstimandKind kind, guint first, guint end)
{
  for (guint level = first; level < end; level++)
    g_array_append_vals (list, &(GfEstimand){ kind, level }, 1);
}

/* The level above which lie most nearly half of the rows. */
static guint
find_middle_level (const GfResponse *response)
{
  g_autofree double *counts = g_new0 (double, response->n_levels);
  double passed = 0;
  guint level = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    counts[(gsize) gf_response_get_value (response, i)] += gf_response_get_freq (response, i);
  while (level + 2 < response->n_levels
         && (passed += counts[level]) + counts[level + 1] / 2 < response->n / 2)
    level++;
  return level;
}

GArray *
gf_fit_list_compared_estimands (const GfFit *fit)
{
  const GfFormula *freed = gf_fit_get_spec (fit)->parts[GF_PART_THRESHOLD];
  const GfResponse *response = gf_fit_get_response (fit);
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GfEstimand));

  if (!gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    add_levels (list, GF_ESTIMAND_MEAN, 0, 1);
  else if (!gf_fit_has (fit, GF_TRAIT_ORDERED))
    add_levels (list, GF_ESTIMAND_AGAINST_FIRST, 1, response->n_levels);
  else if (freed != NULL && freed->terms->len > 0)
    add_levels (list, GF_ESTIMAND_ABOVE, 0, response->n_levels - 1);
  else
    g_array_append_vals (list,
                         &(GfEstimand){ GF_ESTIMAND_ABOVE, find_middle_level (response),
                                        gf_fit_get_spec (fit)->link->ratio == GF_RATIO_ODDS },
                         1);
  return list;
}

GArray *
gf_fit_list_shown_estimands (const GfFit *fit)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GfEstimand));

  if (gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    add_levels (list, GF_ESTIMAND_CHANCE, 0, gf_fit_get_response (fit)->n_levels);
  else
    add_levels (list, GF_ESTIMAND_MEAN, 0, 1);
  return list;
}

gboolean
gf_estimand_is_additive (const GfEstimand *self, const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  if (self->kind != GF_ESTIMAND_MEAN)
    return self->kind != GF_ESTIMAND_CHANCE;
  for (int part = GF_PART_MEAN + 1; part < GF_N_PARTS; part++)
    if (spec->parts[part] != NULL && spec->parts[part]->terms->len > 0
        && (part != GF_PART_DISPERSION || spec->family->mean != NULL))
      return FALSE;
  return gf_fit_has (fit, GF_TRAIT_TERMS) && !gf_fit_has (fit, GF_TRAIT_ZERO_INFLATED);
}

static void
predict_mean (const GfFit *fit, const GfNewRows *rows, gsize first, gsize n, gboolean as_fitted,
              double *values, double *gradients)
{
  g_autofree GfPrediction *predictions = g_new (GfPrediction, n);
  gsize size = gf_fit_get_size (fit);

  gf_new_rows_predict (rows, first, n, predictions, gradients);
  for (gsize i = 0; i < n; i++)
    {
      double slope = predictions[i].slope;

      values[i] = as_fitted ? predictions[i].fitted : predictions[i].eta;
      for (gsize j = 0; as_fitted && slope != 1 && j < size; j++)
        gradients[i * size + j] *= slope;
    }
}

/* The chance of any of the levels from @low up to @end. Each array has the values, then their
 * gradients. */
static double *
sum_chances (const GfFit *fit, GfNewRows *rows, gsize first, gsize n, guint low, guint end)
{
  gsize length = n * (gf_fit_get_size (fit) + 1);
  g_autofree double *one = g_new (double, length);
  double *sum = g_new0 (double, length);

  for (guint level = low; level < end; level++)
    {
      gf_new_rows_set_level (rows, level);
      predict_mean (fit, rows, first, n, TRUE, one, one + n);
      for (gsize j = 0; j < length; j++)
        sum[j] += one[j];
    }
  return sum;
}

static void
predict_odds (const GfEstimand *self, const GfFit *fit, GfNewRows *rows, gsize first, gsize n,
              double *values, double *gradients)
{
  const GfLink *link = gf_fit_get_spec (fit)->link;
  gboolean above = self->kind == GF_ESTIMAND_ABOVE;
  gsize size = gf_fit_get_size (fit);
  g_autofree double *low = sum_chances (fit, rows, first, n, 0, above ? self->level + 1 : 1);
  g_autofree double *high =
      sum_chances (fit, rows, first, n, self->level + above,
                   above ? gf_fit_get_response (fit)->n_levels : self->level + 1);

  for (gsize i = 0; i < n; i++)
    {
      double by_low = -1 / low[i], by_high = 1 / high[i], slope;

      values[i] = log (high[i]) - log (low[i]);
      if (above && link->ratio != GF_RATIO_ODDS)
        {
          values[i] = -link->apply (low[i]);
          gf_link_get_mean (link, -values[i], &slope);
          by_low = -1 / slope;
          by_high = 0;
        }
      for (gsize j = i * size; j < (i + 1) * size; j++)
        {
          double a = by_high * high[n + j], b = by_low * low[n + j];

          gradients[j] = fabs (a + b) > ROUNDING * fabs (a) ? a + b : 0;
        }
    }
}

void
gf_estimand_prepare (const GfEstimand *self, const GfFit *fit, GfNewRows *rows, gboolean as_fitted)
{
  if (self->kind == GF_ESTIMAND_CHANCE)
    gf_new_rows_set_level (rows, self->level);
  if (!as_fitted && gf_fit_has (fit, GF_TRAIT_LIFETIMES))
    gf_new_rows_use_medians (rows);
}

void
gf_estimand_predict (const GfEstimand *self, const GfFit *fit, GfNewRows *rows, gsize first,
                     gsize n, gboolean as_fitted, double *values, double *gradients)
{
  if (self->kind == GF_ESTIMAND_MEAN || self->kind == GF_ESTIMAND_CHANCE)
    predict_mean (fit, rows, first, n, as_fitted || self->kind == GF_ESTIMAND_CHANCE, values,
                  gradients);
  else
    predict_odds (self, fit, rows, first, n, values, gradients);
}

const GfExpr *
gf_fit_get_transform (const GfFit *fit)
{
  const GfExpr *expr = gf_fit_get_spec (fit)->response->expr;

  return gf_expr_get_column (expr) == NULL && gf_expr_get_columns (expr)[0] != NULL
                 && gf_expr_get_columns (expr)[1] == NULL && !gf_fit_has (fit, GF_TRAIT_DISCRETE)
                 && !isnan (
                     gf_expr_invert (expr, gf_response_get_value (gf_fit_get_response (fit), 0)))
             ? expr
             : NULL;
}

/* Whether three equally spaced values of the transformed response come from equally spaced ones,
 * or with @in_logs from ones in equal ratios. */
static gboolean
is_even (const GfExpr *transform, gboolean in_logs)
{
  double x[3];

  for (int k = 0; k < 3; k++)
    x[k] = in_logs ? log (gf_expr_invert (transform, k)) : gf_expr_invert (transform, k);
  return fabs (x[2] - 2 * x[1] + x[0]) < ROUNDING * fabs (x[2] - x[0]);
}

/* Normal errors make the mean of the transform its median too, and medians transform back. */
gboolean
gf_fit_has_median_effects (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  return spec->link->is_identity && gf_family_has (spec->family, GF_TRAIT_NORMAL)
         && gf_fit_get_transform (fit) != NULL && !is_even (spec->response->expr, FALSE);
}

gboolean
gf_fit_is_read_in_medians (const GfFit *fit)
{
  return gf_fit_has_median_effects (fit) || gf_fit_has (fit, GF_TRAIT_MEDIAN)
         || gf_fit_has (fit, GF_TRAIT_LIFETIMES);
}

double
gf_estimand_to_response (const GfEstimand *self, const GfFit *fit, double value, double *slope)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  double least, most, inverse;

  if (self->kind == GF_ESTIMAND_ABOVE)
    return 1 - gf_link_get_mean (spec->link, -value, slope);
  if (self->kind != GF_ESTIMAND_MEAN)
    return gf_link_get_mean (&gf_link_logit, value, slope);
  if (!gf_fit_has_median_effects (fit))
    {
      gf_family_get_eta_range (spec->family, spec->link, &least, &most);
      return gf_link_get_mean (spec->link, CLAMP (value, least, most), slope);
    }
  value = gf_expr_invert (spec->response->expr, value);
  gf_expr_apply (spec->response->expr, value, &inverse);
  if (slope != NULL)
    *slope = 1 / inverse;
  return value;
}

GfComparisonScale
gf_estimand_get_scale (const GfEstimand *self, const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  if (gf_fit_has_median_effects (fit))
    return is_even (spec->response->expr, TRUE) && gf_estimand_get_ratio (self, fit, 1) > 1
               ? GF_COMPARE_RATIO
               : GF_COMPARE_ON_RESPONSE;
  if (spec->link->is_identity)
    return GF_COMPARE_DIFFERENCE;

  /* A proportion that is not a chance has no odds. */
  if (self->kind == GF_ESTIMAND_CHANCE
      || (spec->link->ratio == GF_RATIO_ODDS && self->kind == GF_ESTIMAND_MEAN
          && !gf_fit_has (fit, GF_TRAIT_BINOMIAL)))
    return GF_COMPARE_ON_RESPONSE;
  return spec->link->ratio != GF_RATIO_NONE ? GF_COMPARE_RATIO : GF_COMPARE_ON_RESPONSE;
}

double
gf_estimand_get_ratio (const GfEstimand *self, const GfFit *fit, double difference)
{
  const GfExpr *transform = gf_fit_get_spec (fit)->response->expr;

  return gf_fit_has_median_effects (fit)
             ? pow (gf_expr_invert (transform, 1) / gf_expr_invert (transform, 0), difference)
             : exp (difference);
}
