/* The data, and over them each model's curve or its means. */
#include "assess/effects/gf-replicates.h"
#include "base/gf-subsample.h"
#include "model/fit/gf-predict.h"
#include "model/fit/gf-refit.h"
#include "view/gf-curves-private.h"
#include "view/gf-model-title.h"
#include "view/gf-names.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#define CURVE_POINTS 121
#define LOW_POINTS 60
#define GROUP_POINTS 25
#define SHARE_BINS 10
#define LEAST_IN_BIN 5

/* Values of the predictor, and where they lie on the axis. */
typedef struct
{
  gsize n;
  double *values, *x;
} Grid;

/* A model's predictions on a grid, as they are drawn. */
typedef struct
{
  double *fitted, *lower, *upper, *new_lower, *new_upper;
} Curve;

typedef struct
{
  GfColour colour;
  const char *label;
  guint lane, n_lanes;
} Style;

static void
clear_grid (Grid *grid)
{
  g_free (grid->values);
}

static void
clear_curve (Curve *curve)
{
  g_free (curve->fitted);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Grid, clear_grid)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Curve, clear_curve)

/* Levels stay on a number line if some model takes them as numbers. */
static gboolean
has_category_axis (const GfCurveFigure *scene)
{
  return scene->along_levels != NULL
         && (!scene->along->as_number || gf_column_get_numbers (scene->along->column) == NULL);
}

static gboolean
takes_levels (const GfCurveFigure *scene, const GfFit *fit)
{
  g_autoptr (GArray) own = NULL;
  const GfPredictor *along;

  if (scene->along_levels == NULL || has_category_axis (scene))
    return scene->along_levels != NULL;
  own = g_array_new (FALSE, FALSE, sizeof (GfPredictor));
  gf_predictors_add_fit (own, fit);
  along = gf_predictors_find (own, gf_column_get_name (scene->along->column));
  return along != NULL && along->as_factor;
}

static Grid
make_level_grid (const GfCurveFigure *scene)
{
  const GfLevelRows *levels = scene->along_levels;
  Grid grid = { 0, g_new (double, 2 * (gsize) levels->names->len) };

  grid.x = grid.values + levels->names->len;
  for (guint level = 0; level < levels->names->len; level++)
    if (levels->rows[level] != GF_NO_ROW)
      {
        grid.values[grid.n] = gf_predictor_get_value (scene->along, levels->rows[level]);
        grid.x[grid.n] = has_category_axis (scene) ? level : grid.values[grid.n];
        grid.n++;
      }
  return grid;
}

/* Spans the rows at @positions, or with NULL the whole sample. */
static Grid
make_even_grid (const GfCurveFigure *scene, const GArray *positions, gsize n)
{
  const GfSample *sample = gf_fit_get_sample (scene->first);
  const guint32 *rows = gf_sample_get_rows (sample);
  const double *numbers = gf_column_get_numbers (scene->along->column);
  gsize n_rows = positions != NULL ? positions->len : gf_sample_get_n_rows (sample);
  double least = HUGE_VAL, most = -HUGE_VAL;
  Grid grid = { n, g_new (double, n) };

  for (gsize i = 0; i < n_rows; i++)
    {
      gsize position = positions != NULL ? g_array_index (positions, guint32, i) : i;
      double value = numbers[rows != NULL ? rows[position] : position];

      least = MIN (least, value);
      most = MAX (most, value);
    }
  for (gsize i = 0; i < n; i++)
    grid.values[i] = least + (most - least) * i / (n - 1.0);
  grid.x = grid.values;
  return grid;
}

/* Spans the rows of one @level of the split, or else all. Where the values span powers of ten, more
 * of the grid lies among the small ones, which a log axis spreads out. */
