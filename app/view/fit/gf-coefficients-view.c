#include "assess/effects/gf-effect-terms.h"
#include "assess/effects/gf-intervals.h"
#include "base/gf-format.h"
#include "view/categories/gf-category-views.h"
#include "view/curve/gf-curve-views.h"
#include "view/fit/gf-distribution-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"
#include "view/gf-names.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_REFERENCES 6

static const char *
get_ratio_title (const GfEquation *equation)
{
  return equation->ratio != NULL ? _ (equation->ratio) : NULL;
}

static char *
dup_interval_title (GfText level)
{
  /* Translators: %s is a confidence level, such as 95%. */
  return g_strdup_printf (_ ("%s interval"), level.text);
}

static void
add_columns (GfNode *table, GfReference reference, const char *ratio, GfText level)
{
  g_autofree char *interval = dup_interval_title (level);

  gf_node_add_column (table, "term", _ ("Term"));
  gf_node_explain (gf_node_add_column (table, "estimate", _ ("Estimate")),
                   _ ("The change on the left of the equation for each 1 more in the term, or for "
                      "this level against the reference level, with the other terms held fixed."),
                   NULL);
  gf_node_explain (gf_node_add_column (table, "se", _ ("Std. error")),
                   _ ("How much the estimate would vary from one sample to another."), NULL);
  gf_node_explain (gf_node_add_column (table, "*", interval),
                   _ ("The values that are compatible with the data."),
                   _ ("estimate ± critical value × standard error"));
  gf_node_explain (gf_node_add_column (table, "statistic", reference == GF_REFERENCE_Z ? "z" : "t"),
                   _ ("How many standard errors the estimate lies from zero."),
                   _ ("estimate / standard error"));
  if (reference == GF_REFERENCE_CORRECTED_T)
    gf_node_explain (
        gf_node_add_column (table, "df", _ ("df")),
        _ ("The degrees of freedom of t: the fewer, the less is known about the standard error."),
        NULL);
  gf_node_explain (gf_node_add_column (table, "p", _ ("p")),
                   _ ("The chance of an estimate this far from zero if the true value were zero."),
                   NULL);
  if (ratio == NULL)
    return;
  gf_node_explain (gf_node_add_column (table, "ratio", ratio),
                   _ ("The factor that each 1 more in the term multiplies by. 1 means no "
                      "difference."),
                   _ ("exp(estimate)"));
  gf_node_add_column (table, "ratio_*", interval);
}

/* JSON has null for each; people see one dash with the reason. */
static void
add_undefined_row (GfNode *table, const GfFit *fit, GfPart part, const GfCoefficient *coefficient)
{
  g_autofree char *name = gf_name_dup_coefficient (fit, part, coefficient);
  gboolean aliased = coefficient->state == GF_ESTIMATE_ALIASED;
  GfCell estimate = gf_cell_note (gf_cell_number (coefficient->estimate),
                                  _ ("The data put no limit on this coefficient, so it has no "
                                     "standard error or p-value. The test of its term still "
                                     "holds."));

  if (aliased)
    estimate = gf_cell_undefined (_ ("Left out, because the other terms already determine it."));
  gf_node_add_row (table, NULL, gf_cell_named (coefficient->name, name), estimate,
                   gf_cell_number (NAN), gf_cell_interval (NAN, NAN), gf_cell_number (NAN),
                   gf_cell_p_value (NAN));
}

/* The effect of @step more in the term, as a ratio or as a difference. */
static GfCoefficient
express (const GfCoefficient *c, double step, gboolean as_ratio)
{
  GfCoefficient effect = *c;

  effect.estimate = as_ratio ? exp (step * c->estimate) : step * c->estimate;
  effect.lower = as_ratio ? exp (step * c->lower) : step * c->lower;
  effect.upper = as_ratio ? exp (step * c->upper) : step * c->upper;
  return effect;
}

static GfText
quote (const GfCoefficient *c, double value)
{
  return gf_format_number (value, gf_format_widen_digits (3, value, c->upper - c->lower));
}

/* NULL for an intercept. */
static const GfTerm *
get_term (const GfFormula *formula, const GfCoefficient *c)
{
  return c->term != GF_INTERCEPT_TERM ? formula->terms->pdata[c->term] : NULL;
}

