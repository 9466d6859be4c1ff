/* A column for each model and a row for each measure, and the criteria as a chart. */
#include "assess/compare/gf-likeness.h"
#include "assess/compare/gf-validation.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-risks.h"
#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"
#include "view/gf-measure-view.h"

#include <glib/gi18n.h>
#include <math.h>

/* Up to this many models leave room for two tables abreast. */
#define MOST_ABREAST 2

static gboolean
is_criterion (const GfMeasure *measure)
{
  return gf_param_check (&gf_param_criterion, measure->id, NULL);
}

static guint
count_leagues (const GfStandings *standings)
{
  guint n = 0;

  for (guint league = 0; league < standings->n; league++)
    n += gf_standings_get_members (standings, league) != 0;
  return n;
}

static void
add_differences (GfNode *table, const GfMeasure *measure, const GfStandings *standings)
{
  g_autofree char *delta_key = g_strconcat ("delta_", measure->id, NULL);
  g_autofree char *weight_key = g_strconcat (measure->id, "_weight", NULL);
  /* Translators: %s is AIC, AICc or BIC. */
  g_autofree char *delta_title = g_strdup_printf (_ ("%s difference"), _ (measure->title));
  /* Translators: %s is AIC, AICc or BIC. */
  g_autofree char *weight_title = g_strdup_printf (_ ("%s weight"), _ (measure->title));
  GfNode *deltas = gf_node_add_row (table, delta_key, gf_cell_text (delta_title));
  GfNode *weights = gf_node_add_row (table, weight_key, gf_cell_text (weight_title));
  GfCell alone = gf_cell_undefined (_ ("No other model here can be ranked against this one."));

  gf_node_explain (deltas,
                   _ ("How far the model is behind the best. Within 2 it is about as good, from 4 "
                      "to 7 clearly worse, and past 10 out of the running."),
                   "Δᵢ = ICᵢ − min IC");
  gf_node_explain (weights,
                   _ ("The model’s share of the support, among the models that it is ranked with."),
                   "wᵢ = exp(−Δᵢ/2) / Σ exp(−Δₖ/2)");
  for (const GfStanding *each = standings->of; each < standings->of + standings->n; each++)
    {
      gf_node_add_cell (deltas, isnan (each->value)   ? gf_cell_number (NAN)
                                : isnan (each->delta) ? alone
                                                      : gf_cell_fixed (each->delta, 2));
      gf_node_add_cell (weights, isnan (each->value)   ? gf_cell_number (NAN)
                                 : isnan (each->delta) ? alone
                                                       : gf_cell_fixed (each->weight, 2));
    }
  if (count_leagues (standings) == 0)
    {
      gf_node_hide (deltas);
      gf_node_hide (weights);
    }
}

static void
add_measure (const GfCompared *compared, GfNode *table, const GfMeasure *measure,
             const GfStandings *standings)
{
  g_autofree char *title = gf_measure_dup_title (measure, NULL);
  GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (title));

  /* Of the criteria, only the one that ranks marks a best, so that the page has one answer. */
  gboolean marks = !is_criterion (measure)
                   || g_str_equal (measure->id, gf_options_get_text (compared->context->options,
                                                                     &gf_param_criterion));

  gf_measure_view_explain (row, measure, NULL, NAN);
  for (guint i = 0; i < compared->n; i++)
    {
      GfCell cell = gf_cell_none ();

      if (gf_measure_applies (measure, compared->fits[i]))
        cell = gf_measure_view_get_cell (measure, compared->fits[i], standings->of[i].value);
      if (cell.kind != GF_CELL_NONE && gf_measure_is_uncentred (measure, compared->fits[i]))
        cell = gf_cell_note (cell, _ ("Uncentred: taken about zero, since there is no intercept."));
      else if (!isnan (standings->of[i].value) && isnan (standings->of[i].delta)
               && count_leagues (standings) > 0)
        cell = gf_cell_note (cell, _ ("Not comparable with the other values in this row."));
      gf_node_add_cell (row, gf_cell_best (cell, marks && standings->of[i].best));
    }
}

