/* The chance of each level, for new rows. */
#include "base/gf-format.h"
#include "model/fit/gf-predict.h"
#include "view/categories/gf-category-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

static const GfPrediction *
pick (const GPtrArray *levels, guint level, guint i)
{
  return &g_array_index ((GArray *) levels->pdata[level], GfPrediction, i);
}

GPtrArray *
gf_level_predictions_new (const GfFit *fit, const GfTable *table, const GfOptions *options,
                          GfProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) levels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint level = 0; level < gf_fit_get_response (fit)->n_levels; level++)
    {
      GArray *predictions = gf_fit_predict_level (fit, table, level, options, progress, error);

      if (predictions == NULL)
        return NULL;
      g_ptr_array_add (levels, predictions);
    }
  return g_steal_pointer (&levels);
}

int
gf_level_predictions_find_likeliest (const GPtrArray *levels, guint i)
{
  guint likeliest = 0;

  for (guint level = 1; level < levels->len; level++)
    if (pick (levels, level, i)->fitted > pick (levels, likeliest, i)->fitted)
      likeliest = level;
  return isnan (pick (levels, 0, i)->fitted) ? -1 : (int) likeliest;
}

void
gf_level_predictions_add_columns (GfNode *table, const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);

  gf_node_add_column (table, "likeliest", _ ("Most likely"));
  for (guint level = 0; level < response->n_levels; level++)
    {
      g_autofree char *name = g_strdup_printf ("levels/%u/name", level);
      g_autofree char *fitted = g_strdup_printf ("levels/%u/fitted", level);
      g_autofree char *interval = g_strdup_printf ("levels/%u/*", level);

      gf_node_add_column (table, name, NULL);
      gf_node_add_column (table, fitted, response->levels[level]);
      gf_node_add_column (table, interval, NULL);
    }
}

void
gf_level_predictions_add_cells (GfNode *row, const GfFit *fit, const GPtrArray *levels, guint i)
{
  GStrv names = gf_fit_get_response (fit)->levels;
  int likeliest = gf_level_predictions_find_likeliest (levels, i);

  gf_node_add_cell (row,
                    likeliest >= 0 ? gf_cell_text (names[likeliest]) : gf_cell_undefined (NULL));
  for (guint level = 0; level < levels->len; level++)
    {
      const GfPrediction *prediction = pick (levels, level, i);

      gf_node_add_cell (row, gf_cell_text (names[level]));
      gf_node_add_cell (row, gf_cell_percent (prediction->fitted));
      gf_node_add_cell (row, gf_cell_interval (prediction->lower, prediction->upper));
    }
}

void
gf_level_predictions_add_single (GfNode *parent, const GfViewContext *context,
                                 const GPtrArray *levels)
{
  const GfFit *fit = context->model->fit;
  g_autofree char *interval = g_strdup_printf (
      _ ("%s confidence interval"),
      gf_format_percent (gf_options_get_number (context->options, &gf_param_level)).text);
  GfNode *table = gf_node_add_table (parent, NULL, ngettext ("Prediction", "Predictions", 1));

  gf_node_add_column (table, NULL, gf_model_get_response_name (fit));
  gf_node_add_column (table, NULL, _ ("Probability"));
  gf_node_add_column (table, NULL, interval);
  for (guint level = 0; level < levels->len; level++)
    gf_node_add_row (
        table, NULL, gf_cell_text (gf_fit_get_response (fit)->levels[level]),
        gf_cell_best (gf_cell_number (pick (levels, level, 0)->fitted),
                      gf_level_predictions_find_likeliest (levels, 0) == (int) level),
        gf_cell_interval (pick (levels, level, 0)->lower, pick (levels, level, 0)->upper));
}
