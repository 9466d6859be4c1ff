/* Whether the groups' curves differ, and in which parameters. */
#include "assess/compare/gf-comparison.h"
#include "assess/compare/gf-curve-models.h"
#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "model/curve/gf-curve-edit.h"
#include "model/fit/gf-coefficients.h"
#include "view/curve/gf-curve-views.h"

#include <glib/gi18n.h>
#include <math.h>

/* The first of the curves with groups that has the most parameters. */
static const GfViewModel *
choose_model (const GfViewContext *context)
{
  const GfViewModel *chosen = NULL;

  for (const GfViewModel *model = context->models; model < context->models + context->n_models;
       model++)
    if (model->fit != NULL && gf_fit_has (model->fit, GF_TRAIT_CURVE)
        && gf_curve_get_group (gf_fit_get_spec (model->fit)->curve) != NULL
        && (chosen == NULL || gf_fit_get_size (model->fit) > gf_fit_get_size (chosen->fit)))
      chosen = model;
  return chosen;
}

/* Against the same curve with a @parameter shared, or with -1 all. */
static gboolean
add_test (GfNode *table, const GfFit *fit, int parameter, const GfViewContext *context, double *p,
          GError **error)
{
  const GfCurve *curve = gf_fit_get_spec (fit)->curve;
  g_autoptr (GfSpec) spec = gf_spec_new_shared (gf_fit_get_spec (fit), parameter);
  g_autoptr (GfFit) shared = gf_fit_new (spec, gf_fit_get_sample (fit), context->progress, NULL);
  const GfTestResult *test = NULL;
  GfComparison comparison;
  GfNode *row;

  if (!gf_progress_check (context->progress, error)
      || (shared != NULL
          && !gf_comparison_init (&comparison, shared, fit, context->progress, error)))
    return FALSE;
  test = shared != NULL ? gf_comparison_get_test (&comparison) : NULL;
  *p = test != NULL ? test->p : (double) NAN;
  row = gf_node_add_row (table, NULL,
                         parameter < 0 ? gf_cell_named ("(any)", _ ("Any parameter"))
                                       : gf_cell_text (curve->parameters[parameter]));
  if (parameter >= 0 && curve->named != NULL)
    gf_node_set_caption (row, "%s", _ (gf_curve_describe (curve, parameter)->title));
  if (test == NULL)
    {
      gf_node_add_cell (row,
                        gf_cell_undefined (shared != NULL && comparison.incomparable != NULL
                                               ? comparison.incomparable
                                               : _ ("The smaller model could not be fitted.")));
      return TRUE;
    }
  gf_node_add_cell (row, gf_cell_fixed (test->statistic, 2));
  gf_node_add_cell (row, gf_cell_count (test->df));
  gf_node_add_cell (row, isnan (test->df2) ? gf_cell_none () : gf_cell_count (test->df2));
  gf_node_add_cell (row, gf_cell_p_value (test->p));
  return TRUE;
}

static GfNode *
start_table (GfNode *parent, const GfFit *fit)
{
  gboolean is_f = gf_fit_is (fit, GF_FIT_SCALED);
  GfNode *table = gf_node_add_table (parent, "curve_differences/tests", NULL);

  gf_node_set_method (table,
                      is_f ? _ ("The groups’ curves were compared by extra-sum-of-squares F tests.")
                           : _ ("The groups’ curves were compared by likelihood-ratio tests."));
  gf_node_add_column (table, "name", _ ("Do they differ in"));
  gf_node_explain (gf_node_add_column (table, "statistic", is_f ? "F" : "χ²"),
                   _ ("How much worse the fit becomes when the groups must share this, and the "
                      "other parameters stay as they are in the model."),
                   NULL);
  gf_node_add_column (table, "df", _ ("df"));
  gf_node_add_column (table, "df2", is_f ? _ ("Residual df") : NULL);
  gf_node_add_column (table, "p", _ ("p"));
  return table;
}

