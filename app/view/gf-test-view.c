#include "view/gf-test-view.h"

#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_POINTS 160
#define EDGE_TAIL 0.0005
#define N_BINS 40
#define LEAST_SEEN 0.002 /* The least area that shows. */

/* A statistic further out than this many widths of the curve is shown by an arrow. */
#define MOST_STRETCH 1.2

static int
count_decimals (const GfTestResult *result)
{
  return result->method == GF_METHOD_SHAPIRO_WILK || result->symbol != NULL ? 3 : 2;
}

char *
gf_test_view_dup_clause (const GfTestResult *result)
{
  GString *clause = g_string_new (gf_test_result_get_symbol (result));

  if (!isnan (result->df2))
    g_string_append_printf (clause, "(%.0f, %.0f)", result->df, result->df2);
  else if (!isnan (result->df))
    g_string_append_printf (clause, "(%.0f)", result->df);
  g_string_append_printf (clause, "\u00a0=\u00a0%s, %s",
                          gf_format_fixed (result->statistic, count_decimals (result)).text,
                          gf_format_p_clause (result->p).text);
  if (result->method == GF_METHOD_EXACT || result->method == GF_METHOD_MOMENTS
      || result->method == GF_METHOD_SIMULATION || result->method == GF_METHOD_MIXTURE)
    {
      g_autofree char *method = gf_title_dup_in_sentence (gf_method_get_title (result->method));

      g_string_append_printf (clause, " (%s)", method);
    }
  return g_string_free (clause, FALSE);
}

static GfNode *
add_cell_table (GfNode *parent, const GfTestResult *result, const char *key, const char *name)
{
  GfNode *table = gf_node_add_table (parent, key, _ ("Observed and expected"));

  gf_node_add_column (table, "name", name);
  gf_node_add_column (table, "observed", _ ("Observed"));
  gf_node_add_column (table, "expected", _ ("Expected"));
  gf_node_explain (gf_node_add_column (table, "contribution", _ ("Adds to χ²")),
                   _ ("The row’s share of Pearson’s statistic. Above 4, it is fitted poorly."),
                   _ ("(observed − expected)² / expected"));
  for (const GfTestCell *cell = result->cells; cell < result->cells + result->n_cells; cell++)
    gf_node_add_row (table, NULL, gf_cell_text (cell->name), gf_cell_count (cell->observed),
                     gf_cell_fixed (cell->expected, 2),
                     gf_cell_fixed (gf_test_cell_get_contribution (cell), 2));
  return table;
}

static GfPlot *
draw_cells (const GfTestResult *result, const char *name, GfColour colour)
{
  gsize n = result->n_cells;
  g_autofree const char **names = g_new (const char *, n);
  g_autofree double *places = g_new (double, 3 * n);
  double *observed = places + n, *expected = observed + n;
  GfPlot *plot =
      gf_plot_new (GF_CELLS_PLOT, _ ("Observed and expected"),
                   _ ("Bars of the observed frequencies, with a dot at each expected one."));

  for (gsize i = 0; i < n; i++)
    {
      names[i] = result->cells[i].name;
      places[i] = (double) i;
      observed[i] = result->cells[i].observed;
      expected[i] = result->cells[i].expected;
    }
  gf_plot_set_caption (plot, _ ("In a good fit, each bar ends near its dot."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ name, GF_SCALE_CATEGORY, names, n });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Observations") });
  gf_plot_add (plot, &(GfMark){ GF_MARK_BARS, GF_COLOUR_NEUTRAL, _ ("Observed"), n, places,
                                observed, .look = GF_LOOK_FAINT });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, colour, _ ("Expected"), n, places, expected });
  return plot;
}

GfNode *
gf_test_view_cells_new (const GfViewContext *context, const GfTestResult *result,
                        gboolean with_plot)
{
  const char *name = gf_model_get_response_name (context->model->fit);
  GfNode *node = gf_node_new (NULL, NULL), *grid = gf_node_add_grid (node);

  add_cell_table (grid, result, NULL, name);
  if (with_plot)
    gf_node_add_figure (grid, draw_cells (result, name, gf_colour_series (context->model->slot)));
  return node;
}

