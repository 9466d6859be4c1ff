/* Any two columns against each other, coloured by a third, with their correlation. */
#include "assess/effects/gf-correlation.h"
#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/data/gf-data-views.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_CATEGORIES 60
#define MOST_TRIED 50
#define ROWS_TRIED 200

static const GfParam param_x = {
  .id = "scatter-x",
  .title = N_ ("Across"),
  .help = N_ ("The column on the horizontal axis of the scatter plot"),
  .type = GF_PARAM_TEXT,
};

static const GfParam param_y = {
  .id = "scatter-y",
  .title = N_ ("Up"),
  .help = N_ ("The column on the vertical axis of the scatter plot"),
  .type = GF_PARAM_TEXT,
};

static const GfParam param_colour = {
  .id = "scatter-colour",
  .title = N_ ("Colour"),
  .help = N_ ("The column that colours the points of the scatter plot"),
  .type = GF_PARAM_TEXT,
};

static gboolean
suits_axis (const GfColumn *column)
{
  return gf_column_get_n_levels (column) <= MOST_CATEGORIES
         && gf_column_check_usable (column, NULL);
}

static gboolean
suits_colour (const GfColumn *column)
{
  return gf_column_get_n_levels (column) <= GF_N_SERIES && gf_column_check_usable (column, NULL);
}

/* By its first rows: 3 for a measurement, 2 for a few numbers, 1 for categories or row numbers. */
static int
rate_column (const GfColumn *column)
{
  const double *values = gf_column_get_numbers (column);
  gsize n_rows = MIN (gf_column_get_n_rows (column), ROWS_TRIED);
  double least = HUGE_VAL, most = -HUGE_VAL;
  gboolean counts_rows = TRUE, fractions = FALSE;

  if (!suits_axis (column) || values == NULL)
    return suits_axis (column);
  for (gsize row = 0; row < n_rows; row++)
    {
      least = fmin (least, values[row]);
      most = fmax (most, values[row]);
      fractions |= values[row] > floor (values[row]);
      counts_rows &= values[row] == values[0] + (double) row && values[0] <= 1;
    }
  if (counts_rows || !(least < most))
    return 1;
  return fractions || most - least > 8 ? 3 : 2;
}

static GfColumn *
pick_column (const GfTable *table, const GfColumn *taken)
{
  GfColumn *best = NULL;
  int best_rating = 0;

  for (guint i = 0; i < MIN (gf_table_get_n_columns (table), MOST_TRIED) && best_rating < 3; i++)
    {
      GfColumn *column = gf_table_get_column (table, i);
      int rating = column != taken ? rate_column (column) : 0;

      if (rating > best_rating)
        {
          best = column;
          best_rating = rating;
        }
    }
  return best;
}

/* A column that has gone, or no longer suits, counts as not chosen. */
static GfColumn *
get_chosen (const GfViewContext *context, const GfParam *param,
            gboolean (*suits) (const GfColumn *))
{
  const char *name = gf_options_get_text (context->options, param);
  GfColumn *column =
      name != NULL && *name != '\0' ? gf_table_find (context->table, name, NULL) : NULL;

  return column != NULL && suits (column) ? column : NULL;
}

static char *
describe_correlation (GfCorrelation c)
{
  if (isnan (c.p))
    return g_strdup (_ ("There is no correlation to give: it takes four or more rows, and values "
                        "that vary in both columns."));
  return g_strdup_printf (
      /* Translators: r, the two ends of its interval, “p = 0.03”, and a count of four or more. */
      ngettext ("Correlation r = %s (95%% interval %s to %s), %s, from %s row.",
                "Correlation r = %s (95%% interval %s to %s), %s, from %s rows.", c.n),
      gf_format_fixed (c.r, 3).text, gf_format_fixed (c.lower, 3).text,
      gf_format_fixed (c.upper, 3).text, gf_format_p_clause (c.p).text,
      gf_format_count ((double) c.n).text);
}

static GfScale
get_scale (const GfColumn *column)
{
  if (gf_column_get_type (column) == GF_COLUMN_CATEGORY)
    return GF_SCALE_CATEGORY;
  if (gf_column_get_type (column) == GF_COLUMN_DATE)
    return GF_SCALE_DATE;
  return gf_column_get_summary (column)->whole ? GF_SCALE_WHOLE : GF_SCALE_NUMBER;
}

static GfValues
get_values (const GfColumn *column)
{
  return (GfValues){ gf_column_get_bytes (column),
                     gf_column_get_type (column) == GF_COLUMN_CATEGORY, .by_row = TRUE };
}

