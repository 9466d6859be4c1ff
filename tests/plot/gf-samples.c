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

/* Means with error bars for two groups, and a curve through each. */
GfPlot *
gf_sample_doses_new (void)
{
  static const double doses[] = { 0, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100 };
  GfPlot *plot = start ("doses", &(GfAxis){ "Dose (mg/kg)", .logarithmic = TRUE },
                        &(GfAxis){ "Response", GF_SCALE_PERCENT });
  const gsize n = G_N_ELEMENTS (doses);

  for (guint group = 0; group < 2; group++)
    {
      GfColour colour = gf_colour_series (group);
      double x[N], y[N], low[N], high[N];

      for (int i = 0; i < N; i++)
        {
          x[i] = i > 0 ? 100 * pow (0.87, N - 1 - i) : 0;
          y[i] = x[i] / (x[i] + 0.5 + 4 * group);
        }
      gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, names[group], N, x, y });
      for (gsize i = 0; i < n; i++)
        {
          y[i] = doses[i] / (doses[i] + 0.5 + 4 * group) + 0.02 * noise (group, i);
          low[i] = y[i] - 0.05;
          high[i] = y[i] + 0.05;
        }
      gf_plot_add (plot, &(GfMark){ GF_MARK_INTERVALS, colour, NULL, n, doses, low, .y2 = high,
                                    .lane = group, .n_lanes = 2 });
      gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, colour, names[group], n, doses, y, .lane = group,
                                    .n_lanes = 2 });
    }
  return plot;
}

static GfPlot *
sample_log_forest (void)
{
  const double x[] = { (double) NAN, 1, 3.53, 2.39, 0.86, 0.2, 40 }, y[] = { 0, 1, 2, 3, 4, 5, 6 };
  const double low[] = { (double) NAN, 1, 1.26, 1.01, 0.75, 0, 5.1 };
  const double high[] = { (double) NAN, 1, 9.9, 5.64, 0.98, 1.4, HUGE_VAL };
  GfPlot *plot =
      start ("log-forest", &(GfAxis){ "Odds ratio", .logarithmic = TRUE },
             &(GfAxis){ NULL, GF_SCALE_CATEGORY,
                        (const char *[]){ "Race", "white", "black", "other", "Weight", "Visits",
                                          "Hypertension" },
                        7, .headings = (gboolean[7]){ TRUE, [4] = TRUE, TRUE, TRUE },
                        .figures = (const char *[]){ NULL, "Reference", "3.53 (1.26 to 9.90)",
                                                     "2.39 (1.01 to 5.64)", "0.86 (0.75 to 0.98)",
                                                     "0.20 (0 to 1.40)", "40 (5.1 to ∞)" },
                        .figures_title = "OR (95% CI)" });

  gf_plot_add_rule (plot, GF_X, 1, GF_COLOUR_NEUTRAL, 0, NULL);
  gf_plot_add (plot, &(GfMark){ GF_MARK_INTERVALS, GF_COLOUR_INK, NULL, 7, low, y, high });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_INK, NULL, 7, x, y });
  return plot;
}

static GfPlot *
sample_interaction (void)
{
  static const double at[] = { 0, 1, 2 }, means[][3] = { { 44, 24, 25 }, { 28, 29, 19 } };
  static const char *const letters[][3] = { { "a", "b", "b" }, { "b", "ab", "b" } };
  GfPlot *plot = start ("interaction", &(GfAxis){ "tension", GF_SCALE_CATEGORY, names + 8, 3 },
                        &(GfAxis){ "breaks" });

  for (guint lane = 0; lane < 2; lane++)
    {
      const double *y = means[lane];
      const double low[] = { y[0] - 7, y[1] - 7, y[2] - 7 },
                   high[] = { y[0] + 7, y[1] + 7, y[2] + 7 };
      GfMark mark = { GF_MARK_LINE, gf_colour_series (lane), names[lane], 3, at, y, .lane = lane,
                      .n_lanes = 2 };

      gf_plot_add (plot, &mark);
      mark.kind = GF_MARK_DOTS;
      gf_plot_add (plot, &mark);
      gf_plot_add (plot, &(GfMark){ GF_MARK_INTERVALS, mark.colour, NULL, 3, at, low, .y2 = high,
                                    .lane = lane, .n_lanes = 2 });
      gf_plot_add (plot,
                   &(GfMark){ GF_MARK_TEXT, GF_COLOUR_INK, NULL, 3, at, high, .look = GF_LOOK_ABOVE,
                              .texts = letters[lane], .lane = lane, .n_lanes = 2 });
    }
  return plot;
}

