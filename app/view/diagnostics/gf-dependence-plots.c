#include "view/diagnostics/gf-dependence-plots.h"

#include "assess/fit/gf-group-shape.h"
#include "assess/fit/gf-serial-tests.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "base/gf-subsample.h"
#include "view/diagnostics/gf-diagnostics-private.h"

#include <glib/gi18n.h>
#include <gsl/gsl_fit.h>
#include <math.h>

#define MOST_JOINED 1500 /* Rows; more are a cloud, which a line would only blacken. */
#define MOST_LINES 40
#define MOST_SERIES 12
#define MOST_LAGS 24

typedef struct
{
  const GfViewContext *context;
  const GfFit *fit;
  const char *id;
  const GfFinding *finding;
  GError **error;
} Drawing;

static GfResidualPoints *
new_points (const Drawing *drawing, GfPlot *plot)
{
  const GfResidualKind *kind = gf_diagnostics_get_kind (drawing->context);

  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ (kind->title) });
  return gf_residual_points_new (drawing->fit, kind, drawing->context->options,
                                 drawing->context->progress, drawing->error);
}

static void
join_series (GfPlot *plot, const GfSeries *series, const double *x, const double *y)
{
  GfSubsample part = gf_subsample_of (series->n_series, MOST_SERIES, 0);
  double line[2][MOST_JOINED + MOST_SERIES * 2];
  gsize n = 0;

  for (gsize j = 0; j < part.n; j++)
    {
      gsize s = gf_subsample_get (&part, j);

      if (n + series->starts[s + 1] - series->starts[s] > MOST_JOINED)
        break;
      for (gsize k = series->starts[s]; k < series->starts[s + 1]; k++, n++)
        {
          line[0][n] = x[series->order[k]];
          line[1][n] = y[series->order[k]];
        }
      line[0][n] = line[1][n] = NAN;
      n++;
    }
  if (n > 0)
    gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_ACCENT, NULL, n, line[0], line[1],
                                  .look = GF_LOOK_THIN | GF_LOOK_SOLID });
  else if (series->n_series == 1)
    gf_diagnostics_add_trend (plot, x, y, series->n_rows, GF_COLOUR_ACCENT, NULL);
  if (n > 0 && part.n < part.n_all)
    gf_plot_set_note (plot, _ ("Only some of the series are joined up."));
}

static GfPlot *
draw_series (const Drawing *drawing)
{
  const GfTimeOrder *order =
      gf_fit_get_time_order (drawing->fit, drawing->context->progress, drawing->error);
  g_autoptr (GfPlot) plot = gf_plot_new (drawing->id, _ ("Residuals in order"),
                                         _ ("The residuals one after another, joined by a line."));
  g_autoptr (GfResidualPoints) points = order != NULL ? new_points (drawing, plot) : NULL;
  g_autoptr (GBytes) x = NULL;

  if (points == NULL)
    return NULL;
  gf_plot_set_caption (plot, _ ("In a good fit: the line jumps about 0 at random. Long runs above "
                                "or below it show serial correlation."));
  if (order->time != NULL)
    {
      x = gf_residual_points_read_column (points, order->time);
      gf_diagnostics_set_column_axis (plot, order->time, gf_column_get_name (order->time));
    }
  else
    {
      double *rows = g_new (double, points->n);

      for (gsize i = 0; i < points->n; i++)
        rows[i] = gf_residual_points_get_row (points, i) + 1.0;
      x = g_bytes_new_take (rows, points->n * sizeof *rows);
      gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Row"), GF_SCALE_WHOLE });
    }
  gf_diagnostics_add_points (plot, points, x, GF_COLOUR_DATA);
  if (points->positions == NULL)
    join_series (plot, order->series, g_bytes_get_data (x, NULL),
                 gf_residual_points_get_values (points));
  return g_steal_pointer (&plot);
}

static GfPlot *
draw_lags (const Drawing *drawing)
{
  const GfTimeOrder *order =
      gf_fit_get_time_order (drawing->fit, drawing->context->progress, drawing->error);
  const double *residuals = order != NULL
                                ? gf_fit_get_rows (drawing->fit, GF_ROWS_PEARSON,
                                                   drawing->context->progress, drawing->error)
                                : NULL;
  double lags[MOST_LAGS], values[MOST_LAGS], upper[MOST_LAGS], lower[MOST_LAGS];
  gsize n;
  GfPlot *plot;

  if (residuals == NULL)
    return NULL;
  n = CLAMP (order->series->longest / 2, 2, MOST_LAGS);
  for (guint k = 0; k < n; k++)
    {
      double n_pairs;

      lags[k] = k + 1;
      values[k] = gf_series_correlate (order->series, residuals, k + 1, &n_pairs);
      upper[k] = gf_normal_quantile (0.025, GF_TAIL_UPPER) / sqrt (n_pairs);
      lower[k] = -upper[k];
    }
  plot = gf_plot_new (drawing->id, _ ("Correlation that is left"),
                      _ ("A bar for the correlation of residuals that are so many rows apart."));
  gf_plot_set_caption (plot, _ ("In a good fit: about 19 bars in 20 end within the band. One that "
                                "stands out at 4, 7 or 12 shows a season."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Rows apart"), GF_SCALE_WHOLE });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Correlation") });
  gf_plot_add (plot,
               &(GfMark){ GF_MARK_BAND, GF_COLOUR_NEUTRAL, NULL, n, lags, lower, NULL, upper });
  gf_plot_add (plot,
               &(GfMark){ GF_MARK_BARS, GF_COLOUR_DATA, NULL, n, lags, values, .width = 0.4 });
  return plot;
}

