/* Cross-validation: each model's error on the rows it was fitted on, and on rows held out. */
#include "assess/compare/gf-validation.h"
#include "base/gf-format.h"
#include "model/fit/gf-dependence.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-losses.h"
#include "view/gf-risk-plots.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_FOLD_COLUMNS 200
#define CALIBRATION_PLOT "cross-validation-calibration"

/* Rows times coefficients squared, in all the models, up to which the folds delay nothing. */
#define QUICK 2e6

typedef struct
{
  GfCompared compared;
  const GfValidation *results[GF_MAX_MODELS];
  GfLosses losses;
} Trial;

static void
add_notes (const Trial *self, GfNode *table, guint i)
{
  const GfValidation *result = self->results[i];
  const char *letter = gf_compared_get_letter (&self->compared, i);

  if (result->n_unseen > 0)
    gf_node_add_note (
        table,
        /* Translators: a model's letter, and a count. */
        ngettext ("Model %s: %s held-out row has a category, or a combination, that the other "
                  "folds lack. It is predicted from their overall average.",
                  "Model %s: %s held-out rows have a category, or a combination, that the other "
                  "folds lack. They are predicted from their overall average.",
                  (gulong) result->n_unseen),
        letter, gf_format_count (result->n_unseen).text);
  if (result->n_separated > 0)
    gf_node_add_note (table,
                      /* Translators: a model's letter, and a count. */
                      ngettext ("Model %s has infinite coefficients in %u fold, which makes some "
                                "predictions extreme.",
                                "Model %s has infinite coefficients in %u folds, which makes some "
                                "predictions extreme.",
                                result->n_separated),
                      letter, result->n_separated);
  if (self->compared.models[i]->origin != GF_ORIGIN_USER)
    gf_node_add_note (
        table,
        _ ("The held-out rows helped to choose model %s, so even these errors flatter "
           "it."),
        letter);
}

static void
add_table (const Trial *self, GfNode *parent)
{
  GfNode *table = gf_compared_add_table (&self->compared, parent, "cross_validation");
  GfNode *folds = gf_node_hide (gf_node_add_row (table, "folds", gf_cell_none ()));
  GfNode *unseen = gf_node_hide (gf_node_add_row (table, "unseen_rows", gf_cell_none ()));
  GfNode *failures = gf_node_hide (gf_node_add_row (table, "reason", gf_cell_none ()));

  gf_losses_add_rows (&self->losses, table);
  for (guint i = 0; i < self->compared.n; i++)
    {
      const GfLoss *held_out = &self->results[i]->held_out;
      GfLossKind kind =
          isfinite (held_out->rmse) || gf_fit_has (self->compared.fits[i], GF_TRAIT_CATEGORIES)
              ? GF_LOSS_CROSS_ENTROPY
              : GF_LOSS_RMSE;

      gf_node_add_cell (folds, gf_cell_count (self->results[i]->n_folds));
      gf_node_add_cell (unseen, gf_cell_count (self->results[i]->n_unseen));
      gf_node_add_cell (failures, gf_cell_text (gf_losses_explain (&self->losses, i, kind,
                                                                   gf_loss_get (held_out, kind))));
      add_notes (self, table, i);
    }
}

static void
add_gaps (const Trial *self, GfPlot *plot, const GfStandings *standings, guint members)
{
  double place = 0;

  for (guint i = 0; i < self->compared.n; i++)
    if (members & (1U << i))
      {
        GfColour colour = gf_colour_series (self->compared.models[i]->slot);
        double training =
            gf_loss_get (&self->results[i]->training, gf_losses_find_first (&self->losses));
        const double *held_out = &standings->of[i].value;

        gf_plot_add (plot, &(GfMark){ GF_MARK_SEGMENTS, colour, .n = 1, .x = &training, .y = &place,
                                      .x2 = held_out, .look = GF_LOOK_SOLID });
        gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, colour, .n = 1, .x = &training, .y = &place,
                                      .look = GF_LOOK_HOLLOW });
        gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, colour, .n = 1, .x = held_out, .y = &place });
        place++;
      }
}

