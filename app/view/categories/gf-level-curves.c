#include "view/categories/gf-level-curves.h"

#include "base/gf-format.h"
#include "model/fit/gf-predict.h"
#include "view/categories/gf-category-views.h"
#include "view/gf-model-title.h"
#include "view/gf-names.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_POINTS 80
#define MOST_CATEGORIES 60
#define MOST_LEVELS_WITH_BANDS 7

/* Where the chances are predicted, and where they are drawn. */
typedef struct
{
  gsize n;
  double values[N_POINTS], places[N_POINTS];
  const char *names[MOST_CATEGORIES];
} Stops;

static void
find_stops (const GfCurveFigure *scene, Stops *stops)
{
  const GfSample *sample = gf_fit_get_sample (scene->first);
  const GfLevelRows *levels = scene->along_levels;
  double least = HUGE_VAL, most = -HUGE_VAL;

  for (guint k = 0; levels != NULL && k < levels->names->len && stops->n < MOST_CATEGORIES; k++)
    if (levels->rows[k] != GF_NO_ROW)
      {
        stops->values[stops->n] = gf_predictor_get_value (scene->along, levels->rows[k]);
        stops->places[stops->n] = (double) stops->n;
        stops->names[stops->n++] = levels->names->pdata[k];
      }
  if (levels != NULL)
    return;
  for (gsize i = 0; i < gf_sample_get_n_rows (sample); i++)
    {
      least = fmin (least, gf_predictor_get_value (scene->along, gf_sample_get_row (sample, i)));
      most = fmax (most, gf_predictor_get_value (scene->along, gf_sample_get_row (sample, i)));
    }
  for (; stops->n < N_POINTS; stops->n++)
    stops->values[stops->n] = stops->places[stops->n] =
        least + (most - least) * (double) stops->n / (N_POINTS - 1);
}

/* A level keeps the colour that it has in the first model, wherever another puts it. */
static GfColour
find_colour (const GfCurveFigure *scene, const GfFit *fit, guint level)
{
  const GfResponse *first = gf_fit_get_response (scene->first);

  for (guint k = 0; k < first->n_levels; k++)
    if (g_str_equal (first->levels[k], gf_fit_get_response (fit)->levels[level]))
      return gf_level_get_colour (scene->first, k);
  return GF_COLOUR_NEUTRAL;
}

static void
draw_level (GfPlot *plot, const GfCurveFigure *scene, const GfFit *fit, guint level,
            const GArray *predictions, const double *places, gboolean stacked)
{
  const GfResponse *response = gf_fit_get_response (fit);
  gboolean by_category = scene->along_levels != NULL;
  double fitted[N_POINTS], lower[N_POINTS], upper[N_POINTS];
  GfMark mark = { .colour = find_colour (scene, fit, level),
                  .label = response->levels[level],
                  .n = predictions->len,
                  .x = places,
                  .y = fitted };
  GfMark interval;

  for (gsize i = 0; i < predictions->len; i++)
    {
      fitted[i] = g_array_index (predictions, GfPrediction, i).fitted;
      lower[i] = g_array_index (predictions, GfPrediction, i).lower;
      upper[i] = g_array_index (predictions, GfPrediction, i).upper;
    }
  if (stacked)
    {
      mark.kind = by_category ? GF_MARK_BARS : GF_MARK_BAND;
      mark.look = GF_LOOK_STACKED;
      gf_plot_add (plot, &mark);
      return;
    }

  mark.kind = by_category ? GF_MARK_DOTS : GF_MARK_LINE;
  mark.lane = by_category ? level : 0;
  mark.n_lanes = by_category ? response->n_levels : 0;
  interval = mark;
  interval.kind = by_category ? GF_MARK_INTERVALS : GF_MARK_BAND;
  interval.label = NULL;
  interval.look = by_category ? 0 : GF_LOOK_FAINT;
  interval.y = lower;
  interval.y2 = upper;
  if (scene->confidence && (by_category || response->n_levels <= MOST_LEVELS_WITH_BANDS))
    gf_plot_add (plot, &interval);
  gf_plot_add (plot, &mark);
}

