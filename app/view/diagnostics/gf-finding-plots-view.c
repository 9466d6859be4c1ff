/* Plots that are drawn only to show a finding. */
#include "assess/diagnostics/gf-covariates.h"
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/fit/gf-terms.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "view/diagnostics/gf-dependence-plots.h"
#include "view/diagnostics/gf-diagnostics-private.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define MOST_SERIES 6
#define MOST_BARS 12

static GfResidualPoints *
new_points (const GfViewContext *context, GfPlot *plot, GError **error)
{
  const GfResidualKind *kind = gf_diagnostics_get_kind (context);

  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ (kind->title) });
  return gf_residual_points_new (context->model->fit, kind, context->options, context->progress,
                                 error);
}

/* The predictor that reads the column @name, as the model takes it. */
static const GfVariable *
find_covariate (const GPtrArray *covariates, const char *name)
{
  const GfVariable *found = NULL;

  for (guint k = 0; k < covariates->len; k++)
    {
      const GfVariable *variable = covariates->pdata[k];

      if (g_str_equal (gf_covariate_get_key (variable), name))
        return variable;
      if (g_strv_contains (gf_expr_get_columns (variable->expr), name))
        found = variable;
    }
  return found;
}

/* Sorts the points into a few series, by level or by the two sides of the mean, and names them. */
static GBytes *
split_points (const GfResidualPoints *points, const GfColumn *column, GPtrArray *names)
{
  g_autoptr (GBytes) bytes = gf_residual_points_read_column (points, column);
  const double *values = g_bytes_get_data (bytes, NULL);
  gboolean levels = gf_column_get_type (column) == GF_COLUMN_CATEGORY;
  double middle = gsl_stats_mean (values, 1, points->n);
  gint32 *codes = g_new (gint32, points->n);

  if (levels)
    for (guint k = 0; k < MIN (gf_column_get_n_levels (column), MOST_SERIES); k++)
      g_ptr_array_add (names, g_strdup (gf_column_get_level (column, k)));
  else
    {
      g_ptr_array_add (names, g_strdup (_ ("Below its mean")));
      g_ptr_array_add (names, g_strdup (_ ("Above its mean")));
    }
  for (gsize i = 0; i < points->n; i++)
    codes[i] = !levels                   ? values[i] > middle
               : values[i] < MOST_SERIES ? (gint32) values[i]
                                         : GF_NO_LEVEL;
  return g_bytes_new_take (codes, points->n * sizeof *codes);
}

static void
add_series (GfPlot *plot, const GfResidualPoints *points, const GfColumn *along, const GfColumn *by)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GBytes) series = split_points (points, by, names);
  g_autoptr (GBytes) x = gf_residual_points_read_column (points, along);
  g_autofree double *y = g_new (double, points->n);
  const gint32 *codes = g_bytes_get_data (series, NULL);
  const double *residuals = gf_residual_points_get_values (points);

  gf_plot_add_rule (plot, GF_Y, 0, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);

  /* Between two categories the means tell all, and the points would only dwarf them. */
  if (gf_column_get_type (along) != GF_COLUMN_CATEGORY)
    gf_plot_add_points (plot, &(GfPoints){ { x },
                                           { points->values },
                                           points->rows,
                                           .look = GF_LOOK_FAINT,
                                           .shade = { series, TRUE },
                                           .names = (const char *const *) names->pdata,
                                           .n_names = names->len });
  for (guint k = 0; k < names->len; k++)
    {
      for (gsize i = 0; i < points->n; i++)
        y[i] = codes[i] == (gint32) k ? residuals[i] : (double) NAN;
      gf_diagnostics_add_trend (plot, g_bytes_get_data (x, NULL), y, points->n,
                                gf_colour_series (k), names->pdata[k]);
    }
}

