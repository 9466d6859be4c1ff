/* The plots of the Fit and Diagnostics pages, with all the models on shared axes. */
#include "assess/fit/gf-risks.h"
#include "model/fit/gf-coefficients.h"
#include "view/compare/gf-compare-private.h"
#include "view/diagnostics/gf-residual-plots.h"
#include "view/gf-curves.h"
#include "view/gf-risk-plots.h"
#include "view/gf-survival-view.h"

#include <glib/gi18n.h>

static gboolean
wants_plots (const GfViewContext *context)
{
  return context->audience <= GF_AUDIENCE_REPORT && gf_compared_of (context).n > 1;
}

/* A plot that does not apply is NULL with no error, so the error itself must be looked at. */
static GfNode *
finish (GfNode *block, GError *failure, GError **error)
{
  if (failure == NULL)
    return block;
  gf_node_unref (block);
  g_propagate_error (error, failure);
  return NULL;
}

static GfNode *
build_curves (const GfViewContext *context, GError **error)
{
  g_autoptr (GfNode) curves = NULL;
  GfNode *block;

  if (!wants_plots (context) || gf_survival_view_leads (gf_compared_of (context).fits[0])
      || !(curves = gf_curves_new (context, context->models, context->n_models, "curves", error)))
    return NULL;
  block = gf_node_new (NULL, _ ("The models over the data"));
  gf_node_append (block, curves);
  return block;
}

const GfView gf_view_compare_curves = {
  .id = "compare-curves",
  .title = N_ ("The models over the data"),
  .plots = (const char *const[]){ "curves", NULL },
  .params = gf_curves_params,
  .detail = TRUE,
  .build = build_curves,
};

/* A model with one risk for everybody has one group, whose bar would dwarf all the others. */
static guint
list_graded (const GfViewContext *context, GfViewModel *graded)
{
  GfCompared compared = gf_compared_of (context);
  guint n = 0;

  for (guint i = 0; i < compared.n; i++)
    if (gf_family_has (gf_fit_get_spec (compared.fits[i])->family, GF_TRAIT_BINOMIAL)
        && gf_fit_get_spec (compared.fits[i])->parts[GF_PART_MEAN]->terms->len > 0)
      graded[n++] = *compared.models[i];
  return n;
}

static GfNode *
build_risks (const GfViewContext *context, GError **error)
{
  GfPlot *(*const makers[]) (const GfViewContext *, const GfViewModel *, guint,
                             GError **) = { gf_calibration_plot_new, gf_roc_plot_new };
  GfViewModel graded[GF_MAX_MODELS];
  guint n = list_graded (context, graded);
  GError *failure = NULL;
  GfNode *block, *grid;
  GfPlot *deciles;

  if (!wants_plots (context) || n == 0
      || !(deciles = gf_decile_plot_new (context, graded, n, error)))
    return NULL;
  block = gf_node_new (NULL, _ ("Predicted risk against what happened"));
  gf_node_add_control (block, &gf_param_groups,
                       gf_options_get_text (context->options, &gf_param_groups));
  gf_node_add_figure (block, deciles);
  gf_risk_groups_add_table (
      &(GfRiskSeries){ context, graded, n },
      n > 3 ? gf_node_add_details (block, NULL, _ ("The groups as a table")) : block, &failure);
  grid = gf_node_add_grid (block);
  for (gsize i = 0; i < G_N_ELEMENTS (makers) && failure == NULL; i++)
    gf_node_add_figure (grid, makers[i](context, context->models, context->n_models, &failure));
  return finish (block, failure, error);
}

const GfView gf_view_compare_risks = {
  .id = "compare-risks",
  .title = N_ ("Predicted risk against what happened"),
  .plots = (const char *const[]){ "deciles", "calibration", "roc", NULL },
  .params = (const GfParam *const[]){ &gf_param_groups, &gf_param_level, &gf_param_cutoff, NULL },
  .detail = TRUE,
  .build = build_risks,
};

static GfNode *
build_residuals (const GfViewContext *context, GError **error)
{
  GfCompared compared = gf_compared_of (context);
  GfViewModel shaped[GF_MAX_MODELS];
  guint n_shaped = 0;
  GError *failure = NULL;
  GfNode *block;

  if (!wants_plots (context))
    return NULL;
  /* A quasi family claims no shape for a Q-Q plot to check. */
  for (guint i = 0; i < compared.n; i++)
    if (gf_family_has (gf_fit_get_spec (compared.fits[i])->family, GF_TRAIT_LIKELIHOOD))
      shaped[n_shaped++] = *compared.models[i];

  block = gf_node_new (NULL, _ ("Residuals side by side"));
  gf_node_add_figure (block, gf_residual_plot_new (context, context->models, context->n_models,
                                                   "compare-residuals", NULL, &failure));
  if (failure == NULL && n_shaped > 1)
    gf_node_add_figure (block,
                        gf_qq_plot_new (context, shaped, n_shaped, "compare-qq", NULL, &failure));
  return finish (block, failure, error);
}

const GfView gf_view_compare_residuals = {
  .id = "compare-residuals",
  .title = N_ ("Residuals side by side"),
  .plots = (const char *const[]){ "compare-residuals", "compare-qq", NULL },
  .params = (const GfParam *const[]){ &gf_param_seed, NULL },
  .detail = TRUE,
  .build = build_residuals,
};
