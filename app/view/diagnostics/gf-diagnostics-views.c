#include "view/diagnostics/gf-diagnostics-private.h"

const GfView *const gf_diagnostics_views[] = {
  &gf_view_diagnosed_model, &gf_view_remedy_path, &gf_view_findings,
  &gf_view_finding_plots,   &gf_view_residuals,   &gf_view_residuals_by_predictor,
  &gf_view_leverage,        &gf_view_left_out,    NULL,
};
