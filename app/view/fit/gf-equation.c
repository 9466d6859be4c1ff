/* The fitted model as an equation, and its coefficients as sentences. */
#include "base/gf-format.h"
#include "model/spec/gf-spec-edit.h"
#include "view/categories/gf-category-views.h"
#include "view/curve/gf-curve-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_TERMS 16
#define MOST_ON_A_LINE 2
#define MOST_READINGS 3
#define DIGITS 4

static char *
dup_mean_side (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const char *name;
  g_autofree char *event = gf_model_dup_event (fit, &name);
  g_auto (GStrv) pieces = g_strsplit (spec->link->written, "#", -1);
  g_autofree char *mean = NULL;

  if (event != NULL)
    mean = g_strdup_printf ("P(%s = %s)", name, event);
  else if (gf_family_has (spec->family, GF_TRAIT_BINOMIAL))
    mean = g_strdup_printf ("P(%s)", name);
  else if (gf_family_has (spec->family, GF_TRAIT_MEDIAN))
    /* Translators: in an equation; %s is the response. */
    mean = g_strdup_printf (_ ("median %s"), name);
  else if (spec->family->mean != NULL)
    /* Translators: in an equation, for a parameter that is not quite the mean; %s is the response.
     */
    mean = g_strdup_printf (_ ("typical %s"), name);
  else if (gf_family_has (spec->family, GF_TRAIT_ZERO_INFLATED))
    /* Translators: in an equation; %s is the response. */
    mean = g_strdup_printf (_ ("mean %s, extra zeros aside"), name);
  else
    /* Translators: in an equation; %s is the response. */
    mean = g_strdup_printf (_ ("mean %s"), name);
  return g_strjoinv (mean, pieces);
}

static char *
dup_left_side (const GfFit *fit, GfPart part)
{
  if (part == GF_PART_MEAN)
    return dup_mean_side (fit);
  if (part == GF_PART_ZERO)
    return g_strdup_printf ("logit(P(%s))",
                            gf_fit_has (fit, GF_TRAIT_HURDLE) ? "0" : _ ("extra zero"));
  return g_strdup_printf ("log(%s)", gf_fit_get_spec (fit)->family->own_id);
}

static void
add_item (GPtrArray *items, gboolean negative, const char *text, const char *factor)
{
  const char *sign = negative ? "− " : "+ ";

  if (items->len == 0)
    sign = negative ? "−" : "";
  g_ptr_array_add (items, g_strconcat (sign, text, factor != NULL ? " × " : NULL, factor, NULL));
}

static GPtrArray *
list_items (const GfFit *fit, GfPart part, const GArray *coefficients)
{
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[part];
  GPtrArray *items = g_ptr_array_new_with_free_func (g_free);
  guint n_left = 0;

  for (guint i = 0; i < coefficients->len; i++)
    {
      const GfCoefficient *coefficient = &g_array_index (coefficients, GfCoefficient, i);

      if (coefficient->state == GF_ESTIMATE_ALIASED)
        continue;
      if (items->len == MOST_TERMS)
        n_left++;
      else
        add_item (items, coefficient->estimate < 0,
                  gf_format_number (fabs (coefficient->estimate), DIGITS).text,
                  coefficient->term != GF_INTERCEPT_TERM ? gf_coefficient_get_column (coefficient)
                                                         : NULL);
    }
  if (n_left > 0)
    g_ptr_array_add (
        items,
        g_strdup_printf (ngettext ("+ … (%u more term)", "+ … (%u more terms)", n_left), n_left));
  for (guint i = 0; formula != NULL && i < formula->offsets->len; i++)
    add_item (items, FALSE, gf_expr_get_text (formula->offsets->pdata[i]), NULL);
  if (part == GF_PART_MEAN && gf_fit_is (fit, GF_FIT_GROUPED))
    add_item (items, FALSE, _ ("the group’s effect"), NULL);
  return items;
}

gboolean
gf_fit_view_add_equations (GfNode *parent, const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GfEquation *each;

  for (guint k = 0; (each = gf_fit_get_equation (fit, k)) != NULL; k++)
    {
      g_autoptr (GArray) coefficients = NULL;
      g_autoptr (GPtrArray) items = NULL;
      g_autoptr (GString) equation = NULL;
      g_autofree char *left = gf_fit_has (fit, GF_TRAIT_CATEGORIES)
                                  ? gf_level_dup_left_side (fit, each)
                                  : dup_left_side (fit, each->part);

      if (k == 0 && gf_fit_has (fit, GF_TRAIT_CURVE))
        {
          gf_curve_view_add_equations (parent, fit, left);
          continue;
        }
      if (each->part == GF_PART_THRESHOLD)
        continue;
      if ((coefficients = gf_equation_list_coefficients (each, fit, NULL, context->progress, error))
          == NULL)
        return FALSE;
      items = list_items (fit, each->part, coefficients);
      equation =
          g_string_append (g_string_new (left), gf_fit_has (fit, GF_TRAIT_CATEGORIES) ? "" : " =");
      for (guint i = 0; i < items->len; i++)
        g_string_append_printf (equation, "%s%s",
                                i > 0 && items->len > MOST_ON_A_LINE ? "\n    " : " ",
                                (const char *) items->pdata[i]);
      gf_node_add_code (parent, equation->str);
    }
  return TRUE;
}

