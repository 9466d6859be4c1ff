#include "model/curve/gf-curve-estimates.h"

#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "model/curve/gf-curve-design.h"
#include "model/fit/gf-fit-private.h"
#include "model/maximise/gf-marquardt.h"
#include "model/maximise/gf-profile.h"

/* With more parameters than this, their profiles would take too long. */
#define MOST_PROFILED 64

/* How many strides away an end counts as open: for a logarithm, for one that has already run far
 * off, and for any other parameter. */
#define LOG_REACH 12
#define LONG_LOG_REACH 40
#define REACH 1000

#define MANY_ROWS 5e4
#define SLIGHT_SKEW 0.003 /* Of a half-width; a mirrored limit is wrong by about its square. */

static const GfCurveLayout *
get_layout (const GfFit *fit)
{
  return gf_curve_design_get_layout (fit->designs[GF_PART_MEAN]);
}

static const char *const *
get_levels (const GfFit *fit, const GfCurveSlot *slot)
{
  return (const char *const *) fit->designs[GF_PART_MEAN]->encoding->codings[slot->group].levels;
}

static double
to_natural (const GfLink *scale, double working)
{
  if (isinf (working) && !scale->is_identity)
    return working < 0 ? 0 : scale == &gf_link_logit ? 1 : HUGE_VAL;
  return gf_link_get_mean (scale, working, NULL);
}

static void
clear_estimate (gpointer estimate)
{
  g_free (((GfCurveEstimate *) estimate)->name);
}

static GArray *
list_new (void)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GfCurveEstimate));

  g_array_set_clear_func (list, clear_estimate);
  return list;
}

/* A flat direction leaves the estimate without a standard error, but a profile may still bound it.
 */
static GfCoefficient
estimate_linear (const GfInference *inference, const double *combination)
{
  double value = gf_products_dot (combination, inference->fit->parameters, inference->fit->n);
  GfCoefficient out = gf_inference_estimate (inference, value, combination);

  out.state = GF_ESTIMATE_FINITE;
  out.estimate = value;
  return out;
}

static gboolean
can_profile (const GfInference *inference)
{
  const GfFit *fit = inference->fit;

  return inference->covariance == fit->covariance && fit->n <= MOST_PROFILED && !fit->is_trial
         && gf_fit_is (fit, GF_FIT_CONVERGED) && inference->critical * fit->scale > 0;
}

/* A parameter's own size; or if that is small by chance, what moves the mean by a few times its
 * scatter. */
static double
find_stride (const GfFit *fit, const GfCoefficient *estimate, double size)
{
  double noticeable = sqrt (fit->summary.n) * estimate->se;

  return size > 0 ? fmax (size, estimate->se < 1e3 * size ? fmin (noticeable, 30 * size) : size)
                  : fmax (noticeable, 1);
}

static double *
find_ordering (const GfFit *fit, guint level)
{
  const GfNamedCurve *named = fit->spec->curve->named;
  const GfCurveSlot *larger, *smaller;
  g_autofree double *ordering = g_new0 (double, fit->n);

  if (named == NULL || named->larger == named->smaller)
    return NULL;
  larger = &get_layout (fit)->slots[named->larger];
  smaller = &get_layout (fit)->slots[named->smaller];
  if (larger->size == 0 || smaller->size == 0)
    return NULL;
  ordering[larger->first + MIN (level, larger->size - 1)] = 1;
  ordering[smaller->first + MIN (level, smaller->size - 1)] = -1;
  return gf_products_dot (ordering, fit->parameters, fit->n) > 0 ? g_steal_pointer (&ordering)
                                                                 : NULL;
}

/* Sets the interval of @out, a @combination of the working values of @slot. */
static gboolean
find_interval (const GfInference *inference, GfObjective *objective, const GfCurveSlot *slot,
               const double *combination, GfCurveEstimate *out)
{
  const GfFit *fit = inference->fit;
  GfCoefficient *value = &out->value;
  g_autofree double *ordering = find_ordering (fit, out->level);
  GfProfile profile = { objective,       fit->parameters, fit->value,
                        fit->covariance, combination,     .ordering = ordering };
  double critical =
      value->se > 0 ? (value->upper - value->estimate) / value->se : inference->critical;
  double drop = fit->scale * critical * critical / 2, size = 0, down, up;

  if (!(out->is_profiled = can_profile (inference)))
    return TRUE;
  for (guint j = slot->first; j < slot->first + slot->size; j++)
    size = fmax (size, fabs (combination[j] * fit->parameters[j]));
  profile.stride = slot->scale->is_identity ? find_stride (fit, value, size) : 1;
  profile.reach = slot->scale->is_identity ? REACH : value->se < 10 ? LOG_REACH : LONG_LOG_REACH;
  if (!gf_profile_find_limit (&profile, drop, -1, &down))
    return FALSE;

  /* Skewness moves both limits the same way, and with many rows nothing else is left. */
  if (fit->summary.n >= MANY_ROWS && fabs (down + critical * value->se) < SLIGHT_SKEW * -down)
    up = 2 * critical * value->se + down;
  else if (!gf_profile_find_limit (&profile, drop, 1, &up))
    return FALSE;
  value->lower = value->estimate + down;
  value->upper = value->estimate + up;
  out->open_below = isinf (down);
  out->open_above = isinf (up);
  return TRUE;
}

