/* Plots for binomial models: one, or several on shared axes in their own colours. Models that were
 * refused or are not binomial are passed over; if none is left, the result is NULL with no error.
 */
#pragma once

#include "assess/fit/gf-risks.h"
#include "view/gf-view.h"

/* Observed against expected events in each Hosmer-Lemeshow group. Reads gf_param_groups. */
GfPlot *gf_decile_plot_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                            GError **error);

/* The share of events against the fitted risk. Reads gf_param_groups and gf_param_level. */
GfPlot *gf_calibration_plot_new (const GfViewContext *context, const GfViewModel *models,
                                 guint n_models, GError **error);

/* For one model, it marks gf_param_cutoff. */
GfPlot *gf_roc_plot_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                         GError **error);

/* Binomial models, each with its risks for rows held out; or for its own, if @risks is NULL. */
typedef struct
{
  const GfViewContext *context;
  const GfViewModel *models;
  guint n_models;
  const GfRisks *const *risks;
} GfRiskSeries;

GfPlot *gf_held_out_calibration_plot_new (const GfRiskSeries *series, const char *id);
GfPlot *gf_held_out_roc_plot_new (const GfRiskSeries *series, const char *id);

/* Observed and expected events in each Hosmer-Lemeshow group. Reads gf_param_groups. */
gboolean gf_risk_groups_add_table (const GfRiskSeries *series, GfNode *parent, GError **error);