static Grid
make_curve_grid (const GfCurveFigure *scene, guint level)
{
  const double *numbers = gf_column_get_numbers (scene->along->column);
  const gint32 *codes = scene->by != NULL ? gf_column_get_codes (scene->by_levels->column) : NULL;
  const GfSample *sample = gf_fit_get_sample (scene->first);
  double least = HUGE_VAL, most = -HUGE_VAL, least_positive = HUGE_VAL, top;
  Grid grid = { 0, g_new (double, CURVE_POINTS + LOW_POINTS) };

  for (gsize i = 0; i < gf_sample_get_n_rows (sample); i++)
    {
      guint32 row = gf_sample_get_row (sample, i);

      if (codes != NULL && codes[row] != (gint32) level)
        continue;
      least = MIN (least, numbers[row]);
      most = MAX (most, numbers[row]);
      least_positive = numbers[row] > 0 ? MIN (least_positive, numbers[row]) : least_positive;
    }
  for (; grid.n < CURVE_POINTS; grid.n++)
    grid.values[grid.n] = least + (most - least) * (double) grid.n / (CURVE_POINTS - 1);
  for (gsize i = 1; scene->log_axis && most > 0 && i < CURVE_POINTS; i++)
    grid.values[i] = least_positive * pow (most / least_positive, (i - 1.0) / (CURVE_POINTS - 2));
  top = grid.values[CURVE_POINTS / 10];
  for (int i = 0; least >= 0 && least_positive < top / 3 && i < LOW_POINTS; i++)
    grid.values[grid.n++] = least_positive * pow (top / least_positive, (double) i / LOW_POINTS);
  gsl_sort (grid.x = grid.values, 1, grid.n);
  return grid;
}

static GfTable *
make_table (const GfCurveFigure *scene, const Grid *grid, const double *held)
{
  return gf_reference_grid_new (scene->predictors, held,
                                &(GfGridAxis){ scene->along, grid->values, grid->n }, 1);
}

static GArray *
predict (const GfCurveFigure *scene, const GfFit *fit, const Grid *grid, const double *held,
         GError **error)
{
  g_autoptr (GfTable) table = make_table (scene, grid, held);

  return gf_fit_predict (fit, table, scene->context->options, scene->context->progress, error);
}

static gboolean
make_curve (const GfCurveFigure *scene, const GfFit *fit, const Grid *grid, const double *held,
            Curve *curve, GError **error)
{
  g_autoptr (GArray) predictions = predict (scene, fit, grid, held, error);
  gsize n = grid->n;
  double *all;

  if (predictions == NULL)
    return FALSE;
  all = g_new (double, 5 * n);
  *curve = (Curve){ all, all + n, all + 2 * n, all + 3 * n, all + 4 * n };
  for (gsize i = 0; i < n; i++)
    {
      const GfPrediction *at = &g_array_index (predictions, GfPrediction, i);

      curve->fitted[i] = at->fitted;
      curve->lower[i] = at->lower;
      curve->upper[i] = at->upper;
      curve->new_lower[i] = at->new_lower;
      curve->new_upper[i] = at->new_upper;
    }
  for (gsize i = 0; scene->untransform && i < 5 * n; i++)
    all[i] = gf_expr_invert (gf_fit_get_spec (fit)->response->expr, all[i]);
  return TRUE;
}

static gboolean
draw_curve (GfPlot *plot, const GfCurveFigure *scene, const GfFit *fit, const double *held,
            Style style, GError **error)
{
  gboolean levels = takes_levels (scene, fit);
  g_auto (Grid) grid = levels ? make_level_grid (scene) : make_curve_grid (scene, style.lane);
  g_auto (Curve) curve = { NULL };
  GfMark mark = { levels ? GF_MARK_INTERVALS : GF_MARK_BAND, style.colour, NULL, grid.n, grid.x };

  if (!make_curve (scene, fit, &grid, held, &curve, error))
    return FALSE;
  if (has_category_axis (scene))
    {
      /* The observed means take lanes of their own. */
      mark.lane = scene->by != NULL ? 2 * style.lane + 1 : style.lane + 1;
      mark.n_lanes = scene->by != NULL ? 2 * style.n_lanes : style.n_lanes + 1;
    }
  if (scene->prediction)
    {
      mark.y = curve.new_lower;
      mark.y2 = curve.new_upper;
      mark.look = GF_LOOK_FAINT | GF_LOOK_THIN;
      gf_plot_add (plot, &mark);
    }
  if (scene->confidence)
    {
      mark.y = curve.lower;
      mark.y2 = curve.upper;
      mark.look = levels ? 0 : GF_LOOK_GUIDE;
      gf_plot_add (plot, &mark);
    }
  mark.kind = levels ? GF_MARK_DOTS : GF_MARK_LINE;
  mark.label = style.label;
  mark.y = curve.fitted;
  mark.y2 = NULL;
  mark.look = 0;
  gf_plot_add (plot, &mark);
  mark.kind = GF_MARK_LINE;
  if (levels && scene->by != NULL)
    gf_plot_add (plot, &mark);
  return TRUE;
}

