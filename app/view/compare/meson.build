core_sources += files(
  'gf-coefficients-view.c',
  'gf-compare-views.c',
  'gf-add-models-view.c',
  'gf-leader-view.c',
  'gf-compared.c',
  'gf-measures-view.c',
  'gf-pairs-view.c',
  'gf-plots-views.c',
  'gf-search-view.c',
  'gf-subsets-view.c',
  'gf-summary-view.c',
  'gf-validation-view.c',
)