/* Each point's code in the finding's column at @index, whose levels are counted. */
static GBytes *
read_codes (const Drawing *drawing, const GfResidualPoints *points, guint index, guint *n_levels)
{
  g_autoptr (GfColumn) column = gf_column_new_as_categories (
      gf_table_lookup (drawing->context->table, drawing->finding->columns->pdata[index]),
      drawing->error);

  if (column == NULL)
    return NULL;
  *n_levels = gf_column_get_n_levels (column);
  return gf_residual_points_read_column (points, column);
}

/* The least-squares line through the points of one group. */
static void
add_line (GfPlot *plot, const double *x, const double *y, const double *codes, gsize n, double code)
{
  g_autofree double *own = g_new (double, 2 * n);
  double ends[2] = { HUGE_VAL, -HUGE_VAL }, intercept, slope, unused;
  gsize count = 0;

  for (gsize i = 0; i < n; i++)
    if (codes[i] == code && isfinite (y[i]))
      {
        ends[0] = fmin (ends[0], own[count] = x[i]);
        ends[1] = fmax (ends[1], x[i]);
        own[n + count++] = y[i];
      }
  if (!(ends[1] > ends[0]))
    return;
  gsl_fit_linear (own, 1, own + n, 1, count, &intercept, &slope, &unused, &unused, &unused,
                  &unused);
  gf_plot_add (plot,
               &(GfMark){ GF_MARK_LINE, GF_COLOUR_ACCENT, NULL, 2, ends,
                          (double[]){ intercept + slope * ends[0], intercept + slope * ends[1] },
                          .look = GF_LOOK_THIN | GF_LOOK_SOLID });
}

static GfPlot *
draw_slopes (const Drawing *drawing)
{
  const GfColumn *along =
      gf_table_lookup (drawing->context->table, drawing->finding->columns->pdata[0]);
  g_autoptr (GfPlot) plot =
      gf_plot_new (drawing->id, _ ("Each group’s own slope"),
                   _ ("The residuals along a predictor, with a straight line for each group."));
  g_autoptr (GfResidualPoints) points = new_points (drawing, plot);
  guint n_groups = 0;
  g_autoptr (GBytes) codes = points != NULL ? read_codes (drawing, points, 1, &n_groups) : NULL;
  GfSubsample part = gf_subsample_of (n_groups, MOST_LINES, 0);
  g_autoptr (GBytes) x = NULL;

  if (codes == NULL)
    return NULL;
  x = gf_residual_points_read_column (points, along);
  gf_plot_set_caption (plot,
                       _ ("In a good fit: every line is nearly level. Lines that fan out show "
                          "that the groups have slopes of their own."));
  gf_diagnostics_set_column_axis (plot, along, gf_column_get_name (along));
  gf_diagnostics_add_points (plot, points, x, GF_COLOUR_DATA);
  for (gsize k = 0; k < part.n; k++)
    add_line (plot, g_bytes_get_data (x, NULL), gf_residual_points_get_values (points),
              g_bytes_get_data (codes, NULL), points->n, (double) gf_subsample_get (&part, k));
  if (part.n < part.n_all)
    gf_plot_set_note (plot, _ ("Only some of the groups have a line."));
  return g_steal_pointer (&plot);
}

