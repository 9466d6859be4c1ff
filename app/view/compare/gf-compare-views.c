#include "view/compare/gf-compare-private.h"
#include "view/gf-survival-view.h"

#include "view/curve/gf-curve-views.h"

const GfView *const gf_compare_views[] = {
  &gf_view_search,
  &gf_view_search_optimism,
  &gf_view_compare_summary,
  &gf_view_compare_agreement,
  &gf_view_compare_leader,
  &gf_view_group_differences,
  &gf_view_add_models,
  &gf_view_compare_measures,
  &gf_view_comparisons,
  &gf_view_cross_validation,
  &gf_view_holdout,
  &gf_view_compare_survival,
  &gf_view_compare_curves,
  &gf_view_compare_risks,
  &gf_view_compare_effects,
  &gf_view_compare_coefficients,
  &gf_view_compare_residuals,
  NULL,
};
