/* Validation: the models side by side on rows that none was fitted on. */
#include "assess/compare/gf-holdout.h"
#include "assess/compare/gf-likeness.h"
#include "base/gf-format.h"
#include "base/gf-subsample.h"
#include "model/fit/gf-coefficients.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-losses.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"
#include "view/gf-risk-plots.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define CALIBRATION_PLOT "validation-calibration"
#define ROC_PLOT "validation-roc"
#define PREDICTIONS_PLOT "validation-predictions"

/* Past these, the pairs are folded away. */
#define PAIRS_IN_SIGHT 6
#define MOST_DOTS 2000

/* Fewer events or non-events leave AUC and calibration vague (Collins, Ogundimu and Altman 2016).
 */
#define ENOUGH_EVENTS 100

typedef struct
{
  const GfViewContext *context;
  GfLosses losses;
  GfHoldout *holdout;
  double level;
} Validation;

static void
add_buttons (const GfTestRows *rows, GfNode *block)
{
  gboolean is_active = rows->file != NULL || rows->table != NULL;

  gf_node_explain (
      gf_node_add_button (block, _ ("Validate on a File…"), GF_ACTION_VALIDATE, "file"),
      _ ("Scores the models on a file of other rows, with the same columns and the response."),
      NULL);
  gf_node_explain (
      gf_node_add_button (block, _ ("Set Rows Aside…"), GF_ACTION_VALIDATE, "condition"),
      _ ("Fits the models without the rows that meet a condition, and scores them on those."),
      NULL);
  if (is_active)
    gf_node_add_button (block, _ ("Stop Validating"), GF_ACTION_VALIDATE, "");
}

static void
gather (Validation *self)
{
  for (guint i = 0; i < self->losses.compared.n; i++)
    {
      const GfHoldoutModel *model = &self->holdout->models[i];

      self->losses.of[i] = (GfModelLosses){
        .training = model->refusal == NULL ? model->training : gf_loss_undefined (),
        .held_out = model->refusal == NULL ? model->loss : gf_loss_undefined (),
        .has_own_units = model->has_own_units,
        .failure = model->refusal,
        .reach = gf_normal_quantile ((1 - self->level) / 2, GF_TAIL_UPPER),
        .auc_se = model->auc_se,
        .uncertain = model->uncertain,
      };
    }
}

static void
add_method (const Validation *self, GfNode *block)
{
  const GfTestRows *rows = &self->context->test_rows;
  const GPtrArray *causes = gf_sample_get_findings (self->holdout->sample);
  gsize n = gf_sample_get_n_rows (self->holdout->sample), n_lost = self->holdout->n_unpredictable;
  g_autoptr (GString) text = g_string_new (NULL);

  if (rows->file != NULL)
    g_string_printf (text,
                     /* Translators: a count, and the name of a file. */
                     ngettext ("Scored on %s row of “%s”, which no model was fitted on.",
                               "Scored on %s rows of “%s”, which no model was fitted on.", n),
                     gf_format_count (n).text, rows->file);
  else
    g_string_printf (text,
                     /* Translators: a count, and a condition such as "year > 2020". */
                     ngettext ("Scored on %s row where %s, which no model was fitted on.",
                               "Scored on %s rows where %s, which no model was fitted on.", n),
                     gf_format_count (n).text, rows->condition);
  /* The one cause that names no rows is the condition itself. */
  for (guint i = 0; i < causes->len; i++)
    if (((const GfFinding *) causes->pdata[i])->rows->len > 0)
      g_string_append_printf (text, " %s", ((const GfFinding *) causes->pdata[i])->text);
  if (n_lost > 0)
    g_string_append_printf (
        g_string_append_c (text, ' '),
        ngettext (
            "%s row was left out for a category, or a combination, that the fitted rows lack.",
            "%s rows were left out for a category, or a combination, that the fitted rows "
            "lack.",
            n_lost),
        gf_format_count (n_lost).text);
  if (rows->file != NULL && self->context->where != NULL)
    g_string_append_printf (text, " %s", _ ("The filter does not apply to this file."));
  gf_node_add_text (block, "%s", text->str);
  gf_node_add_field (block, "/validation/rows", NULL, gf_cell_count (n));
  gf_node_add_field (block, "/validation/unpredictable_rows", NULL, gf_cell_count (n_lost));
}

