/* The measures, for their registry, and what their formulas share. Each getter gives NAN if the
 * value is undefined or the work has failed. */
#pragma once

#include "assess/fit/gf-measure.h"

/* Keeps @error, which it takes over, unless it only says that some model could not be fitted. */
void gf_measuring_fail (GfMeasuring *self, GError *error);

double gf_measuring_get_null_log_likelihood (GfMeasuring *self);
double gf_measuring_get_null_deviance (GfMeasuring *self);

/* Least squares with one variance and independent rows. */
gboolean gf_measure_applies_to_squares (const GfFit *fit);

extern const GfMeasure gf_measure_r2, gf_measure_r2_adjusted, gf_measure_correlation,
    gf_measure_sigma, gf_measure_rmse, gf_measure_ss_residual, gf_measure_ss_explained,
    gf_measure_ss_total;

extern const GfMeasure gf_measure_r2_deviance, gf_measure_r2_mcfadden, gf_measure_r2_cox_snell,
    gf_measure_r2_nagelkerke, gf_measure_r2_tjur, gf_measure_auc, gf_measure_brier,
    gf_measure_loglik_trials, gf_measure_null_loglik_trials;

extern const GfMeasure gf_measure_loglik, gf_measure_reml_loglik, gf_measure_null_loglik,
    gf_measure_parameters, gf_measure_aic, gf_measure_aicc, gf_measure_bic,
    gf_measure_cross_entropy, gf_measure_deviance, gf_measure_null_deviance, gf_measure_df_residual,
    gf_measure_pearson;

extern const GfMeasure gf_measure_dispersion, gf_measure_theta, gf_measure_shape,
    gf_measure_precision, gf_measure_group_sd, gf_measure_icc, gf_measure_r2_marginal,
    gf_measure_r2_conditional;

extern const GfMeasure gf_measure_scale, gf_measure_phi, gf_measure_tail_df, gf_measure_power,
    gf_measure_lower_cut, gf_measure_upper_cut;

extern const GfMeasure gf_measure_rho, gf_measure_rho_step;
