/* The residuals against the fitted values, by themselves, and against each predictor. */
#include "assess/diagnostics/gf-covariates.h"
#include "assess/diagnostics/gf-diagnosis.h"
#include "base/gf-format.h"
#include "model/fit/gf-distribution.h"
#include "view/diagnostics/gf-diagnostics-private.h"

#include <glib/gi18n.h>

#define MOST_PANELS 9
#define MOST_PANELS_OF_MANY_ROWS 6
#define MANY_ROWS 100000

static const GfParam param_predictor = {
  .id = "residuals-along",
  .title = N_ ("Also show"),
  .help = N_ ("A predictor to plot the residuals against, where there are too many to show all."),
  .type = GF_PARAM_TEXT,
};

static void
add_kind_control (GfNode *block, const GfViewContext *context, const GfResidualKind *chosen)
{
  const GfFit *fit = context->model->fit;
  GfNode *control = gf_node_add_control (block, &gf_param_residuals, chosen->id);

  for (const GfResidualKind *const *kind = gf_residual_kind_list (); *kind != NULL; kind++)
    if (gf_residual_kind_choose (fit, (*kind)->id) == *kind)
      gf_node_add_choice (control, (*kind)->id, _ ((*kind)->title));
}

static GfNode *
build_residuals (const GfViewContext *context, GError **error)
{
  static GfPlot *(*const makers[]) (const GfViewContext *, GError **) = {
    gf_binned_plot_new,
    gf_rootogram_plot_new,
    gf_scale_location_plot_new,
    gf_histogram_plot_new,
  };
  const GfResidualKind *kind = gf_diagnostics_get_kind (context);
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("Residuals"));
  g_autoptr (GError) failure = NULL;
  GfNode *grid;
  gboolean is_line;

  if (!gf_diagnostics_has_plots (context))
    return NULL;
  gf_node_set_caption (block, "%s", _ (kind->meaning));
  add_kind_control (block, context, kind);
  grid = gf_node_add_grid (block);

  /* One distribution has one fitted value, so its residuals would stand in a single line. */
  is_line = context->audience == GF_AUDIENCE_WINDOW && gf_fit_is_distribution (context->model->fit);
  if (!is_line)
    gf_node_add_figure (
        grid, gf_residual_plot_new (context, context->model, 1, "residuals", kind->id, &failure));
  if (failure == NULL)
    gf_node_add_figure (grid,
                        gf_qq_plot_new (context, context->model, 1, "qq", kind->id, &failure));
  for (guint k = 0; k < G_N_ELEMENTS (makers) && failure == NULL; k++)
    if (!is_line || makers[k] != gf_scale_location_plot_new)
      gf_node_add_figure (grid, makers[k](context, &failure));
  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  if (gf_fit_is (context->model->fit, GF_FIT_GROUPED))
    gf_node_add_note (block, _ ("Fitted values and residuals include each group’s own effect."));
  if (gf_fit_get_spec (context->model->fit)->serial && kind != &gf_residual_response)
    gf_node_add_note (block,
                      _ ("Each residual is adjusted for its correlation with the one before it."));
  return g_steal_pointer (&block);
}

const GfView gf_view_residuals = {
  .id = "residuals",
  .title = N_ ("Residual plots"),
  .plots = (const char *const[]){ "residuals", "qq", "binned", "rootogram", "scale-location",
                                  "histogram", NULL },
  .params = (const GfParam *const[]){ &gf_param_residuals, &gf_param_seed, NULL },
  .quick = TRUE,
  .build = build_residuals,
};

static void
pick (GPtrArray *picked, const GPtrArray *covariates, const char *key)
{
  for (guint k = 0; key != NULL && k < covariates->len; k++)
    if (g_str_equal (gf_covariate_get_key (covariates->pdata[k]), key)
        && !g_ptr_array_find (picked, covariates->pdata[k], NULL))
      g_ptr_array_add (picked, covariates->pdata[k]);
}