static gboolean
draw_model (GfPlot *plot, const GfCurveFigure *scene, guint index, GError **error)
{
  const GfViewModel *model = scene->models->pdata[index];
  const GfLevelRows *by = scene->by_levels;
  g_autofree char *label = gf_curve_figure_dup_label (scene, model);
  g_autofree double *held = g_memdup2 (scene->held, scene->predictors->len * sizeof (double));

  if (by == NULL)
    return draw_curve (plot, scene, model->fit, held,
                       (Style){ gf_colour_series (model->slot),
                                label == NULL && has_category_axis (scene)
                                    ? (scene->predictors->len > 1 ? _ ("Fitted at typical values")
                                                                  : _ ("Fitted mean"))
                                    : label,
                                index, scene->models->len },
                       error);

  for (guint level = 0; level < by->names->len; level++)
    if (by->rows[level] != GF_NO_ROW)
      {
        Style style = { gf_colour_series (level), by->names->pdata[level], level, by->names->len };

        held[scene->by - &g_array_index (scene->predictors, GfPredictor, 0)] =
            gf_predictor_get_value (scene->by, by->rows[level]);
        if (!draw_curve (plot, scene, model->fit, held, style, error))
          return FALSE;
      }
  return TRUE;
}

/* The group's line runs over its own range, with the other predictors typical of the group. */
static gboolean
draw_group (GfPlot *plot, const GfCurveFigure *scene, const GArray *positions, GError **error)
{
  g_auto (Grid) grid = make_even_grid (scene, positions, GROUP_POINTS);
  g_autofree double *held = g_new (double, scene->predictors->len);
  g_autoptr (GArray) predictions = NULL;
  GfColour colour = gf_colour_series (((const GfViewModel *) scene->models->pdata[0])->slot);
  g_autoptr (GfTable) table = NULL;
  g_autofree double *effects = NULL;
  double y[GROUP_POINTS];

  for (guint i = 0; i < scene->predictors->len; i++)
    {
      const GfPredictor *predictor = &g_array_index (scene->predictors, GfPredictor, i);
      guint32 row = gf_predictor_find_typical (predictor, scene->first, positions);

      held[i] = gf_predictor_get_value (predictor, row);
      if (predictor == scene->by)
        colour = gf_colour_series (gf_column_get_codes (scene->by_levels->column)[row]);
    }
  table = make_table (scene, &grid, held);
  if (!(predictions = gf_fit_predict (scene->first, table, scene->context->options,
                                      scene->context->progress, error))
      || !(effects = gf_fit_predict_group_effects (
               scene->first, (guint32 *) (gpointer) positions->data, positions->len, table,
               scene->context->progress, error)))
    return FALSE;
  for (gsize i = 0; i < GROUP_POINTS; i++)
    y[i] = gf_link_get_mean (gf_fit_get_spec (scene->first)->link,
                             g_array_index (predictions, GfPrediction, i).eta + effects[i], NULL);
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, NULL, GROUP_POINTS, grid.x, y,
                                .look = GF_LOOK_THIN | GF_LOOK_FAINT | GF_LOOK_SOLID });
  return TRUE;
}

