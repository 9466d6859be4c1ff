/* What the model is, and what it looks like over the data. */
#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/curve/gf-curve-views.h"
#include "view/effects/gf-effects-views.h"
#include "view/fit/gf-distribution-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-curves.h"
#include "view/gf-model-title.h"
#include "view/gf-survival-view.h"

#include <glib/gi18n.h>

static void
add_case_weight (GfNode *block, const GfFit *fit)
{
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));
  GfFinding *finding = gf_findings_find (gf_table_get_findings (table), GF_FINDING_CASE_WEIGHT);
  g_autoptr (GPtrArray) findings = gf_findings_new ();

  if (finding == NULL || gf_spec_get_case_weight (gf_fit_get_spec (fit)) == NULL)
    return;
  g_ptr_array_add (findings, gf_finding_ref (finding));
  gf_node_add_findings (block, NULL, findings, GF_ACTION_ADD_STEP);
}

static GfNode *
build_heading (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GfSpec *spec = gf_fit_get_spec (fit);
  GfNode *block = gf_model_heading_new (context->model);

  gf_node_add_field (block, "model", NULL, gf_cell_text (context->model->text));
  gf_node_add_field (block, "family", NULL, gf_cell_text (spec->family->id));
  gf_node_add_field (block, "link", NULL, gf_cell_text (spec->link->id));
  gf_node_add_field (block, "event", NULL, gf_cell_text (gf_fit_get_response (fit)->event));
  gf_node_add_field (block, "n", NULL, gf_cell_count (gf_fit_get_summary (fit)->n));
  gf_node_add_field (block, "converged", NULL, gf_cell_boolean (gf_fit_is (fit, GF_FIT_CONVERGED)));

  /* Elsewhere the pages run on, and these are listed once, with the other findings. */
  if (context->audience == GF_AUDIENCE_WINDOW)
    {
      g_autoptr (GPtrArray) findings = gf_findings_new ();

      gf_findings_extend (findings, gf_fit_get_findings (fit));
      gf_findings_extend (findings, gf_sample_get_findings (gf_fit_get_sample (fit)));
      if (findings->len > 0)
        gf_node_add_findings (block, NULL, findings, GF_ACTION_ADD_MODEL);
      add_case_weight (block, fit);
    }
  return block;
}

const GfView gf_view_heading = {
  .id = "model",
  .title = N_ ("Model"),
  .section = "model",
  .quick = TRUE,
  .build = build_heading,
};

static GfNode *
build_fitted (const GfViewContext *context, GError **error)
{
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  GfNode *grid = gf_node_add_grid (block), *words;

  if (context->audience == GF_AUDIENCE_PROGRAM
      || gf_distribution_view_applies (context->model->fit))
    return NULL;
  if (gf_fit_view_has_plots (context) && !gf_survival_view_leads (context->model->fit))
    {
      g_autoptr (GfNode) curves = gf_curves_new (context, context->model, 1, "fit", error);

      if (curves == NULL)
        return NULL;
      gf_node_append (grid, curves);
    }
  words = gf_node_add_section (grid, NULL, _ ("What the model says"));
  if (gf_fit_has (context->model->fit, GF_TRAIT_CURVE))
    return context->audience == GF_AUDIENCE_TERMINAL
                   || gf_curve_view_add_summary (words, context, error)
               ? g_steal_pointer (&block)
               : NULL;
  return gf_effects_add_brief (words, context, error) ? g_steal_pointer (&block) : NULL;
}

const GfView gf_view_fitted = {
  .id = "fitted",
  .title = N_ ("Fitted model"),
  .plots = (const char *const[]){ "fit", NULL },
  .params = gf_curves_params,
  .quick = TRUE,
  .build = build_fitted,
};