static void
restate (GfCoefficient *value, const GfLink *scale)
{
  double slope;

  value->estimate = gf_link_get_mean (scale, value->estimate, &slope);
  value->se *= slope;
  value->lower = to_natural (scale, value->lower);
  value->upper = to_natural (scale, value->upper);
}

static GfCurveEstimate
describe (const GfFit *fit, guint k, guint level)
{
  const GfCurveParameter *parameter = gf_curve_describe (fit->spec->curve, k);

  return (GfCurveEstimate){ .title = parameter != NULL ? parameter->title : NULL,
                            .parameter = (int) k,
                            .level = level };
}

static gpointer
compute_parameters (gpointer data, GfProgress *progress, GError **error)
{
  const GfInference *inference = data;
  const GfFit *fit = inference->fit;
  g_autoptr (GfObjective) objective = gf_fit_pose (fit, progress, error);
  g_autoptr (GArray) list = list_new ();

  for (guint k = 0; objective != NULL && k < fit->spec->curve->n_parameters; k++)
    {
      const GfCurveSlot *slot = &get_layout (fit)->slots[k];

      for (guint level = 0; level < MAX (slot->size, 1); level++)
        {
          g_autofree double *unit = g_new0 (double, fit->n + 1);
          GfCurveEstimate out = describe (fit, k, level);

          unit[slot->first + level] = slot->size > 0;
          out.value = estimate_linear (inference, unit);
          if ((out.is_held = slot->size == 0))
            out.value.estimate = slot->held;
          else if (find_interval (inference, objective, slot, unit, &out))
            restate (&out.value, slot->scale);
          else
            return NULL;

          /* A parameter that cannot be 0 has no test against 0. */
          if (!slot->scale->is_identity)
            out.value.statistic = out.value.p = NAN;
          out.value.name = out.name = g_strdup (
              out.is_held ? fit->spec->curve->parameters[k]
                          : gf_design_get_name (fit->designs[GF_PART_MEAN], slot->first + level));
          g_array_append_val (list, out);
        }
    }
  return objective != NULL ? g_steal_pointer (&list) : NULL;
}

static GArray *
remember (const GfInference *inference, const char *what, GfMemoFunc compute, GfProgress *progress,
          GError **error)
{
  g_autofree char *key =
      g_strdup_printf ("curve/%s/%s/%d", what, gf_format_exact (inference->level).text,
                       inference->covariance == inference->fit->covariance);
  GArray *list = (GArray *) gf_memo_get (inference->fit->memo, key, compute, (gpointer) inference,
                                         (GDestroyNotify) g_array_unref, progress, error);

  return list != NULL ? g_array_ref (list) : NULL;
}

GArray *
gf_curve_list_parameters (const GfInference *inference, GfProgress *progress, GError **error)
{
  return remember (inference, "parameters", compute_parameters, progress, error);
}

gboolean
gf_curve_has_loose_parameter (const GfInference *inference)
{
  const GfFit *fit = inference->fit;

  for (guint k = 0; k < fit->spec->curve->n_parameters; k++)
    {
      const GfCurveSlot *slot = &get_layout (fit)->slots[k];

      for (gsize j = slot->first; j < slot->first + slot->size; j++)
        if (inference->critical * sqrt (fit->scale * fit->covariance[j * fit->n + j])
            > 0.3 * (slot->scale->is_identity ? fabs (fit->parameters[j]) : 1))
          return TRUE;
    }
  return fit->flat->len > 0;
}

void
gf_curve_get_values (const GfFit *fit, guint level, double *values)
{
  for (guint k = 0; k < fit->spec->curve->n_parameters; k++)
    {
      const GfCurveSlot *slot = &get_layout (fit)->slots[k];

      values[k] = slot->size == 0
                      ? slot->held
                      : to_natural (slot->scale,
                                    fit->parameters[slot->first + MIN (level, slot->size - 1)]);
    }
}

const char *const *
gf_curve_get_levels (const GfFit *fit)
{
  const char *const *levels = NULL;

  for (guint k = 0; k < fit->spec->curve->n_parameters; k++)
    {
      const GfCurveSlot *slot = &get_layout (fit)->slots[k];

      if (slot->group >= 0 && levels != NULL && levels != get_levels (fit, slot))
        return NULL;
      levels = slot->group >= 0 ? get_levels (fit, slot) : levels;
    }
  return levels;
}