static GfPlot *
draw_interaction (const GfViewContext *context, const GfFinding *finding, GError **error)
{
  g_autoptr (GPtrArray) covariates = gf_covariates_list (gf_fit_get_spec (context->model->fit));
  const GfVariable *first = find_covariate (covariates, finding->columns->pdata[0]);
  const GfVariable *second =
      find_covariate (covariates, finding->columns->pdata[finding->columns->len - 1]);
  g_autoptr (GfPlot) plot = gf_plot_new (finding->plot, _ ("Residuals by two predictors"),
                                         _ ("The residuals along one predictor, with a trend for "
                                            "each group of another."));
  g_autoptr (GfResidualPoints) points = new_points (context, plot, error);
  g_autoptr (GfColumn) along = NULL;
  g_autoptr (GfColumn) by = NULL;

  if (points == NULL
      || (along = gf_covariate_evaluate (first, context->table, context->progress, error)) == NULL
      || (by = gf_covariate_evaluate (second, context->table, context->progress, error)) == NULL)
    return NULL;
  gf_plot_set_caption (
      plot, _ ("In a good fit: every trend stays near 0. Trends that cross show an interaction."));
  gf_plot_set_legend_title (plot, gf_covariate_get_label (second));
  if (gf_column_get_type (by) == GF_COLUMN_CATEGORY && gf_column_get_n_levels (by) > MOST_SERIES)
    gf_plot_set_note (plot, _ ("Only the first few levels are shown."));
  gf_diagnostics_set_column_axis (plot, along, gf_covariate_get_label (first));
  add_series (plot, points, along, by);
  return g_steal_pointer (&plot);
}

/* The groups may well be people, in a column that the model does not use. */
static void
number_groups (GfPlot *plot, const GfColumn *column)
{
  /* Translators: the label of an axis that shows numbers in place of a column's categories. */
  g_autofree char *label =
      g_strdup_printf (_ ("%s, numbered in order"), gf_column_get_name (column));
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  while (names->len < gf_column_get_n_levels (column))
    g_ptr_array_add (names, g_strdup_printf ("%u", names->len + 1));
  gf_plot_set_axis (
      plot, GF_X,
      &(GfAxis){ label, GF_SCALE_CATEGORY, (const char *const *) names->pdata, names->len });
}

static GfPlot *
draw_clusters (const GfViewContext *context, const GfFinding *finding, GError **error)
{
  GfColumn *given = gf_table_lookup (context->table, finding->columns->pdata[0]);
  g_autoptr (GfPlot) plot =
      gf_plot_new (finding->plot, _ ("Residuals by group"),
                   _ ("The residuals of each group of rows, with their mean."));
  g_autoptr (GfColumn) column = gf_column_get_type (given) == GF_COLUMN_CATEGORY
                                    ? gf_column_ref (given)
                                    : gf_column_new_as_categories (given, error);
  g_autoptr (GfResidualPoints) points = column != NULL ? new_points (context, plot, error) : NULL;
  g_autoptr (GBytes) x = NULL;

  if (points == NULL)
    return NULL;
  x = gf_residual_points_read_column (points, column);
  gf_plot_set_caption (plot, _ ("In a good fit: every group straddles 0. Groups that lie wholly "
                                "above or below it show that their rows are not independent."));
  if (gf_view_context_has_labels (context))
    gf_diagnostics_set_column_axis (plot, column, gf_column_get_name (given));
  else
    number_groups (plot, column);
  gf_diagnostics_add_points (plot, points, x, GF_COLOUR_DATA);
  gf_diagnostics_add_level_means (plot, column, g_bytes_get_data (x, NULL),
                                  gf_residual_points_get_values (points), points->n);
  return g_steal_pointer (&plot);
}

