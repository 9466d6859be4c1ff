core_sources += files(
  'gf-condition.c',
  'gf-row-moves.c',
  'gf-step-columns.c',
  'gf-step-cut.c',
  'gf-step-levels.c',
  'gf-step-new-rows.c',
  'gf-step-plan.c',
  'gf-step-set.c',
  'gf-step-stack.c',
  'gf-step.c',
  'gf-wide-table.c',
)
