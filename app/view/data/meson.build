core_sources += files(
  'gf-columns-view.c',
  'gf-data-views.c',
  'gf-scatter-view.c',
  'gf-table-one-view.c',
)
