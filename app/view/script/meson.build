core_sources += files(
  'gf-r-serial.c',
  'gf-r-categories.c',
  'gf-r-curve.c',
  'gf-r-data.c',
  'gf-r-distribution.c',
  'gf-r-formula.c',
  'gf-r-grouped.c',
  'gf-r-recipes.c',
  'gf-script.c',
)
