core_sources += files(
  'gf-prediction-form.c',
  'gf-predictions.c',
  'gf-profiler.c',
)
