#include "gf-samples.h"

#include "base/gf-random.h"

#include <math.h>

#define N 60

static const char *const names[] = {
  "race[black]",
  "smoke",
  "a predictor with a name that goes on and on, as questionnaire items do",
  "<b>&",
  "age",
  "history of hypertension",
  "lwt",
  "uterine irritability",
  "ptl",
  "ftv",
  "age:smoke",
  "log(hp)",
};

static double
noise (guint64 stream, gsize i)
{
  return sqrt (-2 * log (gf_random_at (stream, 2 * i)))
         * cos (2 * G_PI * gf_random_at (stream, 2 * i + 1));
}

static void
add_cloud (GfPlot *plot, gsize n, guint n_levels, GfPoints points)
{
  double *x = g_new (double, n), *y = g_new (double, n);
  gint32 *codes = g_new (gint32, n);
  g_autoptr (GBytes) xs = g_bytes_new_take (x, n * sizeof *x);
  g_autoptr (GBytes) ys = g_bytes_new_take (y, n * sizeof *y);
  g_autoptr (GBytes) levels = g_bytes_new_take (codes, n * sizeof *codes);

  for (gsize i = 0; i < n; i++)
    {
      codes[i] = (gint32) (i % MAX (n_levels, 1));
      x[i] = 30 + 6 * noise (1, i);
      y[i] = 2 * x[i] + 9 * codes[i] + 8 * noise (2, i);
    }
  x[n - 1] = 20;
  y[n - 1] = 190;
  points.x.bytes = points.x.codes ? levels : xs;
  points.y.bytes = ys;
  if (points.shade.codes)
    points.shade.bytes = levels;
  else if (points.shade.by_row)
    points.shade.bytes = ys;
  points.names = names;
  points.n_names = n_levels;
  gf_plot_add_points (plot, &points);
}

static GfPlot *
start (const char *id, const GfAxis *x, const GfAxis *y)
{
  GfPlot *plot = gf_plot_new (id, "Weight at birth against the mother’s age", "A sample.");

  gf_plot_set_axis (plot, GF_X, x);
  gf_plot_set_axis (plot, GF_Y, y);
  return plot;
}

static void
add_curve (GfPlot *plot, GfColour colour, const char *label, double shift)
{
  double x[N], y[N], low[N], high[N];

  for (int i = 0; i < N; i++)
    {
      x[i] = 15 + 0.5 * i;
      y[i] = 2 * x[i] + shift;
      low[i] = y[i] - hypot (3, 0.4 * (x[i] - 30));
      high[i] = 2 * y[i] - low[i];
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, colour, label, N, x, low, .y2 = high });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, label, N, x, y });
}

GfPlot *
gf_sample_cloud_new (gsize n, guint n_levels)
{
  GfPlot *plot = start ("cloud", &(GfAxis){ "age" }, &(GfAxis){ "weight" });

  add_cloud (plot, n, n_levels, (GfPoints){ .shade.codes = n_levels > 0 });
  for (guint i = 0; i < n_levels; i++)
    add_curve (plot, gf_colour_series (i), names[i], 9 * i);
  if (n_levels == 0)
    add_curve (plot, GF_COLOUR_ACCENT, "Fitted", 0);
  gf_plot_add (plot, &(GfMark){ GF_MARK_TEXT, GF_COLOUR_INK, NULL, 1, &(double){ 20 },
                                &(double){ 190 }, .texts = (const char *[]){ "minister" } });
  return plot;
}

static GfPlot *
sample_density (void)
{
  GfPlot *plot = start ("density", &(GfAxis){ "χ² on 5 degrees of freedom" },
                        &(GfAxis){ "Density", .hidden = TRUE });
  double x[N], y[N];

  for (int i = 0; i < N; i++)
    {
      x[i] = 0.41 * i;
      y[i] = pow (x[i], 1.5) * exp (-x[i] / 2);
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, GF_COLOUR_NEUTRAL, NULL, N, x, y });
  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, GF_COLOUR_WARNING, "Tail", N - 20, x + 20, y + 20,
                                .look = GF_LOOK_STRONG });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_INK, NULL, N, x, y });
  gf_plot_add_rule (plot, GF_X, 11.07, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, "Critical value 11.07");
  gf_plot_add_rule (plot, GF_X, x[20], GF_COLOUR_WARNING, 0, "Statistic 8.2");
  gf_plot_set_note (plot, "The tail is shaded.");
  gf_plot_extend_note (plot, "Rows 3 and 7 are excluded.");
  return plot;
}

static GfPlot *
sample_forest (guint n_terms, guint n_models)
{
  GfPlot *plot = start ("forest", &(GfAxis){ "Odds ratio" },
                        &(GfAxis){ NULL, GF_SCALE_CATEGORY, names, n_terms });

  gf_plot_add_rule (plot, GF_X, 1, GF_COLOUR_NEUTRAL, 0, NULL);
  for (guint m = 0; m < n_models; m++)
    {
      char letter[] = { (char) ('A' + m), '\0' };
      double x[N], y[N], low[N], high[N];

      for (guint i = 0; i < n_terms; i++)
        {
          y[i] = i;
          x[i] = exp (noise (3, i) + 0.2 * noise (m, i));
          low[i] = i == 2 ? -HUGE_VAL : x[i] / 2;
          high[i] = i == 1 ? HUGE_VAL : x[i] * 2;
        }
      gf_plot_add (plot, &(GfMark){ GF_MARK_INTERVALS, gf_colour_series (m), letter, n_terms, low,
                                    y, high, .lane = m, .n_lanes = n_models });
      gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, gf_colour_series (m), letter, n_terms, x, y,
                                    .lane = m, .n_lanes = n_models });
    }
  return plot;
}

