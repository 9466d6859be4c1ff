core_sources += files(
  'gf-autoregression.c',
  'gf-series.c',
  'gf-barrier.c',
  'gf-firth.c',
  'gf-likelihood-pass.c',
  'gf-likelihood-search.c',
  'gf-likelihood.c',
  'gf-separation.c',
)
