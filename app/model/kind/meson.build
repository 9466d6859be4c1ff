core_sources += files(
  'gf-grouped-effects.c',
  'gf-grouped-findings.c',
  'gf-grouped-variance.c',
  'gf-grouped.c',
  'gf-held.c',
  'gf-kind.c',
  'gf-nonlinear.c',
  'gf-regression-findings.c',
  'gf-regression-summary.c',
  'gf-regression-variance.c',
  'gf-regression.c',
)