static GfPlot *
draw_subgroups (const Drawing *drawing)
{
  g_autoptr (GfPlot) plot =
      gf_plot_new (drawing->id, _ ("Residuals by group"),
                   _ ("The residuals of each group of rows, with their mean."));
  g_autoptr (GfResidualPoints) points = new_points (drawing, plot);
  guint n_inner = 0, n_outer = 0;
  g_autoptr (GBytes) inner = points != NULL ? read_codes (drawing, points, 0, &n_inner) : NULL;
  g_autoptr (GBytes) outer = inner != NULL ? read_codes (drawing, points, 1, &n_outer) : NULL;
  /* Translators: the label of an axis; two columns. */
  g_autofree char *label = g_strdup_printf (_ ("%s within %s, numbered in order"),
                                            (char *) drawing->finding->columns->pdata[0],
                                            (char *) drawing->finding->columns->pdata[1]);
  g_autofree double *means = NULL;
  g_autofree guint32 *order = NULL;
  g_autoptr (GBytes) x = NULL;
  double *cells, *places, previous = NAN, count = 0;
  gsize n = 0;

  if (outer == NULL)
    return NULL;
  x = g_bytes_new_take (cells = g_new (double, points->n), points->n * sizeof (double));
  for (gsize i = 0; i < points->n; i++)
    cells[i] = ((const double *) g_bytes_get_data (outer, NULL))[i] * n_inner
               + ((const double *) g_bytes_get_data (inner, NULL))[i];
  if ((order = gf_sort_order (cells, points->n, drawing->context->progress, drawing->error))
      == NULL)
    return NULL;
  means = g_new0 (double, 2 * points->n);
  places = means + points->n;
  for (gsize k = 0; k < points->n; k++)
    {
      gboolean is_new = cells[order[k]] != previous;

      n += is_new;
      count = is_new ? 1 : count + 1;
      previous = cells[order[k]];
      places[n - 1] = cells[order[k]] = (double) n;
      means[n - 1] += (gf_residual_points_get_values (points)[order[k]] - means[n - 1]) / count;
    }
  gf_plot_set_caption (plot, _ ("In a good fit: every group straddles 0. Groups that lie wholly "
                                "above or below it show that their rows are not independent."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ label, GF_SCALE_WHOLE });
  gf_diagnostics_add_points (plot, points, x, GF_COLOUR_DATA);
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_ACCENT, NULL, MIN (n, MOST_JOINED), places,
                                means, .look = n > MOST_LINES ? GF_LOOK_THIN : 0 });
  return g_steal_pointer (&plot);
}

static GfPlot *
draw_group_shape (const Drawing *drawing)
{
  const GfGroupShape *shape =
      gf_fit_get_group_shape (drawing->fit, drawing->context->progress, drawing->error);
  gsize n_groups = shape != NULL && shape->random != NULL ? shape->random->groups.n_groups : 0;
  gsize n = MIN (n_groups, MOST_JOINED);
  g_autoptr (GfSorted) sorted = shape != NULL
                                    ? gf_sorted_new (shape->scores, NULL, n_groups,
                                                     drawing->context->progress, drawing->error)
                                    : NULL;
  double x[MOST_JOINED], y[MOST_JOINED], lower[MOST_JOINED], upper[MOST_JOINED];
  GfPlot *plot;

  if (sorted == NULL)
    return NULL;
  for (gsize k = 0; k < n; k++)
    {
      gsize rank = k * (n_groups - 1) / (n - 1);

      x[k] = gf_normal_quantile (((double) rank + 0.5) / (double) n_groups, GF_TAIL_LOWER);
      y[k] = sorted->values[rank];
      gf_normal_band_get_ends ((double) n_groups, x[k], &lower[k], &upper[k]);
    }
  plot = gf_plot_new (drawing->id, _ ("Q-Q plot of the groups’ effects"),
                      _ ("Each group’s effect against the value that its rank would have in a "
                         "normal distribution."));
  gf_plot_set_caption (plot, _ ("In a good fit: the groups follow the line, within the band."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Expected, if normal") });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Standardised effect") });
  if (n == 0)
    return plot;
  gf_plot_set_note (plot, shape->random->names[shape->effect]);
  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, GF_COLOUR_NEUTRAL, NULL, n, x, lower, NULL, upper,
                                GF_LOOK_GUIDE });
  gf_plot_add (plot,
               &(GfMark){ GF_MARK_LINE, GF_COLOUR_NEUTRAL, NULL, n, x, x, .look = GF_LOOK_DASHED });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_DATA, NULL, n, x, y,
                                .look = n > MOST_LINES ? GF_LOOK_THIN : 0 });
  return plot;
}

typedef GfPlot *(*DrawFunc) (const Drawing *drawing);

static DrawFunc
find_drawing (const char *kind)
{
  static const struct
  {
    const char *kind;
    DrawFunc draw;
  } drawings[] = {
    { "series", draw_series },           { "lags", draw_lags },
    { "slopes", draw_slopes },           { "subgroups", draw_subgroups },
    { "group-shape", draw_group_shape },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (drawings); k++)
    if (g_strcmp0 (kind, drawings[k].kind) == 0)
      return drawings[k].draw;
  return NULL;
}

gboolean
gf_dependence_plot_exists (const char *kind)
{
  return find_drawing (kind) != NULL;
}

GfPlot *
gf_dependence_plot_new (const GfViewContext *context, const char *kind, const char *id,
                        const GfFinding *finding, GError **error)
{
  return find_drawing (kind) (&(Drawing){ context, context->model->fit, id, finding, error });
}