guint32 *
gf_curve_order_rows (const GfFit *fit, GfProgress *progress, GError **error)
{
  const GfDesign *design = fit->designs[GF_PART_MEAN];
  const GfCurveLayout *layout = get_layout (fit);
  const double *x = design->frame->variables[layout->inputs[0]].numbers;
  const GfCurveSlot *lead = layout->slots;
  gsize n = fit->response->n_rows;
  g_autofree double *keys = g_new (double, n);
  g_autofree guint32 *along = NULL;
  guint32 *order;

  while (lead->group < 0 && lead + 1 < layout->slots + layout->tape->n_parameters)
    lead++;
  for (gsize i = 0; i < n; i++)
    keys[i] = x[gf_model_frame_get_row (design->frame, i)];
  if ((along = gf_sort_order (keys, n, progress, error)) == NULL || lead->group < 0)
    return g_steal_pointer (&along);
  for (gsize k = 0; k < n; k++)
    keys[k] = gf_curve_design_get_level (design, lead, along[k]);
  order = gf_sort_order (keys, n, progress, error);
  for (gsize k = 0; order != NULL && k < n; k++)
    order[k] = along[order[k]];
  return order;
}

static gboolean
is_read (const GfTape *tape, guint parameter)
{
  for (const GfTapeStep *step = tape->steps; step < tape->steps + tape->n_steps; step++)
    for (guint k = 0; k < step->n_arguments; k++)
      if (step->arguments[k] == parameter)
        return TRUE;
  return FALSE;
}

/* Makes the interval of @out reach what the formula gives at one end of a parameter's. */
static void
reach_end (const GfTape *tape, double *values, guint k, double end, GfCurveEstimate *out)
{
  double own = values[k], there, nearby;

  values[k] = CLAMP (end, -1e300, 1e300);
  there = gf_tape_apply (tape, values, NULL);
  values[k] = own + 1e-6 * (fmin (fabs (end - own), fabs (own) + 1e-300)) * (end > own ? 1 : -1);
  nearby = gf_tape_apply (tape, values, NULL) - out->value.estimate;
  values[k] = own;

  /* It has passed through infinity, as a doubling time does where the rate changes sign. */
  if (nearby * (there - out->value.estimate) < 0 || fabs (there) > 1e200)
    there = copysign (HUGE_VAL, nearby);
  there = fabs (there) < 1e-200 ? 0 : there;
  out->value.lower = fmin (out->value.lower, there);
  out->value.upper = fmax (out->value.upper, there);
}

/* A function of one parameter takes that one's profile interval. Any other has the delta method's,
 * on the log scale if it is positive, and widened wherever a parameter's interval is open. */
static GfCurveEstimate
derive (const GfInference *inference, const GfDerivedValue *derived, const GfTape *tape,
        const GArray *parameters, guint level)
{
  const GfFit *fit = inference->fit;
  const GfLink *scale = derived->positive ? &gf_link_log : &gf_link_identity;
  double values[GF_MOST_NAMED_PARAMETERS], slopes[GF_MOST_NAMED_PARAMETERS], value;
  g_autofree double *gradient = g_new0 (double, fit->n);
  GfCurveEstimate out = { .title = derived->title, .parameter = -1, .level = level };
  guint n_read = 0;

  gf_curve_get_values (fit, level, values);
  value = gf_tape_apply (tape, values, slopes);
  for (guint k = 0; k < tape->n_parameters; k++)
    {
      const GfCurveSlot *slot = &get_layout (fit)->slots[k];
      guint j = slot->first + MIN (level, slot->size - 1);

      if (slot->size == 0 || !is_read (tape, k))
        continue;
      gf_link_get_mean (slot->scale, fit->parameters[j], &gradient[j]);
      gradient[j] *= slopes[k] / (derived->positive ? value : 1);
      n_read++;
    }
  out.value = gf_inference_estimate (inference, scale->apply (value), gradient);
  restate (&out.value, scale);
  out.value.estimate = value;
  if (derived->positive)
    out.value.statistic = out.value.p = NAN;
  out.is_held = n_read == 0;
  if ((out.is_profiled = n_read == 1 && can_profile (inference)))
    out.value.lower = out.value.upper = value;

  for (guint i = 0; i < parameters->len && !isnan (out.value.lower); i++)
    {
      const GfCurveEstimate *own = &g_array_index (parameters, GfCurveEstimate, i);

      if (own->is_held || !is_read (tape, own->parameter)
          || (own->level != level && fit->spec->curve->groups[own->parameter] != NULL))
        continue;
      if (out.is_profiled || own->open_below)
        reach_end (tape, values, own->parameter, own->value.lower, &out);
      if (out.is_profiled || own->open_above)
        reach_end (tape, values, own->parameter, own->value.upper, &out);
    }
  out.open_below = out.value.lower == (derived->positive ? 0 : -HUGE_VAL);
  out.open_above = isinf (out.value.upper);
  return out;
}

