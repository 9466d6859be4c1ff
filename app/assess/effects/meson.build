core_sources += files(
  'gf-correlation.c',
  'gf-reference-grid.c',
  'gf-replicates.c',
  'gf-solver.c',
)