/* For the first set of models whose errors share a scale. */
static GfPlot *
plot_errors (const Trial *self)
{
  GfLossKind kind = gf_losses_find_first (&self->losses);
  GfStandings standings = gf_losses_rank (&self->losses, kind);
  /* Translators: %s is a measure of error, such as RMSE. */
  g_autofree char *label =
      g_strdup_printf (_ ("%s (hollow: training; filled: held out)"), gf_loss_get_title (kind));
  guint members = 0;
  GfPlot *plot;

  for (guint league = 0; league < self->compared.n && members == 0; league++)
    members = gf_standings_get_members (&standings, league);
  if (members == 0)
    return NULL;

  plot = gf_plot_new ("cross-validation", _ ("Training and held-out error"),
                      _ ("For each model, a line from its training error to its held-out error."));
  gf_plot_set_caption (plot, _ ("The best model has its filled mark furthest to the left. A long "
                                "line means overfitting."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ .label = label });
  gf_compared_set_axis (&self->compared, plot, members);
  add_gaps (self, plot, &standings, members);
  return plot;
}

static void
add_method (const GfViewContext *context, const Trial *self, GfNode *block)
{
  GfText count = gf_format_count (self->results[0]->n_folds);
  const char *seed = gf_options_get_text (context->options, &gf_param_seed);

  switch (self->results[0]->kind)
    {
    case GF_FOLDS_SINGLE:
      gf_node_add_text (block, _ ("Each of the %s rows is predicted from all the others."),
                        count.text);
      break;
    case GF_FOLDS_COLUMN:
      gf_node_add_text (block,
                        /* Translators: a count, and a column. */
                        _ ("Each of the %s folds named by “%s” is predicted from the others."),
                        count.text, gf_options_get_text (context->options, &gf_param_fold_column));
      break;
    case GF_FOLDS_GROUPS:
      if (g_strcmp0 (self->losses.of[0].groups, "") == 0)
        gf_node_add_text (block,
                          /* Translators: a count, and the random seed. */
                          _ ("Stretches of time are dealt whole into %s folds (seed %s), and each "
                             "fold is predicted from the others."),
                          count.text, seed);
      else
        gf_node_add_text (block,
                          /* Translators: a column, a count, and the random seed. */
                          _ ("The groups of “%s” are dealt whole into %s folds (seed %s), and each "
                             "fold is predicted from the others. All errors are for a new group, "
                             "whose own effect is unknown."),
                          self->losses.of[0].groups, count.text, seed);
      break;
    default:
      gf_node_add_text (block,
                        self->results[0]->kind == GF_FOLDS_STRATIFIED
                            /* Translators: a count, and the random seed. */
                            ? _ ("The rows are dealt at random into %s folds (seed %s), each with "
                                 "its share of both outcomes, and each fold is predicted from the "
                                 "others.")
                            /* Translators: a count, and the random seed. */
                            : _ ("The rows are dealt at random into %s folds (seed %s), and each "
                                 "fold is predicted from the others."),
                        count.text, seed);
    }
}

static void
add_controls (const GfViewContext *context, GfNode *block)
{
  const char *folds = gf_options_get_text (context->options, &gf_param_folds);
  const char *column = gf_options_get_text (context->options, &gf_param_fold_column);
  gboolean by_column = column != NULL && *column != '\0';
  GfNode *choices;

  if (!by_column && !gf_options_get_flag (context->options, &gf_param_leave_one_out))
    {
      gf_node_add_control (block, &gf_param_folds,
                           folds != NULL ? folds : G_STRINGIFY (GF_DEFAULT_FOLDS));
      gf_node_add_control (block, &gf_param_seed,
                           gf_options_get_text (context->options, &gf_param_seed));
    }
  if (!by_column)
    gf_node_add_control (block, &gf_param_leave_one_out,
                         gf_options_get_text (context->options, &gf_param_leave_one_out));
  choices = gf_node_add_control (block, &gf_param_fold_column, by_column ? column : "");
  gf_node_add_choice (choices, "", _ ("At random"));
  for (guint i = 0; i < gf_table_get_n_columns (context->table); i++)
    {
      const char *name = gf_column_get_name (gf_table_get_column (context->table, i));

      if (i < MOST_FOLD_COLUMNS || g_strcmp0 (name, column) == 0)
        gf_node_add_choice (choices, name, NULL);
    }
}

