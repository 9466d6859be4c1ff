#include "view/effects/gf-effect-words.h"

#include "base/gf-format.h"
#include "model/spec/gf-spec-edit.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_HELD_NAMED 6
#define MOST_DECIMALS 6

/* The column whose values the effects are in, or NULL. */
static const GfColumn *
get_response_column (const GfFit *fit)
{
  const GfVariable *response = gf_fit_get_spec (fit)->response;
  const char *name = gf_fit_has_median_effects (fit) || gf_fit_get_response (fit)->event != NULL
                         ? gf_variable_get_column (response)
                         : gf_expr_get_column (response->expr);

  return name != NULL ? gf_table_lookup (gf_sample_get_table (gf_fit_get_sample (fit)), name)
                      : NULL;
}

const char *
gf_effects_name_response (const GfFit *fit)
{
  const GfColumn *column = get_response_column (fit);

  return column != NULL ? gf_name_column (column) : gf_model_get_response_name (fit);
}

static char *
dup_outcome (const GfFit *fit, const GfEstimand *estimand)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfExpr *expr = gf_fit_get_spec (fit)->response->expr;
  const char *label = gf_effects_name_response (fit), *name;
  g_autofree char *event = gf_model_dup_event (fit, &name);

  if (estimand->kind == GF_ESTIMAND_ABOVE && estimand->at_every_level)
    /* Translators: this and the next few follow "the odds that" or "the chance that". */
    return g_strdup_printf (_ ("“%s” is at a higher level"), label);
  if (estimand->kind == GF_ESTIMAND_ABOVE)
    /* Translators: the response, and one of its levels. */
    return g_strdup_printf (_ ("“%s” is above %s"), label, response->levels[estimand->level]);
  if (estimand->kind == GF_ESTIMAND_AGAINST_FIRST)
    /* Translators: the response, and two of its levels. */
    return g_strdup_printf (_ ("“%s” is %s rather than %s"), label,
                            response->levels[estimand->level], response->levels[0]);
  if (event != NULL && gf_expr_get_type (expr) == GF_EXPR_CONDITION
      && name == gf_model_get_response_name (fit))
    return g_strdup (gf_expr_get_text (expr));
  if (estimand->kind == GF_ESTIMAND_CHANCE || event != NULL)
    /* Translators: the response, and one of its levels. */
    return g_strdup_printf (_ ("“%s” is %s"), label,
                            event != NULL ? event : response->levels[estimand->level]);
  return gf_fit_has (fit, GF_TRAIT_BINOMIAL)
             /* Translators: %s is the column that counts the successes. */
             ? g_strdup_printf (_ ("a trial counts among “%s”"), label)
             : NULL;
}

static void
name_chance (GfEstimandWords *self, const GfFit *fit, const GfEstimand *estimand,
             GfComparisonScale scale)
{
  gboolean is_risk = !gf_fit_has (fit, GF_TRAIT_CATEGORIES);

  self->is_chance = TRUE;
  self->is_plural =
      scale == GF_COMPARE_RATIO && gf_fit_get_spec (fit)->link->ratio == GF_RATIO_ODDS;
  if (self->is_plural && estimand->at_every_level)
    /* Translators: the subject of a sentence; %s is the response. */
    self->quantity =
        g_strdup_printf (_ ("the odds of a higher level of “%s”"), gf_effects_name_response (fit));
  else if (is_risk && gf_fit_get_response (fit)->event == NULL)
    /* Translators: the subject of a sentence; %s is the column that counts the events. */
    self->quantity =
        g_strdup_printf (self->is_plural ? _ ("the odds of “%s”") : _ ("the risk of “%s”"),
                         gf_effects_name_response (fit));
  else
    /* Translators: the subject of a sentence; %s is a clause such as "“low” is 1". */
    self->quantity = g_strdup_printf (self->is_plural ? _ ("the odds that %s")
                                      : is_risk       ? _ ("the risk that %s")
                                                      : _ ("the chance that %s"),
                                      self->outcome);
  if (scale == GF_COMPARE_RATIO)
    self->measure = self->is_plural ? _ ("Odds ratio") : _ ("Risk ratio");
  else if (is_risk)
    self->measure = _ ("Risk difference");
  else
    self->measure = _ ("Difference in probability");
}

