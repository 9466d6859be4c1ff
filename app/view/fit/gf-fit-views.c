#include "view/fit/gf-fit-views.h"

#include "view/categories/gf-category-views.h"
#include "view/curve/gf-curve-views.h"
#include "view/fit/gf-distribution-views.h"
#include "view/gf-survival-view.h"

/* The page reads from the answer, through the model, to the evidence. */
const GfView *const gf_fit_views[] = {
  &gf_view_heading,
  &gf_view_frequency_offer,
  &gf_view_cross_table,
  &gf_view_verdict,
  &gf_view_headline,
  &gf_view_shares,
  &gf_view_survival,
  &gf_view_distribution,
  &gf_view_distribution_plots,
  &gf_view_fitted,
  &gf_view_coefficients,
  &gf_view_derived_values,
  &gf_view_group_effects,
  &gf_view_fit_tests,
  &gf_view_quantiles,
  &gf_view_classification,
  &gf_view_level_accuracy,
  &gf_view_fit_residuals,
  &gf_view_solutions,
  &gf_view_overall,
  &gf_view_terms,
  &gf_view_measures,
  NULL,
};
