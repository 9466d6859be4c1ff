#include "view/gf-risk-plots.h"

#include "assess/diagnostics/gf-smoother.h"
#include "base/gf-format.h"
#include "model/fit/gf-coefficients.h"
#include "plot/gf-plot.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define FINE_GROUPS 400

/* One model's part of a plot. */
typedef struct
{
  const GfViewContext *context;
  const GfViewModel *model;
  const GfRisks *risks;
  GfColour colour;
  const char *label; /* NULL if it is the only model. */
  gboolean is_held_out;
} Series;

static const GfRisks *
get_risks (const GfRiskSeries *all, guint i, GError **error)
{
  return all->risks != NULL ? all->risks[i]
                            : gf_fit_get_risks (all->models[i].fit, all->context->progress, error);
}

/* Takes over @plot, and returns it if some model drew on it. */
static GfPlot *
draw_models (GfPlot *plot, void (*draw) (GfPlot *plot, const Series *series),
             const GfRiskSeries *all, GError **error)
{
  g_autoptr (GfPlot) owned = plot;
  gboolean drawn = FALSE;

  for (const GfViewModel *model = all->models; model < all->models + all->n_models; model++)
    if (model->fit != NULL && gf_fit_has_deciles (model->fit))
      {
        g_autofree char *label =
            all->n_models > 1 ? gf_model_dup_legend (model, all->models, all->n_models) : NULL;
        Series series = { all->context,
                          model,
                          get_risks (all, model - all->models, error),
                          gf_colour_series (model->slot),
                          label,
                          all->risks != NULL };

        if (series.risks == NULL)
          return NULL;
        draw (plot, &series);
        drawn = TRUE;
      }
  return drawn ? g_steal_pointer (&owned) : NULL;
}

static GArray *
list_groups (const Series *series)
{
  return gf_risks_list_groups (
      series->risks, (guint) gf_options_get_number (series->context->options, &gf_param_groups));
}

static void
add_diagonal (GfPlot *plot)
{
  static const double ends[] = { 0, 1 };

  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_NEUTRAL, .n = 2, .x = ends, .y = ends,
                                .look = GF_LOOK_DASHED | GF_LOOK_THIN | GF_LOOK_GUIDE });
}

static void
draw_deciles (GfPlot *plot, const Series *series)
{
  g_autoptr (GArray) groups = list_groups (series);
  gsize n = groups->len;
  g_autofree double *x = g_new (double, 3 * n);
  double *observed = x + n, *expected = observed + n;

  for (gsize i = 0; i < n; i++)
    {
      x[i] = i + 1.0;
      observed[i] = g_array_index (groups, GfRiskGroup, i).observed;
      expected[i] = g_array_index (groups, GfRiskGroup, i).expected;
    }
  if (series->label != NULL)
    gf_plot_add_panel (plot, series->label);
  gf_plot_add (plot, &(GfMark){ GF_MARK_BARS, series->colour,
                                series->label == NULL ? _ ("Observed") : NULL, n, x, observed });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_INK, _ ("Expected"), n, x, expected,
                                .look = GF_LOOK_THIN | GF_LOOK_SOLID });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_INK, _ ("Expected"), n, x, expected });
}

GfPlot *
gf_decile_plot_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                    GError **error)
{
  GfPlot *plot = gf_plot_new ("deciles", _ ("Observed and expected events"),
                              _ ("Bars of the events observed in each group of risk, with dots "
                                 "for the events that the model expects."));

  gf_plot_set_caption (plot, _ ("If the model fits, each bar ends near its dot."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Group, from low risk to high"), GF_SCALE_WHOLE });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Events") });
  return draw_models (plot, draw_deciles, &(GfRiskSeries){ context, models, n_models }, error);
}

