core_sources += files(
  'gf-coefficients-view.c',
  'gf-distribution-plots.c',
  'gf-distribution-views.c',
  'gf-equation.c',
  'gf-fit-views.c',
  'gf-groups-view.c',
  'gf-measures-view.c',
  'gf-model-views.c',
  'gf-accuracy-views.c',
  'gf-predictor-views.c',
  'gf-tests-view.c',
  'gf-verdict-view.c',
)
