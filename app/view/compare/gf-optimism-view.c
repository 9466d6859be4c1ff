/* Cross-validation of a whole search of terms, beside the errors that flatter its choice. */
#include "assess/compare/gf-search.h"
#include "assess/compare/gf-validation.h"
#include "base/gf-format.h"
#include "view/compare/gf-losses.h"

#include <glib/gi18n.h>
#include <math.h>

/* A search for each row left out would take too long. */
#define MOST_FOLDS 20

enum
{
  CHOSEN,
  SEARCH,
  WHOLE,
  N_RESULTS,
};

static gboolean
run (const GfViewContext *context, const GfFit *whole, const GfFit *chosen,
     const GfValidation **results, GError **error)
{
  g_autoptr (GfOptions) dealt = gf_options_with (context->options, gf_param_leave_one_out.id, NULL);
  g_autoptr (GfOptions) options = gf_options_get_number (dealt, &gf_param_folds) > MOST_FOLDS
                                      ? gf_options_with (dealt, gf_param_folds.id, NULL)
                                      : gf_options_ref (dealt);

  return (results[SEARCH] = gf_fit_validate_search (whole, options, context->progress, error))
         && (results[CHOSEN] = gf_fit_validate (chosen, NULL, options, context->progress, error))
         && (results[WHOLE] = gf_fit_validate (whole, NULL, options, context->progress, error));
}

static void
add_table (GfNode *block, const GfValidation *const *results)
{
  const struct
  {
    const char *key, *title, *meaning;
    const GfLoss *loss;
  } rows[] = {
    { "training", _ ("The best model, on its own rows"),
      _ ("These rows chose its terms and its coefficients, so this flatters it most."),
      &results[CHOSEN]->training },
    { "fixed_terms", _ ("Held out, with its terms fixed"),
      _ ("Ordinary cross-validation. The held-out rows still helped to choose the terms."),
      &results[CHOSEN]->held_out },
    { "search", _ ("Held out, searching again in each fold"),
      _ ("The held-out rows had no say in the search. This is the figure to report."),
      &results[SEARCH]->held_out },
    { "all_terms", _ ("Held out, keeping all the terms"),
      _ ("If this is as good, the search made the model simpler but no better at predicting."),
      &results[WHOLE]->held_out },
  };
  static const struct
  {
    const char *key;
    GfLossKind kind;
  } columns[] = { { "rmse", GF_LOSS_RMSE },
                  { "cross_entropy", GF_LOSS_CROSS_ENTROPY },
                  { "auc", GF_LOSS_AUC },
                  { "calibration_slope", GF_LOSS_SLOPE } };
  GfNode *table = gf_node_add_table (block, NULL, NULL);
  gboolean has[G_N_ELEMENTS (columns)];

  gf_node_add_column (table, NULL, "");
  for (gsize k = 0; k < G_N_ELEMENTS (columns); k++)
    if ((has[k] = !isnan (gf_loss_get (&results[SEARCH]->held_out, columns[k].kind))))
      gf_node_add_column (table, columns[k].key, gf_loss_get_title (columns[k].kind));
  for (gsize r = 0; r < G_N_ELEMENTS (rows); r++)
    {
      GfNode *row = gf_node_add_row (table, rows[r].key, gf_cell_text (rows[r].title));

      gf_node_explain (row, rows[r].meaning, NULL);
      gf_node_emphasise (rows[r].loss == &results[SEARCH]->held_out ? row : NULL);
      for (gsize k = 0; k < G_N_ELEMENTS (columns); k++)
        if (has[k])
          gf_node_add_cell (row,
                            r == 0 && columns[k].kind == GF_LOSS_SLOPE
                                ? gf_cell_none ()
                                : gf_cell_number (gf_loss_get (rows[r].loss, columns[k].kind)));
    }
}

static void
add_results (GfNode *block, const GfValidation *const *results)
{
  const GfValidation *search = results[SEARCH];
  GfLossKind kind = !isnan (search->held_out.auc)    ? GF_LOSS_AUC
                    : !isnan (search->held_out.rmse) ? GF_LOSS_RMSE
                                                     : GF_LOSS_CROSS_ENTROPY;

  gf_node_add_field (block, "folds", NULL, gf_cell_count (search->n_folds));
  gf_node_add_field (block, "folds_agreeing", NULL, gf_cell_count (search->n_agreeing));
  gf_node_set_caption (
      gf_node_add_verdict (
          block, GF_TONE_PLAIN,
          /* Translators: a measure such as RMSE, and two values of it. */
          _ ("On new rows, expect the best model’s %s to be about %s. On its own rows it is %s."),
          gf_loss_get_title (kind),
          gf_format_number (gf_loss_get (&search->held_out, kind), 3).text,
          gf_format_number (gf_loss_get (&results[CHOSEN]->training, kind), 3).text),
      _ ("The search was repeated without each of %s folds, and chose the same terms in %u."),
      gf_format_count (search->n_folds).text, search->n_agreeing);
  add_table (block, results);
  if (search->n_stepwise > 0)
    gf_node_add_note (block, _ ("Within the folds, the search went stepwise."));
}

static GfNode *
build_optimism (const GfViewContext *context, GError **error)
{
  const GfSearch *search =
      gf_search_lookup (gf_options_get_text (context->options, &gf_param_search));
  const GfViewModel *base = gf_search_view_get_base (context);
  const GfValidation *results[N_RESULTS] = { NULL };
  g_autoptr (GArray) candidates = NULL;
  g_autoptr (GfNode) block = NULL;
  g_autoptr (GError) refusal = NULL;
  const GfFit *chosen;

  if (search == NULL || search->survey == NULL || base == NULL
      || !gf_search_applies (search, base->fit)
      || (context->audience > GF_AUDIENCE_REPORT && !gf_validation_is_requested (context->options))
      || !(candidates =
               gf_search_run (search, base->fit, context->options, context->progress, error))
      || candidates->len == 0 || !(chosen = g_array_index (candidates, GfCandidate, 0).fit))
    return NULL;

  block = gf_node_new ("search/cross_validation", _ ("How much the search flatters its choice"));
  if (!run (context, base->fit, chosen, results, &refusal) && refusal->domain != GF_ERROR)
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return NULL;
    }
  if (refusal == NULL && results[SEARCH]->failure == NULL)
    add_results (block, results);
  else
    {
      const char *reason = refusal != NULL ? refusal->message : results[SEARCH]->failure;

      gf_node_add_field (block, "reason", NULL, gf_cell_text (reason));
      gf_node_add_verdict (block, GF_TONE_CAUTION, "%s", reason);
    }
  return g_steal_pointer (&block);
}

const GfView gf_view_search_optimism = {
  .id = "search-optimism",
  .title = N_ ("How much the search flatters its choice"),
  .section = "search",
  .params = (const GfParam *const[]){ &gf_param_search, &gf_param_search_model, &gf_param_criterion,
                                      &gf_param_keep, &gf_param_seed, &gf_param_folds,
                                      &gf_param_leave_one_out, &gf_param_fold_column, NULL },
  .build = build_optimism,
};