/* A coefficient that means nothing alone gets no sentence. */
static void
add_row (GfNode *table, const GfViewContext *context, const GfEquation *equation,
         const GfCoefficient *c, GfReference reference, const char *ratio, GfText level)
{
  const GfFormula *formula = gf_fit_get_spec (context->model->fit)->parts[equation->part];
  const GfTerm *term = get_term (formula, c);
  gboolean is_entangled = term != NULL && !gf_term_stands_alone (term, formula);
  g_autofree char *words = gf_name_dup_coefficient (context->model->fit, equation->part, c);
  GfCell name =
      gf_cell_note (gf_cell_named (c->name, words),
                    is_entangled ? _ ("This is one piece of a curve or an interaction, and cannot "
                                      "be read alone. The Effects page puts the pieces together.")
                                 : NULL);
  GfNode *row = gf_node_add_row (
      table, NULL, name, gf_cell_estimate (c->estimate, c->lower, c->upper), gf_cell_number (c->se),
      gf_cell_interval (c->lower, c->upper), gf_cell_fixed (c->statistic, 2),
      reference == GF_REFERENCE_CORRECTED_T ? gf_cell_fixed (c->df, 1) : gf_cell_p_value (c->p));
  gboolean as_ratio = ratio != NULL && c->term != GF_INTERCEPT_TERM;
  g_autofree char *measure = gf_title_dup_in_sentence (as_ratio ? ratio : _ ("Coefficient"));
  double step = as_ratio && equation->design != NULL
                    ? gf_term_get_asked_step (term, equation->design, context->options)
                    : 1;
  /* Translators: a predictor and an amount of it, as in "income, per 1000". */
  g_autofree char *scaled = g_strdup_printf (_ ("%s, per %s"), words, gf_name_number (step).text);
  GfCoefficient effect = express (c, step, as_ratio);

  if (reference == GF_REFERENCE_CORRECTED_T)
    gf_node_add_cell (row, gf_cell_p_value (c->p));
  if (as_ratio)
    {
      gf_node_add_cell (
          row, gf_cell_note (gf_cell_estimate (effect.estimate, effect.lower, effect.upper),
                             step != 1 ? scaled : NULL));
      gf_node_add_cell (row, gf_cell_interval (effect.lower, effect.upper));
    }
  if (!isnan (c->p) && !is_entangled)
    /* Translators: as in "For age, the odds ratio was 1.20 (95% CI 1.05 to 1.38, p = 0.004)." */
    gf_node_set_sentence (row, _ ("For %s, the %s was %s (%s CI %s to %s, %s)."),
                          step != 1 ? scaled : name.text, measure,
                          quote (&effect, effect.estimate).text, level.text,
                          quote (&effect, effect.lower).text, quote (&effect, effect.upper).text,
                          gf_format_p_clause (c->p).text);
}

static void
note_references (GfNode *table, const GfFit *fit, GfPart part)
{
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[part];
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (guint t = 0; formula != NULL && formula->intercept && t < formula->terms->len; t++)
    {
      const GPtrArray *variables = ((const GfTerm *) formula->terms->pdata[t])->variables;
      const GfVariable *variable = variables->pdata[0];
      const char *const *levels = gf_design_get_levels (gf_fit_get_design (fit, part), variable);
      g_autofree char *name =
          levels != NULL ? g_strdup_printf ("%s[%s]", variable->label, levels[0]) : NULL;

      if (variables->len == 1 && levels != NULL)
        g_ptr_array_add (items,
                         gf_name_dup_coefficient (fit, part, &(GfCoefficient){ name, (int) t }));
    }
  if (items->len == 0)
    return;
  list = gf_format_list ((const char *const *) items->pdata, items->len, MOST_REFERENCES);
  gf_node_add_note (
      table, ngettext ("The reference level is %s.", "The reference levels are %s.", items->len),
      list);
}

static GfNode *
add_table (GfNode *block, const GfFit *fit, const GfEquation *equation)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  g_auto (GStrv) pieces = NULL;
  g_autofree char *caption = NULL;

  if (equation->part == GF_PART_DISPERSION)
    gf_node_add_field (block, "dispersion_parameter", NULL, gf_cell_text (family->own_id));
  if (equation->caption == NULL)
    return gf_node_add_table (block, equation->key,
                              equation == gf_fit_get_equation (fit, 0) ? NULL
                                                                       : _ (equation->title));
  pieces = g_strsplit (_ (equation->caption), "%s", 2);
  caption = g_strjoinv (family->own_title != NULL ? _ (family->own_title) : "", pieces);
  return gf_node_set_caption (gf_node_add_table (block, equation->key, _ (equation->title)), "%s",
                              caption);
}

static gboolean
add_equation (GfNode *block, const GfViewContext *context, const GfEquation *equation,
              GfReference reference, GfNode **last, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GArray) coefficients =
      gf_equation_list_as_asked (equation, fit, context->options, context->progress, error);
  GfText level = gf_format_percent (gf_fit_view_get_level (context));
  const char *ratio = NULL;
  GfNode *table = *last;
  /* The equations of a response's levels share a table. */
  gboolean goes_on = table != NULL && equation->level != NULL;

  if (coefficients == NULL)
    return FALSE;
  for (guint i = 0; i < coefficients->len; i++)
    if (g_array_index (coefficients, GfCoefficient, i).term != GF_INTERCEPT_TERM)
      ratio = get_ratio_title (equation);
  if (equation->columns != NULL && equation->part == GF_PART_MEAN)
    ratio = get_ratio_title (equation);
  if (!goes_on)
    {
      *last = table = add_table (block, fit, equation);
      add_columns (table, reference, ratio, level);
    }
  for (guint i = 0; i < coefficients->len; i++)
    if (g_array_index (coefficients, GfCoefficient, i).state == GF_ESTIMATE_FINITE)
      add_row (table, context, equation, &g_array_index (coefficients, GfCoefficient, i), reference,
               ratio, level);
    else
      add_undefined_row (table, fit, equation->part,
                         &g_array_index (coefficients, GfCoefficient, i));
  if (!goes_on && gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    gf_level_note_reading (table, fit, equation);
  if (!goes_on && equation->design != NULL)
    note_references (table, fit, equation->part);
  return TRUE;
}

