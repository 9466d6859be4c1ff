#include "view/effects/gf-effects-views.h"

#include "assess/fit/gf-terms.h"
#include "base/gf-format.h"
#include "view/effects/gf-column-controls.h"
#include "view/effects/gf-effect-sentences.h"
#include "view/gf-model-title.h"
#include "view/predict/gf-predictions.h"

#include <glib/gi18n.h>
#include <math.h>

/* Levels: all their pairs are compared unless the user says otherwise; or at all, on a page. */
#define FEW_LEVELS 10
#define MOST_PAIRED_LEVELS 30

/* The page reads from the table for a paper, through each term, to new rows. */
const GfView *const gf_effects_views[] = {
  &gf_view_effects_heading, &gf_view_effect_table,
  &gf_view_crude,           &gf_view_means,
  &gf_view_term_effects,    &gf_view_average_effects,
  &gf_view_anova,           &gf_view_profiler,
  &gf_view_predictions,     NULL,
};

const GfParam gf_param_comparisons = {
  .id = "comparisons",
  .title = N_ ("Compare"),
  .help = N_ ("Which levels are compared. Intervals and p-values allow for how many comparisons "
              "that makes"),
  .type = GF_PARAM_CHOICE,
  .choices = (const GfChoice[]){ { "tukey", N_ ("All pairs (Tukey)") },
                                 { "dunnett", N_ ("With a control (Dunnett)") },
                                 { NULL } },
};

gboolean
gf_effects_page_init (GfEffectsPage *self, const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;

  self->context = context;
  if (!gf_fit_is (fit, GF_FIT_CONVERGED)
      || !gf_effects_init (&self->effects, fit, context->options, context->progress, error)
      || (self->terms = gf_effect_terms_new (&self->effects, error)) == NULL)
    return FALSE;
  /* The window offers only what can be chosen, and passes over what an edit has left behind. */
  if (context->audience >= GF_AUDIENCE_TERMINAL
      && !(gf_grid_columns_check (self->effects.grid, context->options, &gf_param_at, error)
           && gf_grid_columns_check (self->effects.grid, context->options, &gf_param_control,
                                     error)))
    return FALSE;
  self->compared = gf_fit_list_compared_estimands (fit);
  self->shown = gf_fit_list_shown_estimands (fit);
  return self->terms->len > 0;
}

void
gf_effects_page_clear (GfEffectsPage *self)
{
  g_clear_pointer (&self->terms, g_array_unref);
  g_clear_pointer (&self->compared, g_array_unref);
  g_clear_pointer (&self->shown, g_array_unref);
}

/* Only a term with several coefficients has a test that says more than its one comparison. */
gboolean
gf_effects_page_load_tests (GfEffectsPage *self, GError **error)
{
  const GfFit *fit = self->effects.fit;

  return !gf_fit_has (fit, GF_TRAIT_TERMS)
         || (gf_fit_get_summary (fit)->n_coefficients <= self->terms->len + 1
             && self->compared->len == 1)
         || (self->tests = gf_fit_get_term_tests (fit, self->effects.progress, error)) != NULL;
}

GfContrastMethod
gf_effects_page_choose_method (const GfEffectsPage *self, const GfGridColumn *column)
{
  const char *asked = gf_options_get_text (self->context->options, &gf_param_comparisons);

  return g_strcmp0 (asked, "dunnett") != 0
                 && column->n <= (asked != NULL ? MOST_PAIRED_LEVELS : FEW_LEVELS)
             ? GF_CONTRASTS_TUKEY
             : GF_CONTRASTS_DUNNETT;
}