/* @by_value is that of the predictor that the figure is split by, if it is. */
static gboolean
draw_panel (GfPlot *plot, const GfCurveFigure *scene, const GfFit *fit, const Stops *stops,
            double by_value, gboolean stacked, GError **error)
{
  GfGridAxis axes[] = { { scene->along, stops->values, stops->n }, { scene->by, &by_value, 1 } };
  g_autoptr (GfTable) grid =
      gf_reference_grid_new (scene->predictors, scene->held, axes, scene->by != NULL ? 2 : 1);
  g_autoptr (GPtrArray) levels = gf_level_predictions_new (fit, grid, scene->context->options,
                                                           scene->context->progress, error);

  for (guint level = 0; levels != NULL && level < levels->len; level++)
    draw_level (plot, scene, fit, level, levels->pdata[level], stops->places, stacked);
  return levels != NULL;
}

static GfPlot *
start_plot (const GfCurveFigure *scene, const char *id, const Stops *stops, gboolean stacked)
{
  const char *name = gf_model_get_response_name (scene->first);
  g_autofree char *along = gf_column_dup_title (scene->along->column);
  /* Translators: the response, and a predictor. */
  g_autofree char *description = g_strdup_printf (
      _ ("The fitted probability of each level of “%s”, along “%s”."), name, along);
  GfPlot *plot = gf_plot_new (id, _ ("Fitted probabilities"), description);
  GfScale scale = scene->along_levels != NULL                                   ? GF_SCALE_CATEGORY
                  : gf_column_get_type (scene->along->column) == GF_COLUMN_DATE ? GF_SCALE_DATE
                                                                                : GF_SCALE_NUMBER;
  g_autofree char *caption =
      stacked || !scene->confidence
          ? g_strdup (_ ("The fitted probability of each level. They add up to 100%."))
          /* Translators: %s is a confidence level, such as 95%. */
          : g_strdup_printf (
              _ ("The fitted probability of each level, with %s confidence limits."),
              gf_format_percent (gf_options_get_number (scene->context->options, &gf_param_level))
                  .text);

  gf_plot_set_caption (plot, caption);
  gf_plot_set_legend_title (plot, name);
  gf_plot_set_axis (
      plot, GF_X,
      &(GfAxis){ along, scale, stops->names, scale == GF_SCALE_CATEGORY ? stops->n : 0 });
  gf_plot_set_axis (
      plot, GF_Y,
      &(GfAxis){ _ ("Probability"), GF_SCALE_PERCENT, .to = stacked ? 1 : 0.1, .fixed = stacked });
  return plot;
}

GfPlot *
gf_curve_figure_draw_levels (const GfCurveFigure *self, const char *id, gboolean stacked,
                             GError **error)
{
  const GfLevelRows *by = self->by_levels;
  g_autoptr (GfPlot) plot = NULL;
  Stops stops = { 0 };

  find_stops (self, &stops);
  plot = start_plot (self, id, &stops, stacked);
  for (guint k = 0; k < (by != NULL ? by->names->len : self->models->len); k++)
    {
      const GfViewModel *model = self->models->pdata[by != NULL ? 0 : k];
      g_autofree char *title = NULL;

      if (by != NULL && by->rows[k] == GF_NO_ROW)
        continue;
      title = by != NULL ? g_strdup_printf ("%s = %s", gf_name_column (self->by->column),
                                            (const char *) by->names->pdata[k])
                         : gf_curve_figure_dup_label (self, model);
      if (title != NULL)
        gf_plot_add_panel (plot, title);
      if (!draw_panel (plot, self, model->fit, &stops,
                       by != NULL ? gf_predictor_get_value (self->by, by->rows[k]) : 0, stacked,
                       error))
        return NULL;
    }
  return g_steal_pointer (&plot);
}