static void
add_error_choice (GfNode *block, const GfViewContext *context)
{
  const GfFit *fit = context->model->fit;
  const char *asked = gf_options_get_text (context->options, &gf_param_standard_errors);
  g_autoptr (GfOptions) if_asked = gf_options_with (NULL, gf_param_standard_errors.id, "hc3");
  gboolean robust = gf_fit_uses_robust_errors (fit, context->options);
  gboolean sampled = gf_fit_is (fit, GF_FIT_SAMPLED);

  gf_node_add_field (block, "standard_errors", NULL,
                     gf_cell_text (sampled  ? "survey"
                                   : robust ? asked
                                            : gf_param_standard_errors.fallback));
  if (sampled)
    gf_node_add_note (block, _ ("The standard errors allow for the survey weights. They take the "
                                "rows as sampled one by one, so they are too small if whole "
                                "clusters were sampled."));
  else if (robust)
    gf_node_add_note (block, _ ("The standard errors are robust (HC3): they allow for unequal "
                                "scatter. The tests further down still assume the model’s own."));
  else if (!g_str_equal (asked, gf_param_standard_errors.fallback))
    gf_node_add_note (block, _ ("This model has no robust standard errors, so these are the "
                                "model’s own."));
  if (gf_fit_uses_robust_errors (fit, if_asked))
    gf_node_add_control (block, &gf_param_standard_errors, asked);
}

static void
add_interval_choice (GfNode *block, const GfViewContext *context)
{
  g_autoptr (GfOptions) if_asked =
      gf_options_with (context->options, gf_param_intervals.id, "profile");

  if (gf_fit_uses_profile_intervals (context->model->fit, context->options))
    gf_node_add_note (block, "%s", _ ("The intervals are from the profile likelihood."));
  if (gf_fit_uses_profile_intervals (context->model->fit, if_asked))
    gf_node_add_control (block, &gf_param_intervals,
                         gf_options_get_text (context->options, &gf_param_intervals));
}

static GfNode *
build_coefficients (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfNode) block =
      gf_node_new (NULL, gf_fit_has (fit, GF_TRAIT_CURVE) && context->audience == GF_AUDIENCE_REPORT
                             ? _ ("Parameters of the curve")
                             : _ ("Coefficients"));
  const GfEquation *equation;
  GfNode *table = NULL;
  GfInference inference;

  if (gf_fit_get_response (fit)->shares != NULL)
    return gf_node_new (NULL, NULL);
  if (!gf_inference_init (&inference, fit, context->options, context->progress, error))
    return NULL;
  for (guint k = 0; (equation = gf_fit_get_equation (fit, k)) != NULL; k++)
    if (k == 0 && gf_fit_has (fit, GF_TRAIT_CURVE)
            ? !gf_curve_view_add_parameters (block, context, error)
            : !add_equation (block, context, equation, inference.reference, &table, error))
      return NULL;
  gf_node_add_field (block, "reference", NULL,
                     gf_cell_text (inference.reference == GF_REFERENCE_Z   ? "z"
                                   : inference.reference == GF_REFERENCE_T ? "t"
                                                                           : "corrected-t"));
  if (inference.reference == GF_REFERENCE_CORRECTED_T && inference.variance_error->always)
    gf_node_add_note (
        block, "%s",
        gf_fit_is (fit, GF_FIT_RESTRICTED)
            ? _ ("The estimates are by REML, and t has Satterthwaite’s degrees of freedom.")
            : _ ("The standard errors allow for the groups’ variances having been estimated, and t "
                 "has Satterthwaite’s degrees of freedom. With few groups, the intervals are "
                 "therefore wider than those of most programs."));
  else if (inference.reference == GF_REFERENCE_CORRECTED_T)
    gf_node_add_note (block, _ ("With so few rows the usual z would be too sure, so intervals and "
                                "p-values use a corrected t. It allows for the spread having been "
                                "estimated, on Satterthwaite’s degrees of freedom."));
  add_interval_choice (block, context);
  add_error_choice (block, context);
  if (context->audience != GF_AUDIENCE_PROGRAM
      && !gf_fit_view_add_equations (gf_node_add_section (block, NULL, _ ("Equation")), context,
                                     error))
    return NULL;

  /* A distribution's parameters say the same more plainly, but for the t test of a mean. */
  if (gf_distribution_view_applies (fit) && !gf_fit_is (fit, GF_FIT_LINEAR))
    gf_node_hide (block);
  return g_steal_pointer (&block);
}

const GfView gf_view_coefficients = {
  .id = "coefficients",
  .title = N_ ("Coefficients"),
  .section = "coefficients",
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors,
                                      &gf_param_intervals, &gf_param_per, NULL },
  .quick = TRUE,
  .build = build_coefficients,
};
