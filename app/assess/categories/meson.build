core_sources += files(
  'gf-category-tests.c',
  'gf-check-level-influence.c',
  'gf-cross-table.c',
  'gf-level-counts.c',
  'gf-level-reference.c',
  'gf-level-score-test.c',
  'gf-proportional-odds.c',
)
