/* Cross-validation: each model's error on the rows it was fitted on, and on rows held out. */
#include "assess/compare/gf-likeness.h"
#include "assess/compare/gf-validation.h"
#include "base/gf-format.h"
#include "model/fit/gf-dependence.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_FOLD_COLUMNS 200

/* Rows times coefficients squared, in all the models, up to which the folds delay nothing. */
#define QUICK 2e6

typedef struct
{
  GfCompared compared;
  const GfValidation *results[GF_MAX_MODELS];
  const GfFit *grouped[GF_MAX_MODELS]; /* Whose groups were held out; or NULL. */
} Trial;

typedef struct
{
  const char *key;
  const char *title, *held_out, *meaning, *formula;
  glong offset; /* In a GfLoss. */
  GfRivalsFunc are_rivals;
} Loss;

static gboolean
share_folds (const Trial *self, guint a, guint b)
{
  return self->grouped[a] == self->grouped[b]
         || g_str_equal (gf_fit_get_clusters (self->grouped[a])->name,
                         gf_fit_get_clusters (self->grouped[b])->name);
}

static gboolean
share_rmse (guint a, guint b, gconstpointer data)
{
  const Trial *self = data;
  const GfFit *const *fits = self->compared.fits;

  if (self->results[a]->has_own_units && self->results[b]->has_own_units)
    return share_folds (self, a, b) && gf_fits_share_subject (fits[a], fits[b]);
  return share_folds (self, a, b) && gf_fits_check_same_response (fits[a], fits[b]) == NULL;
}

static gboolean
share_cross_entropy (guint a, guint b, gconstpointer data)
{
  const Trial *self = data;

  return share_folds (self, a, b)
         && gf_fits_check_comparable (self->compared.fits[a], self->compared.fits[b]) == NULL;
}

static const Loss losses[] = {
  { "rmse", N_ ("RMSE"), N_ ("RMSE, held out"),
    N_ ("The typical error in predicting rows that the model has not seen, in the units of the "
        "response’s column. Lower is better."),
    "√(Σ (y − ŷ)² / n)", G_STRUCT_OFFSET (GfLoss, rmse), share_rmse },
  { "cross_entropy", N_ ("Cross-entropy"), N_ ("Cross-entropy, held out"),
    N_ ("How surprised the model is, on average, by rows that it has not seen. Unlike RMSE, it "
        "also judges the spread that the model claims. Lower is better."),
    "−Σ log f(y) / n", G_STRUCT_OFFSET (GfLoss, cross_entropy), share_cross_entropy },
};

static double
get_training (const Trial *self, guint i, const Loss *loss)
{
  return G_STRUCT_MEMBER (double, &self->results[i]->training, loss->offset);
}

/* Levels and bounds have no RMSE, so the plot turns to the next loss. */
static const Loss *
find_first_loss (const Trial *self)
{
  for (guint i = 0; i < self->compared.n; i++)
    if (!isnan (get_training (self, i, &losses[0])))
      return &losses[0];
  return &losses[1];
}

static GfStandings
rank (const Trial *self, const Loss *loss)
{
  GfStandings standings = { self->compared.n };

  for (guint i = 0; i < self->compared.n; i++)
    standings.of[i].value = G_STRUCT_MEMBER (double, &self->results[i]->held_out, loss->offset);
  gf_standings_settle (&standings, GF_BETTER_LOWER, loss->are_rivals, self);
  return standings;
}

/* Why a held-out loss is not a finite number; NULL if it is. */
static const char *
get_reason (const Trial *self, guint i, double value)
{
  if (isfinite (value))
    return NULL;
  if (self->results[i]->failure != NULL)
    return self->results[i]->failure;
  if (isinf (value))
    return _ ("A held-out row was impossible under the model fitted without it.");
  if (gf_fit_has (self->compared.fits[i], GF_TRAIT_CATEGORIES))
    return _ ("Levels are not amounts, so their errors have no size.");
  if (isnan (gf_fit_get_summary (self->compared.fits[i])->log_likelihood))
    return _ ("This model has no likelihood.");
  return _ ("A prediction has no value on the scale of the response.");
}

static GfCell
get_cell (const Trial *self, guint i, double value)
{
  const char *reason = get_reason (self, i, value);

  return isnan (value) ? gf_cell_undefined (reason) : gf_cell_note (gf_cell_number (value), reason);
}

static void
add_loss (const Trial *self, GfNode *table, const Loss *loss)
{
  GfStandings standings = rank (self, loss);
  g_autofree char *training_key = g_strconcat ("training_", loss->key, NULL);
  /* Translators: %s is a measure of error, such as RMSE. */
  g_autofree char *training_title = g_strdup_printf (_ ("%s, training"), _ (loss->title));
  GfNode *training = gf_node_add_row (table, training_key, gf_cell_text (training_title));
  GfNode *held_out = gf_node_add_row (table, loss->key, gf_cell_text (_ (loss->held_out)));

  gf_node_explain (training,
                   _ ("The same error on the rows that the model was fitted on. It flatters the "
                      "model: a wide gap to the held-out error means overfitting."),
                   NULL);
  gf_node_explain (held_out, _ (loss->meaning), loss->formula);
  if (loss < find_first_loss (self))
    {
      gf_node_hide (training);
      gf_node_hide (held_out);
    }
  for (guint i = 0; i < self->compared.n; i++)
    {
      gf_node_add_cell (training, get_cell (self, i, get_training (self, i, loss)));
      gf_node_add_cell (
          held_out, gf_cell_best (get_cell (self, i, standings.of[i].value), standings.of[i].best));
    }
}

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
  if (!result->has_own_units)
    gf_node_add_note (table,
                      _ ("The transform in model %s cannot be undone, so its RMSE is on the "
                         "transformed scale."),
                      letter);
}

