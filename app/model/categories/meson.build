core_sources += files(
  'gf-categorical-equations.c',
  'gf-categorical-findings.c',
  'gf-categorical.c',
  'gf-category-families.c',
  'gf-category-likelihood.c',
  'gf-frequency-column.c',
  'gf-grouped-ordinal.c',
  'gf-levels.c',
  'gf-multinomial.c',
  'gf-ordinal.c',
  'gf-proportional-score.c',
)
