/* Observed levels against fitted ones: in groups, as shares, and row by row. */
#include "assess/categories/gf-level-counts.h"
#include "assess/fit/gf-risks.h"
#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/categories/gf-category-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_GROUPS 100

static guint
count_groups (const GfViewContext *context)
{
  return (guint) fmin (gf_options_get_number (context->options, &gf_param_groups), MOST_GROUPS);
}

static void
add_group (GfNode *table, const GfLevelCounts *counts, gsize group)
{
  const double *observed = counts->observed + group * counts->n_levels;
  const double *expected = counts->expected + group * counts->n_levels;
  GfNode *row = gf_node_add_row (
      table, NULL, gf_cell_count ((double) group + 1), gf_cell_count (counts->sizes[group]),
      gf_cell_numbers (observed, counts->n_levels), gf_cell_numbers (expected, counts->n_levels));

  for (gsize k = 0; k < counts->n_levels; k++)
    {
      g_autofree char *both = g_strdup_printf ("%s (%s)", gf_format_count (observed[k]).text,
                                               gf_format_fixed (expected[k], 1).text);

      gf_node_add_cell (row, gf_cell_text (both));
    }
  gf_node_add_cell (row, gf_cell_fixed (gf_level_counts_get_pearson (counts, group), 2));
}

gboolean
gf_level_groups_add (GfNode *parent, const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfLevelCounts) counts =
      gf_level_counts_new_by_score (fit, count_groups (context), context->progress, error);
  GfNode *table;

  if (counts == NULL)
    return FALSE;
  table = gf_node_add_table (parent, "hosmer_lemeshow/groups", _ ("Groups by fitted value"));
  gf_node_set_caption (table, _ ("The count observed at each level, and in brackets the count "
                                 "expected"));
  gf_node_add_column (table, NULL, _ ("Group"));
  gf_node_add_column (table, "n", _ ("Size"));
  gf_node_add_column (table, "observed", NULL);
  gf_node_add_column (table, "expected", NULL);
  for (gsize k = 0; k < counts->n_levels; k++)
    gf_node_add_column (table, NULL, gf_fit_get_response (fit)->levels[k]);
  gf_node_add_column (table, "contribution", _ ("Adds to χ²"));
  for (gsize group = 0; group < counts->n_groups; group++)
    add_group (table, counts, group);
  gf_node_add_control (table, &gf_param_groups,
                       gf_options_get_text (context->options, &gf_param_groups));
  return TRUE;
}

static gboolean
draw_level (GfPlot *plot, const GfViewContext *context, guint level, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfLevelCounts) counts =
      gf_level_counts_new_by_chance (fit, level, count_groups (context), context->progress, error);
  double fitted[MOST_GROUPS], observed[MOST_GROUPS];

  if (counts == NULL)
    return FALSE;
  for (gsize group = 0; group < counts->n_groups; group++)
    {
      fitted[group] = counts->expected[group * counts->n_levels + level] / counts->sizes[group];
      observed[group] = counts->observed[group * counts->n_levels + level] / counts->sizes[group];
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, gf_level_get_colour (fit, level),
                                gf_fit_get_response (fit)->levels[level], counts->n_groups, fitted,
                                observed });
  return TRUE;
}

static GfPlot *
draw_shares (const GfViewContext *context, GError **error)
{
  static const double ends[] = { 0, 1 };
  g_autoptr (GfPlot) plot =
      gf_plot_new ("level-shares", _ ("Observed against fitted shares"),
                   _ ("For each level, its share in groups of rows against their fitted one."));

  gf_plot_set_caption (plot, _ ("For each level, the rows are grouped by its fitted probability. "
                                "In a good fit, the dots scatter round the diagonal."));
  gf_plot_set_legend_title (plot, gf_model_get_response_name (context->model->fit));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Fitted share"), GF_SCALE_PERCENT, .to = 0.1 });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Observed share"), GF_SCALE_PERCENT, .to = 0.1 });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_NEUTRAL, NULL, 2, ends, ends,
                                .look = GF_LOOK_DASHED | GF_LOOK_THIN | GF_LOOK_GUIDE });
  for (guint level = 0; level < gf_fit_get_response (context->model->fit)->n_levels; level++)
    if (!draw_level (plot, context, level, error))
      return NULL;
  return g_steal_pointer (&plot);
}

static void
add_confusion (GfNode *parent, const GfFit *fit)
{
  g_autoptr (GfLevelCounts) counts = gf_level_counts_new_by_likeliest (fit);
  const GfResponse *response = gf_fit_get_response (fit);
  GfNode *table = gf_node_add_table (parent, "confusion", _ ("Classification"));
  double right = 0, commonest = 0;

  gf_node_set_caption (table, _ ("Each observed level, by the level that the model finds most "
                                 "likely"));
  gf_node_add_column (table, "name", _ ("Observed"));
  for (guint k = 0; k < response->n_levels; k++)
    {
      g_autofree char *key = g_strdup_printf ("predicted/%u", k);

      gf_node_add_column (table, key, response->levels[k]);
    }
  gf_node_add_column (table, "correct", _ ("Correct"));
  for (gsize level = 0; level < response->n_levels; level++)
    {
      GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (response->levels[level]));
      double hits = counts->observed[level * response->n_levels + level], total = 0;

      for (gsize k = 0; k < response->n_levels; k++)
        {
          total += counts->observed[k * response->n_levels + level];
          gf_node_add_cell (row, gf_cell_count (counts->observed[k * response->n_levels + level]));
        }
      gf_node_add_cell (row, gf_cell_percent (hits / total));
      right += hits;
      commonest = fmax (commonest, total);
    }
  gf_node_add_field (parent, "accuracy", NULL, gf_cell_percent (right / response->n));
  /* Translators: two percentages. */
  gf_node_add_note (table,
                    _ ("The most likely level is right for %s of the rows, and always choosing the "
                       "commonest would be for %s. New rows are usually predicted less well."),
                    gf_format_percent (right / response->n).text,
                    gf_format_percent (commonest / response->n).text);
}

static GfNode *
build (const GfViewContext *context, GError **error)
{
  g_autoptr (GfNode) block = gf_node_new ("classification", _ ("How well does it predict?"));
  GfNode *grid = gf_node_add_grid (block);

  if (!gf_fit_test_applies (&gf_fit_test_overall, context->model->fit)
      || (gf_fit_view_has_plots (context)
          && gf_node_add_figure (grid, draw_shares (context, error)) == NULL))
    return NULL;
  add_confusion (grid, context->model->fit);
  return g_steal_pointer (&block);
}

const GfView gf_view_level_accuracy = {
  .id = "level-accuracy",
  .title = N_ ("Observed and fitted levels"),
  .section = "classification",
  .plots = (const char *const[]){ "level-shares", NULL },
  .params = (const GfParam *const[]){ &gf_param_groups, NULL },
  .detail = TRUE,
  .needs = GF_TRAIT_CATEGORIES | GF_TRAIT_INDEPENDENT,
  .build = build,
};