static gboolean
run_trial (const GfViewContext *context, Trial *self, GError **error)
{
  const GfFit *grouped = NULL;

  for (guint i = self->compared.n; i-- > 0;)
    if (gf_fit_get_clusters (self->compared.fits[i]) != NULL)
      grouped = self->compared.fits[i];
  for (guint i = 0; i < self->compared.n; i++)
    {
      const GfFit *fit = self->compared.fits[i];
      const GfFit *own = gf_fit_get_clusters (fit) != NULL ? fit : grouped;
      const GfValidation *result =
          gf_fit_validate (fit, own, context->options, context->progress, error);

      if ((self->results[i] = result) == NULL)
        return FALSE;
      self->losses.of[i] =
          (GfModelLosses){ result->training, result->held_out, result->has_own_units,
                           result->failure, own != NULL ? gf_fit_get_clusters (own)->name : NULL };
    }
  self->losses.compared = self->compared;
  return TRUE;
}

/* Says where the held-out errors put another model ahead of the one that the criterion ranks first.
 * Like the criterion, cross-entropy judges the whole distribution; RMSE is blind to the spread. */
static gboolean
add_disagreement (const Trial *self, GfNode *block, GError **error)
{
  const GfCompared *compared = &self->compared;
  GfStandings ranking;

  if (!gf_compared_rank (compared, NULL, &ranking, error))
    return FALSE;
  for (guint league = 0; league < compared->n; league++)
    {
      guint leader = gf_standings_find_leader (&ranking, league, NULL), choice;
      GfStandings errors;
      GfLossKind kind;

      if (gf_standings_get_members (&ranking, league) == 0)
        continue;
      kind = isnan (self->losses.of[leader].held_out.cross_entropy) ? GF_LOSS_RMSE
                                                                    : GF_LOSS_CROSS_ENTROPY;
      errors = gf_losses_rank (&self->losses, kind);
      choice = gf_standings_find_leader (&errors, errors.of[leader].league, NULL);
      if (!errors.of[choice].best || errors.of[leader].best)
        continue;
      gf_node_set_caption (
          /* Translators: the letters of two models. */
          gf_node_add_verdict (block, GF_TONE_CAUTION,
                               _ ("Cross-validation disagrees: model %s predicts held-out rows "
                                  "better than model %s."),
                               gf_compared_get_letter (compared, choice),
                               gf_compared_get_letter (compared, leader)),
          /* Translators: a measure of error, and two values of it. */
          _ ("%s: %s against %s. A small gap can be the luck of the folds."),
          gf_loss_get_held_out_title (kind), gf_format_number (errors.of[choice].value, 4).text,
          gf_format_number (errors.of[leader].value, 4).text);
    }
  return TRUE;
}

static gboolean
is_by_default (const GfCompared *compared)
{
  GfAudience audience = compared->context->audience;

  return audience == GF_AUDIENCE_WINDOW || (audience == GF_AUDIENCE_REPORT && compared->n > 1);
}

/* Then a disagreement is told under the ranking, and otherwise with the cross-validation. */
static gboolean
is_quick (const GfCompared *compared)
{
  double work = 0;

  for (guint i = 0; i < compared->n; i++)
    work += gf_fit_get_response (compared->fits[i])->n_rows
            * pow (gf_fit_get_summary (compared->fits[i])->n_parameters, 2);
  return work <= QUICK
         && !gf_options_get_flag (compared->context->options, &gf_param_leave_one_out);
}