/* Returns NULL if the rows show no fault. */
static GfNode *
add_miscalibration (GfNode *block, const GfModelLosses *model, const char *letter)
{
  const GfCalibration *found = &model->held_out.calibration;

  if (model->uncertain != NULL)
    return NULL;
  if (fabs (found->slope - 1) > model->reach * found->slope_se)
    return gf_node_add_verdict (block, GF_TONE_CAUTION,
                                found->slope < 1
                                    ? _ ("The risks of model %s are too extreme in these rows.")
                                    : _ ("The risks of model %s are too timid in these rows."),
                                letter);
  if (fabs (found->intercept) > model->reach * found->intercept_se)
    return gf_node_add_verdict (block, GF_TONE_CAUTION,
                                found->intercept < 0
                                    ? _ ("The risks of model %s are too high in these rows.")
                                    : _ ("The risks of model %s are too low in these rows."),
                                letter);
  return NULL;
}

/* Names the model that predicts best, and says so if its risks cannot be taken at face value. */
static void
add_verdict (const Validation *self, GfNode *block)
{
  const GfCompared *compared = &self->losses.compared;
  GfLossKind kind = GF_LOSS_CROSS_ENTROPY;
  GfStandings standings = gf_losses_rank (&self->losses, kind);
  guint all = (1U << compared->n) - 1, leader = 0, behind;

  if (gf_standings_get_members (&standings, 0) != all)
    standings = gf_losses_rank (&self->losses, kind = GF_LOSS_RMSE);
  if (gf_standings_get_members (&standings, 0) == all
      && standings.of[leader = gf_standings_find_leader (&standings, 0, &behind)].best)
    gf_node_set_caption (
        gf_node_add_verdict (block, GF_TONE_PLAIN, _ ("Model %s predicts these rows best."),
                             gf_compared_get_letter (compared, leader)),
        /* Translators: a measure of error, two values of it, and a model's letter. */
        _ ("%s: %s, against %s for model %s. A small gap can be the luck of the rows."),
        gf_loss_get_held_out_title (kind), gf_format_number (standings.of[leader].value, 4).text,
        gf_format_number (standings.of[behind].value, 4).text,
        gf_compared_get_letter (compared, behind));
  gf_node_set_caption (
      add_miscalibration (block, &self->losses.of[leader],
                          gf_compared_get_letter (compared, leader)),
      _ ("The calibration slope is %s, and should be 1. The intercept is %s, and should be 0."),
      gf_format_fixed (self->losses.of[leader].held_out.calibration.slope, 2).text,
      gf_format_fixed (self->losses.of[leader].held_out.calibration.intercept, 2).text);
}

static void
add_group_tests (const Validation *self, GfNode *table)
{
  guint n_groups = (guint) gf_options_get_number (self->context->options, &gf_param_groups);
  GfNode *statistics =
      gf_node_add_row (table, "hosmer_lemeshow/statistic", gf_cell_text (_ ("Hosmer-Lemeshow χ²")));
  GfNode *dfs = gf_node_hide (gf_node_add_row (table, "hosmer_lemeshow/df", gf_cell_none ()));
  GfNode *ps = gf_node_add_row (table, "hosmer_lemeshow/p", gf_cell_text (_ ("Hosmer-Lemeshow p")));

  gf_node_explain (ps,
                   _ ("A small p is evidence that the risks are off somewhere in their range. As "
                      "nothing was fitted to these rows, each group gives a degree of freedom."),
                   NULL);
  for (guint i = 0; i < self->losses.compared.n; i++)
    {
      gboolean has_risks = self->losses.of[i].held_out.risks != NULL;
      GfTestResult result = has_risks ? gf_holdout_test_groups (self->holdout, i, n_groups)
                                      : gf_test_result_withheld (NULL);
      GfCell lack = has_risks ? gf_cell_undefined (result.reason) : gf_cell_none ();
      GfTone tone = result.p < 1 - self->level ? GF_TONE_CAUTION : GF_TONE_PLAIN;

      gf_node_add_cell (statistics, isnan (result.p) ? lack : gf_cell_fixed (result.statistic, 3));
      gf_node_add_cell (dfs, isnan (result.p) ? lack : gf_cell_count (result.df));
      gf_node_add_cell (ps,
                        isnan (result.p) ? lack : gf_cell_tone (gf_cell_p_value (result.p), tone));
    }
}

