core_sources += files(
  'gf-barrier.c',
  'gf-firth.c',
  'gf-likelihood-pass.c',
  'gf-likelihood-search.c',
  'gf-likelihood.c',
  'gf-separation.c',
)
