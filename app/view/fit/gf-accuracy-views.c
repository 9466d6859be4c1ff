/* How well the model predicts single rows: classification for events, and the residuals. */
#include "assess/fit/gf-residual-shares.h"
#include "assess/fit/gf-risks.h"
#include "base/gf-format.h"
#include "model/fit/gf-distribution.h"
#include "view/diagnostics/gf-residual-plots.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-risk-plots.h"

#include <glib/gi18n.h>

static void
add_confusion (GfNode *parent, const GfViewContext *context, const GfConfusion *counts)
{
  GfNode *table = gf_node_add_table (parent, NULL, _ ("Classification"));

  gf_node_set_caption (
      table, _ ("An event is predicted where the probability is at least %s"),
      gf_format_fixed (gf_options_get_number (context->options, &gf_param_cutoff), 2).text);
  gf_node_add_column (table, NULL, _ ("Observed"));
  gf_node_add_column (table, "predicted_event", _ ("Predicted event"));
  gf_node_add_column (table, "predicted_non_event", _ ("Predicted non-event"));
  gf_node_add_row (table, "event", gf_cell_text (_ ("Event")),
                   gf_cell_count (counts->true_positives), gf_cell_count (counts->false_negatives));
  gf_node_add_row (table, "non_event", gf_cell_text (_ ("Non-event")),
                   gf_cell_count (counts->false_positives), gf_cell_count (counts->true_negatives));
  gf_node_add_control (table, &gf_param_cutoff,
                       gf_options_get_text (context->options, &gf_param_cutoff));
}

static void
add_rates (GfNode *parent, const GfConfusion *counts)
{
  double hits = counts->true_positives, rejections = counts->true_negatives;
  double events = hits + counts->false_negatives, others = rejections + counts->false_positives;
  const struct
  {
    const char *key, *label, *explanation;
    double value;
  } rates[] = {
    { "sensitivity", _ ("Sensitivity"), _ ("The share of events that are predicted as events."),
      hits / events },
    { "specificity", _ ("Specificity"),
      _ ("The share of non-events that are predicted as non-events."), rejections / others },
    { "positive_predictive_value", _ ("Positive predictive value"),
      _ ("The share of predicted events that are events."),
      hits / (hits + counts->false_positives) },
    { "negative_predictive_value", _ ("Negative predictive value"),
      _ ("The share of predicted non-events that are non-events."),
      rejections / (rejections + counts->false_negatives) },
    { "accuracy", _ ("Correct overall"), _ ("The share of all predictions that are right."),
      (hits + rejections) / (events + others) },
  };
  GfNode *fields = gf_node_add_fields (parent, NULL, _ ("At this cut-off"));

  for (gsize i = 0; i < G_N_ELEMENTS (rates); i++)
    gf_node_explain (
        gf_node_add_field (fields, rates[i].key, rates[i].label, gf_cell_percent (rates[i].value)),
        rates[i].explanation, NULL);
  /* Translators: two percentages. */
  gf_node_set_sentence (fields, _ ("Sensitivity was %s and specificity %s."),
                        gf_format_percent (hits / events).text,
                        gf_format_percent (rejections / others).text);
  /* Translators: %s is a percentage. */
  gf_node_add_note (fields,
                    _ ("Always predicting the commoner outcome would be right %s of the "
                       "time. New rows are usually predicted less well than these."),
                    gf_format_percent (MAX (events, others) / (events + others)).text);
}

