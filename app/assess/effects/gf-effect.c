#include "assess/effects/gf-effect.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define N_PROBES 41
#define STRAIGHT 1e-7

GfEffectPlan
gf_effect_plan_of (const GfEffectTerm *term, guint position, GfEstimand estimand,
                   GfContrastMethod method)
{
  GfEffectPlan plan = { term->columns[position], .estimand = estimand, .method = method };

  for (guint i = 0; i < term->n; i++)
    if (i != position)
      plan.by[plan.n_by++] = term->columns[i];
  return plan;
}

guint
gf_effect_plan_get_place (const GfEffectPlan *self, gsize stratum, guint b)
{
  for (guint before = 0; before < b; before++)
    stratum /= self->by[before]->n;
  return stratum % self->by[b]->n;
}

/* With @n_strata, at most that many values of each of the other columns. */
static GfMarginalMeans *
predict_along (const GfEffectPlan *self, const GfEffects *effects, const GfEstimand *estimand,
               const double *values, gsize n, gsize n_strata, GError **error)
{
  GfGridAxis axes[GF_MOST_TOGETHER] = {
    { gf_grid_columns_find (effects->grid, self->column->name)->predictor, values, n }
  };

  for (guint b = 0; b < self->n_by; b++)
    {
      axes[b + 1] =
          gf_grid_column_get_axis (gf_grid_columns_find (effects->grid, self->by[b]->name));
      axes[b + 1].n = MIN (axes[b + 1].n, n_strata);
    }
  return gf_marginal_means_new (effects, estimand, axes, self->n_by + 1, error);
}

/* Whether equal moves along the probes change every stratum equally. A stratum that the rows
 * cannot tell is no objection. */
static gboolean
is_straight (const GfMarginalMeans *means)
{
  for (const double *y = means->values; y < means->values + means->n; y += N_PROBES)
    for (int k = 1; k + 1 < N_PROBES; k++)
      if (fabs (y[k + 1] - 2 * y[k] + y[k - 1])
          > STRAIGHT * (fabs (y[k + 1] - y[k]) + STRAIGHT * 100 * fabs (y[k])))
        return FALSE;
  return TRUE;
}

static void
find_extremes (GfEffectPlan *self, const GfMarginalMeans *means, const double *x)
{
  double y[N_PROBES];
  gsize lowest, highest;
  gboolean rises = FALSE, falls = FALSE;

  for (int k = 0; k < N_PROBES; k++)
    y[k] = gf_estimand_to_response (&self->estimand, means->effects->fit, means->values[k], NULL);
  gsl_stats_minmax_index (&lowest, &highest, y, 1, N_PROBES);
  for (int k = 1; k < N_PROBES; k++)
    {
      rises |= y[k] > y[k - 1];
      falls |= y[k] < y[k - 1];
    }
  if ((self->trend = rises - falls) != 0)
    return;
  if (highest % (N_PROBES - 1) != 0)
    self->peak = gf_grid_column_round (self->column, x[highest]);
  if (lowest % (N_PROBES - 1) != 0)
    self->trough = gf_grid_column_round (self->column, x[lowest]);
}

static gboolean
find_shape (GfEffectPlan *self, const GfEffects *effects, GError **error)
{
  const GfGridColumn *column = self->column;
  g_autoptr (GfMarginalMeans) even = NULL, in_ratios = NULL;
  double x[N_PROBES];

  for (int k = 0; k < N_PROBES; k++)
    x[k] = column->least + (column->most - column->least) * k / (N_PROBES - 1);
  if ((even = predict_along (self, effects, &self->estimand, x, N_PROBES, 3, error)) == NULL)
    return FALSE;
  self->shape = self->scale == GF_COMPARE_ON_RESPONSE ? GF_SHAPE_ONE_STEP : GF_SHAPE_STEP;
  if (is_straight (even))
    return TRUE;

  self->shape = GF_SHAPE_BENT;
  if (self->n_by == 0)
    find_extremes (self, even, x);
  if (column->least <= 0 || self->scale == GF_COMPARE_ON_RESPONSE)
    return TRUE;
  for (int k = 0; k < N_PROBES; k++)
    x[k] = column->least * pow (column->most / column->least, (double) k / (N_PROBES - 1));
  in_ratios = predict_along (self, effects, &self->estimand, x, N_PROBES, 3, error);
  if (in_ratios != NULL && is_straight (in_ratios))
    self->shape = GF_SHAPE_DOUBLING;
  return in_ratios != NULL;
}