static gboolean
is_shown (const GfViewContext *context, const GfCompared *compared, const GfMeasure *measure)
{
  if (context->audience == GF_AUDIENCE_PROGRAM ? !is_criterion (measure) : measure->detail)
    return FALSE;
  /* The likelihood for each row has its place beside its held-out twin, under cross-validation. */
  if (measure->topic == GF_TOPIC_LIKELIHOOD && measure->notation == GF_NOTATION_FREE)
    return FALSE;
  for (guint i = 0; i < compared->n; i++)
    if (gf_measure_applies (measure, compared->fits[i]))
      return TRUE;
  return FALSE;
}

static gboolean
add_topic (const GfCompared *compared, GfNode *table, GfTopic topic, guint *most_leagues,
           GError **error)
{
  const GfViewContext *context = compared->context;
  GfNode *group = NULL;

  for (const GfMeasure *const *measure = gf_measure_list (); *measure != NULL; measure++)
    if ((*measure)->topic == topic && is_shown (context, compared, *measure))
      {
        GfStandings standings;

        if (!gf_standings_measure (&standings, *measure, compared->fits, compared->n,
                                   context->progress, error))
          return FALSE;
        if (group == NULL)
          group = gf_node_add_group (table, gf_topic_get_title (topic));
        add_measure (compared, table, *measure, &standings);
        if (is_criterion (*measure))
          add_differences (table, *measure, &standings);
        *most_leagues = MAX (*most_leagues, count_leagues (&standings));
      }
  return TRUE;
}

/* These test each model on its own and rank nothing, so no best is marked. */
static gboolean
add_hosmer_lemeshow (const GfViewContext *context, const GfCompared *compared, GfNode *table,
                     GError **error)
{
  const GfFitTest *test = &gf_fit_test_hosmer_lemeshow;
  double alpha = 1 - gf_options_get_number (context->options, &gf_param_level);
  GfCell statistics[GF_MAX_MODELS + 1] = { gf_cell_text (_ ("Hosmer-Lemeshow χ²")) };
  GfCell ps[GF_MAX_MODELS + 1] = { gf_cell_text (_ ("Hosmer-Lemeshow p")) };
  gboolean any = FALSE;

  for (guint i = 0; i < compared->n; i++)
    if (gf_fit_test_applies (test, compared->fits[i]))
      {
        const GfTestResult *result =
            gf_fit_test_run (test, compared->fits[i], context->options, context->progress, error);

        if (result == NULL)
          return FALSE;
        any = TRUE;
        statistics[i + 1] = isnan (result->statistic) ? gf_cell_undefined (result->reason)
                                                      : gf_cell_fixed (result->statistic, 3);
        ps[i + 1] = isnan (result->p)
                        ? gf_cell_undefined (result->reason)
                        : gf_cell_tone (gf_cell_p_value (result->p),
                                        result->p < alpha ? GF_TONE_CAUTION : GF_TONE_PLAIN);
      }
  if (any)
    {
      gf_node_add_group (table, _ ("Goodness of fit"));
      gf_node_explain (gf_node_add_row_of (table, NULL, statistics, compared->n + 1),
                       _ (test->explanation), NULL);
      gf_node_explain (gf_node_add_row_of (table, NULL, ps, compared->n + 1),
                       _ ("A small p is evidence that the model fits badly. A larger p does not "
                          "make one model better than another."),
                       NULL);
    }
  return TRUE;
}

static void
add_bars (GfPlot *plot, const GfCompared *compared, const GfStandings *standings, guint members)
{
  double place = 0;

  for (guint i = 0; i < compared->n; i++)
    if (members & (1U << i))
      {
        double length = isfinite (standings->of[i].delta) ? standings->of[i].delta : 0;
        GfText text = gf_format_fixed (length, 1);
        const char *label = standings->of[i].best            ? _ ("best")
                            : isinf (standings->of[i].delta) ? _ ("too few rows")
                                                             : text.text;

        gf_plot_add (plot, &(GfMark){ GF_MARK_ROW_BARS,
                                      gf_colour_series (compared->models[i]->slot), .n = 1,
                                      .x = &length, .y = &place, .texts = &label, .width = 0.65 });
        place++;
      }
}