static GfNode *
build_classification (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  double cutoff = gf_options_get_number (context->options, &gf_param_cutoff);
  g_autoptr (GfNode) block = gf_node_new ("classification", _ ("How well does it predict?"));
  const GfRisks *risks;
  GfConfusion counts;
  GfNode *body, *grid;

  if (!gf_fit_has_risks (fit) || !gf_fit_test_applies (&gf_fit_test_overall, fit)
      || (risks = gf_fit_get_risks (fit, context->progress, error)) == NULL)
    return NULL;
  /* Counts out of trials, as in a bioassay, are not modelled to classify anybody. */
  body = context->audience == GF_AUDIENCE_WINDOW && gf_fit_get_response (fit)->sizes != NULL
             ? gf_node_add_details (block, NULL, _ ("Calibration, ROC and classification"))
             : block;
  grid = gf_node_add_grid (body);
  if (gf_fit_view_has_plots (context)
      && (gf_node_add_figure (grid, gf_calibration_plot_new (context, context->model, 1, error))
              == NULL
          || gf_node_add_figure (grid, gf_roc_plot_new (context, context->model, 1, error))
                 == NULL))
    return NULL;

  counts = gf_risks_classify (risks, cutoff);
  grid = gf_node_add_grid (body);
  gf_node_add_field (block, "cutoff", NULL, gf_cell_number (cutoff));
  add_confusion (grid, context, &counts);
  add_rates (grid, &counts);
  return g_steal_pointer (&block);
}

const GfView gf_view_classification = {
  .id = "classification",
  .title = N_ ("Calibration, ROC and classification"),
  .section = "classification",
  .plots = (const char *const[]){ "calibration", "roc", NULL },
  .params = (const GfParam *const[]){ &gf_param_cutoff, &gf_param_groups, &gf_param_level, NULL },
  .detail = TRUE,
  .needs = GF_TRAIT_NUMBERS,
  .build = build_classification,
};

static void
add_shares (GfNode *parent, const GfFit *fit, const double shares[GF_N_REACHES])
{
  GfNode *table = gf_node_add_table (parent, "residual_shares", _ ("Rows near their fitted value"));

  gf_node_explain (
      table,
      _ ("The share of rows that lie within 1, 2 and 3 standard deviations of their fitted "
         "value. The standard deviation is the one that the model expects of that row."),
      _ ("|observed − fitted| / √variance"));
  gf_node_add_column (table, NULL, _ ("Within"));
  gf_node_add_column (table, "within", NULL);
  gf_node_add_column (table, "share", _ ("These rows"));
  gf_node_add_column (table, NULL, _ ("Normal curve"));
  for (int reach = 1; reach <= GF_N_REACHES; reach++)
    {
      g_autofree char *label = g_strdup_printf (
          ngettext ("%d standard deviation", "%d standard deviations", reach), reach);

      gf_node_add_row (table, NULL, gf_cell_text (label), gf_cell_count (reach),
                       gf_cell_percent (shares[reach - 1]),
                       gf_cell_percent (1 - 2 * gf_normal_tail (reach, GF_TAIL_UPPER)));
    }
  if (!gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_NORMAL))
    gf_node_add_note (table, _ ("This family is not bell-shaped, so the normal curve is only a "
                                "rough guide."));
  if (gf_fit_is (fit, GF_FIT_GROUPED))
    gf_node_add_note (table, _ ("The fitted values include each group’s effect."));
}

static GfNode *
build_residuals (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("What does the model miss?"));
  GfNode *grid = gf_node_add_grid (block);
  double shares[GF_N_REACHES];

  if (gf_fit_is (fit, GF_FIT_PERFECT) || gf_fit_is_distribution (fit)
      || !gf_fit_get_residual_shares (fit, shares, context->progress, error))
    return NULL;
  /* On paper, the same plot follows among the diagnostics. */
  if (context->audience == GF_AUDIENCE_WINDOW && gf_fit_test_applies (&gf_fit_test_overall, fit)
      && gf_node_add_figure (
             grid, gf_residual_plot_new (context, context->model, 1, "fit-residuals", NULL, error))
             == NULL)
    return NULL;
  add_shares (gf_node_add_section (grid, NULL, NULL), fit, shares);
  return g_steal_pointer (&block);
}

const GfView gf_view_fit_residuals = {
  .id = "residual-summary",
  .title = N_ ("Residuals"),
  .section = "residual_shares",
  .plots = (const char *const[]){ "fit-residuals", NULL },
  .params = (const GfParam *const[]){ &gf_param_seed, NULL },
  .detail = TRUE,
  .needs = GF_TRAIT_NUMBERS,
  .build = build_residuals,
};
