/* A curve's parameters, the values that follow from them, and its equation. */
#include "base/gf-format.h"
#include "model/curve/gf-curve-estimates.h"
#include "view/curve/gf-curve-views.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_IN_SUMMARY 8
#define MOST_IN_SENTENCES 4
#define MOST_EQUATIONS 8

typedef GArray *(*Lister) (const GfInference *inference, GfProgress *progress, GError **error);

static GArray *
list (Lister lister, const GfFit *fit, const GfViewContext *context, GError **error)
{
  GfInference inference;

  return gf_inference_init (&inference, fit, context->options, context->progress, error)
             ? lister (&inference, context->progress, error)
             : NULL;
}

static GfText
get_level (const GfViewContext *context)
{
  return gf_format_percent (gf_options_get_number (context->options, &gf_param_level));
}

static void
add_interval_column (GfNode *table, const char *key, const GfViewContext *context)
{
  g_autofree char *title = g_strdup_printf (_ ("%s interval"), get_level (context).text);

  gf_node_explain (gf_node_add_column (table, key, title),
                   _ ("The values that are compatible with the data. For a curve it need not be "
                      "even about the estimate, and an end is open where the data set no limit."),
                   NULL);
}

static GfCell
make_interval (const GfCurveEstimate *estimate)
{
  GfCell cell = gf_cell_interval (estimate->value.lower, estimate->value.upper);

  if (estimate->is_held)
    return gf_cell_text (C_ ("parameter", "held"));
  if (estimate->open_below && estimate->open_above)
    return gf_cell_note (cell, _ ("Open at both ends: the data set no limit."));
  if (estimate->open_below || estimate->open_above)
    return gf_cell_note (cell, estimate->open_below
                                   ? _ ("Open below: the data set no lower limit.")
                                   : _ ("Open above: the data set no upper limit."));
  return cell;
}

static GfCell
make_estimate (const GfCurveEstimate *estimate)
{
  return gf_cell_estimate (estimate->value.estimate, estimate->value.lower, estimate->value.upper);
}

static GfText
quote (const GfCoefficient *value, double number)
{
  return gf_format_number (number, gf_format_widen_digits (3, number, value->upper - value->lower));
}

/* NULL if its interval is open. */
static char *
dup_sentence (const GfCurveEstimate *estimate, const char *name, const GfViewContext *context)
{
  const GfCoefficient *value = &estimate->value;

  if (!isfinite (value->upper - value->lower))
    return NULL;
  /* Translators: as in "ec50 was 3.06 (95% CI 2.69 to 3.48)." */
  return g_strdup_printf (_ ("%s was %s (%s CI %s to %s)."), name,
                          quote (value, value->estimate).text, get_level (context).text,
                          quote (value, value->lower).text, quote (value, value->upper).text);
}

static void
set_sentence (GfNode *row, const GfCurveEstimate *estimate, const GfViewContext *context)
{
  g_autofree char *sentence = dup_sentence (estimate, estimate->name, context);

  if (sentence != NULL)
    gf_node_set_sentence (row, "%s", sentence);
}

static GfNode *
add_estimates (GfNode *parent, const char *key, const char *heading, const GArray *estimates,
               const GfViewContext *context)
{
  GfNode *table = gf_node_add_table (parent, key, NULL);
  gboolean has_titles = g_array_index (estimates, GfCurveEstimate, 0).title != NULL;

  gf_node_add_column (table, "term", heading);
  gf_node_add_column (table, NULL, has_titles ? _ ("Meaning") : NULL);
  gf_node_add_column (table, "estimate", _ ("Estimate"));
  gf_node_explain (gf_node_add_column (table, "se", _ ("Std. error")),
                   _ ("How much the estimate would vary from one sample to another."), NULL);
  add_interval_column (table, "*", context);
  gf_node_add_column (table, "statistic", NULL);
  gf_node_add_column (table, "p", NULL);
  for (guint i = 0; i < estimates->len; i++)
    {
      const GfCurveEstimate *estimate = &g_array_index (estimates, GfCurveEstimate, i);

      if (!estimate->is_held || context->audience != GF_AUDIENCE_PROGRAM)
        set_sentence (gf_node_add_row (
                          table, NULL, gf_cell_text (estimate->name),
                          gf_cell_text (has_titles ? _ (estimate->title) : NULL),
                          make_estimate (estimate),
                          estimate->is_held ? gf_cell_none () : gf_cell_number (estimate->value.se),
                          make_interval (estimate), gf_cell_number (estimate->value.statistic),
                          gf_cell_p_value (estimate->value.p)),
                      estimate, context);
    }
  return table;
}

