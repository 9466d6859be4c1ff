core_sources += files(
  'gf-view.c',
)

subdir('data')
subdir('fit')
subdir('diagnostics')
subdir('compare')
subdir('report')