/* All the predictors if there is room; else the chosen one, those with findings, and the first. */
static GPtrArray *
pick_panels (const GfViewContext *context, GPtrArray *covariates, GError **error)
{
  const GfFit *fit = context->model->fit;
  guint most =
      gf_fit_get_response (fit)->n_rows > MANY_ROWS ? MOST_PANELS_OF_MANY_ROWS : MOST_PANELS;
  const GPtrArray *findings;
  GPtrArray *picked;

  if (covariates->len <= most)
    return g_ptr_array_ref (covariates);
  findings = gf_fit_diagnose (fit, context->options, context->progress, error);
  if (findings == NULL)
    return NULL;

  picked = g_ptr_array_new ();
  pick (picked, covariates, gf_options_get_text (context->options, &param_predictor));
  for (guint k = 0; k < findings->len; k++)
    {
      const GfFinding *finding = findings->pdata[k];

      if (g_strcmp0 (finding->plot, "predictors") == 0)
        pick (picked, covariates, finding->columns->pdata[0]);
    }
  for (guint k = 0; k < most; k++)
    pick (picked, covariates, gf_covariate_get_key (covariates->pdata[k]));
  g_ptr_array_set_size (picked, (int) most);
  return picked;
}

static GfPlot *
draw_predictors (const GfViewContext *context, const GPtrArray *picked, GError **error)
{
  const GfResidualKind *kind = gf_diagnostics_get_kind (context);
  g_autoptr (GfResidualPoints) points = gf_residual_points_new (
      context->model->fit, kind, context->options, context->progress, error);
  g_autoptr (GfPlot) plot =
      gf_plot_new ("predictors", _ ("Residuals against each predictor"),
                   _ ("The residuals along each predictor, with their trend."));

  if (points == NULL)
    return NULL;
  gf_plot_set_caption (plot, _ ("In a good fit: an even band round 0. A bend calls for a curve in "
                                "that predictor, and a funnel for a model of the spread."));
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ (kind->title) });
  if (picked->len == 1)
    gf_plot_set_aspect (plot, 2.6);

  for (guint k = 0; k < picked->len; k++)
    {
      g_autoptr (GfColumn) column =
          gf_covariate_evaluate (picked->pdata[k], context->table, context->progress, error);
      g_autoptr (GBytes) x =
          column != NULL ? gf_residual_points_read_column (points, column) : NULL;

      if (x == NULL)
        return NULL;
      if (picked->len > 1)
        gf_plot_add_panel (plot, NULL);
      gf_diagnostics_set_column_axis (plot, column, gf_covariate_get_label (picked->pdata[k]));
      gf_diagnostics_add_points (plot, points, x, GF_COLOUR_DATA);
      if (gf_column_get_type (column) == GF_COLUMN_CATEGORY)
        gf_diagnostics_add_level_means (plot, column, g_bytes_get_data (x, NULL),
                                        gf_residual_points_get_values (points), points->n);
      else
        gf_diagnostics_add_trend (plot, g_bytes_get_data (x, NULL),
                                  gf_residual_points_get_values (points), points->n,
                                  GF_COLOUR_ACCENT, NULL);
    }
  return g_steal_pointer (&plot);
}

static GfNode *
build_by_predictor (const GfViewContext *context, GError **error)
{
  g_autoptr (GPtrArray) covariates = gf_covariates_list (gf_fit_get_spec (context->model->fit));
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  g_autoptr (GPtrArray) picked = NULL;
  GfNode *figure, *control;

  if (!gf_diagnostics_has_plots (context) || covariates->len == 0
      || (picked = pick_panels (context, covariates, error)) == NULL
      || (figure = gf_node_add_figure (block, draw_predictors (context, picked, error))) == NULL)
    return NULL;
  if (picked->len == covariates->len)
    return g_steal_pointer (&block);

  control = gf_node_add_control (figure, &param_predictor, gf_covariate_get_key (picked->pdata[0]));
  for (guint k = 0; k < covariates->len; k++)
    gf_node_add_choice (control, gf_covariate_get_key (covariates->pdata[k]),
                        gf_covariate_get_label (covariates->pdata[k]));
  gf_node_add_note (
      /* Translators: two counts. */
      figure, _ ("Shown: %s of the %s predictors, any with findings first. All were checked."),
      gf_format_count (picked->len).text, gf_format_count (covariates->len).text);
  return g_steal_pointer (&block);
}

const GfView gf_view_residuals_by_predictor = {
  .id = "residuals-by-predictor",
  .title = N_ ("Residuals against each predictor"),
  .plots = (const char *const[]){ "predictors", NULL },
  .params = (const GfParam *const[]){ &gf_param_residuals, &param_predictor, &gf_param_seed, NULL },
  .detail = TRUE,
  .build = build_by_predictor,
};
