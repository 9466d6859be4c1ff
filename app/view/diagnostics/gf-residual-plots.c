#include "base/gf-format.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define BAND_POINTS 49
#define POINTS_IN_PANEL 50000 /* Where models stand side by side. */

/* Standard residuals beyond this get their row numbers. */
#define FAR_OUT 2.8

const GfParam gf_param_residuals = {
  .id = "residuals",
  .title = N_ ("Kind of residual"),
  .help = N_ ("The residuals to plot: residual, pearson, deviance, adjusted, studentized or "
              "quantile. By default, those that suit the family."),
  .type = GF_PARAM_TEXT,
};

typedef struct
{
  const GfViewContext *context;
  const GfFit *fit;
  const GfResidualKind *kind;
  const GfResidualPoints *points;
  gboolean alone;
  GfColour colour;
  gboolean own_scale; /* The fitted values of the models are in different units. */
} Panel;

typedef gboolean (*DrawFunc) (GfPlot *plot, const Panel *panel, GError **error);

static gboolean
has_residuals (const GfViewModel *model)
{
  return model->fit != NULL && !gf_fit_is (model->fit, GF_FIT_PERFECT);
}

/* The kind that all the models would choose, or else the first that they all have. */
static const GfResidualKind *
choose_kind (const GfViewModel *models, guint n_models, const char *id)
{
  const char *const choices[] = { id, gf_residual_quantile.id, gf_residual_adjusted.id };

  for (guint k = 0; k < G_N_ELEMENTS (choices); k++)
    {
      const GfResidualKind *shared = NULL;
      gboolean agreed = TRUE;

      for (const GfViewModel *model = models; model < models + n_models; model++)
        if (has_residuals (model))
          {
            const GfResidualKind *kind = gf_residual_kind_choose (model->fit, choices[k]);

            agreed &= shared == NULL || kind == shared;
            shared = kind;
          }
      if (agreed)
        return shared;
    }
  return NULL;
}

static void
note_missing_points (GfPlot *plot, const GfResidualPoints *points)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  const double *values = gf_residual_points_get_values (points);
  g_autofree char *list = NULL;
  g_autofree char *note = NULL;

  for (gsize i = 0; i < points->n; i++)
    if (isnan (values[i]))
      g_array_append_vals (rows, &(guint32){ gf_residual_points_get_row (points, i) }, 1);
  if (rows->len == 0)
    return;
  list = gf_format_rows ((guint32 *) rows->data, rows->len);
  /* Translators: %s is like “row 7” or “rows 7 and 22”. */
  note = g_strdup_printf (_ ("Not shown, since this residual is undefined there: %s."), list);
  gf_plot_set_note (plot, note);
}

static gboolean
differ_in_response (const GfViewModel *models, guint n_models, const GfFit *fit)
{
  for (const GfViewModel *model = models; model < models + n_models; model++)
    if (has_residuals (model)
        && !g_str_equal (gf_model_get_response_name (model->fit), gf_model_get_response_name (fit)))
      return TRUE;
  return FALSE;
}

static gboolean
draw_panels (GfPlot *plot, DrawFunc draw, const GfViewContext *context, const GfViewModel *models,
             guint n_models, const GfResidualKind *kind, GError **error)
{
  for (const GfViewModel *model = models; model < models + n_models; model++)
    if (has_residuals (model))
      {
        g_autoptr (GfResidualPoints) points = gf_residual_points_new_few (
            model->fit, kind, n_models > 1 ? POINTS_IN_PANEL : G_MAXUINT32, context->options,
            context->progress, error);
        g_autofree char *label =
            n_models > 1 ? gf_model_dup_legend (model, models, n_models) : NULL;
        Panel panel = { context,
                        model->fit,
                        kind,
                        points,
                        label == NULL,
                        label != NULL ? gf_colour_series (model->slot) : GF_COLOUR_DATA,
                        differ_in_response (models, n_models, model->fit) };

        if (label != NULL)
          gf_plot_add_panel (plot, label);
        if (points == NULL || !draw (plot, &panel, error))
          return FALSE;
        if (panel.alone)
          note_missing_points (plot, points);
        else if (points->n < gf_fit_get_response (model->fit)->n_rows)
          gf_plot_set_note (plot, _ ("The rows shown are a random sample. Each model’s Diagnostics "
                                     "page shows them all."));
      }
  return TRUE;
}

static void
name_far_points (GfPlot *plot, const Panel *panel, GBytes *x)
{
  const double *y = gf_residual_points_get_values (panel->points);

  if (panel->alone && panel->kind->standard)
    gf_diagnostics_name_points (
        plot, panel->points->rows, g_bytes_get_data (x, NULL), y, y, panel->points->n,
        MAX (FAR_OUT, gf_normal_quantile (0.1 / panel->points->n, GF_TAIL_UPPER)));
}