static void
add_table (const Validation *self, GfNode *parent)
{
  const GfCompared *compared = &self->losses.compared;
  GfNode *table = gf_compared_add_table (compared, parent, "validation");
  GfNode *counts = gf_node_hide (gf_node_add_row (table, "n", gf_cell_none ()));
  GfNode *reasons = gf_node_hide (gf_node_add_row (table, "reason", gf_cell_none ()));
  GfRiskGroup all = { 0 };
  gboolean has_risks = FALSE, has_intervals = FALSE, is_dependent = FALSE;

  gf_losses_add_rows (&self->losses, table);
  for (guint i = 0; i < compared->n; i++)
    {
      const GfHoldoutModel *model = &self->holdout->models[i];

      gf_node_add_cell (counts, gf_cell_count (model->rows != NULL ? model->rows->response->n : 0));
      gf_node_add_cell (reasons, gf_cell_text (model->refusal));
      has_intervals |= model->placements != NULL;
      is_dependent |= !gf_fit_has (compared->fits[i], GF_TRAIT_INDEPENDENT);
      if (model->loss.risks != NULL && !has_risks)
        {
          g_autoptr (GArray) groups = gf_risks_list_groups (model->loss.risks, 1);

          all = g_array_index (groups, GfRiskGroup, 0);
          has_risks = TRUE;
        }
    }
  if (has_risks)
    add_group_tests (self, table);
  if (has_intervals)
    /* Translators: %s is a confidence level, such as 95%. */
    gf_node_add_note (table, _ ("In brackets: %s intervals, by DeLong’s method for the AUC."),
                      gf_format_percent (self->level).text);
  if (has_risks && fmin (all.observed, all.n - all.observed) < ENOUGH_EVENTS)
    gf_node_add_note (table,
                      _ ("Events: %s; non-events: %s. A firm validation needs about 100 of each."),
                      gf_format_count (round (all.observed)).text,
                      gf_format_count (round (all.n - all.observed)).text);
  if (is_dependent)
    gf_node_add_note (table, _ ("Each held-out row is scored alone, as if from a new group or "
                                "series, whose own effect is unknown."));
}

static gboolean
can_compare (const Validation *self, guint a, guint b)
{
  const GfFit *const *fits = self->losses.compared.fits;

  return self->holdout->models[a].placements != NULL && self->holdout->models[b].placements != NULL
         && gf_fits_check_same_response (fits[a], fits[b]) == NULL;
}

/* @index counts the pairs as the tests between models do. */
static void
add_pair (const Validation *self, GfNode *block, GfNode *table, guint a, guint b, guint index)
{
  const GfCompared *compared = &self->losses.compared;
  double se, gap = self->losses.of[b].held_out.auc - self->losses.of[a].held_out.auc;
  GfTestResult result = gf_holdout_compare_aucs (self->holdout, a, b, &se);
  double half = self->losses.of[a].reach * se;
  g_autofree char *key = g_strdup_printf ("/comparisons/%u", index);
  g_autoptr (GfNode) fields = gf_test_view_fields_new (&result, "delong");
  GfNode *keyed = gf_node_hide (gf_node_add_section (block, key, NULL));
  const double positions[] = { compared->positions[a], compared->positions[b] };

  gf_node_add_field (keyed, "models", NULL, gf_cell_numbers (positions, 2));
  gf_node_append (keyed, fields);
  gf_node_add_row (table, NULL, gf_cell_badge (gf_cell_none (), compared->models[a]->slot),
                   gf_cell_badge (gf_cell_none (), compared->models[b]->slot),
                   gf_cell_with_range (gap, gap - half, gap + half, 3),
                   isnan (result.p) ? gf_cell_undefined (result.reason)
                                    : gf_cell_p_value (result.p));
}