static gboolean
draw_groups (GfPlot *plot, const GfCurveFigure *scene, GError **error)
{
  const GfGroups *groups = scene->groups;

  for (gsize k = 0; k < scene->drawn_groups.n; k++)
    {
      gsize g = gf_subsample_get (&scene->drawn_groups, k);
      g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (guint32));

      g_array_append_vals (members, groups->members + groups->starts[g],
                           groups->starts[g + 1] - groups->starts[g]);
      if (!draw_group (plot, scene, members, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
draw_null_line (GfPlot *plot, const GfCurveFigure *scene, GError **error)
{
  const GfFit *null = gf_fit_get_null (scene->first, scene->context->progress, error);
  double value = scene->held[scene->along - &g_array_index (scene->predictors, GfPredictor, 0)];
  g_auto (Curve) curve = { NULL };

  if (null == NULL
      || !make_curve (scene, null, &(Grid){ 1, &value, &value }, scene->held, &curve, error))
    return FALSE;
  gf_plot_add_rule (plot, GF_Y, curve.fitted[0], GF_COLOUR_INK, GF_LOOK_DASHED | GF_LOOK_THIN,
                    _ ("No predictors"));
  return TRUE;
}

static gboolean
has_held_levels (const GfCurveFigure *scene, guint32 row)
{
  for (guint i = 0; i < scene->predictors->len; i++)
    if (gf_curve_figure_holds_level (scene, i)
        && gf_predictor_get_value (&g_array_index (scene->predictors, GfPredictor, i), row)
               != scene->held[i])
      return FALSE;
  return TRUE;
}

/* The observed mean in each of @n_bins: the levels of the axis, or equal stretches of @range.
 * @sums gets the weights, the places and the means. */
static void
average_bins (const GfCurveFigure *scene, const Grid *range, gint32 by_level, gsize n_bins,
              double *sums)
{
  const GfResponse *response = gf_fit_get_response (scene->first);
  const GfSample *sample = gf_fit_get_sample (scene->first);
  double *x = sums + n_bins, *y = x + n_bins;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      guint32 row = gf_sample_get_row (sample, i);
      double weight = gf_response_get_size (response, i) * gf_response_get_freq (response, i);
      double place = range != NULL ? gf_column_get_numbers (scene->along->column)[row]
                                   : gf_column_get_codes (scene->along_levels->column)[row];
      double bin =
          range != NULL ? n_bins * (place - range->x[0]) / (range->x[1] - range->x[0]) : place;
      gsize k = (gsize) fmin (bin, n_bins - 1.0);

      if ((scene->by != NULL && gf_column_get_codes (scene->by_levels->column)[row] != by_level)
          || !has_held_levels (scene, row))
        continue;
      sums[k] += weight;
      x[k] += weight * place;
      y[k] += weight * gf_curve_figure_get_response (scene, i);
    }
  for (gsize k = 0; k < n_bins; k++)
    {
      x[k] /= sums[k];
      y[k] = range != NULL && sums[k] < LEAST_IN_BIN ? (double) NAN : y[k] / sums[k];
    }
}

/* Group means along a category; along a number, shares of events, which 0s and 1s do not show. */
static void
draw_observed_means (GfPlot *plot, const GfCurveFigure *scene)
{
  gboolean levels = has_category_axis (scene);
  g_auto (Grid) range = levels ? (Grid){ 0 } : make_even_grid (scene, NULL, 2);
  gsize n = levels ? scene->along_levels->names->len : SHARE_BINS;
  guint n_lanes = scene->by != NULL ? scene->by_levels->names->len : 1;

  for (guint lane = 0; lane < n_lanes; lane++)
    {
      g_autofree double *sums = g_new0 (double, 3 * n);

      average_bins (scene, levels ? NULL : &range, lane, n, sums);
      gf_plot_add (
          plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_INK,
                           levels ? _ ("Observed mean") : _ ("Observed share"), n, sums + n,
                           sums + 2 * n, .look = GF_LOOK_HOLLOW, .lane = 2 * lane,
                           .n_lanes = levels ? n_lanes + MAX (n_lanes, scene->models->len) : 0 });
    }
}

static gboolean
shows_means (const GfCurveFigure *scene)
{
  return scene->replicates != NULL && !g_str_equal (scene->replicates, "points");
}

static gboolean
draw_replicates (GfPlot *plot, const GfCurveFigure *scene, GError **error)
{
  g_autoptr (GArray) all = gf_fit_list_replicates (scene->first, scene->context->progress, error);
  const GfLevelRows *by = scene->by_levels;

  for (guint level = 0; all != NULL && level < (by != NULL ? by->names->len : 1); level++)
    {
      g_autofree double *x = g_new (double, 4 * (gsize) all->len);
      double *y = x + all->len, *lower = y + all->len, *upper = lower + all->len;
      GfMark mark = { GF_MARK_INTERVALS,
                      by != NULL ? gf_colour_series (level) : GF_COLOUR_INK,
                      NULL,
                      0,
                      x,
                      lower,
                      .y2 = upper,
                      .look = GF_LOOK_THIN | GF_LOOK_SOLID };

      for (guint k = 0; k < all->len; k++)
        {
          const GfReplicates *own = &g_array_index (all, GfReplicates, k);
          double bar = g_str_equal (scene->replicates, "sd") ? own->sd : own->se;

          if (by != NULL && gf_column_get_codes (by->column)[own->row] != (gint32) level)
            continue;
          x[mark.n] = gf_column_get_numbers (scene->along->column)[own->row];
          y[mark.n] = own->mean;
          lower[mark.n] = own->mean - bar;
          upper[mark.n++] = own->mean + bar;
        }
      if (mark.n == 0)
        continue;
      gf_plot_add (plot, &mark);
      gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, mark.colour,
                                    by != NULL ? by->names->pdata[level] : NULL, mark.n, x, y });
    }
  return all != NULL;
}

