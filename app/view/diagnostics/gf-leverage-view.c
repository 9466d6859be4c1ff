/* Which rows pull hardest on the fit, and which fit worst. */
#include "assess/diagnostics/gf-influence.h"
#include "assess/diagnostics/gf-observed-expected.h"
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/fit/gf-distribution.h"
#include "view/diagnostics/gf-diagnostics-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define CONTOUR_POINTS 81
#define MOST_SPIKES 400
#define MOST_LONE_ROWS 30

/* Cook's distance is r² h / (p (1 - h)), so this solves for the leverage at each residual. */
static void
add_contour (GfPlot *plot, double cook, guint n_coefficients, double reach, GfLook look)
{
  g_autofree char *label =
      g_strdup_printf (_ ("Cook’s distance %s"), gf_format_number (cook, 1).text);
  double x[CONTOUR_POINTS], y[CONTOUR_POINTS];

  for (guint k = 0; k < CONTOUR_POINTS; k++)
    {
      double place = 2.0 * k / (CONTOUR_POINTS - 1) - 1;

      y[k] = reach * place * fabs (place);
      x[k] = cook * n_coefficients / (cook * n_coefficients + y[k] * y[k]);
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_WARNING, label, CONTOUR_POINTS, x, y,
                                .look = look | GF_LOOK_THIN | GF_LOOK_GUIDE });
}

/* Rows that the model passes through have no adjusted residual, but must be seen: they go at 0. */
static void
add_lone_rows (GfPlot *plot, const GfResidualPoints *points, const double *leverage)
{
  static const double zeros[MOST_LONE_ROWS] = { 0 };
  double x[MOST_LONE_ROWS];
  guint32 rows[MOST_LONE_ROWS];
  g_autoptr (GBytes) x_bytes = NULL;
  g_autoptr (GBytes) y_bytes = NULL;
  g_autoptr (GBytes) row_bytes = NULL;
  const double *residuals = gf_residual_points_get_values (points);
  gsize n = 0;

  for (gsize i = 0; i < points->n && n < MOST_LONE_ROWS; i++)
    if (isnan (residuals[i]) && leverage[i] > 0.5)
      {
        x[n] = leverage[i];
        rows[n++] = gf_residual_points_get_row (points, i);
      }
  if (n == 0)
    return;
  x_bytes = g_bytes_new (x, n * sizeof *x);
  y_bytes = g_bytes_new (zeros, n * sizeof *zeros);
  row_bytes = g_bytes_new (rows, n * sizeof *rows);
  gf_plot_add_points (
      plot, &(GfPoints){ { x_bytes }, { y_bytes }, row_bytes, .colour = GF_COLOUR_WARNING });
  gf_diagnostics_name_points (plot, row_bytes, x, zeros, x, n, 0);
}

static void
add_leverage_marks (GfPlot *plot, const GfFit *fit, const GfResidualPoints *points,
                    GBytes *leverage, GBytes *cook)
{
  g_autoptr (GBytes) x = gf_residual_points_spread (points, leverage);
  g_autoptr (GBytes) distances = gf_residual_points_spread (points, cook);
  GfResidualPointsSummary summary = gf_residual_points_summarise (points);
  double reach = 2 * MAX (MAX (summary.most, -summary.least), 2);
  guint n_coefficients = gf_fit_get_summary (fit)->n_coefficients;

  add_contour (plot, 0.5, n_coefficients, reach, GF_LOOK_DASHED);
  add_contour (plot, 1, n_coefficients, reach, GF_LOOK_SOLID);
  gf_diagnostics_add_points (plot, points, x, GF_COLOUR_DATA);
  add_lone_rows (plot, points, g_bytes_get_data (x, NULL));
  gf_diagnostics_name_points (plot, points->rows, g_bytes_get_data (x, NULL),
                              gf_residual_points_get_values (points),
                              g_bytes_get_data (distances, NULL), points->n, 4 / summary.n);
}