static void
choose_ends (GfEffectPlan *self, const GfOptions *options)
{
  const GfGridColumn *column = self->column;

  self->step = gf_grid_column_get_number (column, options, &gf_param_per, column->step);
  if (self->shape == GF_SHAPE_BENT)
    {
      self->ends[0] = gf_grid_column_get_number (column, options, &gf_param_from, column->low);
      self->ends[1] = gf_grid_column_get_number (column, options, &gf_param_to, column->high);
      return;
    }
  self->ends[0] =
      self->shape == GF_SHAPE_DOUBLING
          ? column->middle
          : gf_grid_column_round (column, floor (column->middle / self->step) * self->step);
  self->ends[1] = self->ends[0] + (self->shape == GF_SHAPE_DOUBLING ? self->ends[0] : self->step);
}

gboolean
gf_effect_plan (GfEffectPlan *self, const GfEffects *effects, GError **error)
{
  const GfGridColumn *column = self->column;

  self->scale = gf_estimand_get_scale (&self->estimand, effects->fit);
  self->peak = self->trough = NAN;
  self->shape = GF_SHAPE_LEVELS;
  if (column->levels != NULL)
    self->control =
        gf_grid_column_get_level (column, effects->options, &gf_param_control, column->reference);
  else if (find_shape (self, effects, error))
    choose_ends (self, effects->options);
  else
    return FALSE;
  return TRUE;
}

GfMarginalMeans *
gf_effect_plan_predict (const GfEffectPlan *self, const GfEffects *effects,
                        const GfEstimand *estimand, GError **error)
{
  return self->shape == GF_SHAPE_LEVELS
             ? predict_along (self, effects, estimand, self->column->values, self->column->n,
                              G_MAXSIZE, error)
             : predict_along (self, effects, estimand, self->ends, 2, G_MAXSIZE, error);
}

GfEffect *
gf_effect_new (const GfEffects *effects, const GfEffectPlan *plan, GError **error)
{
  g_autoptr (GfEffect) self = g_new0 (GfEffect, 1);
  gboolean has_levels = plan->shape == GF_SHAPE_LEVELS;

  self->plan = *plan;
  self->n_levels = has_levels ? plan->column->n : 2;
  self->means = gf_effect_plan_predict (plan, effects, &plan->estimand, error);
  if (self->means != NULL)
    self->contrasts = gf_contrasts_new (self->means, self->n_levels, plan->control, plan->method,
                                        plan->scale == GF_COMPARE_ON_RESPONSE, error);
  return self->contrasts != NULL ? g_steal_pointer (&self) : NULL;
}

void
gf_effect_free (GfEffect *self)
{
  g_clear_pointer (&self->means, gf_marginal_means_free);
  g_clear_pointer (&self->contrasts, g_array_unref);
  g_free (self);
}

GfCoefficient
gf_effect_express (const GfEffect *self, guint index)
{
  GfCoefficient value = g_array_index (self->contrasts, GfContrast, index).value;
  double *const parts[] = { &value.estimate, &value.lower, &value.upper };

  for (gsize k = 0; self->plan.scale == GF_COMPARE_RATIO && k < G_N_ELEMENTS (parts); k++)
    *parts[k] = gf_estimand_get_ratio (&self->plan.estimand, self->means->effects->fit, *parts[k]);
  return value;
}
