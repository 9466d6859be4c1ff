core_sources += files(
  'gf-curve-design.c',
  'gf-curve-edit.c',
  'gf-curve-estimates.c',
  'gf-curve-findings.c',
  'gf-curve-objective.c',
  'gf-curve-start.c',
  'gf-curve-text.c',
  'gf-curve.c',
  'gf-named-curve.c',
  'gf-search-range.c',
  'gf-tape.c',
)