static GfPlot *
sample_stacked_areas (void)
{
  GfPlot *plot = start ("areas", &(GfAxis){ "age" },
                        &(GfAxis){ "Probability", GF_SCALE_PERCENT, .to = 1, .fixed = TRUE });
  double x[N], y[N];

  for (int level = 0; level < 4; level++)
    {
      for (int i = 0; i < N; i++)
        {
          x[i] = 20 + i;
          y[i] = (level < 3 ? 1 / (1 + exp (0.06 * i - 1.2 * level - 0.5)) : 1)
                 - (level > 0 ? 1 / (1 + exp (0.06 * i - 1.2 * level + 0.7)) : 0);
        }
      gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, gf_colour_ramp (level / 3.0), names[level + 8], N,
                                    x, y, .look = GF_LOOK_STACKED });
    }
  return plot;
}

/* Passengers of the Titanic, by class and fate. */
GfPlot *
gf_sample_mosaic_new (void)
{
  GfPlot *plot = gf_plot_new ("mosaic", "Survival by class", "A sample.");

  gf_plot_add_mosaic (
      plot,
      &(GfAxis){ "Class", .names = (const char *[]){ "1st", "2nd", "3rd", "Crew" }, .n_names = 4 },
      &(GfAxis){ "Survived", .names = (const char *[]){ "No", "Yes" }, .n_names = 2 },
      (double[]){ 122, 203, 167, 118, 528, 178, 673, 212 }, NULL);
  return plot;
}

GfPlot *
gf_sample_steps_new (void)
{
  static const double x[] = { 0, 9, 13, 18, 23, 31, 34, 48, 60 };
  static const double y[] = { 1, 0.91, 0.82, 0.72, 0.61, 0.49, 0.37, 0.18, 0.18 };
  static const double low[] = { 1, 0.75, 0.62, 0.49, 0.38, 0.25, 0.15, 0.04, 0.04 };
  static const double high[] = { 1, 1, 1, 1, 1, 0.95, 0.88, 0.85, 0.85 };
  GfPlot *plot = start ("steps", &(GfAxis){ "Weeks" },
                        &(GfAxis){ "Surviving", GF_SCALE_PERCENT, .to = 1, .fixed = TRUE });

  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, GF_COLOUR_SERIES, "Kaplan-Meier", 9, x, low,
                                .y2 = high, .look = GF_LOOK_STEPS });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_SERIES, "Kaplan-Meier", 9, x, y,
                                .look = GF_LOOK_STEPS });
  gf_plot_add (plot,
               &(GfMark){ GF_MARK_DOTS, GF_COLOUR_SERIES, "Censored", 3, (double[]){ 15, 28, 45 },
                          (double[]){ 0.82, 0.61, 0.37 }, .look = GF_LOOK_CROSSES });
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
  g_ptr_array_add (plots, gf_sample_doses_new ());
  g_ptr_array_add (plots, sample_log_forest ());
  g_ptr_array_add (plots, sample_interaction ());
  g_ptr_array_add (plots, sample_stacked_areas ());
  g_ptr_array_add (plots, gf_sample_mosaic_new ());
  g_ptr_array_add (plots, gf_sample_steps_new ());
  return plots;
}