GfEstimandWords
gf_estimand_words_of (const GfFit *fit, const GfEstimand *estimand, GfComparisonScale scale)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  GfEstimandWords self = { .outcome = dup_outcome (fit, estimand), .measure = _ ("Difference") };
  gboolean is_median = gf_fit_is_read_in_medians (fit);
  gboolean is_rate = scale == GF_COMPARE_RATIO && gf_fit_has (fit, GF_TRAIT_COUNTS)
                     && spec->parts[GF_PART_MEAN]->offsets->len > 0;

  if (self.outcome != NULL)
    {
      name_chance (&self, fit, estimand, scale);
      return self;
    }
  self.column = get_response_column (fit);
  /* Translators: the subject of a sentence; %s is the response. */
  self.quantity = g_strdup_printf (is_median ? _ ("the median of “%s”")
                                   : is_rate ? _ ("the rate of “%s”")
                                             : _ ("the mean of “%s”"),
                                   gf_effects_name_response (fit));
  if (scale == GF_COMPARE_RATIO)
    self.measure = is_median ? _ ("Ratio of medians") : _ (spec->family->mean_ratio);
  else if (is_median)
    self.measure = _ ("Difference in medians");
  return self;
}

void
gf_estimand_words_clear (GfEstimandWords *self)
{
  g_free (self->quantity);
  g_free (self->outcome);
}

char *
gf_effects_dup_axis_title (const GfFit *fit)
{
  const GfColumn *column = get_response_column (fit);
  g_autofree char *title = column != NULL && !gf_fit_has (fit, GF_TRAIT_BINOMIAL)
                               ? gf_column_dup_title (column)
                               : gf_model_dup_response_title (fit);

  if (gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    return g_strdup (_ ("Probability"));
  /* Translators: on an axis; %s is the response. */
  return gf_fit_is_read_in_medians (fit) ? g_strdup_printf (_ ("%s, median"), title)
                                         : g_steal_pointer (&title);
}

char *
gf_effect_term_dup_title (const GfEffectTerm *term)
{
  GString *title = g_string_new (NULL);

  for (guint i = 0; i < term->n; i++)
    g_string_append_printf (title, "%s%s", i > 0 ? " × " : "",
                            gf_name_column (term->columns[i]->column));
  return g_string_free (title, FALSE);
}

char *
gf_grid_column_dup_value (const GfGridColumn *column, guint place)
{
  return gf_column_get_numbers (column->column) != NULL && column->levels == NULL
             ? gf_name_dup_value (column->column, column->values[place])
             : gf_format_tidy_singles (column->levels[place]);
}

static char *
dup_setting (const GfGridColumn *column, const char *value)
{
  return g_strdup_printf ("%s\u00a0=\u00a0%s", gf_name_column (column->column), value);
}

/* NULL for a category that is averaged over. */
static char *
dup_held (const GfEffects *effects, const GfGridColumn *column)
{
  double held = gf_effects_get_held (effects, column);
  g_autofree char *value = NULL;

  if (isnan (held))
    return NULL;
  value = column->levels != NULL ? gf_grid_column_dup_value (
              column, gf_grid_column_get_level (column, effects->options, &gf_param_at, 0))
                                 : gf_name_dup_value (column->column, held);
  return dup_setting (column, value);
}

char *
gf_effect_dup_across (const GfEffect *effect, const char *start)
{
  const GfEffectTerm *term = effect->plan.across;
  char *text = g_strdup (start);

  for (guint i = 0; term != NULL && i < term->n; i++)
    if (term->columns[i] != effect->plan.column)
      {
        g_autofree char *before = text, *held = dup_held (effect->means->effects, term->columns[i]);

        /* Translators: the start of a sentence or a heading; then a setting, or a predictor. */
        text = g_strdup_printf (held != NULL ? _ ("%s, at %s") : _ ("%s, averaged over %s"), before,
                                held != NULL ? held : gf_name_column (term->columns[i]->column));
      }
  return text;
}

char *
gf_effect_dup_stratum (const GfEffectPlan *plan, gsize stratum)
{
  g_auto (GStrv) settings = g_new0 (char *, GF_MOST_TOGETHER);

  for (guint b = 0; b < plan->n_by; b++)
    {
      g_autofree char *value =
          gf_grid_column_dup_value (plan->by[b], gf_effect_plan_get_place (plan, stratum, b));

      settings[b] = dup_setting (plan->by[b], value);
    }
  return plan->n_by > 0 ? g_strjoinv (", ", settings) : NULL;
}

char *
gf_effect_dup_comparison (const GfEffect *effect, guint index)
{
  const GfContrast *contrast = &g_array_index (effect->contrasts, GfContrast, index);
  const GfEffectPlan *plan = &effect->plan;
  const GfColumn *column = plan->column->column;
  g_autofree char *one = NULL, *other = NULL;

  if (plan->shape == GF_SHAPE_DOUBLING)
    return g_strdup (_ ("per doubling"));
  if (plan->shape == GF_SHAPE_STEP)
    /* Translators: %s is an amount, such as "10 years". */
    return g_strdup_printf (_ ("per %s"), one = gf_name_dup_amount (column, plan->step));
  if (plan->shape != GF_SHAPE_LEVELS)
    /* Translators: two values of a predictor. */
    return g_strdup_printf (_ ("from %s to %s"), one = gf_name_dup_value (column, plan->ends[0]),
                            other = gf_name_dup_value (column, plan->ends[1]));
  /* Translators: two levels that are compared. */
  return g_strdup_printf (_ ("%s vs %s"),
                          one = gf_grid_column_dup_value (plan->column, contrast->level),
                          other = gf_grid_column_dup_value (plan->column, contrast->against));
}

static void
add_sentence (GPtrArray *sentences, const char *format, const GPtrArray *items)
{
  g_auto (GStrv) pieces = g_strsplit (format, "%s", 2);
  g_autofree char *list =
      gf_format_list ((const char *const *) items->pdata, items->len, MOST_HELD_NAMED);

  if (items->len > 0)
    g_ptr_array_add (sentences, g_strjoinv (list, pieces));
}

char *
gf_effects_describe_held (const GfEffects *effects, const GfGridColumn *const *shown, guint n_shown)
{
  g_autoptr (GPtrArray) held = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) averaged = g_ptr_array_new ();
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < effects->grid->n; i++)
    {
      const GfGridColumn *column = &effects->grid->columns[i];
      char *setting;
      guint k = 0;

      while (k < n_shown && shown[k] != column)
        k++;
      if (k < n_shown)
        continue;
      if ((setting = dup_held (effects, column)) != NULL)
        g_ptr_array_add (held, setting);
      else
        g_ptr_array_add (averaged, (gpointer) gf_name_column (column->column));
    }
  /* Translators: %s is a list such as "age = 23 and weight = 70 kg". */
  add_sentence (sentences, _ ("Held at %s."), held);
  /* Translators: %s is a list of columns. */
  add_sentence (sentences, _ ("Averaged equally over the levels of %s."), averaged);
  if (gf_fit_is (effects->fit, GF_FIT_GROUPED))
    g_ptr_array_add (sentences, g_strdup (_ ("For a typical group.")));
  return sentences->len > 0 ? g_strjoinv (" ", (GStrv) sentences->pdata) : NULL;
}