GArray *
gf_curve_list_derived (const GfInference *inference, GfProgress *progress, GError **error)
{
  const GfCurve *curve = inference->fit->spec->curve;
  const char *const *levels = gf_curve_get_levels (inference->fit);
  g_autoptr (GArray) parameters = gf_curve_list_parameters (inference, progress, error);
  GArray *list = parameters != NULL ? list_new () : NULL;

  if (list == NULL || curve->named == NULL || (levels == NULL && gf_curve_get_group (curve)))
    return list;
  for (const GfDerivedValue *derived = curve->named->derived; derived->id != NULL; derived++)
    {
      g_autoptr (GfSyntax) formula = gf_syntax_parse (derived->formula, NULL);
      g_autoptr (GfTape) tape =
          gf_tape_new (formula, (const char *const *) curve->parameters, (const char *[]){ NULL });
      gboolean differs = FALSE;

      for (guint k = 0; k < curve->n_parameters; k++)
        differs |= curve->groups[k] != NULL && is_read (tape, k);
      for (guint level = 0; level < (differs ? g_strv_length ((GStrv) levels) : 1); level++)
        {
          GfCurveEstimate out = derive (inference, derived, tape, parameters, level);

          out.value.name = out.name = differs
                                          ? g_strdup_printf ("%s[%s]", derived->id, levels[level])
                                          : g_strdup (derived->id);
          g_array_append_val (list, out);
        }
    }
  return list;
}

/* Sets the statistic to the signed root of what it costs to make two working values equal. */
static gboolean
test_equality (const GfInference *inference, GfObjective *objective, const double *combination,
               guint a, guint b, GfCoefficient *out)
{
  const GfFit *fit = inference->fit;
  double best = -HUGE_VAL, df = out->df > 0 ? out->df : inference->df;

  /* One of the two may have run far off, so it starts from each. */
  for (int start = 0; start < 2; start++)
    {
      g_auto (GfPoint) point = { NULL };
      GfClimb outcome;

      gf_point_init (&point, fit->n, fit->parameters);
      point.parameters[a] = point.parameters[b] = fit->parameters[start ? a : b];
      objective->constraint = combination;
      outcome = gf_marquardt_climb (objective, &point, 1e-10, 300);
      objective->constraint = NULL;
      if (outcome == GF_CLIMB_ERROR)
        return FALSE;
      best = fmax (best, point.value);
    }

  /* Any allowance for an estimated dispersion stays. */
  out->statistic =
      sqrt (2 * fmax (fit->value - best, 0) / fit->scale)
      * (out->statistic * out->estimate > 0 ? out->statistic * out->se / out->estimate : 1);
  out->p = 2 * gf_t_tail (out->statistic, df, GF_TAIL_UPPER);
  out->statistic = copysign (out->statistic, out->estimate);
  return TRUE;
}

static gpointer
compute_contrasts (gpointer data, GfProgress *progress, GError **error)
{
  const GfInference *inference = data;
  const GfFit *fit = inference->fit;
  const GfDesign *design = fit->designs[GF_PART_MEAN];
  g_autoptr (GfObjective) objective = gf_fit_pose (fit, progress, error);
  g_autoptr (GArray) list = list_new ();

  for (guint k = 0; objective != NULL && k < fit->spec->curve->n_parameters; k++)
    {
      const GfCurveSlot *slot = &get_layout (fit)->slots[k];

      for (guint level = 1; level < slot->size && slot->scale != &gf_link_logit; level++)
        {
          g_autofree double *combination = g_new0 (double, fit->n);
          GfCurveEstimate out = describe (fit, k, level);

          combination[slot->first] = -1;
          combination[slot->first + level] = 1;
          out.value = estimate_linear (inference, combination);
          if (!find_interval (inference, objective, slot, combination, &out)
              || (out.is_profiled
                  && !test_equality (inference, objective, combination, slot->first,
                                     slot->first + level, &out.value)))
            return NULL;
          restate (&out.value, slot->scale);
          out.is_ratio = !slot->scale->is_identity;
          out.value.name = out.name =
              g_strdup_printf ("%s %s %s", gf_design_get_name (design, slot->first + level),
                               out.is_ratio ? "/" : "-", gf_design_get_name (design, slot->first));
          g_array_append_val (list, out);
        }
    }
  return objective != NULL ? g_steal_pointer (&list) : NULL;
}

GArray *
gf_curve_list_contrasts (const GfInference *inference, GfProgress *progress, GError **error)
{
  return remember (inference, "contrasts", compute_contrasts, progress, error);
}
