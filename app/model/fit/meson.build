core_sources += files(
  'gf-coefficients.c',
  'gf-dependence.c',
  'gf-fit-rows.c',
  'gf-fit.c',
  'gf-pooled.c',
  'gf-predict.c',
  'gf-reduce.c',
  'gf-refit.c',
  'gf-resample.c',
  'gf-suggest.c',
  'gf-variance-error.c',
  'gf-wald.c',
)