/* For the blocks that come before the cross-validation's own, which is the one to tell a refusal.
 */
static gboolean
run_if_quick (const GfViewContext *context, Trial *self)
{
  return self->compared.n > 1 && context->audience != GF_AUDIENCE_PROGRAM
         && is_quick (&self->compared)
         && (is_by_default (&self->compared) || gf_validation_is_requested (context->options))
         && run_trial (context, self, NULL);
}

gboolean
gf_compared_add_held_out (const GfCompared *self, GfNode *table, GError **error)
{
  Trial trial = { *self };

  if (run_if_quick (self->context, &trial))
    {
      gf_node_add_group (table, _ ("Cross-validation"));
      gf_losses_add_headlines (&trial.losses, table);
    }
  return gf_progress_check (self->context->progress, error);
}

static GfNode *
build_agreement (const GfViewContext *context, GError **error)
{
  Trial self = { gf_compared_of (context) };
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);

  if (run_if_quick (context, &self))
    return add_disagreement (&self, block, error) ? g_steal_pointer (&block) : NULL;
  gf_progress_check (context->progress, error);
  return NULL;
}

static void
add_plots (const Trial *self, GfNode *parent)
{
  GfViewModel models[GF_MAX_MODELS];
  const GfRisks *risks[GF_MAX_MODELS];
  GfRiskSeries series = { self->compared.context, models,
                          gf_losses_list_risks (&self->losses, models, risks), risks };

  gf_node_add_figure (parent, plot_errors (self));
  gf_node_add_figure (parent, gf_held_out_calibration_plot_new (&series, CALIBRATION_PLOT));
}

static const GfParam *const params[] = { &gf_param_folds,       &gf_param_leave_one_out,
                                         &gf_param_fold_column, &gf_param_seed,
                                         &gf_param_criterion,   &gf_param_groups,
                                         &gf_param_level,       NULL };

const GfView gf_view_compare_agreement = {
  .id = "compare-agreement",
  .title = N_ ("Whether cross-validation agrees"),
  .params = params,
  .build = build_agreement,
};

static GfNode *
build_validation (const GfViewContext *context, GError **error)
{
  Trial self = { gf_compared_of (context) };
  gboolean in_window = context->audience == GF_AUDIENCE_WINDOW;
  gboolean by_default = is_by_default (&self.compared);
  g_autoptr (GfNode) block = NULL;
  g_autoptr (GError) refusal = NULL;
  GfNode *parent;

  if (self.compared.n == 0 || (!by_default && !gf_validation_is_requested (context->options)))
    return NULL;
  block = gf_node_new (NULL, _ ("Cross-validation"));
  if (in_window)
    add_controls (context, block);
  if (!run_trial (context, &self, &refusal))
    {
      /* The controls must stay, since they are the way out. */
      if (!by_default || refusal->domain != GF_ERROR)
        {
          g_propagate_error (error, g_steal_pointer (&refusal));
          return NULL;
        }
      gf_node_add_verdict (block, GF_TONE_CAUTION, "%s", refusal->message);
      return g_steal_pointer (&block);
    }

  if (!is_quick (&self.compared) && !add_disagreement (&self, block, error))
    return NULL;
  add_method (context, &self, block);
  parent = self.compared.n <= 2 ? gf_node_add_grid (block) : block;
  add_table (&self, parent);
  if (context->audience <= GF_AUDIENCE_REPORT)
    add_plots (&self, parent != block ? parent : gf_node_add_grid (block));
  return g_steal_pointer (&block);
}

const GfView gf_view_cross_validation = {
  .id = "cross-validation",
  .title = N_ ("Cross-validation"),
  .section = "cross_validation",
  .plots = (const char *const[]){ "cross-validation", CALIBRATION_PLOT, NULL },
  .params = params,
  .detail = TRUE,
  .build = build_validation,
};