static void
add_delong (const Validation *self, GfNode *block)
{
  guint n = self->losses.compared.n;
  GfNode *table = NULL;
  /* Translators: %s is a confidence level, such as 95%. */
  g_autofree char *gain =
      g_strdup_printf (_ ("Gain in AUC (%s interval)"), gf_format_percent (self->level).text);

  for (guint a = 0, index = 0; a < n; a++)
    for (guint b = a + 1; b < n; b++, index++)
      {
        if (!can_compare (self, a, b))
          continue;
        if (table == NULL)
          {
            const char *title = _ ("DeLong’s test of equal AUC");

            table = n * (n - 1) / 2 > PAIRS_IN_SIGHT
                        ? gf_node_add_table (gf_node_add_details (block, NULL, title), NULL, NULL)
                        : gf_node_add_table (block, NULL, title);
            gf_node_add_column (table, NULL, _ ("Model"));
            gf_node_add_column (table, NULL, _ ("Rival"));
            gf_node_explain (gf_node_add_column (table, NULL, gain),
                             _ ("The rival’s AUC less the model’s, on the held-out rows."), NULL);
            gf_node_add_column (table, NULL, _ ("p"));
          }
        add_pair (self, block, table, a, b, index);
      }
}

static void
add_risks (const Validation *self, GfNode *block)
{
  const GfViewContext *context = self->context;
  GfViewModel models[GF_MAX_MODELS];
  const GfRisks *risks[GF_MAX_MODELS];
  GfRiskSeries series = { context, models, gf_losses_list_risks (&self->losses, models, risks),
                          risks };
  GfNode *details;

  if (series.n_models == 0)
    return;
  if (context->audience <= GF_AUDIENCE_REPORT)
    {
      GfNode *grid = gf_node_add_grid (block);

      gf_node_add_figure (grid, gf_held_out_calibration_plot_new (&series, CALIBRATION_PLOT));
      gf_node_add_figure (grid, gf_held_out_roc_plot_new (&series, ROC_PLOT));
    }
  details = gf_node_add_details (block, NULL, _ ("Hosmer-Lemeshow groups of the held-out rows"));
  gf_risk_groups_add_table (&series, details, NULL);
}

/* These are not rows of the data, so they are plain dots, which cannot be selected. */
static void
add_dots (GfPlot *plot, const GfScoredRows *rows, GfColour colour)
{
  GfSubsample shown = gf_subsample_of (rows->response->n_rows, MOST_DOTS, 1);
  double x[MOST_DOTS], y[MOST_DOTS], ends[] = { HUGE_VAL, -HUGE_VAL };

  for (gsize k = 0; k < shown.n; k++)
    {
      x[k] = rows->means[gf_subsample_get (&shown, k)];
      y[k] = gf_response_get_value (rows->response, gf_subsample_get (&shown, k));
      ends[0] = fmin (ends[0], x[k]);
      ends[1] = fmax (ends[1], x[k]);
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, colour, NULL, shown.n, x, y, .look = GF_LOOK_THIN });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_INK, NULL, 2, ends, ends,
                                .look = GF_LOOK_DASHED | GF_LOOK_THIN });
  if (shown.n < rows->response->n_rows)
    gf_plot_set_note (plot, _ ("A sample of the rows is shown."));
}

