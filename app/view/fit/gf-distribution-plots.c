/* The cumulative, Q-Q and P-P plots of a response with no predictors. */
#include "assess/fit/gf-probability-points.h"
#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/fit/gf-distribution-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define CURVE_POINTS 121
#define ASPECT 1.3
#define LEAST_STEPS 3

static GfPlot *
draw_cumulative (const GfViewContext *context, GfDistribution *distribution,
                 const GfProbabilityPoints *points)
{
  const GfFit *fit = context->model->fit;
  gboolean is_discrete = gf_fit_has (fit, GF_TRAIT_DISCRETE);
  GfLook look = is_discrete ? GF_LOOK_STEPS : 0;
  GfColour colour = gf_colour_series (context->model->slot);
  double unit = gf_fit_get_count_unit (fit), least = unit * points->values[0];
  double range = unit * points->values[points->n - 1] - least + (is_discrete ? 1 : 0);
  double x[CURVE_POINTS], y[CURVE_POINTS], lower[CURVE_POINTS], upper[CURVE_POINTS];
  double steps[GF_MOST_PROBABILITY_POINTS + 2] = { least },
                                            reached[GF_MOST_PROBABILITY_POINTS + 2] = { 0 };
  GfPlot *plot = gf_plot_new ("cumulative", _ ("Cumulative distribution"),
                              _ ("The share of the rows up to each value, with the fitted share."));
  g_autofree char *title = gf_model_dup_response_title (fit);
  g_autofree char *caption = g_strdup_printf (
      /* Translators: %s is a percentage. */
      _ ("In a good fit, the steps follow the fitted share. The band is its %s interval."),
      gf_format_percent (gf_fit_view_get_level (context)).text);

  for (int k = 0; k < CURVE_POINTS; k++)
    {
      GfCoefficient share;

      x[k] = least + range * k / (CURVE_POINTS - 1);
      x[k] = is_discrete ? round (x[k]) : x[k];
      share = gf_distribution_get_chance (distribution, x[k] / unit, GF_TAIL_LOWER);
      y[k] = share.estimate;
      lower[k] = fmin (share.lower, y[k]);
      upper[k] = fmax (share.upper, y[k]);
    }
  for (gsize i = 0; i <= points->n; i++)
    {
      steps[i + 1] = i < points->n ? unit * points->values[i] : least + range;
      reached[i + 1] = i < points->n ? points->reached[i] : 1;
    }
  gf_plot_set_caption (plot, caption);
  gf_plot_set_aspect (plot, 2.6);
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ title, is_discrete ? GF_SCALE_WHOLE : GF_SCALE_NUMBER });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Share at or below"), GF_SCALE_PERCENT, .to = 1 });
  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, colour, NULL, CURVE_POINTS, x, lower, .y2 = upper,
                                .look = look });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, _ ("Fitted"), CURVE_POINTS, x, y,
                                .look = look | GF_LOOK_SOLID });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_INK, _ ("Observed"), points->n + 2, steps,
                                reached, .look = GF_LOOK_STEPS | GF_LOOK_THIN | GF_LOOK_SOLID });
  return plot;
}

/* Points that should follow the line of equality, within a band about it. */
static void
add_diagonal (GfPlot *plot, const GfViewContext *context, const GfProbabilityPoints *points,
              const double *across, const double *up, const GfMark *band)
{
  g_autoptr (GBytes) x = g_bytes_new (across, points->n * sizeof (double));
  g_autoptr (GBytes) y = g_bytes_new (up, points->n * sizeof (double));
  g_autoptr (GBytes) rows = g_bytes_new (points->rows, points->n * sizeof (guint32));

  gf_plot_set_aspect (plot, ASPECT);
  gf_plot_add (plot, band);
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, gf_colour_series (context->model->slot), NULL,
                                band->n, band->x, band->x, .look = GF_LOOK_GUIDE });
  gf_plot_add_points (plot, &(GfPoints){ { x }, { y }, rows });
  if (gf_fit_has (context->model->fit, GF_TRAIT_CENSORED))
    gf_plot_set_note (
        plot, _ ("Each point is a step of the observed curve, which allows for the bounds."));
  else if (gf_fit_get_response (context->model->fit)->n_rows > GF_MOST_PROBABILITY_POINTS)
    gf_plot_set_note (plot, _ ("Crowded points are thinned."));
}

static GfPlot *
draw_quantiles (const GfViewContext *context, const GfProbabilityPoints *points)
{
  g_autofree char *title = gf_model_dup_response_title (context->model->fit);
  GfPlot *plot = gf_plot_new (
      "quantile-quantile", _ ("Q-Q plot"),
      _ ("Each value against the one that the fitted distribution expects at its rank."));

  gf_plot_set_caption (
      plot, _ ("Shows the tails best. In a good fit, nearly all the points lie within the band."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Fitted quantile") });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ title });
  add_diagonal (plot, context, points, points->quantiles, points->values,
                &(GfMark){ GF_MARK_BAND, GF_COLOUR_NEUTRAL, NULL, GF_BAND_POINTS,
                           points->ends.middle, points->ends.lower, .y2 = points->ends.upper,
                           .look = GF_LOOK_GUIDE });
  return plot;
}

static GfPlot *
draw_shares (const GfViewContext *context, const GfProbabilityPoints *points)
{
  GfPlot *plot = gf_plot_new ("probability-probability", _ ("P-P plot"),
                              _ ("The fitted share below each value against the observed share."));

  gf_plot_set_caption (
      plot, _ ("Shows the middle best. In a good fit, nearly all the points lie within the band."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Observed share"), GF_SCALE_PERCENT, .to = 1 });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Fitted share"), GF_SCALE_PERCENT, .to = 1 });
  add_diagonal (plot, context, points, points->observed, points->fitted,
                &(GfMark){ GF_MARK_BAND, GF_COLOUR_NEUTRAL, NULL, GF_BAND_POINTS,
                           points->shares.middle, points->shares.lower,
                           .y2 = points->shares.upper });
  return plot;
}

static GfNode *
build_plots (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfDistribution) distribution = NULL;
  g_autofree GfProbabilityPoints *points = NULL;
  GfNode *block, *grid;

  if (!gf_fit_view_has_plots (context)
      || !(distribution = gf_distribution_view_open (context, error)))
    return NULL;
  gf_distribution_use_wald (distribution);
  if (!(points = gf_probability_points_new (fit, distribution, context->progress, error))
      || (gf_fit_has (fit, GF_TRAIT_CENSORED) && points->n < LEAST_STEPS))
    return NULL;
  block = gf_node_new (NULL, _ ("Where do the data depart from it?"));
  grid = gf_node_add_grid (block);
  if (!gf_fit_has (fit, GF_TRAIT_DISCRETE))
    {
      gf_node_add_figure (grid, draw_quantiles (context, points));
      gf_node_add_figure (grid, draw_shares (context, points));
    }

  /* With bounds, the survival curve has shown the same. */
  if (!gf_fit_has (fit, GF_TRAIT_CENSORED))
    gf_node_add_figure (block, draw_cumulative (context, distribution, points));
  return block;
}

const GfView gf_view_distribution_plots = {
  .id = "distribution-plots",
  .title = N_ ("Cumulative, Q-Q and P-P plots"),
  .plots =
      (const char *const[]){ "cumulative", "quantile-quantile", "probability-probability", NULL },
  .params = (const GfParam *const[]){ &gf_param_level, NULL },
  .build = build_plots,
};