GPtrArray *
gf_effects_page_compare (const GfEffectsPage *self, const GfEffectTerm *term, guint position,
                         GfContrastMethod method, GError **error)
{
  g_autoptr (GPtrArray) list = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_effect_free);

  for (guint e = 0; e < self->compared->len; e++)
    {
      GfEffectPlan plan =
          gf_effect_plan_of (term, position, g_array_index (self->compared, GfEstimand, e), method);
      GfEffect *effect;

      if (!gf_effect_plan (&plan, &self->effects, error))
        return NULL;

      /* Programs get the contrasts on the working scale, whatever the link. */
      if (self->context->audience == GF_AUDIENCE_PROGRAM)
        plan.scale = GF_COMPARE_DIFFERENCE;
      if ((effect = gf_effect_new (&self->effects, &plan, error)) == NULL)
        return NULL;
      g_ptr_array_add (list, effect);
    }
  return g_steal_pointer (&list);
}

GPtrArray *
gf_effects_page_compare_across (const GfEffectsPage *self, const GfEffectTerm *term, guint position,
                                GError **error)
{
  const GfGridColumn *column = term->columns[position];
  GPtrArray *list = gf_effects_page_compare (self, &(GfEffectTerm){ 1, { column } }, 0,
                                             gf_effects_page_choose_method (self, column), error);

  for (guint e = 0; list != NULL && e < list->len; e++)
    ((GfEffect *) list->pdata[e])->plan.across = term;
  return list;
}

gboolean
gf_effects_page_reads_apart (const GfEffectsPage *self, const GfEffectTerm *term)
{
  return term->n == 2 && gf_effect_term_has_test (term, self->effects.fit, self->tests)
         && self->tests[term->tested].p >= 1 - self->effects.inference.level;
}

void
gf_effects_page_add_controls (const GfEffectsPage *self, GfNode *parent, const GfEffectPlan *plan)
{
  const GfGridColumn *column = plan->column;
  double fine = fmin (column->step, column->grain);
  GfNode *control;

  if (plan->shape == GF_SHAPE_BENT)
    {
      gf_grid_column_add_control (parent, column, &gf_param_from, _ (gf_param_from.title),
                                  plan->ends[0], FALSE);
      gf_grid_column_add_control (parent, column, &gf_param_to, _ (gf_param_to.title),
                                  plan->ends[1], FALSE);
    }
  else if (plan->shape == GF_SHAPE_STEP || plan->shape == GF_SHAPE_ONE_STEP)
    {
      /* Translators: labels the amount of a predictor that its effect is stated for. */
      g_autofree char *title = g_strdup_printf (_ ("Step in %s"), gf_name_column (column->column));

      control = gf_node_add_column_control (parent, &gf_param_per, column->name, title,
                                            gf_format_exact (plan->step).text);
      gf_node_set_range (control, fmin (fine / 10, plan->step),
                         fmax (10 * (column->most - column->least), plan->step), fine / 10, FALSE);
    }
  if (plan->shape != GF_SHAPE_LEVELS)
    return;
  if (column->n > 2 && column->n <= MOST_PAIRED_LEVELS)
    gf_node_add_control (parent, &gf_param_comparisons,
                         plan->method == GF_CONTRASTS_TUKEY ? "tukey" : "dunnett");
  control = gf_node_add_column_control (parent, &gf_param_control, column->name,
                                        plan->method == GF_CONTRASTS_DUNNETT && column->n > 2
                                            ? _ (gf_param_control.title)
                                            : _ ("Against"),
                                        column->levels[plan->control]);
  for (guint k = 0; k < column->n; k++)
    gf_node_add_choice (control, column->levels[k], NULL);
}

static GfNode *
build_heading (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  GfNode *block;

  if (context->audience != GF_AUDIENCE_WINDOW)
    return NULL;
  block = gf_model_heading_new (context->model);
  if (!gf_fit_is (fit, GF_FIT_CONVERGED))
    gf_node_add_verdict (block, GF_TONE_PROBLEM, "%s",
                         _ ("The model did not settle on a best fit, so it has no effects to show. "
                            "The Fit page says why."));
  else if (gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len == 0)
    gf_node_add_text (
        block, "%s",
        _ ("Tick a predictor in the sidebar to see how the response changes with it."));
  return block;
}

const GfView gf_view_effects_heading = {
  .id = "effects-model",
  .quick = TRUE,
  .build = build_heading,
};