static gboolean
has_interval (const GArray *estimates, gboolean profiled)
{
  for (guint i = 0; i < estimates->len; i++)
    {
      const GfCurveEstimate *estimate = &g_array_index (estimates, GfCurveEstimate, i);

      if (!estimate->is_held && !isnan (estimate->value.lower) && estimate->is_profiled == profiled)
        return TRUE;
    }
  return FALSE;
}

gboolean
gf_curve_view_add_parameters (GfNode *parent, const GfViewContext *context, GError **error)
{
  g_autoptr (GArray) estimates =
      list (gf_curve_list_parameters, context->model->fit, context, error);
  GfNode *table;

  if (estimates == NULL)
    return FALSE;
  table = add_estimates (parent, "coefficients", _ ("Parameter"), estimates, context);
  if (has_interval (estimates, TRUE))
    gf_node_add_note (table, _ ("These are profile intervals, which suit a curve better than the "
                                "estimate ± a multiple of its standard error."));
  else if (has_interval (estimates, FALSE))
    gf_node_add_note (table, _ ("These intervals come from the standard errors, on the log scale "
                                "for what must be positive."));
  return TRUE;
}

/* With many groups, the parameter that places the curve along its axis stands for the rest. */
static gboolean
is_foremost (const GfCurve *curve, const GfCurveEstimate *estimate)
{
  const GfCurveParameter *parameter = gf_curve_describe (curve, estimate->parameter);

  return parameter == NULL
         || (parameter->role != GF_ROLE_LEVEL && parameter->role != GF_ROLE_EXPONENT);
}

/* A report has the whole table further on. */
static void
add_sentences (GfNode *parent, const GArray *estimates, const GfViewContext *context)
{
  const GfCurve *curve = gf_fit_get_spec (context->model->fit)->curve;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0, n = 0; i < estimates->len && n < MOST_IN_SUMMARY; i++)
    {
      const GfCurveEstimate *estimate = &g_array_index (estimates, GfCurveEstimate, i);
      g_autofree char *name = estimate->title != NULL
                                  ? g_strdup_printf ("%s, %s,", _ (estimate->title), estimate->name)
                                  : g_strdup (estimate->name);
      g_autofree char *sentence = dup_sentence (estimate, name, context);

      if (sentence != NULL && !estimate->is_held
          && (estimates->len <= MOST_IN_SENTENCES || is_foremost (curve, estimate)))
        g_string_append_printf (text, "%s%s", n++ > 0 ? " " : "", sentence);
    }
  if (text->len > 0)
    gf_node_add_text (parent, "%s", text->str);
}

gboolean
gf_curve_view_add_summary (GfNode *parent, const GfViewContext *context, GError **error)
{
  const GfCurve *curve = gf_fit_get_spec (context->model->fit)->curve;
  g_autoptr (GArray) estimates =
      list (gf_curve_list_parameters, context->model->fit, context, error);
  guint n_shown = 0;
  GfNode *table;

  if (estimates != NULL && context->audience == GF_AUDIENCE_REPORT)
    add_sentences (parent, estimates, context);
  if (estimates == NULL || context->audience == GF_AUDIENCE_REPORT)
    return estimates != NULL;
  table = gf_node_add_table (parent, NULL, NULL);
  gf_node_add_column (table, NULL, _ ("Parameter"));
  gf_node_add_column (table, NULL, _ ("Estimate"));
  add_interval_column (table, NULL, context);
  for (guint i = 0; i < estimates->len && n_shown < MOST_IN_SUMMARY; i++)
    {
      const GfCurveEstimate *estimate = &g_array_index (estimates, GfCurveEstimate, i);
      GfNode *row;

      if (estimate->is_held || (estimates->len > MOST_IN_SUMMARY && !is_foremost (curve, estimate)))
        continue;
      row = gf_node_add_row (table, NULL, gf_cell_text (estimate->name), make_estimate (estimate),
                             make_interval (estimate));
      if (estimate->title != NULL && estimate->level == 0)
        gf_node_set_caption (row, "%s", _ (estimate->title));
      set_sentence (row, estimate, context);
      n_shown++;
    }
  if (n_shown < estimates->len)
    gf_node_add_note (table, _ ("All the parameters are listed below."));
  return TRUE;
}

