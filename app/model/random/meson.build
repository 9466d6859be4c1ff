core_sources += files(
  'gf-blocked.c',
  'gf-grouping.c',
  'gf-groups.c',
  'gf-laplace.c',
  'gf-marginal-information.c',
  'gf-marginal-search.c',
  'gf-marginal-slopes.c',
  'gf-marginal.c',
  'gf-quadrature-groups.c',
  'gf-quadrature.c',
)