static void
draw_calibration_curve (GfPlot *plot, const Series *series)
{
  g_autoptr (GArray) groups = gf_risks_list_groups (series->risks, FINE_GROUPS);
  double x[FINE_GROUPS], y[FINE_GROUPS], weights[FINE_GROUPS];
  GfSmooth smooth;

  for (guint i = 0; i < groups->len; i++)
    {
      const GfRiskGroup *group = &g_array_index (groups, GfRiskGroup, i);

      x[i] = group->expected / group->n;
      y[i] = group->observed / group->n;
      weights[i] = group->n;
    }
  smooth = gf_smooth (x, y, weights, groups->len);
  for (guint i = 0; i < smooth.n; i++)
    smooth.y[i] = CLAMP (smooth.y[i], 0, 1);
  if (smooth.n > 0)
    gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, series->colour, series->label, smooth.n, smooth.x,
                                  smooth.y });
}

static void
draw_calibration (GfPlot *plot, const Series *series)
{
  g_autoptr (GArray) groups = list_groups (series);
  double level = gf_options_get_number (series->context->options, &gf_param_level);
  gsize n = groups->len;
  g_autofree double *x = g_new (double, 4 * n);
  double *y = x + n, *lower = y + n, *upper = lower + n;

  for (gsize i = 0; i < n; i++)
    {
      const GfRiskGroup *group = &g_array_index (groups, GfRiskGroup, i);

      x[i] = group->expected / group->n;
      y[i] = group->observed / group->n;
      gf_risk_group_get_interval (group, level, &lower[i], &upper[i]);
    }
  draw_calibration_curve (plot, series);
  if (series->label == NULL)
    gf_plot_add (plot, &(GfMark){ GF_MARK_SEGMENTS, GF_COLOUR_DATA, NULL, n, x, lower, .y2 = upper,
                                  .look = GF_LOOK_THIN });
  gf_plot_add (
      plot, &(GfMark){ GF_MARK_DOTS, series->label != NULL ? series->colour : GF_COLOUR_DATA,
                       series->label, n, x, y, .look = series->label != NULL ? GF_LOOK_THIN : 0 });
}

static GfPlot *
plot_calibration (const GfRiskSeries *all, const char *id, const char *title, GError **error)
{
  GfPlot *plot = gf_plot_new (id, title,
                              _ ("The share of events against the fitted probability, in groups "
                                 "and as a smooth curve."));

  gf_plot_set_caption (plot, _ ("If the probabilities can be taken at face value, the groups and "
                                "their smooth curve follow the diagonal."));
  gf_plot_set_aspect (plot, 1.3);
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Fitted probability"), GF_SCALE_PERCENT });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Observed share of events"), GF_SCALE_PERCENT });
  add_diagonal (plot);
  return draw_models (plot, draw_calibration, all, error);
}

GfPlot *
gf_calibration_plot_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                         GError **error)
{
  return plot_calibration (&(GfRiskSeries){ context, models, n_models }, "calibration",
                           _ ("Calibration"), error);
}

GfPlot *
gf_held_out_calibration_plot_new (const GfRiskSeries *series, const char *id)
{
  return plot_calibration (series, id, _ ("Calibration of the held-out rows"), NULL);
}

static void
mark_cutoff (GfPlot *plot, const Series *series)
{
  double cutoff = gf_options_get_number (series->context->options, &gf_param_cutoff);
  GfConfusion table = gf_risks_classify (series->risks, cutoff);
  double x = table.false_positives / (table.false_positives + table.true_negatives);
  double y = table.true_positives / (table.true_positives + table.false_negatives);
  g_autofree char *label = g_strdup_printf (_ ("Cut-off %s"), gf_format_fixed (cutoff, 2).text);

  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_INK, label, 1, &x, &y });
}

