core_sources += files(
  'gf-formula.c',
  'gf-random-term.c',
  'gf-sample.c',
  'gf-sieve.c',
  'gf-spec-clauses.c',
  'gf-spec-edit.c',
  'gf-spec-parse.c',
  'gf-spec-serial.c',
  'gf-spec-terms.c',
  'gf-spec.c',
)