static GfPlot *
sample_bars (gboolean lying)
{
  const char *const texts[] = { "234.7", "203.9", "0", "12.5" };
  const double at[] = { 0, 1, 2, 3 }, size[] = { 234.7, 203.9, 0, 12.5 };
  const GfAxis named = { NULL, GF_SCALE_CATEGORY, names, 4 }, deviance = { "Deviance" };
  GfPlot *plot = start ("bars", lying ? &deviance : &named, lying ? &named : &deviance);

  for (guint lane = 0; lane < 2; lane++)
    gf_plot_add (plot, &(GfMark){ lying ? GF_MARK_ROW_BARS : GF_MARK_BARS, gf_colour_series (lane),
                                  lane ? "BIC" : "AIC", 4, lying ? size : at, lying ? at : size,
                                  .texts = texts, .lane = lane, .n_lanes = 2 });
  return plot;
}

static GfPlot *
sample_rootogram (void)
{
  GfPlot *plot =
      start ("rootogram", &(GfAxis){ "Count", GF_SCALE_WHOLE }, &(GfAxis){ "Frequency" });
  double x[12], top[12], foot[12];

  for (int i = 0; i < 12; i++)
    {
      x[i] = i;
      top[i] = 280 * exp (-0.5 * i);
      foot[i] = 2 * noise (4, i);
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_BARS, GF_COLOUR_DATA, "Observed", 12, x, top, .y2 = foot });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_ACCENT, "Expected", 12, x, top });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_ACCENT, "Expected", 12, x, top });
  return plot;
}

static GfPlot *
sample_panels (guint n_panels, gboolean own_axes)
{
  GfPlot *plot = start ("panels", &(GfAxis){ "Fitted value" }, &(GfAxis){ "Pearson residual" });

  gf_plot_add_rule (plot, GF_Y, 60, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
  for (guint i = 0; i < n_panels; i++)
    {
      gboolean named = own_axes && i == 1;

      gf_plot_add_panel (plot, own_axes ? NULL : names[i]);
      if (own_axes)
        gf_plot_set_axis (
            plot, GF_X,
            &(GfAxis){ names[i], named ? GF_SCALE_CATEGORY : GF_SCALE_NUMBER, names + 8, 3 });
      add_cloud (plot, 100, 3,
                 (GfPoints){ .x.codes = named, .colour = own_axes ? 0 : gf_colour_series (i) });
    }
  return plot;
}

static GfPlot *
sample_named_panels (void)
{
  GfPlot *plot =
      start ("named", &(GfAxis){ "Estimate" }, &(GfAxis){ NULL, GF_SCALE_CATEGORY, names + 3, 9 });

  for (guint i = 0; i < 11; i++)
    {
      gf_plot_add_panel (plot, names[i]);
      gf_plot_set_axis (plot, GF_X, &(GfAxis){ NULL });
      gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, .n = 2, .x = (double[]){ 0, i + 1 },
                                    .y = (double[]){ 0, 8 } });
    }
  return plot;
}

static GfPlot *
sample_points (const GfAxis *x, guint n_levels, GfPoints points)
{
  GfPlot *plot = start ("points", x, &(GfAxis){ names[2] });

  gf_plot_set_legend_title (plot, "weight");
  add_cloud (plot, 150, n_levels, points);
  return plot;
}

GPtrArray *
gf_samples_new (void)
{
  GPtrArray *plots = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_plot_unref);

  g_ptr_array_add (plots, gf_sample_cloud_new (189, 0));
  g_ptr_array_add (plots, gf_sample_cloud_new (189, 3));
  g_ptr_array_add (plots, gf_sample_cloud_new (189, 12));
  g_ptr_array_add (plots, sample_density ());
  g_ptr_array_add (plots, sample_forest (7, 1));
  g_ptr_array_add (plots, sample_forest (5, 5));
  g_ptr_array_add (plots, sample_bars (FALSE));
  g_ptr_array_add (plots, sample_bars (TRUE));
  g_ptr_array_add (plots, sample_rootogram ());
  g_ptr_array_add (plots, sample_named_panels ());
  g_ptr_array_add (plots, sample_panels (5, FALSE));
  g_ptr_array_add (plots, sample_panels (4, TRUE));
  g_ptr_array_add (plots, sample_points (&(GfAxis){ "visit", GF_SCALE_DATE }, 0,
                                         (GfPoints){ .shade.by_row = TRUE, .spikes = TRUE }));
  g_ptr_array_add (plots, sample_points (&(GfAxis){ "group", GF_SCALE_CATEGORY, names, 12 }, 12,
                                         (GfPoints){ .x.codes = TRUE }));
  return plots;
}