static gboolean
draw_residuals (GfPlot *plot, const Panel *panel, GError **error)
{
  g_autoptr (GBytes) x =
      gf_residual_points_spread (panel->points, gf_fit_get_fitted_bytes (panel->fit));

  if (panel->own_scale)
    gf_diagnostics_set_fitted_axis (plot, panel->fit);
  gf_diagnostics_add_points (plot, panel->points, x, panel->colour);
  gf_diagnostics_add_trend (plot, g_bytes_get_data (x, NULL),
                            gf_residual_points_get_values (panel->points), panel->points->n,
                            panel->alone ? GF_COLOUR_ACCENT : GF_COLOUR_INK, NULL);
  name_far_points (plot, panel, x);
  return TRUE;
}

static const char *
describe_good_residuals (const GfFit *fit, const GfResidualKind *kind)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;

  if (gf_family_has (family, GF_TRAIT_BINOMIAL) && kind != &gf_residual_quantile)
    return _ ("In a good fit: the curve stays near 0. Stripes of points come from the events and "
              "non-events, and are no fault.");
  if (!gf_family_has (family, GF_TRAIT_NORMAL) && kind == &gf_residual_response)
    return _ ("In a good fit: the curve stays near 0. For this family, these residuals are meant "
              "to spread out as the fitted value rises.");
  return _ ("In a good fit: an even band round 0, with a curve that stays nearly flat.");
}

GfPlot *
gf_residual_plot_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                      const char *id, const char *kind_id, GError **error)
{
  const GfResidualKind *kind = choose_kind (models, n_models, kind_id);
  const GfViewModel *first = models;
  g_autoptr (GfPlot) plot = NULL;

  if (kind == NULL)
    return NULL;
  while (!has_residuals (first))
    first++;
  plot = gf_plot_new (id, _ ("Residuals against fitted values"),
                      _ ("Each row’s residual against its fitted value, with their trend."));
  gf_plot_set_caption (plot, describe_good_residuals (first->fit, kind));
  if (n_models > 1)
    gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Fitted value") });
  else
    gf_diagnostics_set_fitted_axis (plot, first->fit);
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ (kind->title) });
  return draw_panels (plot, draw_residuals, context, models, n_models, kind, error)
             ? g_steal_pointer (&plot)
             : NULL;
}

static void
add_normal_band (GfPlot *plot, const Panel *panel)
{
  GfResidualPointsSummary summary = gf_residual_points_summarise (panel->points);
  double centre = panel->kind->standard ? 0 : summary.mean;
  double spread = panel->kind->standard ? 1 : summary.sd;
  double reach = gf_normal_quantile (0.5 / summary.n, GF_TAIL_UPPER);
  double x[BAND_POINTS], line[BAND_POINTS], lower[BAND_POINTS], upper[BAND_POINTS];

  if (summary.n < 3)
    return;
  for (guint k = 0; k < BAND_POINTS; k++)
    {
      x[k] = reach * (2.0 * k / (BAND_POINTS - 1) - 1);
      gf_normal_band_get_ends (summary.n, x[k], &lower[k], &upper[k]);
      line[k] = centre + spread * x[k];
      lower[k] = centre + spread * lower[k];
      upper[k] = centre + spread * upper[k];
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, GF_COLOUR_NEUTRAL, NULL, BAND_POINTS, x, lower,
                                .y2 = upper, .look = GF_LOOK_GUIDE });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_NEUTRAL, NULL, BAND_POINTS, x, line,
                                .look = GF_LOOK_DASHED | GF_LOOK_THIN });
}

static gboolean
draw_quantiles (GfPlot *plot, const Panel *panel, GError **error)
{
  g_autoptr (GBytes) scores =
      gf_residual_points_dup_normal_scores (panel->points, panel->context->progress, error);

  if (scores == NULL)
    return FALSE;
  add_normal_band (plot, panel);
  gf_plot_add_points (plot, &(GfPoints){ { scores },
                                         { panel->points->values },
                                         panel->points->rows,
                                         .colour = panel->colour });
  name_far_points (plot, panel, scores);
  return TRUE;
}

GfPlot *
gf_qq_plot_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                const char *id, const char *kind_id, GError **error)
{
  const GfResidualKind *kind = choose_kind (models, n_models, kind_id);
  gboolean should_be_normal = TRUE;
  g_autoptr (GfPlot) plot = NULL;

  if (kind == NULL)
    return NULL;
  for (const GfViewModel *model = models; model < models + n_models; model++)
    if (has_residuals (model) && kind != &gf_residual_quantile)
      should_be_normal &= gf_family_has (gf_fit_get_spec (model->fit)->family, GF_TRAIT_NORMAL);

  plot =
      gf_plot_new (id, _ ("Normal Q-Q plot"),
                   _ ("The residuals in order, against the values expected of a normal sample."));
  gf_plot_set_caption (
      plot, should_be_normal
                ? _ ("In a good fit: the points follow the line and stay within the band.")
                : _ ("For this family, only quantile residuals must follow the line. "
                     "With these, look for single points far from the rest."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Expected if normal") });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ (kind->title) });
  return draw_panels (plot, draw_quantiles, context, models, n_models, kind, error)
             ? g_steal_pointer (&plot)
             : NULL;
}