static void
set_axis (GfPlot *plot, GfDirection direction, const GfColumn *column)
{
  g_autofree char *title = gf_column_dup_title (column);

  gf_plot_set_axis (plot, direction,
                    &(GfAxis){ title, get_scale (column), gf_column_get_levels (column),
                               gf_column_get_n_levels (column) });
}

/* A few whole numbers, such as 0 and 1, are told apart by colours and not by a ramp. */
static GfColumn *
make_shade (GfColumn *column, GError **error)
{
  const GfColumnSummary *summary = gf_column_get_summary (column);

  return summary->whole && summary->n_distinct <= 6 ? gf_column_new_as_categories (column, error)
                                                    : gf_column_ref (column);
}

static GfPlot *
draw_scatter (const GfColumn *x, const GfColumn *y, const GfColumn *shade, const GfSample *sample)
{
  g_autofree char *across = gf_column_dup_title (x), *up = gf_column_dup_title (y);
  g_autofree char *legend = shade != NULL ? gf_column_dup_title (shade) : NULL;
  g_autofree char *title =
      /* Translators: the columns on the vertical and the horizontal axis. */
      g_strdup_printf (_ ("%s against %s"), up, across);
  g_autofree char *description =
      /* Translators: the columns on the vertical and the horizontal axis. */
      g_strdup_printf (_ ("A scatter plot of “%s” against “%s”, with a point for each row."), up,
                       across);
  g_autofree char *subject = g_strjoin ("~", gf_column_get_name (y), gf_column_get_name (x),
                                        shade != NULL ? gf_column_get_name (shade) : NULL, NULL);
  GfPlot *plot = gf_plot_new ("scatter", title, description);
  GfPoints points = { .x = get_values (x),
                      .y = get_values (y),
                      .rows = gf_sample_get_bytes (sample) };

  gf_plot_set_subject (plot, subject);
  set_axis (plot, GF_X, x);
  set_axis (plot, GF_Y, y);
  if (shade != NULL)
    {
      points.shade = get_values (shade);
      points.names = gf_column_get_levels (shade);
      points.n_names = gf_column_get_n_levels (shade);
      points.shade_scale = get_scale (shade);
      gf_plot_set_legend_title (plot, legend);
    }
  gf_plot_add_points (plot, &points);

  if (gf_column_get_numbers (x) != NULL && gf_column_get_numbers (y) != NULL)
    {
      g_autofree char *caption = describe_correlation (
          gf_correlation_of (gf_column_get_numbers (x), gf_column_get_numbers (y), sample));

      gf_plot_set_caption (plot, caption);
    }
  return plot;
}

static void
add_picker (GfNode *figure, const GfTable *table, const GfParam *param, const GfColumn *chosen,
            gboolean (*suits) (const GfColumn *))
{
  GfNode *control =
      gf_node_add_control (figure, param, chosen != NULL ? gf_column_get_name (chosen) : "");

  if (param == &param_colour)
    gf_node_add_choice (control, "", _ ("None"));
  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    if (suits (gf_table_get_column (table, i)))
      gf_node_add_choice (control, gf_column_get_name (gf_table_get_column (table, i)), NULL);
}

static GfNode *
build_scatter (const GfViewContext *context, GError **error)
{
  GfColumn *x = get_chosen (context, &param_x, suits_axis);
  GfColumn *y = get_chosen (context, &param_y, suits_axis);
  GfColumn *colour = get_chosen (context, &param_colour, suits_colour);
  g_autoptr (GfColumn) shade = NULL;
  g_autoptr (GfSample) sample = NULL;
  GfNode *block, *figure;

  if (context->audience != GF_AUDIENCE_WINDOW && context->audience != GF_AUDIENCE_REPORT)
    return NULL;
  x = x != NULL ? x : pick_column (context->table, y);
  y = y != NULL ? y : pick_column (context->table, x);
  if (x == NULL || y == NULL)
    return NULL;

  sample = gf_sample_new (context->table, NULL, 0, context->where, context->excluded,
                          context->progress, error);
  if (sample == NULL || (colour != NULL && (shade = make_shade (colour, error)) == NULL))
    return NULL;

  block = gf_node_new (NULL, NULL);
  figure = gf_node_add_figure (block, draw_scatter (x, y, shade, sample));
  if (context->audience == GF_AUDIENCE_WINDOW)
    {
      add_picker (figure, context->table, &param_x, x, suits_axis);
      add_picker (figure, context->table, &param_y, y, suits_axis);
      add_picker (figure, context->table, &param_colour, colour, suits_colour);
    }
  return block;
}

const GfView gf_view_scatter = {
  .id = "scatter",
  .title = N_ ("Scatter plot"),
  .plots = (const char *const[]){ "scatter", NULL },
  .params = (const GfParam *const[]){ &param_x, &param_y, &param_colour, NULL },
  .quick = TRUE,
  .build = build_scatter,
};