GfNode *
gf_test_view_fields_new (const GfTestResult *result, const char *key)
{
  GfNode *node = gf_node_new (NULL, NULL);
  GfNode *fields = gf_node_add_fields (node, key, NULL);
  gboolean two_df = !isnan (result->df2);

  gf_node_add_field (fields, "statistic", _ ("Statistic"), gf_cell_fixed (result->statistic, 3));
  if (!isnan (result->df))
    gf_node_add_field (fields, "df", two_df ? NULL : _ ("Degrees of freedom"),
                       gf_cell_count (result->df));
  if (two_df)
    {
      g_autofree char *both = g_strdup_printf (_ ("%s and %s"), gf_format_count (result->df).text,
                                               gf_format_count (result->df2).text);

      gf_node_add_field (fields, "df2", NULL, gf_cell_count (result->df2));
      gf_node_add_field (fields, NULL, _ ("Degrees of freedom"), gf_cell_text (both));
    }
  gf_node_explain (gf_node_add_field (fields, "p", _ ("p-value"), gf_cell_p_value (result->p)),
                   _ ("The chance of a statistic at least this extreme if the hypothesis under "
                      "test were true. It is not the chance that the hypothesis is true."),
                   NULL);
  gf_node_add_field (
      fields, "method", _ ("Method"),
      gf_cell_named (gf_method_get_id (result->method), gf_method_get_title (result->method)));
  if (result->cells != NULL)
    gf_node_hide (add_cell_table (gf_node_add_section (node, key, NULL), result, "cells", NULL));
  if (result->reason != NULL)
    {
      gf_node_add_field (fields, "reason", NULL, gf_cell_text (result->reason));
      gf_node_add_note (fields, "%s", result->reason);
    }
  return node;
}

/* Adds the density between two values as a mark like @style. */
static void
add_density (GfPlot *plot, const GfTestResult *result, double from, double to, double ceiling,
             GfMark style)
{
  double x[N_POINTS], y[N_POINTS];

  if (!(from < to))
    return;
  for (int i = 0; i < N_POINTS; i++)
    {
      x[i] = from + (to - from) * i / (N_POINTS - 1);
      y[i] = fmin (gf_test_result_get_density (result, x[i]), ceiling);
    }
  style.n = N_POINTS;
  style.x = x;
  style.y = y;
  gf_plot_add (plot, &style);
}

/* On one degree of freedom the density has no top, so its first sliver is left out. */
static double
find_peak (const GfTestResult *result, double from, double to)
{
  double peak = 0;

  for (int i = 1; i < N_BINS; i++)
    peak = fmax (peak, gf_test_result_get_density (result, from + (to - from) * i / N_BINS));
  return peak > 0 ? peak : 1;
}

static char *
dup_axis_label (const GfTestResult *result)
{
  GfText df = gf_format_count (result->df);

  switch (result->method)
    {
    case GF_METHOD_CHI_SQUARE:
      return g_strdup_printf (_ ("Chi-square on %s df"), df.text);
    case GF_METHOD_F:
      /* Translators: two counts. */
      return g_strdup_printf (_ ("F on %s and %s df"), df.text, gf_format_count (result->df2).text);
    case GF_METHOD_NORMAL:
      return g_strdup (_ ("z score"));
    default:
      /* Translators: %s is how the p-value was found, such as "Simulation". */
      return g_strdup_printf (_ ("Statistic (%s)"), gf_method_get_title (result->method));
    }
}

