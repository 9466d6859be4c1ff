/* Plots of the spread and shape of one model's residuals. */
#include "assess/diagnostics/gf-observed-expected.h"
#include "assess/fit/gf-risks.h"
#include "base/gf-format.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_BARS 60
#define CURVE_POINTS 101
#define MOST_BINS 60

static GfResidualPoints *
new_points (const GfViewContext *context, const GfResidualKind *kind, GError **error)
{
  return gf_residual_points_new (context->model->fit, kind, context->options, context->progress,
                                 error);
}

GfPlot *
gf_scale_location_plot_new (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GfResidualKind *kind = gf_diagnostics_get_kind (context);
  g_autoptr (GfResidualPoints) points = new_points (context, kind, error);
  g_autoptr (GBytes) x = NULL;
  g_autoptr (GBytes) y = NULL;
  g_autofree char *label = g_strdup_printf ("√|%s|", _ (kind->title));
  const double *values;
  double *roots;
  GfPlot *plot;

  if (points == NULL)
    return NULL;
  values = gf_residual_points_get_values (points);
  roots = g_new (double, points->n);
  for (gsize i = 0; i < points->n; i++)
    roots[i] = sqrt (fabs (values[i]));
  x = gf_residual_points_spread (points, gf_fit_get_fitted_bytes (fit));
  y = g_bytes_new_take (roots, points->n * sizeof *roots);

  plot =
      gf_plot_new ("scale-location", _ ("Spread against fitted values"),
                   _ ("A scale-location plot: the size of each residual against its fitted value, "
                      "with their trend."));
  gf_plot_set_caption (plot, _ ("In a good fit: a flat curve. One that climbs or falls means that "
                                "the spread changes with the fitted value."));
  gf_diagnostics_set_fitted_axis (plot, fit);
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ label, .to = 1e-300 });
  gf_plot_add_points (plot, &(GfPoints){ { x }, { y }, points->rows });
  gf_diagnostics_add_trend (plot, g_bytes_get_data (x, NULL), roots, points->n, GF_COLOUR_ACCENT,
                            NULL);
  return plot;
}

/* The least of 1, 2, 2.5 and 5 times a power of ten that is at least @width. */
static double
round_width (double width)
{
  double unit = pow (10, floor (log10 (width)));
  double share = width / unit;

  return unit * (share <= 1 ? 1 : share <= 2 ? 2 : share <= 2.5 ? 2.5 : share <= 5 ? 5 : 10);
}

static double
add_bars (GfPlot *plot, const GfResidualPoints *points, const GfResidualPointsSummary *summary)
{
  double wanted = CLAMP (2.5 * cbrt (summary->n), 6, MOST_BARS - 2);
  double width = round_width ((summary->most - summary->least) / wanted);
  double start = width * floor (summary->least / width);
  guint n = MIN ((guint) ((summary->most - start) / width) + 1, MOST_BARS);
  double from[MOST_BARS], to[MOST_BARS], counts[MOST_BARS] = { 0 };
  const double *values = gf_residual_points_get_values (points);

  for (gsize i = 0; i < points->n; i++)
    if (isfinite (values[i]))
      counts[(guint) CLAMP ((values[i] - start) / width, 0, n - 1)] += 1 / summary->n;
  for (guint k = 0; k < n; k++)
    {
      from[k] = start + k * width;
      to[k] = from[k] + width;
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_BARS, GF_COLOUR_DATA, NULL, n, from, counts, to,
                                .look = GF_LOOK_FAINT });
  return width;
}

GfPlot *
gf_histogram_plot_new (const GfViewContext *context, GError **error)
{
  const GfResidualKind *kind = gf_diagnostics_get_kind (context);
  g_autoptr (GfResidualPoints) points = new_points (context, kind, error);
  GfResidualPointsSummary summary =
      points != NULL ? gf_residual_points_summarise (points) : (GfResidualPointsSummary){ 0 };
  gboolean normal =
      kind == &gf_residual_quantile
      || gf_family_has (gf_fit_get_spec (context->model->fit)->family, GF_TRAIT_NORMAL);
  double centre = kind->standard ? 0 : summary.mean;
  double spread = kind->standard ? 1 : summary.sd;
  double x[CURVE_POINTS], y[CURVE_POINTS];
  GfPlot *plot;
  double width;

  if (points == NULL || !(summary.most > summary.least))
    return NULL;
  plot = gf_plot_new ("histogram", _ ("Histogram of the residuals"),
                      _ ("How common residuals of each size are."));
  gf_plot_set_caption (plot, normal
                                 ? _ ("In a good fit: one even hump round 0, shaped like a bell.")
                                 : _ ("In a good fit: no bars far from the rest. For this family, "
                                      "only quantile residuals must form a bell."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ (kind->title) });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Share of the rows"), GF_SCALE_PERCENT });
  width = add_bars (plot, points, &summary);

  for (guint k = 0; k < CURVE_POINTS; k++)
    {
      double z = 3.2 * (2.0 * k / (CURVE_POINTS - 1) - 1);

      x[k] = centre + spread * z;
      y[k] = width / spread * exp (gf_normal_log_density (z));
    }

  /* Where one far residual has made the bars wide, the curve would tower over them. */
  if (normal && width <= 2.5 * spread)
    gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_ACCENT, NULL, CURVE_POINTS, x, y });
  return plot;
}

