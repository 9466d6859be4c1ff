core_sources += files(
  'gf-coefficients-view.c',
  'gf-compare-views.c',
  'gf-helpers-view.c',
  'gf-leader-view.c',
  'gf-lineup.c',
  'gf-measures-view.c',
  'gf-pairs-view.c',
  'gf-plots-views.c',
  'gf-summary-view.c',
  'gf-validation-view.c',
)