static void
add_button (GfNode *parent, const GfViewContext *context, const GfSpec *spec, const char *label)
{
  g_autofree char *text = gf_spec_to_text (spec);

  for (guint i = 0; i < context->n_models; i++)
    {
      const GfFit *fit = context->models[i].fit;
      g_autofree char *present = fit != NULL ? gf_spec_to_text (gf_fit_get_spec (fit)) : NULL;

      if (g_strcmp0 (present, text) == 0)
        return;
    }
  if (context->n_models < GF_MAX_MODELS)
    gf_node_add_button (parent, label, GF_ACTION_ADD_MODEL, text);
}

static void
add_answer (GfNode *parent, const GfViewContext *context, const GfSpec *own, double p,
            const GPtrArray *differing, const GfSpec *reduced)
{
  const char *group = gf_curve_get_group (own->curve);
  gboolean differ = p < 1 - gf_options_get_number (context->options, &gf_param_level);
  g_autofree char *list =
      gf_format_list ((const char *const *) differing->pdata, differing->len, differing->len);
  g_autoptr (GfSpec) pooled = gf_spec_new_shared (own, -1);
  GfNode *verdict =
      gf_node_add_verdict (parent, GF_TONE_PLAIN,
                           /* Translators: a column, and a phrase like “p = 0.003”. */
                           differ ? _ ("The curves differ between the levels of “%s” (%s).")
                                  : _ ("There is no clear evidence that the curves differ between "
                                       "the levels of “%s” (%s)."),
                           group, gf_format_p_clause (p).text);

  if (differ && differing->len > 0)
    /* Translators: %s is a list of parameters. */
    gf_node_set_caption (verdict, _ ("Taken one at a time, they clearly differ in %s."), list);
  else if (differ)
    gf_node_set_caption (verdict, _ ("The data cannot tell in which parameter they differ."));
  add_button (verdict, context, pooled, _ ("Add One Curve for All"));
  if (differ && differing->len > 0)
    add_button (verdict, context, reduced, _ ("Add the Model That Shares the Rest"));
}

static GfNode *
build (const GfViewContext *context, GError **error)
{
  const GfViewModel *model = choose_model (context);
  const GfSpec *own = model != NULL ? gf_fit_get_spec (model->fit) : NULL;
  double alpha = 1 - gf_options_get_number (context->options, &gf_param_level), overall, p;
  g_autoptr (GPtrArray) differing = g_ptr_array_new ();
  g_autoptr (GfNode) block = NULL;
  g_autoptr (GfSpec) reduced = NULL;
  GfNode *answer, *grid, *table;

  if (model == NULL)
    return NULL;
  block = gf_node_set_model (gf_node_new (NULL, _ ("Do the groups’ curves differ?")), model->slot);
  answer = gf_node_add_section (block, NULL, NULL);
  table = start_table (grid = gf_node_add_grid (block), model->fit);
  reduced = gf_spec_copy (own);
  if (!add_test (table, model->fit, -1, context, &overall, error))
    return NULL;
  for (guint k = 0; k < own->curve->n_parameters; k++)
    if (own->curve->groups[k] != NULL)
      {
        if (!add_test (table, model->fit, (int) k, context, &p, error))
          return NULL;
        if (p < alpha)
          g_ptr_array_add (differing, own->curve->parameters[k]);
        else
          gf_spec_separate_parameter (reduced, k, NULL);
      }
  if (!isnan (overall))
    add_answer (answer, context, own, overall, differing, reduced);

  /* A report has them among the model's own results. */
  return context->audience == GF_AUDIENCE_REPORT
                 || gf_curve_view_add_contrasts (grid, "curve_differences/contrasts", model->fit,
                                                 context, error)
             ? g_steal_pointer (&block)
             : NULL;
}

const GfView gf_view_group_differences = {
  .id = "curve-differences",
  .title = N_ ("Differences between curves"),
  .section = "curve_differences",
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors, NULL },
  .build = build,
};
