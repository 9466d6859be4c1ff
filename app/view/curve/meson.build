core_sources += files(
  'gf-group-differences-view.c',
  'gf-parameters-view.c',
  'gf-readings.c',
  'gf-solutions-view.c',
)
