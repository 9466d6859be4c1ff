core_sources += files(
  'gf-dependence-plots.c',
  'gf-diagnostics-views.c',
  'gf-finding-plots-view.c',
  'gf-findings-view.c',
  'gf-remedy-path-view.c',
  'gf-left-out-view.c',
  'gf-leverage-view.c',
  'gf-marks.c',
  'gf-observations.c',
  'gf-residual-plots.c',
  'gf-residuals-view.c',
  'gf-shape-plots.c',
)