/* The variable of a main effect with one coefficient for each level, or just one, that shares its
 * columns with no other term of the mean. */
static const GfVariable *
get_lone_variable (const GfFormula *formula, int position)
{
  const GfTerm *term = position != GF_INTERCEPT_TERM ? formula->terms->pdata[position] : NULL;
  const GfVariable *variable = term != NULL ? term->variables->pdata[0] : NULL;

  if (term == NULL || term->variables->len > 1 || variable->kind == GF_VARIABLE_POLY
      || variable->kind == GF_VARIABLE_SPLINE)
    return NULL;
  for (guint t = 0; t < formula->terms->len; t++)
    {
      const GPtrArray *others = ((const GfTerm *) formula->terms->pdata[t])->variables;

      for (guint i = 0; (int) t != position && i < others->len; i++)
        for (const char *const *column =
                 gf_expr_get_columns (((const GfVariable *) others->pdata[i])->expr);
             *column != NULL; column++)
          if (g_strv_contains (gf_expr_get_columns (variable->expr), *column))
            return NULL;
    }
  return variable;
}

/* The column that @variable is the logarithm of, to any base; or NULL. */
static const char *
get_logged_column (const GfVariable *variable)
{
  static const char *const functions[] = { "log", "log2", "log10" };
  const char *name = gf_variable_get_column (variable);
  g_autoptr (GfExpr) column = name != NULL ? gf_expr_new_column (name) : NULL;

  for (gsize i = 0; column != NULL && i < G_N_ELEMENTS (functions); i++)
    {
      g_autoptr (GfExpr) call = gf_expr_new_call (functions[i], column);

      if (g_str_equal (gf_expr_get_text (call), gf_expr_get_text (variable->expr)))
        return name;
    }
  return NULL;
}

static gboolean
suits_percentage (double change)
{
  return change < 1 && change > -0.99 && fabs (change) >= 0.001;
}

/* With the digits that it takes to tell the factor from 1. */
static GfText
format_factor (double change)
{
  return gf_format_number (1 + change, (int) fmin (fmax (2 - floor (log10 (fabs (change))), 3), 9));
}

static char *
dup_odds_effect (double change)
{
  if (!suits_percentage (change))
    return g_strdup_printf (_ ("the odds are %s times as high"), format_factor (change).text);
  /* Translators: %s is a percentage. */
  return g_strdup_printf (change < 0 ? _ ("the odds are %s lower") : _ ("the odds are %s higher"),
                          gf_format_percent (fabs (change)).text);
}

static char *
dup_median_effect (const char *name, double change)
{
  if (!suits_percentage (change))
    /* Translators: the response, and a factor such as 2.5. */
    return g_strdup_printf (_ ("the median of “%s” is %s times as high"), name,
                            format_factor (change).text);
  return g_strdup_printf (
      /* Translators: the response, and a percentage. */
      change < 0 ? _ ("the median of “%s” is %s lower") : _ ("the median of “%s” is %s higher"),
      name, gf_format_percent (fabs (change)).text);
}

/* What it does to the response to add @shift to the linear predictor. */
static char *
dup_effect (const GfFit *fit, double shift)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const char *name = gf_model_get_response_name (fit), *logged = get_logged_column (spec->response);
  double change = expm1 (shift);

  /* Normal errors make the mean of the logarithm its median too, and medians transform back. */
  if (spec->link->is_identity && logged != NULL && gf_family_has (spec->family, GF_TRAIT_NORMAL))
    return dup_median_effect (logged, gf_expr_invert (spec->response->expr, shift) - 1);
  if (gf_family_has (spec->family, GF_TRAIT_LIFETIMES))
    return dup_median_effect (name, change);
  if (spec->link->ratio == GF_RATIO_ODDS)
    return dup_odds_effect (change);
  if (!spec->link->is_identity && !suits_percentage (change))
    /* Translators: the response, and a factor such as 2.5. */
    return g_strdup_printf (_ ("the mean of “%s” is %s times as high"), name,
                            format_factor (change).text);
  return g_strdup_printf (
      /* Translators: the response, and an amount or a percentage. */
      shift < 0 ? _ ("the mean of “%s” is %s lower") : _ ("the mean of “%s” is %s higher"), name,
      spec->link->is_identity ? gf_format_number (fabs (shift), 3).text
                              : gf_format_percent (fabs (change)).text);
}

/* NULL unless @variable is a column used as a plain number. */
static const GfColumnSummary *
get_summary (const GfFit *fit, const GfVariable *variable)
{
  const char *name = variable != NULL ? gf_expr_get_column (variable->expr) : NULL;

  if (name == NULL
      || gf_design_get_levels (gf_fit_get_design (fit, GF_PART_MEAN), variable) != NULL)
    return NULL;
  return gf_column_get_summary (
      gf_table_lookup (gf_sample_get_table (gf_fit_get_sample (fit)), name));
}

