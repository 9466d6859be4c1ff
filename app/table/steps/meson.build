core_sources += files('gf-condition.c', 'gf-step.c', 'gf-step-columns.c', 'gf-step-levels.c', 'gf-step-plan.c', 'gf-step-set.c')
