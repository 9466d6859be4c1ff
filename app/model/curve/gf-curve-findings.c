/* A parameter that the data cannot tell, and what to do about it. */
#include "model/curve/gf-curve-findings.h"

#include "base/gf-format.h"
#include "model/curve/gf-curve-design.h"
#include "model/curve/gf-curve-edit.h"
#include "model/curve/gf-curve-estimates.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>

#define MOST_NAMES 6

/* A standard error this many times the estimate, and a variance inflation that marks a ridge. */
#define RUN_OFF 30
#define RIDGE 1e6

static gboolean
is_level (const GfFit *fit, const GfCurveEstimate *estimate)
{
  const GfCurveParameter *parameter = gf_curve_describe (fit->spec->curve, estimate->parameter);

  return parameter != NULL && parameter->role == GF_ROLE_LEVEL;
}

static gboolean
has_run_off (const GfCurveEstimate *estimate)
{
  return !(estimate->value.se < RUN_OFF * fabs (estimate->value.estimate));
}

/* A plateau that may well be at the 0 or 1 where its family stops is known closely enough. */
static gboolean
is_open (const GfFit *fit, const GfCurveEstimate *estimate)
{
  const GfCurveParameter *parameter = gf_curve_describe (fit->spec->curve, estimate->parameter);

  if (!estimate->is_profiled)
    return !(estimate->value.se > 0)
           || (has_run_off (estimate)
               && (fit->inflation > RIDGE || (parameter != NULL && parameter->positive)));
  if (is_level (fit, estimate) && isfinite (estimate->value.upper - estimate->value.lower))
    return estimate->open_below && estimate->open_above;
  return estimate->open_below || estimate->open_above;
}

/* A usual value that the data allow; or else the nearest value that they hardly object to. */
static double
choose_value (const GfFit *fit, const GfCurveEstimate *estimate)
{
  const GfCurveParameter *parameter = gf_curve_describe (fit->spec->curve, estimate->parameter);
  const GfCoefficient *value = &estimate->value;
  double usual =
      parameter && parameter->usual ? g_ascii_strtod (parameter->usual, NULL) : (double) NAN;
  double most = gsl_stats_max (gf_fit_get_fitted (fit), 1, fit->response->n_rows);
  double candidates[] = { usual,
                          is_level (fit, estimate) && most > 0.5 && most < 1.1 ? 1 : (double) NAN,
                          is_level (fit, estimate) && most > 50 && most < 110 ? 100 : (double) NAN,
                          parameter == NULL ? 1 : (double) NAN };
  double end = estimate->open_below ? value->upper : value->lower;

  for (gsize i = 0; i < G_N_ELEMENTS (candidates); i++)
    if (candidates[i] >= value->lower && candidates[i] <= value->upper)
      return candidates[i];
  if (estimate->open_below && estimate->open_above)
    return gf_round_roughly (value->estimate);
  return gf_round_roughly (end + CLAMP (value->estimate - end, -fabs (end) / 2, fabs (end)));
}

static void
offer_remedy (const GfFit *fit, const GfCurveEstimate *estimate, GfFinding *finding)
{
  g_autoptr (GfSpec) spec = gf_spec_copy (fit->spec);
  const char *name = fit->spec->curve->parameters[estimate->parameter];
  g_autofree char *label = NULL, *text = NULL;

  if (spec->curve->groups[estimate->parameter] != NULL)
    {
      gf_spec_separate_parameter (spec, estimate->parameter, NULL);
      /* Translators: a button; %s is a parameter of a curve. */
      label = g_strdup_printf (_ ("Share “%s” Between the Groups"), name);
    }
  else
    {
      double value = choose_value (fit, estimate);

      gf_spec_set_number (spec, GF_CLAUSE_HOLD, name, value);
      /* Translators: a button; a parameter of a curve, and a number. */
      label = g_strdup_printf (_ ("Hold “%s” at %s"), name, gf_format_exact (value).text);
    }
  if (gf_spec_check (spec, NULL))
    gf_finding_set_fix (finding, text = gf_spec_to_text (spec), label);
}

/* Holding a plateau, or what has a usual value, most often settles the others. */
static int
rate_for_holding (const GfFit *fit, const GfCurveEstimate *estimate)
{
  const GfCurveParameter *parameter = gf_curve_describe (fit->spec->curve, estimate->parameter);

  return 2 * is_level (fit, estimate) + (parameter != NULL && parameter->usual != NULL);
}

static const char *
explain_cause (const GfFit *fit, const GfCurveEstimate *first)
{
  const GfCurveParameter *parameter = gf_curve_describe (fit->spec->curve, first->parameter);

  if (is_level (fit, first))
    return _ ("The curve does not level off within the data. Hold the plateau at a value that you "
              "know from elsewhere, such as a control, or measure over a wider range.");
  if (parameter == NULL)
    return _ ("The formula has more parameters than these rows can tell apart. Hold one at a value "
              "that you know from elsewhere, or simplify the formula.");
  return _ ("Too few points lie where the curve bends. Hold a parameter at a value that you know "
            "from elsewhere, try a simpler curve, or measure at more values.");
}

gboolean
gf_curve_explain_open_ends (GfFit *fit, GfProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) estimates = NULL;
  g_autofree char *list = NULL, *opening = NULL;
  const GfCurveEstimate *first = NULL;
  gboolean is_lost = FALSE;
  GfInference inference;

  if (!gf_inference_init (&inference, fit, NULL, progress, error))
    return FALSE;
  if (!gf_curve_has_loose_parameter (&inference))
    return TRUE;
  if ((estimates = gf_curve_list_parameters (&inference, progress, error)) == NULL)
    return FALSE;
  for (guint i = 0; i < estimates->len; i++)
    {
      const GfCurveEstimate *estimate = &g_array_index (estimates, GfCurveEstimate, i);

      if (estimate->is_held || !is_open (fit, estimate))
        continue;
      g_ptr_array_add (names, g_strdup_printf (_ ("“%s”"), estimate->name));
      is_lost |= has_run_off (estimate);
      if (first == NULL || rate_for_holding (fit, estimate) > rate_for_holding (fit, first))
        first = estimate;
    }
  if (first == NULL)
    return TRUE;

  list = gf_format_list ((const char *const *) names->pdata, names->len, MOST_NAMES);
  opening = g_strdup_printf (
      is_lost ? ngettext ("The data do not determine %s, so its estimate means nothing.",
                          "The data cannot tell %s, so their estimates mean nothing.", names->len)
              : ngettext ("The data are too weak to give %s both a lower and an upper limit.",
                          "The data leave the intervals of %s open.", names->len),
      list);
  offer_remedy (
      fit, first,
      gf_fit_add_finding (fit, gf_finding_new ("undetermined",
                                               is_lost ? GF_SEVERITY_PROBLEM : GF_SEVERITY_CAUTION,
                                               "%s %s", opening, explain_cause (fit, first))));
  return TRUE;
}
