/* What the model is, and what it looks like over the data. */
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "model/spec/gf-random-term.h"
#include "plot/gf-plot.h"
#include "view/curve/gf-curve-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-curves.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

#define MOST_NAMED_GROUPS 30
#define MOST_DRAWN_GROUPS 300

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

  if (context->audience == GF_AUDIENCE_PROGRAM)
    return NULL;
  if (gf_fit_view_has_plots (context))
    {
      g_autoptr (GfNode) curves = gf_curves_new (context, context->model, 1, "fit", error);

      if (curves == NULL)
        return NULL;
      gf_node_append (grid, curves);
    }
  words = gf_node_add_section (grid, NULL, _ ("What the model says"));
  if (gf_fit_has (context->model->fit, GF_TRAIT_CURVE))
    return context->audience != GF_AUDIENCE_WINDOW
                   || gf_curve_view_add_summary (words, context, error)
               ? g_steal_pointer (&block)
               : NULL;
  if ((context->audience == GF_AUDIENCE_WINDOW && !gf_fit_view_add_effects (words, context, error))
      || !gf_fit_view_add_readings (words, context, error))
    return NULL;
  return g_steal_pointer (&block);
}

const GfView gf_view_fitted = {
  .id = "fitted",
  .title = N_ ("Fitted model"),
  .plots = (const char *const[]){ "fit", NULL },
  .params = gf_curves_params,
  .quick = TRUE,
  .build = build_fitted,
};

static GfPlot *
draw_caterpillar (const GfViewContext *context, const guint32 *order)
{
  const GfGroups *groups = gf_fit_get_groups (context->model->fit);
  double level = gf_fit_view_get_level (context);
  double z = gf_normal_quantile ((1 - level) / 2, GF_TAIL_UPPER);
  gsize n = MIN (groups->n_groups, MOST_DRAWN_GROUPS);
  double place[MOST_DRAWN_GROUPS], effect[MOST_DRAWN_GROUPS];
  double lower[MOST_DRAWN_GROUPS], upper[MOST_DRAWN_GROUPS];
  const char *names[MOST_DRAWN_GROUPS];
  g_autofree char *grouping = gf_spec_dup_groupings (gf_fit_get_spec (context->model->fit));
  gboolean named = n <= MOST_NAMED_GROUPS;
  GfColour colour = gf_colour_series (context->model->slot);
  GfPlot *plot = gf_plot_new ("groups", _ ("Group effects"),
                              _ ("Each group’s effect with its interval, from lowest to highest."));
  g_autofree char *caption = g_strdup_printf (
      _ ("How far each group lies above or below a typical one, with %s intervals. Small groups "
         "are drawn towards zero."),
      gf_format_percent (level).text);

  for (gsize i = 0; i < n; i++)
    {
      guint32 group = order[n > 1 ? i * (groups->n_groups - 1) / (n - 1) : 0];

      place[i] = i;
      names[i] = groups->names[group];
      effect[i] = groups->effects[group];
      lower[i] = effect[i] - z * groups->errors[group];
      upper[i] = effect[i] + z * groups->errors[group];
    }
  gf_plot_set_caption (plot, caption);
  gf_plot_set_aspect (plot, 2.6);
  if (n < groups->n_groups)
    gf_plot_set_note (plot, _ ("Groups at evenly spaced ranks stand for the rest."));
  gf_plot_set_axis (plot, GF_X,
                    &(GfAxis){ grouping, named ? GF_SCALE_CATEGORY : GF_SCALE_NUMBER, names,
                               named ? n : 0, .hidden = !named });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Effect on the intercept") });
  gf_plot_add_rule (plot, GF_Y, 0, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
  gf_plot_add (plot, &(GfMark){ GF_MARK_SEGMENTS, colour, NULL, n, place, lower, .y2 = upper,
                                .look = named ? 0 : GF_LOOK_THIN | GF_LOOK_FAINT });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, colour, NULL, n, place, effect,
                                .look = named ? 0 : GF_LOOK_THIN, .texts = names });
  return plot;
}

static GfNode *
build_group_effects (const GfViewContext *context, GError **error)
{
  const GfGroups *groups = gf_fit_get_groups (context->model->fit);
  g_autofree guint32 *order = NULL;
  GfNode *block;

  if (!gf_fit_is (context->model->fit, GF_FIT_GROUPED) || !gf_fit_view_has_plots (context)
      || (order = gf_sort_order (groups->effects, groups->n_groups, context->progress, error))
             == NULL)
    return NULL;
  block = gf_node_new (NULL, _ ("How do the groups differ?"));
  gf_node_add_figure (block, draw_caterpillar (context, order));
  return block;
}

const GfView gf_view_group_effects = {
  .id = "group-effects",
  .title = N_ ("Group effects"),
  .plots = (const char *const[]){ "groups", NULL },
  .params = (const GfParam *const[]){ &gf_param_level, NULL },
  .quick = TRUE,
  .build = build_group_effects,
};
