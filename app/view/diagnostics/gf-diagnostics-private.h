/* What the views of the Diagnostics page share. */
#pragma once

#include "assess/diagnostics/gf-residual-points.h"
#include "view/diagnostics/gf-residual-plots.h"

extern const GfView gf_view_diagnosed_model, gf_view_findings, gf_view_remedy_path,
    gf_view_finding_plots, gf_view_residuals, gf_view_residuals_by_predictor, gf_view_leverage,
    gf_view_left_out;

/* Whether the reader can see plots, and the model has residuals to put in them. */
gboolean gf_diagnostics_has_plots (const GfViewContext *context);

/* The kind of residual that the user has chosen, or else the one that suits the model. */
const GfResidualKind *gf_diagnostics_get_kind (const GfViewContext *context);

/* A line at 0, and the points of @points against @x, which holds a double for each. */
void gf_diagnostics_add_points (GfPlot *plot, const GfResidualPoints *points, GBytes *x,
                                GfColour colour);

/* The trend of @y along @x: a smooth curve, or where @x has few distinct values, their means. */
void gf_diagnostics_add_trend (GfPlot *plot, const double *x, const double *y, gsize n,
                               GfColour colour, const char *label);

/* The mean of @y at each level of a category, whose @codes are given as doubles. */
void gf_diagnostics_add_level_means (GfPlot *plot, const GfColumn *column, const double *codes,
                                     const double *y, gsize n);

/* Puts a column's values, or the names of its levels, along the horizontal axis. */
void gf_diagnostics_set_column_axis (GfPlot *plot, const GfColumn *column, const char *label);

/* Writes the numbers of up to three rows beside the points with the greatest |@key| above @least.
 */
void gf_diagnostics_name_points (GfPlot *plot, GBytes *rows, const double *x, const double *y,
                                 const double *key, gsize n, double least);

/* Puts fitted values, or probabilities, along the horizontal axis. */
void gf_diagnostics_set_fitted_axis (GfPlot *plot, const GfFit *fit);

/* These draw the context's model. Each is NULL, with no error, if it does not suit the model. */
GfPlot *gf_scale_location_plot_new (const GfViewContext *context, GError **error);
GfPlot *gf_histogram_plot_new (const GfViewContext *context, GError **error);
GfPlot *gf_binned_plot_new (const GfViewContext *context, GError **error);
GfPlot *gf_rootogram_plot_new (const GfViewContext *context, GError **error);