static void
add_table (const Trial *self, GfNode *parent)
{
  GfNode *table = gf_compared_add_table (&self->compared, parent, "cross_validation");
  GfNode *folds = gf_node_hide (gf_node_add_row (table, "folds", gf_cell_none ()));
  GfNode *unseen = gf_node_hide (gf_node_add_row (table, "unseen_rows", gf_cell_none ()));
  GfNode *failures = gf_node_hide (gf_node_add_row (table, "reason", gf_cell_none ()));

  for (gsize k = 0; k < G_N_ELEMENTS (losses); k++)
    add_loss (self, table, &losses[k]);
  for (guint i = 0; i < self->compared.n; i++)
    {
      const GfLoss *held_out = &self->results[i]->held_out;
      double rmse = gf_fit_has (self->compared.fits[i], GF_TRAIT_CATEGORIES) ? 0 : held_out->rmse;

      gf_node_add_cell (folds, gf_cell_count (self->results[i]->n_folds));
      gf_node_add_cell (unseen, gf_cell_count (self->results[i]->n_unseen));
      gf_node_add_cell (failures,
                        gf_cell_text (get_reason (self, i, rmse + held_out->cross_entropy)));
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
        double training = get_training (self, i, find_first_loss (self));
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
  const Loss *loss = find_first_loss (self);
  GfStandings standings = rank (self, loss);
  /* Translators: %s is a measure of error, such as RMSE. */
  g_autofree char *label =
      g_strdup_printf (_ ("%s (hollow: training; filled: held out)"), _ (loss->title));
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
      if (*gf_fit_get_clusters (self->grouped[0])->name == '\0')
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
                          gf_fit_get_clusters (self->grouped[0])->name, count.text, seed);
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

      self->grouped[i] = gf_fit_get_clusters (fit) != NULL ? fit : grouped;
      self->results[i] =
          gf_fit_validate (fit, self->grouped[i], context->options, context->progress, error);
      if (self->results[i] == NULL)
        return FALSE;
    }
  return TRUE;
}

/* Says where the held-out errors put another model ahead of the one that the criterion ranks first.
 */
static gboolean
add_disagreement (const Trial *self, GfNode *block, GError **error)
{
  const GfCompared *compared = &self->compared;
  GfStandings ranking;

  if (!gf_compared_rank (compared, NULL, &ranking, error))
    return FALSE;
  for (guint league = 0; league < compared->n; league++)
    {
      guint members = gf_standings_get_members (&ranking, league);
      guint leader = gf_standings_find_leader (&ranking, league, NULL);

      for (gsize k = G_N_ELEMENTS (losses); members != 0 && k-- > 0;)
        {
          GfStandings errors = rank (self, &losses[k]);
          guint choice = gf_standings_find_leader (&errors, errors.of[leader].league, NULL);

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
              _ (losses[k].held_out), gf_format_number (errors.of[choice].value, 4).text,
              gf_format_number (errors.of[leader].value, 4).text);
          break;
        }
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

static GfNode *
build_agreement (const GfViewContext *context, GError **error)
{
  Trial self = { gf_compared_of (context) };
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);

  if (self.compared.n < 2 || context->audience == GF_AUDIENCE_PROGRAM || !is_quick (&self.compared)
      || (!is_by_default (&self.compared) && !gf_validation_is_requested (context->options)))
    return NULL;
  /* A refusal is for the cross-validation's own block to tell. */
  if (!run_trial (context, &self, NULL))
    {
      gf_progress_check (context->progress, error);
      return NULL;
    }
  return add_disagreement (&self, block, error) ? g_steal_pointer (&block) : NULL;
}

static const GfParam *const params[] = { &gf_param_folds,       &gf_param_leave_one_out,
                                         &gf_param_fold_column, &gf_param_seed,
                                         &gf_param_criterion,   NULL };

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
  parent = self.compared.n == 2 ? gf_node_add_grid (block) : block;
  add_table (&self, parent);
  if (context->audience <= GF_AUDIENCE_REPORT)
    gf_node_add_figure (parent, plot_errors (&self));
  return g_steal_pointer (&block);
}

const GfView gf_view_cross_validation = {
  .id = "cross-validation",
  .title = N_ ("Cross-validation"),
  .section = "cross_validation",
  .plots = (const char *const[]){ "cross-validation", NULL },
  .params = params,
  .detail = TRUE,
  .build = build_validation,
};
