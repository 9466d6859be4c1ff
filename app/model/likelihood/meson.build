core_sources += files(
  'gf-barrier.c',
  'gf-firth.c',
  'gf-grouping.c',
  'gf-likelihood-pass.c',
  'gf-likelihood-search.c',
  'gf-likelihood.c',
  'gf-quadrature.c',
  'gf-separation.c',
)