/* For a @level of -1, with the parameters' names. */
static char *
dup_equation (const GfFit *fit, int level)
{
  const GfCurve *curve = gf_fit_get_spec (fit)->curve;
  gboolean is_known = gf_curve_get_group (curve) == NULL || gf_curve_get_levels (fit) != NULL;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autofree double *values = g_new (double, curve->n_parameters);

  gf_curve_get_values (fit, MAX (level, 0), values);
  for (guint k = 0; k < curve->n_parameters; k++)
    g_ptr_array_add (texts, level < 0 || (!is_known && curve->groups[k] != NULL)
                                ? g_strdup (curve->parameters[k])
                                : g_strdup_printf (values[k] < 0 ? "(%s)" : "%s",
                                                   gf_format_number (values[k], 4).text));
  for (guint k = 0; k < curve->inputs->len; k++)
    {
      const GfSyntax *input = gf_expr_get_syntax (curve->inputs->pdata[k]);
      g_autofree char *label = gf_syntax_to_label (input);

      g_ptr_array_add (texts, g_strdup_printf (input->text != NULL ? "%s" : "(%s)", label));
    }
  return gf_curve_dup_formula (curve, (const char *const *) texts->pdata,
                               (const char *const *) texts->pdata + curve->n_parameters);
}

void
gf_curve_view_add_equations (GfNode *parent, const GfFit *fit, const char *left)
{
  const char *const *levels = gf_curve_get_levels (fit);
  guint n = levels != NULL ? g_strv_length ((GStrv) levels) : 1;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *formula = dup_equation (fit, -1);

  g_string_printf (text, "%s = %s", left, formula);
  for (guint level = 0; level < n && n <= MOST_EQUATIONS; level++)
    {
      g_autofree char *equation = dup_equation (fit, (int) level);

      g_string_append_printf (text, "\n%s%s%s = %s", levels != NULL ? levels[level] : "",
                              levels != NULL ? ": " : "", left, equation);
    }
  gf_node_add_code (parent, text->str);
}

gboolean
gf_curve_view_add_contrasts (GfNode *parent, const char *key, const GfFit *fit,
                             const GfViewContext *context, GError **error)
{
  g_autoptr (GArray) contrasts = list (gf_curve_list_contrasts, fit, context, error);
  const GfCurve *curve = gf_fit_get_spec (fit)->curve;
  gboolean has_potency = FALSE, is_parallel = TRUE;
  GfNode *table;

  if (contrasts == NULL || contrasts->len == 0)
    return contrasts != NULL;
  table = gf_node_add_table (parent, key, _ ("Each group against the first"));
  gf_node_add_column (table, "name", _ ("Ratio or difference"));
  gf_node_add_column (table, "estimate", _ ("Estimate"));
  add_interval_column (table, "*", context);
  gf_node_explain (gf_node_add_column (table, "p", _ ("p")),
                   _ ("The chance of a gap this large if the two groups had the same value. It "
                      "does not allow for the number of comparisons."),
                   NULL);
  for (guint i = 0; i < contrasts->len; i++)
    {
      const GfCurveEstimate *contrast = &g_array_index (contrasts, GfCurveEstimate, i);
      gboolean is_potency = curve->named != NULL && curve->named->log_axis
                            && gf_curve_describe (curve, contrast->parameter)->role == GF_ROLE_DOSE;
      GfNode *row =
          gf_node_add_row (table, NULL, gf_cell_text (contrast->name), make_estimate (contrast),
                           make_interval (contrast), gf_cell_p_value (contrast->value.p));

      set_sentence (row, contrast, context);
      if (is_potency)
        gf_node_set_caption (row, _ ("Potency ratio"));
      has_potency |= is_potency;
      is_parallel &= is_potency;
    }
  if (has_potency)
    gf_node_add_note (table, is_parallel
                                 ? _ ("A potency ratio of 2 means that the group needs twice the "
                                      "dose of the first for the same effect.")
                                 : _ ("A potency ratio of 2 means that the group needs twice the "
                                      "dose of the first for half its effect. It holds for other "
                                      "effects only if the other parameters are shared."));
  return TRUE;
}

static GfNode *
build_derived (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GArray) derived = list (gf_curve_list_derived, fit, context, error);
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("What follows from the curve"));

  if (derived == NULL || (derived->len == 0 && !gf_curve_get_group (gf_fit_get_spec (fit)->curve)))
    return NULL;
  if (derived->len > 0)
    {
      GfNode *table = add_estimates (block, "derived", _ ("Value"), derived, context);

      if (has_interval (derived, FALSE))
        gf_node_add_note (table,
                          _ ("Where a value rests on several parameters, its interval comes "
                             "from its standard error, on the log scale if it is positive."));
    }
  return gf_curve_view_add_contrasts (block, "group_contrasts", fit, context, error)
             ? g_steal_pointer (&block)
             : NULL;
}

const GfView gf_view_derived_values = {
  .id = "derived",
  .title = N_ ("What follows from the curve"),
  .section = "derived",
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors, NULL },
  .needs = GF_TRAIT_CURVE,
  .build = build_derived,
};
