core_sources += files(
  'gf-candidates.c',
  'gf-comparison.c',
  'gf-curve-models.c',
  'gf-folds.c',
  'gf-likeness.c',
  'gf-score.c',
  'gf-search.c',
  'gf-span.c',
  'gf-standings.c',
  'gf-subset-fitter.c',
  'gf-subsets.c',
  'gf-validation.c',
)