double
gf_fit_view_choose_step (const GfFit *fit, const GfCoefficient *coefficient)
{
  const GfColumnSummary *summary = get_summary (
      fit, get_lone_variable (gf_fit_get_spec (fit)->parts[GF_PART_MEAN], coefficient->term));

  if (summary != NULL
      && ((summary->sd >= 10 && fabs (coefficient->estimate) < 0.01)
          || (summary->sd > 0 && summary->max - summary->min < 1)))
    return pow (10, floor (log10 (summary->sd)));
  return 1;
}

static gboolean
is_indicator (const GfFit *fit, const GfVariable *variable)
{
  const GfColumnSummary *summary = get_summary (fit, variable);

  return summary != NULL && summary->whole && summary->min == 0 && summary->max == 1;
}

/* @coefficient is the one at @index among those of its term. */
static void
add_reading (GfNode *parent, const GfFit *fit, const GfCoefficient *coefficient, guint index)
{
  static const char *const no_and_yes[] = { "0", "1" };
  const GfVariable *variable =
      get_lone_variable (gf_fit_get_spec (fit)->parts[GF_PART_MEAN], coefficient->term);
  const char *const *levels =
      gf_design_get_levels (gf_fit_get_design (fit, GF_PART_MEAN), variable);
  const char *logged = levels == NULL ? get_logged_column (variable) : NULL;
  double slope, step = logged != NULL ? gf_expr_apply (variable->expr, 2, &slope)
                                      : gf_fit_view_choose_step (fit, coefficient);
  g_autofree char *effect =
      gf_fit_has (fit, GF_TRAIT_CATEGORIES)
          ? gf_level_dup_effect (fit, coefficient, step * coefficient->estimate)
          : dup_effect (fit, step * coefficient->estimate);
  GfText p = gf_format_p_clause (coefficient->p);

  if (is_indicator (fit, variable))
    levels = no_and_yes;
  if (levels != NULL)
    /* Translators: a column, two of its levels, a clause such as "the odds are 20% higher", and a
     * p-value. */
    gf_node_add_text (parent, _ ("Where “%s” is %s rather than %s, %s (%s)."), variable->label,
                      levels[index + 1], levels[0], effect, p.text);
  else if (logged != NULL)
    /* Translators: a predictor, a clause such as "the odds are 20% higher", and a p-value. */
    gf_node_add_text (parent, _ ("For each doubling of “%s”, %s (%s)."), logged, effect, p.text);
  else
    /* Translators: an amount such as 1 or 100, a predictor, a clause such as "the odds are 20%
     * higher", and a p-value. */
    gf_node_add_text (parent, _ ("For each %s more in “%s”, %s (%s)."),
                      gf_format_number (step, 1).text, variable->label, effect, p.text);
}

static int
compare_evidence (gconstpointer a, gconstpointer b)
{
  double one = fabs ((*(const GfCoefficient *const *) a)->statistic);
  double other = fabs ((*(const GfCoefficient *const *) b)->statistic);

  return (one < other) - (one > other);
}

gboolean
gf_fit_view_add_readings (GfNode *parent, const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfFormula *formula = spec->parts[GF_PART_MEAN];
  g_autoptr (GArray) all = NULL;
  g_autoptr (GPtrArray) clear = g_ptr_array_new ();
  guint n_read = 0;

  if ((!spec->link->is_identity && spec->link->ratio == GF_RATIO_NONE) || !formula->intercept
      || !gf_fit_is (fit, GF_FIT_CONVERGED)
      || (spec->parts[GF_PART_ZERO] != NULL && spec->parts[GF_PART_ZERO]->terms->len > 0))
    return TRUE;
  all = gf_fit_list_coefficients (fit, GF_PART_MEAN, context->options, context->progress, error);
  if (all == NULL)
    return FALSE;
  for (guint i = 0; i < all->len; i++)
    if (g_array_index (all, GfCoefficient, i).p < 1 - gf_fit_view_get_level (context))
      g_ptr_array_add (clear, &g_array_index (all, GfCoefficient, i));
  g_ptr_array_sort (clear, compare_evidence);

  for (guint i = 0; i < clear->len && n_read < MOST_READINGS; i++)
    {
      const GfCoefficient *coefficient = clear->pdata[i], *first = coefficient;

      if (get_lone_variable (formula, coefficient->term) == NULL)
        continue;
      while (first > (GfCoefficient *) all->data && first[-1].term == coefficient->term
             && first[-1].level == coefficient->level)
        first--;
      add_reading (parent, fit, coefficient, coefficient - first);
      n_read++;
    }
  if (n_read > 0)
    gf_node_add_note (parent, "%s",
                      formula->terms->len > 1
                          ? _ ("These are the clearest associations, each with the other "
                               "predictors held fixed. They need not be causes.")
                          : _ ("This is an association, and need not be a cause."));
  return TRUE;
}
