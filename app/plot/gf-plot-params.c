/* The settings of a plot, as options. */
#include "plot/gf-plot-settings.h"

#include <glib/gi18n.h>

static const GfChoice gridlines[] = {
  { "both", N_ ("Both ways") },
  { "horizontal", N_ ("Horizontal") },
  { "vertical", N_ ("Vertical") },
  { "none", N_ ("No gridlines") },
  { NULL },
};

static const GfChoice points[] = {
  { "normal", N_ ("Normal size") }, { "small", N_ ("Small") },    { "large", N_ ("Large") },
  { "hollow", N_ ("Hollow") },      { "none", N_ ("No points") }, { NULL },
};

/* In the order of GfLegendPlace. */
static const GfChoice legend_places[] = {
  { "above", N_ ("Above the plot") },
  { "below", N_ ("Below the plot") },
  { "right", N_ ("At the right") },
  { "top-left", N_ ("Top left corner") },
  { "top-right", N_ ("Top right corner") },
  { "bottom-left", N_ ("Bottom left corner") },
  { "bottom-right", N_ ("Bottom right corner") },
  { "none", N_ ("No legend") },
  { NULL },
};

static const GfChoice letters[] = {
  { "lower", N_ ("(a), (b), (c)") },
  { "upper", N_ ("A, B, C") },
  { NULL },
};

const GfParam gf_param_plot_title = {
  .id = "plot-title",
  .title = N_ ("Title"),
  .help = N_ ("The title of a plot; empty for none"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_plot_footnote = {
  .id = "plot-footnote",
  .title = N_ ("Footnote"),
  .help = N_ ("The small print under a plot; empty for none"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_plot_gridlines = {
  .id = "plot-gridlines",
  .title = N_ ("Gridlines"),
  .help = N_ ("Which gridlines a plot has"),
  .type = GF_PARAM_CHOICE,
  .fallback = "both",
  .choices = gridlines,
};

const GfParam gf_param_plot_points = {
  .id = "plot-points",
  .title = N_ ("Points"),
  .help = N_ ("How a plot shows the rows of the data"),
  .type = GF_PARAM_CHOICE,
  .fallback = "normal",
  .choices = points,
};

const GfParam gf_param_plot_legend = {
  .id = "plot-legend",
  .title = N_ ("Legend"),
  .help = N_ ("Where a plot’s legend goes"),
  .type = GF_PARAM_CHOICE,
  .fallback = "above",
  .choices = legend_places,
};

const GfParam gf_param_plot_legend_title = {
  .id = "plot-legend-title",
  .title = N_ ("Legend title"),
  .help = N_ ("The title of a plot’s legend; empty for none"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_plot_legend_labels = {
  .id = "plot-legend-labels",
  .title = N_ ("Legend entries"),
  .help = N_ ("Entries of the legend, each followed by its new text"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_plot_letters = {
  .id = "plot-letters",
  .title = N_ ("Letters"),
  .help = N_ ("How the plots of a figure are lettered"),
  .type = GF_PARAM_CHOICE,
  .fallback = "lower",
  .choices = letters,
};

const GfParam gf_param_plot_columns = {
  .id = "plot-columns",
  .title = N_ ("Plots across"),
  .help = N_ ("How many plots of a figure go side by side"),
  .type = GF_PARAM_INTEGER,
  .minimum = 1,
  .maximum = 6,
  .step = 1,
};

const GfAxisParams gf_axis_params[] = {
  [GF_X] = {
    { "plot-x-label", N_ ("Horizontal axis"), N_ ("The label of a plot’s horizontal axis"), GF_PARAM_TEXT },
    {
      { "plot-x-min", N_ ("From"), N_ ("Where the horizontal axis starts"), GF_PARAM_TEXT },
      { "plot-x-max", N_ ("To"), N_ ("Where the horizontal axis ends"), GF_PARAM_TEXT },
    },
    { "plot-x-log", N_ ("Log scale"), N_ ("Make the horizontal axis logarithmic"), GF_PARAM_FLAG },
  },
  [GF_Y] = {
    { "plot-y-label", N_ ("Vertical axis"), N_ ("The label of a plot’s vertical axis"), GF_PARAM_TEXT },
    {
      { "plot-y-min", N_ ("From"), N_ ("Where the vertical axis starts"), GF_PARAM_TEXT },
      { "plot-y-max", N_ ("To"), N_ ("Where the vertical axis ends"), GF_PARAM_TEXT },
    },
    { "plot-y-log", N_ ("Log scale"), N_ ("Make the vertical axis logarithmic"), GF_PARAM_FLAG },
  },
};

const GfParam *const gf_plot_settings[] = {
  &gf_param_plot_title,
  &gf_axis_params[GF_X].label,
  &gf_axis_params[GF_X].limits[0],
  &gf_axis_params[GF_X].limits[1],
  &gf_axis_params[GF_X].logarithmic,
  &gf_axis_params[GF_Y].label,
  &gf_axis_params[GF_Y].limits[0],
  &gf_axis_params[GF_Y].limits[1],
  &gf_axis_params[GF_Y].logarithmic,
  &gf_param_plot_legend,
  &gf_param_plot_legend_title,
  &gf_param_plot_legend_labels,
  &gf_param_plot_gridlines,
  &gf_param_plot_points,
  &gf_param_plot_footnote,
  &gf_param_plot_letters,
  &gf_param_plot_columns,
  NULL,
};
