core_sources += files(
  'gf-curves-draw.c',
  'gf-curves-histogram.c',
  'gf-curves.c',
  'gf-labels.c',
  'gf-measure-view.c',
  'gf-model-name.c',
  'gf-model-title.c',
  'gf-names.c',
  'gf-risk-plots.c',
  'gf-survival-view.c',
  'gf-test-view.c',
  'gf-view.c',
)

subdir('data')
subdir('curve')
subdir('fit')
subdir('effects')
subdir('diagnostics')
subdir('predict')
subdir('compare')
subdir('report')
subdir('script')
subdir('categories')