static GfPlot *
draw_leverage (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfResidualPoints) points = gf_residual_points_new (
      fit, &gf_residual_adjusted, context->options, context->progress, error);
  GBytes *leverage = points != NULL ? gf_fit_get_leverage (fit, context->progress, error) : NULL;
  GBytes *cook = leverage != NULL ? gf_fit_get_cook (fit, context->progress, error) : NULL;
  GfPlot *plot;

  if (cook == NULL)
    return NULL;
  plot =
      gf_plot_new ("leverage", _ ("Residuals against leverage"),
                   _ ("Each row’s residual against how unusual its predictors are, with contours "
                      "of Cook’s distance."));
  gf_plot_set_caption (plot, _ ("In a good fit: no point beyond the contours, which may be out of "
                                "sight. A row far to the right and far from 0 moves the fit."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Leverage"), .to = 1e-300 });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ (gf_residual_adjusted.title) });
  add_leverage_marks (plot, fit, points, leverage, cook);
  return plot;
}

static GfPlot *
draw_contributions (const GfViewContext *context, GError **error)
{
  g_auto (GfContributions) contributions = { 0 };
  g_autoptr (GBytes) x = NULL;
  const guint32 *rows;
  const double *shares;
  double *numbers;
  GfPlot *plot;
  gsize n;

  if (!gf_contributions_init (&contributions, context->model->fit, context->progress, error))
    return NULL;
  rows = g_bytes_get_data (contributions.rows, &n);
  shares = g_bytes_get_data (contributions.shares, NULL);
  n /= sizeof *rows;
  if ((numbers = gf_memory_new (double, n, error)) == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    numbers[i] = rows[i] + 1.0;
  x = g_bytes_new_take (numbers, n * sizeof *numbers);

  plot = gf_plot_new (
      "contributions", _ ("Contributions to chi-square"),
      _ ("How much each row, or pattern of predictors, adds to Pearson’s chi-square."));
  gf_plot_set_caption (plot, _ ("In a good fit: most lie below the line, about 1 in 20 above it, "
                                "and none towers over the rest."));
  gf_plot_set_axis (
      plot, GF_X,
      &(GfAxis){ contributions.pooled ? _ ("First row with each pattern of predictors") : _ ("Row"),
                 GF_SCALE_WHOLE });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Contribution"), .to = 4.5 });
  gf_plot_add_rule (plot, GF_Y, gf_chi_square_quantile (0.05, 1, GF_TAIL_UPPER), GF_COLOUR_NEUTRAL,
                    GF_LOOK_DASHED, NULL);
  gf_plot_add_points (
      plot, &(GfPoints){
                { x }, { contributions.shares }, contributions.rows, .spikes = n <= MOST_SPIKES });
  gf_diagnostics_name_points (plot, contributions.rows, numbers, shares, shares, n, 4);
  return plot;
}

static GfNode *
build_leverage (const GfViewContext *context, GError **error)
{
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("Influence"));
  GfNode *grid = gf_node_add_grid (block);
  /* With no predictors, every row has the same leverage. */
  gboolean is_line =
      context->audience == GF_AUDIENCE_WINDOW && gf_fit_is_distribution (context->model->fit);

  if (!gf_diagnostics_has_plots (context)
      || gf_fit_get_summary (context->model->fit)->n_coefficients == 0
      || (!is_line && gf_node_add_figure (grid, draw_leverage (context, error)) == NULL)
      || gf_node_add_figure (grid, draw_contributions (context, error)) == NULL)
    return NULL;
  return g_steal_pointer (&block);
}

const GfView gf_view_leverage = {
  .id = "leverage",
  .title = N_ ("Influence plots"),
  .plots = (const char *const[]){ "leverage", "contributions", NULL },
  .params = (const GfParam *const[]){ &gf_param_seed, NULL },
  .detail = TRUE,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .build = build_leverage,
};
