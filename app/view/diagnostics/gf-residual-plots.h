/* Residual plots of one model, or of several in panels with shared axes and their own colours.
 * Models that were refused or fit perfectly are passed over; if none is left, the result is NULL
 * with no error. Each plot has a caption on what good looks like. */
#pragma once

#include "plot/gf-plot.h"
#include "view/gf-view.h"

/* The kind of residual that the Diagnostics page plots. */
extern const GfParam gf_param_residuals;

/* Residuals against fitted values, with a smoother. @kind is the id of a kind of residual, or NULL
 * for one that suits the models. Reads gf_param_seed. */
GfPlot *gf_residual_plot_new (const GfViewContext *context, const GfViewModel *models,
                              guint n_models, const char *id, const char *kind, GError **error);

/* A normal Q-Q plot with a band, likewise. By default it shows quantile residuals, or studentized
 * ones for least squares. */
GfPlot *gf_qq_plot_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                        const char *id, const char *kind, GError **error);