static void
draw_roc (GfPlot *plot, const Series *series)
{
  g_autoptr (GArray) points = gf_risks_list_roc (series->risks);
  GfText auc = gf_format_fixed (gf_risks_get_auc (series->risks), 3);
  g_autofree char *area = g_strdup_printf (_ ("AUC %s"), auc.text);
  g_autofree char *label =
      g_strdup_printf ("%s: %s", gf_model_get_letter (series->model->slot), area);
  g_autofree double *x = g_new (double, 2 * (gsize) points->len);
  double *y = x + points->len;

  for (guint i = 0; i < points->len; i++)
    {
      x[i] = g_array_index (points, GfCurvePoint, i).x;
      y[i] = g_array_index (points, GfCurvePoint, i).y;
    }
  if (series->label == NULL)
    gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, series->colour, NULL, points->len, x, y,
                                  .look = GF_LOOK_FAINT });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, series->colour, series->label != NULL ? label : area,
                                points->len, x, y });
  if (series->label == NULL && !series->is_held_out)
    mark_cutoff (plot, series);
}

static GfPlot *
plot_roc (const GfRiskSeries *all, const char *id, const char *title, GError **error)
{
  GfPlot *plot = gf_plot_new (id, title,
                              _ ("The share of events that are caught against the share of false "
                                 "alarms, for every cut-off."));

  gf_plot_set_caption (plot, _ ("The nearer the curve comes to the top left corner, the better the "
                                "model tells events from non-events. The diagonal is guessing."));
  gf_plot_set_aspect (plot, 1.3);
  gf_plot_set_axis (plot, GF_X,
                    &(GfAxis){ _ ("False alarms (1 − specificity)"), GF_SCALE_PERCENT, .to = 1 });
  gf_plot_set_axis (plot, GF_Y,
                    &(GfAxis){ _ ("Events caught (sensitivity)"), GF_SCALE_PERCENT, .to = 1 });
  add_diagonal (plot);
  return draw_models (plot, draw_roc, all, error);
}

GfPlot *
gf_roc_plot_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                 GError **error)
{
  return plot_roc (&(GfRiskSeries){ context, models, n_models }, "roc", _ ("ROC curve"), error);
}

GfPlot *
gf_held_out_roc_plot_new (const GfRiskSeries *series, const char *id)
{
  return isnan (gf_risks_get_auc (series->risks[0]))
             ? NULL
             : plot_roc (series, id, _ ("ROC curve of the held-out rows"), NULL);
}

gboolean
gf_risk_groups_add_table (const GfRiskSeries *series, GfNode *parent, GError **error)
{
  guint n_groups = (guint) gf_options_get_number (series->context->options, &gf_param_groups);
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  GfNode *table = gf_node_add_table (parent, NULL, NULL);
  guint n_rows = 0;

  gf_node_add_column (table, NULL, _ ("Group"));
  for (guint i = 0; i < series->n_models; i++)
    {
      const GfRisks *risks = get_risks (series, i, error);

      if (risks == NULL)
        return FALSE;
      g_ptr_array_add (lists, gf_risks_list_groups (risks, n_groups));
      n_rows = MAX (n_rows, ((GArray *) lists->pdata[i])->len);
      gf_node_set_model (gf_node_add_column (table, NULL, _ ("Observed")), series->models[i].slot);
      gf_node_set_model (gf_node_add_column (table, NULL, _ ("Expected")), series->models[i].slot);
    }

  for (guint g = 0; g < n_rows; g++)
    {
      GfNode *row = gf_node_add_row (table, NULL, gf_cell_count (g + 1));

      for (guint i = 0; i < lists->len; i++)
        {
          const GArray *groups = lists->pdata[i];
          const GfRiskGroup *group =
              g < groups->len ? &g_array_index (groups, GfRiskGroup, g) : NULL;

          gf_node_add_cell (row, group != NULL ? gf_cell_count (group->observed) : gf_cell_none ());
          gf_node_add_cell (row,
                            group != NULL ? gf_cell_fixed (group->expected, 1) : gf_cell_none ());
        }
    }
  gf_node_add_note (table, _ ("Events in each Hosmer-Lemeshow group, from the lowest risk to the "
                              "highest. Each model sorts the rows by its own fitted risk."));
  return TRUE;
}