static gboolean
add_chart (const GfCompared *compared, GfNode *parent, guint league, GError **error)
{
  g_autoptr (GfPlot) plot = NULL;

  for (const GfChoice *criterion = gf_param_criterion.choices; criterion->id != NULL; criterion++)
    {
      GfStandings standings;
      guint members;

      if (!gf_compared_rank (compared, criterion->id, &standings, error))
        return FALSE;
      if ((members = gf_standings_get_members (&standings, league)) == 0)
        continue;
      if (plot == NULL)
        {
          plot = gf_plot_new ("criteria", _ ("Differences in AICc, AIC and BIC"),
                              _ ("A bar for each model shows how far it is behind the best."));
          gf_plot_set_caption (plot,
                               _ ("Shorter is better. A model to the left of the dotted line, "
                                  "at 2, is about as good as the best."));
          gf_plot_set_axis (plot, GF_X,
                            &(GfAxis){ .label = _ ("Points behind the best"), .from = 0, .to = 4 });
          gf_compared_set_axis (compared, plot, members);
          gf_plot_add_rule (plot, GF_X, 2, GF_COLOUR_NEUTRAL, GF_LOOK_DOTTED, NULL);
        }
      gf_plot_add_panel (plot, _ (criterion->title));
      add_bars (plot, compared, &standings, members);
    }
  gf_node_add_figure (parent, g_steal_pointer (&plot));
  return TRUE;
}

static void
add_notes (GfNode *table, guint most_leagues, const char *on_transforms)
{
  if (most_leagues > 1)
    gf_node_add_note (table, _ ("These models fall into sets that cannot be compared with each "
                                "other, so a row may mark a best value in each set."));
  if (on_transforms != NULL)
    gf_node_add_note (table, "%s", on_transforms);
}

/* Two tables, so that the models' letters stay near every row. */
static gboolean
add_tables (const GfCompared *compared, GfNode *parent, GError **error)
{
  GfNode *ranking = gf_compared_add_table (compared, parent, "measures");
  GfNode *closeness = gf_compared_add_table (compared, parent, NULL);
  guint ranking_leagues = 0, closeness_leagues = 0;
  gboolean is_transformed = FALSE, sizes_differ = FALSE;

  for (GfTopic topic = 0; topic < GF_N_TOPICS; topic++)
    if (topic == GF_TOPIC_LIKELIHOOD
            ? !add_topic (compared, ranking, topic, &ranking_leagues, error)
            : !add_topic (compared, closeness, topic, &closeness_leagues, error))
      return FALSE;
  if (!gf_compared_add_held_out (compared, ranking, error))
    return FALSE;
  for (guint i = 0; i < compared->n; i++)
    is_transformed |= gf_fit_get_response (compared->fits[i])->log_jacobian != 0
                      && gf_fit_keeps_response (compared->fits[i]);
  for (guint i = 1; i < compared->n; i++)
    sizes_differ |= gf_fit_get_summary (compared->fits[i])->n_parameters
                    != gf_fit_get_summary (compared->fits[0])->n_parameters;
  add_notes (ranking, ranking_leagues,
             is_transformed ? _ ("For a transformed response, these are on the original scale.")
                            : NULL);
  add_notes (closeness, closeness_leagues,
             is_transformed ? _ ("For a transformed response, these are on the transformed scale.")
                            : NULL);
  if (sizes_differ)
    gf_node_add_note (closeness,
                      _ ("Between models of different sizes, only measures that charge for "
                         "parameters mark a best. The larger model always wins the others."));
  return compared->context->audience == GF_AUDIENCE_PROGRAM
         || add_hosmer_lemeshow (compared->context, compared, closeness, error);
}

static GfNode *
build_measures (const GfViewContext *context, GError **error)
{
  GfCompared compared = gf_compared_of (context);
  g_autoptr (GfNode) block = NULL;

  if (compared.n < 2)
    return NULL;
  block = gf_node_new (NULL, _ ("Measures side by side"));
  if (!add_tables (&compared, compared.n <= MOST_ABREAST ? gf_node_add_grid (block) : block, error))
    return NULL;
  for (guint league = 0; league < compared.n && context->audience <= GF_AUDIENCE_REPORT; league++)
    if (!add_chart (&compared, block, league, error))
      return NULL;
  return g_steal_pointer (&block);
}

const GfView gf_view_compare_measures = {
  .id = "compare-measures",
  .title = N_ ("Measures side by side"),
  .section = "measures",
  .plots = (const char *const[]){ "criteria", NULL },
  .params =
      (const GfParam *const[]){ &gf_param_criterion, &gf_param_groups, &gf_param_level,
                                &gf_param_standard_errors, &gf_param_folds, &gf_param_leave_one_out,
                                &gf_param_fold_column, &gf_param_seed, NULL },
  .build = build_measures,
};