static GfPlot *
draw_inflation (const GfViewContext *context, const GfFinding *finding, GError **error)
{
  const GPtrArray *terms = gf_fit_get_spec (context->model->fit)->parts[GF_PART_MEAN]->terms;
  const GfInflation *inflation =
      gf_fit_get_inflation (context->model->fit, context->progress, error);
  g_autofree double *keys = g_new (double, terms->len);
  g_autofree guint32 *order = NULL;
  double values[MOST_BARS], places[MOST_BARS];
  const char *names[MOST_BARS];
  guint n = MIN (terms->len, MOST_BARS);
  GfPlot *plot;

  for (guint t = 0; inflation != NULL && t < terms->len; t++)
    keys[t] = inflation[t].df > 0 ? -pow (inflation[t].vif, 1.0 / inflation[t].df) : (double) NAN;
  if (inflation == NULL
      || (order = gf_sort_order (keys, terms->len, context->progress, error)) == NULL)
    return NULL;
  for (guint k = 0; k < n; k++)
    {
      values[k] = -keys[order[k]];
      places[k] = k;
      names[k] = ((GfTerm *) terms->pdata[order[k]])->label;
    }

  plot = gf_plot_new (
      finding->plot, _ ("Overlap between predictors"),
      _ ("Bars for the variance inflation of the terms that overlap most with the others."));
  gf_plot_set_caption (plot, _ ("In a good fit: every bar ends before the line. A predictor that "
                                "shares nothing with the others has an inflation of 1."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Variance inflation of a coefficient") });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ NULL, GF_SCALE_CATEGORY, names, n });
  gf_plot_add (plot, &(GfMark){ GF_MARK_ROW_BARS, GF_COLOUR_DATA, NULL, n, values, places });
  gf_plot_add_rule (plot, GF_X, GF_LARGE_INFLATION, GF_COLOUR_WARNING, GF_LOOK_DASHED, NULL);
  return plot;
}

typedef GfPlot *(*DrawFunc) (const GfViewContext *context, const GfFinding *finding,
                             GError **error);

static GfPlot *
draw_dependence (const GfViewContext *context, const GfFinding *finding, GError **error)
{
  return gf_dependence_plot_new (context, finding->plot, finding->plot, finding, error);
}

static DrawFunc
find_drawing (const GfFinding *finding)
{
  if (gf_dependence_plot_exists (finding->plot))
    return draw_dependence;
  if (g_str_equal (finding->code, "interaction"))
    return draw_interaction;
  if (g_str_equal (finding->code, "clustered"))
    return draw_clusters;
  return g_str_equal (finding->code, "collinear") ? draw_inflation : NULL;
}

static GfNode *
build_evidence (const GfViewContext *context, GError **error)
{
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  GfNode *grids[2] = { NULL }; /* For problems and cautions, and for notes. */
  const GPtrArray *findings;

  if (!gf_diagnostics_has_plots (context)
      || (findings =
              gf_fit_diagnose (context->model->fit, context->options, context->progress, error))
             == NULL)
    return NULL;
  for (guint k = 0; k < findings->len; k++)
    {
      const GfFinding *finding = findings->pdata[k];
      DrawFunc draw = find_drawing (finding);
      gboolean is_note = finding->severity == GF_SEVERITY_NOTE;

      if (draw == NULL || (is_note && context->audience != GF_AUDIENCE_WINDOW))
        continue;
      if (grids[is_note] == NULL)
        grids[is_note] = gf_node_add_grid (
            is_note ? gf_node_add_details (block, NULL, _ ("Plots for the notes")) : block);
      if (gf_node_add_figure (grids[is_note], draw (context, finding, error)) == NULL)
        return NULL;
    }
  return grids[0] != NULL || grids[1] != NULL ? g_steal_pointer (&block) : NULL;
}

const GfView gf_view_finding_plots = {
  .id = "evidence",
  .title = N_ ("Plots of the findings"),
  .plots = (const char *const[]){ "interaction", "interaction-2", "interaction-3", "clusters",
                                  "inflation", "series", "lags", "slopes", "subgroups",
                                  "group-shape", NULL },
  .params =
      (const GfParam *const[]){ &gf_param_residuals, &gf_param_seed, &gf_param_row_labels, NULL },
  .detail = TRUE,
  .build = build_evidence,
};
