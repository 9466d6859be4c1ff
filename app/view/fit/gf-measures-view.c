/* The headline tiles, and the full list of measures. */
#include "assess/categories/gf-category-tests.h"
#include "assess/fit/gf-risks.h"
#include "model/fit/gf-distribution.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-measure-view.h"

#include <glib/gi18n.h>

#define MOST_TILES 4

/* Each tile takes the first of its measures that applies. */
static const char *const tile_choices[][5] = {
  { "r2", "r2_marginal", "r2_tjur", "r2_deviance", "r2_cox_snell" },
  { "r2_adjusted", "rho_step", "rho", "r2_conditional", "auc" },
  { "icc", "sigma", "deviance" },
  { "aic", "dispersion" },
  { "theta", "shape", "precision" },
};

/* A distribution's own parameters have a table, and it explains nothing. */
static const char *const distribution_choices[G_N_ELEMENTS (tile_choices)][G_N_ELEMENTS (
    tile_choices[0])] = { { "loglik" }, { "aic" }, { "bic" } };

static gboolean
add_measure (GfNode *parent, const char *key, const GfMeasure *measure,
             const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autofree char *title = gf_measure_dup_title (measure, fit);
  double value;

  if (!gf_measure_compute (measure, fit, &value, context->progress, error))
    return FALSE;
  gf_measure_view_explain (
      gf_node_add_field (parent, key, title, gf_measure_view_get_cell (measure, fit, value)),
      measure, fit, value);
  return TRUE;
}

static const GfMeasure *
choose_measure (const char *const *ids, const GfFit *fit)
{
  gboolean has_terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0;

  for (gsize i = 0; i < G_N_ELEMENTS (tile_choices[0]) && ids[i] != NULL; i++)
    {
      const GfMeasure *measure = gf_measure_lookup (ids[i]);

      if (gf_measure_applies (measure, fit) && (has_terms || measure->topic != GF_TOPIC_EXPLAINED))
        return measure;
    }
  return NULL;
}

static const GfTestRun *
choose_test (const GArray *runs)
{
  for (guint i = 0; i < runs->len; i++)
    if (gf_test_result_is_telling (g_array_index (runs, GfTestRun, i).result))
      return &g_array_index (runs, GfTestRun, i);
  return NULL;
}

/* Beside the p-value of a pooled deviance stands that deviance, and not the one of single rows. */
static void
add_pooled_deviance (GfNode *tiles, const GfTestRun *run)
{
  gf_node_explain (gf_node_add_field (tiles, NULL, _ ("Pooled deviance"),
                                      gf_cell_number (run->result->statistic)),
                   _ (run->test->explanation), NULL);
}

static GfNode *
build_headline (const GfViewContext *context, GError **error)
{
  g_autoptr (GfNode) block = gf_node_new (
      NULL, context->audience == GF_AUDIENCE_REPORT ? _ (gf_view_headline.title) : NULL);
  GfNode *tiles = gf_node_add_tiles (block, NULL);
  g_autoptr (GArray) runs = NULL;
  const GfTestRun *run;

  if (context->audience == GF_AUDIENCE_PROGRAM || gf_fit_is_of_shares (context->model->fit)
      || (runs = gf_fit_view_run_tests (context, error)) == NULL)
    return NULL;
  run = choose_test (runs);
  for (gsize i = 0, n_tiles = 0; i < G_N_ELEMENTS (tile_choices) && n_tiles < MOST_TILES; i++)
    {
      const GfMeasure *measure = choose_measure (
          gf_fit_is_distribution (context->model->fit) ? distribution_choices[i] : tile_choices[i],
          context->model->fit);

      /* Sandwich errors do not rest on it. */
      if (measure == gf_measure_lookup ("dispersion")
          && gf_fit_is (context->model->fit, GF_FIT_SAMPLED))
        continue;
      if (measure == gf_measure_lookup ("deviance") && run != NULL
          && run->test == &gf_fit_test_deviance && gf_fit_view_is_pooled (context->model->fit, run))
        add_pooled_deviance (tiles, run);
      else if (measure != NULL && !add_measure (tiles, NULL, measure, context, error))
        return NULL;
      n_tiles += measure != NULL;
    }
  if (run != NULL)
    gf_node_explain (
        gf_node_add_field (tiles, NULL, _ (run->test->p_label), gf_cell_p_value (run->result->p)),
        _ (run->test->explanation), NULL);
  return g_steal_pointer (&block);
}

const GfView gf_view_headline = {
  .id = "headline",
  .title = N_ ("Headline measures"),
  .params = (const GfParam *const[]){ &gf_param_groups, &gf_param_seed, NULL },
  .build = build_headline,
};

static GfNode *
build_measures (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfNode) block = gf_node_new ("measures", _ ("All measures"));
  GfNode *grid = gf_node_add_grid (block), *lists[GF_N_TOPICS] = { NULL };

  for (const GfMeasure *const *each = gf_measure_list (); *each != NULL; each++)
    {
      const GfMeasure *measure = *each;

      if (!gf_measure_applies (measure, fit))
        continue;
      if (lists[measure->topic] == NULL)
        lists[measure->topic] =
            gf_node_add_fields (grid, NULL, gf_topic_get_title (measure->topic));
      if (!add_measure (lists[measure->topic], measure->id, measure, context, error))
        return NULL;
      if (gf_measure_is_uncentred (measure, fit))
        gf_node_add_field (block, "uncentred", NULL, gf_cell_boolean (TRUE));
    }
  if (gf_measure_applies (gf_measure_lookup ("loglik_trials"), fit))
    gf_node_add_note (lists[GF_TOPIC_EXPLAINED],
                      _ ("The R² of McFadden, Cox–Snell and Nagelkerke count single trials, so "
                         "they follow from the two log-likelihoods of the trials."));
  return g_steal_pointer (&block);
}

const GfView gf_view_measures = {
  .id = "measures",
  .title = N_ ("All measures"),
  .section = "measures",
  .detail = TRUE,
  .build = build_measures,
};