/* A panel for each model of exact amounts, on the scale that it models. */
static GfPlot *
plot_predictions (const Validation *self)
{
  const GfCompared *compared = &self->losses.compared;
  g_autoptr (GfPlot) plot =
      gf_plot_new (PREDICTIONS_PLOT, _ ("Held-out rows against their predictions"),
                   _ ("The observed value of each held-out row against the predicted one."));
  const GfFit *first = NULL;

  gf_plot_set_caption (plot,
                       _ ("With good predictions, the points scatter evenly about the line."));
  for (guint i = 0; i < compared->n; i++)
    {
      const GfScoredRows *rows = self->holdout->models[i].rows;
      g_autofree char *name = NULL;

      if (rows == NULL || !gf_fit_has (compared->fits[i], GF_TRAIT_NUMBERS)
          || gf_fit_has_deciles (compared->fits[i])
          || (first != NULL && gf_fits_check_same_response (first, compared->fits[i]) != NULL))
        continue;
      first = first != NULL ? first : compared->fits[i];
      if (compared->n > 1)
        gf_plot_add_panel (plot,
                           name = gf_model_dup_legend (compared->models[i], self->context->models,
                                                       self->context->n_models));
      add_dots (plot, rows, gf_colour_series (compared->models[i]->slot));
    }
  if (first == NULL)
    return NULL;
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Predicted") });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ gf_model_get_response_name (first) });
  return g_steal_pointer (&plot);
}

static GfHoldout *
score (const Validation *self, GError **error)
{
  const GfCompared *compared = &self->losses.compared;
  const GfTestRows *rows = &self->context->test_rows;
  g_autoptr (GfHoldout) holdout = NULL;

  if (rows->table != NULL)
    holdout = gf_holdout_new (compared->fits, compared->n, rows->table, rows->where, rows->excluded,
                              self->context->progress, error);
  if (rows->table == NULL || (holdout != NULL && holdout->sample == NULL))
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                           holdout != NULL ? holdout->models[0].refusal : rows->refusal);
      return NULL;
    }
  return g_steal_pointer (&holdout);
}

static GfNode *
build_holdout (const GfViewContext *context, GError **error)
{
  const GfTestRows *rows = &context->test_rows;
  Validation self = { context,
                      { gf_compared_of (context) },
                      NULL,
                      gf_options_get_number (context->options, &gf_param_level) };
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("Validation on other rows"));
  g_autoptr (GfHoldout) holdout = NULL;
  g_autoptr (GError) refusal = NULL;
  gboolean is_idle = rows->file == NULL && rows->table == NULL;

  if (self.losses.compared.n == 0
      || (is_idle && (context->audience != GF_AUDIENCE_WINDOW || context->for_report)))
    return NULL;
  add_buttons (rows, block);
  if (is_idle)
    return g_steal_pointer (&block);
  if ((self.holdout = holdout = score (&self, &refusal)) == NULL)
    {
      g_prefix_error (&refusal, "%s ", _ ("The held-out rows cannot be scored."));
      /* The buttons must stay, since they are the way out. */
      if (context->audience > GF_AUDIENCE_REPORT || refusal->domain != GF_ERROR)
        {
          g_propagate_error (error, g_steal_pointer (&refusal));
          return NULL;
        }
      gf_node_add_verdict (block, GF_TONE_CAUTION, "%s", refusal->message);
      return g_steal_pointer (&block);
    }

  gather (&self);
  add_verdict (&self, block);
  add_method (&self, block);
  add_table (&self, block);
  add_delong (&self, block);
  add_risks (&self, block);
  if (context->audience <= GF_AUDIENCE_REPORT)
    gf_node_add_figure (block, plot_predictions (&self));
  return g_steal_pointer (&block);
}

const GfView gf_view_holdout = {
  .id = "validation",
  .title = N_ ("Validation on other rows"),
  .section = "validation",
  .plots = (const char *const[]){ CALIBRATION_PLOT, ROC_PLOT, PREDICTIONS_PLOT, NULL },
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_groups, NULL },
  .build = build_holdout,
};
