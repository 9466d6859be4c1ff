core_sources += files(
  'gf-anova-view.c',
  'gf-average-view.c',
  'gf-column-controls.c',
  'gf-crude-view.c',
  'gf-effect-rows.c',
  'gf-effect-sentences.c',
  'gf-effect-table.c',
  'gf-effect-words.c',
  'gf-effects-views.c',
  'gf-means-tables.c',
  'gf-term-plot.c',
  'gf-term-view.c',
)
