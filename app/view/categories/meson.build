core_sources += files(
  'gf-cross-table-view.c',
  'gf-level-accuracy.c',
  'gf-level-curves.c',
  'gf-level-predictions.c',
  'gf-level-words.c',
  'gf-shares-view.c',
)