static void
add_bins (GfPlot *plot, const GArray *groups)
{
  double x[MOST_BINS], inside[MOST_BINS], outside[MOST_BINS], lower[MOST_BINS], upper[MOST_BINS];
  guint n = groups->len;

  for (guint k = 0; k < n; k++)
    {
      const GfRiskGroup *group = &g_array_index (groups, GfRiskGroup, k);
      double residual = (group->observed - group->expected) / group->n;

      x[k] = group->expected / group->n;
      upper[k] = 2 * sqrt (x[k] * (1 - x[k]) / group->n);
      lower[k] = -upper[k];
      inside[k] = fabs (residual) <= upper[k] ? residual : (double) NAN;
      outside[k] = fabs (residual) > upper[k] ? residual : (double) NAN;
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, GF_COLOUR_NEUTRAL, NULL, n, x, lower, .y2 = upper });
  gf_plot_add_rule (plot, GF_Y, 0, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_DATA, NULL, n, x, inside });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_WARNING, NULL, n, x, outside });
}

GfPlot *
gf_binned_plot_new (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GfRisks *risks =
      gf_fit_has_risks (fit) ? gf_fit_get_risks (fit, context->progress, error) : NULL;
  g_autoptr (GArray) groups = NULL;
  GfPlot *plot;

  if (risks == NULL)
    return NULL;
  groups = gf_risks_list_groups (risks,
                                 (guint) CLAMP (sqrt (gf_fit_get_summary (fit)->n), 10, MOST_BINS));
  plot = gf_plot_new ("binned", _ ("Binned residuals"),
                      _ ("The mean residual in groups of rows with similar fitted probabilities, "
                         "within a band of two standard errors."));
  gf_plot_set_caption (
      plot,
      _ ("In a good fit: about 19 dots in 20 lie within the band, and they show no pattern."));
  gf_diagnostics_set_fitted_axis (plot, fit);
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Observed minus fitted"), GF_SCALE_PERCENT });
  add_bins (plot, groups);
  return plot;
}

GfPlot *
gf_rootogram_plot_new (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  double x[GF_MOST_COUNT_BINS], top[GF_MOST_COUNT_BINS], foot[GF_MOST_COUNT_BINS];
  GfCountTally tally;
  GfPlot *plot;

  if (!gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_COUNTS | GF_TRAIT_LIKELIHOOD)
      || !gf_fit_tally_counts (fit, &tally, context->progress, error))
    return NULL;
  for (guint k = 0; k < tally.n_bins; k++)
    {
      x[k] = tally.first + k * tally.width + (tally.width - 1) / 2;
      top[k] = sqrt (tally.expected[k]);
      foot[k] = top[k] - sqrt (tally.observed[k]);
    }

  plot = gf_plot_new ("rootogram", _ ("Rootogram"),
                      _ ("Bars for how often each count was observed, hanging from a curve of how "
                         "often the model expects it."));
  gf_plot_set_caption (plot, _ ("In a good fit: every bar ends near 0. A bar that hangs below "
                                "marks a count that is more common than the model expects."));
  if (tally.width > 1)
    {
      g_autofree char *note =
          g_strdup_printf (_ ("Counts are in bins of %s."), gf_format_count (tally.width).text);

      gf_plot_set_note (plot, note);
    }
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ gf_model_get_response_name (fit), GF_SCALE_WHOLE });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("√(Number of rows)") });
  gf_plot_add (plot, &(GfMark){ GF_MARK_BARS, GF_COLOUR_DATA, _ ("Observed"), tally.n_bins, x, top,
                                .y2 = foot, .look = GF_LOOK_FAINT });
  gf_plot_add_rule (plot, GF_Y, 0, GF_COLOUR_INK, GF_LOOK_THIN, NULL);
  gf_plot_add (plot,
               &(GfMark){ GF_MARK_LINE, GF_COLOUR_ACCENT, _ ("Expected"), tally.n_bins, x, top });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_ACCENT, _ ("Expected"), tally.n_bins, x,
                                top, .look = GF_LOOK_THIN });
  return plot;
}