/* Marks the statistic and returns the range of the axis, which reaches it unless it is far out. */
static GfAxis
mark_statistic (GfPlot *plot, const GfTestResult *result, double from, double to, double peak)
{
  double width = to - from, x = result->statistic, margin = 0.06 * width;
  GfAxis axis = { .from = from, .to = to, .fixed = TRUE };
  GfText value = gf_format_fixed (x, count_decimals (result));
  g_autofree char *text = NULL;

  if (x < to + MOST_STRETCH * width && x > from - MOST_STRETCH * width)
    {
      text = g_strdup_printf (_ ("Observed: %s"), value.text);
      gf_plot_add_rule (plot, GF_X, x, GF_COLOUR_INK, GF_LOOK_SOLID, text);
      axis.from = x < from && from != 0 ? x - margin : from;
      axis.to = fmax (to, x + margin);
      return axis;
    }

  double edge = x > to ? to + width / 2 : from - width / 2;
  double start = x > to ? to : from, height = peak / 3;

  text = g_strdup_printf (_ ("Observed: %s\n(off the scale)"), value.text);
  gf_plot_add (plot, &(GfMark){ GF_MARK_INTERVALS, GF_COLOUR_INK, .n = 1, .x = &start, .y = &height,
                                .x2 = &(double){ copysign (INFINITY, edge - start) } });
  gf_plot_add (plot, &(GfMark){ GF_MARK_TEXT, GF_COLOUR_INK, .n = 1, .x = &edge, .y = &height,
                                .look = GF_LOOK_ABOVE, .texts = (const char *[]){ text } });
  axis.from = fmin (from, edge);
  axis.to = fmax (to, edge);
  return axis;
}

/* Nothing but the p-value is shaded, so that nothing else can be taken for it. */
static void
add_curve (GfPlot *plot, const GfTestResult *result, double from, double to, double ceiling)
{
  const GfMark tail = { GF_MARK_BAND, GF_COLOUR_ACCENT, .look = GF_LOOK_STRONG };
  gboolean two_sided = result->method == GF_METHOD_NORMAL;
  double start = two_sided ? fabs (result->statistic) : fmax (result->statistic, from);

  add_density (plot, result, start, to, ceiling, tail);
  if (two_sided)
    add_density (plot, result, from, -start, ceiling, tail);
  add_density (plot, result, from, to, 2 * ceiling, (GfMark){ GF_MARK_LINE, GF_COLOUR_ACCENT });
}

GfPlot *
gf_test_view_plot_new (const GfTestResult *result, double level, const char *id, const char *title)
{
  gboolean two_sided = result->method == GF_METHOD_NORMAL;
  g_autofree char *clause = NULL, *description = NULL, *label = NULL, *limit = NULL;
  double critical, from, to, peak;
  GfPlot *plot;
  GfAxis axis;

  if (!gf_test_result_has_reference (result))
    return NULL;
  critical = gf_test_result_get_quantile (result, (1 - level) / (two_sided ? 2 : 1));
  from = gf_test_result_get_quantile (result, 1 - EDGE_TAIL);
  to = gf_test_result_get_quantile (result, (1 - level) / 25);
  to = fmin (to, critical + 1.5 * (critical - from));
  if (two_sided)
    from = -(to += 0.5);
  else if (from < to / 4)
    from = 0;
  if (!(to > from))
    to = from + 1;
  peak = find_peak (result, from, to);

  clause = gf_test_view_dup_clause (result);
  /* Translators: %s is a test's result, such as "χ²(5) = 23.18, p < 0.001". */
  description = g_strdup_printf (_ ("The values that chance alone would give, with the observed "
                                    "statistic marked: %s."),
                                 clause);
  plot = gf_plot_new (id, title, description);
  gf_plot_set_aspect (plot, 2.3);
  gf_plot_set_subject (plot, title);
  gf_plot_set_caption (plot,
                       result->p < LEAST_SEEN
                           ? _ ("The curve shows what chance alone would give. The p-value is its "
                                "area beyond the observed value, which is too small to see.")
                           : _ ("The curve shows what chance alone would give. The shaded area "
                                "beyond the observed value is the p-value."));

  /* Translators: the critical value of a test, as in "5% limit: 15.51". */
  limit = g_strdup_printf (_ ("%s limit: %s"), gf_format_percent (1 - level).text,
                           gf_format_fixed (critical, count_decimals (result)).text);
  gf_plot_add_rule (plot, GF_X, critical, GF_COLOUR_WARNING, GF_LOOK_DASHED, limit);
  if (two_sided)
    gf_plot_add_rule (plot, GF_X, -critical, GF_COLOUR_WARNING, GF_LOOK_DASHED, NULL);

  axis = mark_statistic (plot, result, from, to, peak);
  add_curve (plot, result, axis.from, axis.to, 1.25 * peak);
  axis.label = label = dup_axis_label (result);
  gf_plot_set_axis (plot, GF_X, &axis);
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ .to = 1.25 * peak, .fixed = TRUE, .hidden = TRUE });
  return plot;
}
