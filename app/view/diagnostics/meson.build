core_sources += files(
  'gf-diagnostics-views.c',
)
