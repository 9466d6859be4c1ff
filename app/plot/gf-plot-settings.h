/* What the user has changed about a plot. Each setting is an option in two ways: under its own id
 * it reaches every plot, as a flag does; and under gf_plot_dup_option_id () it reaches one, which
 * is how an analysis keeps it. A text that is not set is the plot's own; an empty one is left out.
 */
#pragma once

#include "base/gf-options.h"
#include "plot/gf-plot.h"

extern const GfParam gf_param_plot_title;
extern const GfParam gf_param_plot_footnote;
extern const GfParam gf_param_plot_gridlines;
extern const GfParam gf_param_plot_points;
extern const GfParam gf_param_plot_legend;
extern const GfParam gf_param_plot_legend_title;
extern const GfParam gf_param_plot_legend_labels; /* Old and new in turn, quoted as for a shell. */
extern const GfParam gf_param_plot_letters;       /* Of a figure. */
extern const GfParam gf_param_plot_columns;

/* Limits are written as the axis's ticks are: numbers, percentages or ISO dates. */
typedef struct
{
  GfParam label, limits[2], logarithmic;
} GfAxisParams;

extern const GfAxisParams gf_axis_params[2]; /* By GfDirection. */

/* All those above, ended by NULL. */
extern const GfParam *const gf_plot_settings[];

char *gf_plot_dup_option_id (const GfPlot *self, const GfParam *param);

/* What @options ask of this plot, or NULL. */
const char *gf_plot_lookup_setting (const GfPlot *self, const GfOptions *options,
                                    const GfParam *param);

/* What the plot does unasked; NULL where that is the param's own default. */
const char *gf_plot_get_own_setting (const GfPlot *self, const GfParam *param);

/* Whether the setting means anything for this plot. */
gboolean gf_plot_takes_setting (const GfPlot *self, const GfParam *param);

/* Refuses, with GF_ERROR_USAGE, a value in @options that the plot cannot follow. */
gboolean gf_plot_check_setting (const GfPlot *self, const GfOptions *options, const GfParam *param,
                                GError **error);

gboolean gf_plot_has_same_settings (const GfPlot *self, const GfOptions *a, const GfOptions *b);

/* The plot as @options ask for it, passing over what it cannot follow. */
GfPlot *gf_plot_new_adjusted (GfPlot *self, const GfOptions *options);

/* The plot's own texts for its legend's entries, lent. */
GPtrArray *gf_plot_list_legend_labels (const GfPlot *self);

/* Given a value of gf_param_plot_legend_labels, or NULL: what the entry @label is now called, and
 * the value under which it is called @text. */
char *gf_legend_labels_dup_text (const char *value, const char *label);
char *gf_legend_labels_rename (const char *value, const char *label, const char *text);
