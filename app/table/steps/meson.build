core_sources += files('gf-step.c', 'gf-step-columns.c', 'gf-step-levels.c', 'gf-step-set.c')
