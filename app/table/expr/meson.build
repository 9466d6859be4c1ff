core_sources += files(
  'gf-expr.c',
  'gf-labels.c',
  'gf-operation.c',
  'gf-program-run.c',
  'gf-program.c',
  'gf-syntax-parse.c',
  'gf-syntax.c',
  'gf-token.c',
)