char *
gf_effects_dup_interval_title (const GfEffects *effects)
{
  /* Translators: %s is a confidence level, such as 95%. */
  return g_strdup_printf (_ ("%s interval"), gf_format_percent (effects->inference.level).text);
}

GfCell
gf_effects_make_estimate (const GfCoefficient *value)
{
  GfCell estimate = gf_cell_estimate (value->estimate, value->lower, value->upper);

  if (isnan (value->estimate))
    estimate = gf_cell_undefined (_ ("The rows fitted cannot tell this."));
  else if (value->state == GF_ESTIMATE_INFINITE)
    estimate = gf_cell_note (estimate, _ ("This rests on a coefficient that the data put no limit "
                                          "on, so it has no interval or p-value."));
  return estimate;
}

char *
gf_effects_dup_with_unit (const char *measure, const GfColumn *column)
{
  const char *unit = column != NULL ? gf_column_get_unit (column) : NULL;

  return g_strconcat (measure, unit != NULL ? ", " : NULL, unit, NULL);
}

char *
gf_effects_dup_range_title (const GfEffects *effects, const char *measure)
{
  /* Translators: heads a column: a measure such as "Odds ratio", and a confidence level. */
  return g_strdup_printf (_ ("%s (%s CI)"), measure,
                          gf_format_percent (effects->inference.level).text);
}

/* Three digits of the interval's width; for a ratio, two decimals unless it is very narrow. */
GfCell
gf_effects_make_range (const GfCoefficient *value, gboolean is_ratio)
{
  double margin = fmin (value->upper - value->estimate, value->estimate - value->lower);
  double place = margin > 0 ? floor (log10 (2 * margin)) : 0;
  double decimals = is_ratio ? fmax (1 - place, 2) : fmax (2 - place, 0);

  return margin > 0 ? gf_cell_with_range (value->estimate, value->lower, value->upper,
                                          (int) fmin (decimals, MOST_DECIMALS))
                    : gf_effects_make_estimate (value);
}

void
gf_effects_add_cells (GfNode *row, const GfCoefficient *value)
{
  gf_node_add_cell (row, gf_effects_make_estimate (value));
  gf_node_add_cell (row, isnan (value->lower) ? gf_cell_none ()
                                              : gf_cell_interval (value->lower, value->upper));
  gf_node_add_cell (row, isnan (value->p) ? gf_cell_none () : gf_cell_p_value (value->p));
}