static void
draw_data (GfPlot *plot, const GfCurveFigure *scene)
{
  gboolean levels = has_category_axis (scene);
  const GfColumn *along = levels ? scene->along_levels->column : scene->along->column;
  g_autofree char *title = gf_column_dup_title (scene->along->column);
  g_autofree char *legend = scene->by != NULL ? gf_column_dup_title (scene->by->column) : NULL;
  GfAxis axis = { title };
  GfPoints points = {
    .x = { gf_column_get_bytes (along), levels, TRUE },
    .y = scene->response,
    .rows = gf_sample_get_bytes (gf_fit_get_sample (scene->first)),
    .stems = { scene->segments ? gf_fit_get_fitted_bytes (scene->first) : NULL },
    .look = levels || scene->group_lines ? GF_LOOK_FAINT : 0,
  };

  if (levels)
    {
      axis.scale = GF_SCALE_CATEGORY;
      axis.names = (const char *const *) scene->along_levels->names->pdata;
      axis.n_names = scene->along_levels->names->len;
    }
  else if (gf_column_get_type (along) == GF_COLUMN_DATE)
    axis.scale = GF_SCALE_DATE;
  else if (scene->along->as_levels && gf_column_get_summary (along)->min == 0
           && gf_column_get_summary (along)->max == 1)
    axis.scale = GF_SCALE_WHOLE;
  if (scene->by != NULL)
    {
      points.shade = (GfValues){ gf_column_get_bytes (scene->by_levels->column), TRUE, TRUE };
      points.names = (const char *const *) scene->by_levels->names->pdata;
      points.n_names = scene->by_levels->names->len;
      gf_plot_set_legend_title (plot, legend);
    }
  axis.logarithmic = scene->log_axis;
  gf_plot_set_axis (plot, GF_X, &axis);
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ scene->response_title });
  if (!shows_means (scene))
    gf_plot_add_points (plot, &points);
}

GfPlot *
gf_curve_figure_draw_curves (const GfCurveFigure *self, const char *id, GError **error)
{
  /* Translators: the response, then a predictor. */
  g_autofree char *description =
      /* Translators: the columns on the vertical and the horizontal axis. */
      g_strdup_printf (_ ("%s against %s: the data, with the fitted values drawn over them."),
                       self->response_title, gf_name_column (self->along->column));
  g_autoptr (GfPlot) plot = gf_plot_new (
      id, self->models->len == 1 ? _ ("Fitted model") : _ ("Fitted models"), description);

  draw_data (plot, self);
  if ((shows_means (self) && !draw_replicates (plot, self, error))
      || (self->null_line && !draw_null_line (plot, self, error))
      || (self->group_lines && !draw_groups (plot, self, error)))
    return NULL;
  for (guint i = 0; i < self->models->len; i++)
    if (!draw_model (plot, self, i, error))
      return NULL;
  if (has_category_axis (self)
      || (gf_fit_get_response (self->first)->event != NULL && self->predictors->len == 1))
    draw_observed_means (plot, self);
  return g_steal_pointer (&plot);
}
