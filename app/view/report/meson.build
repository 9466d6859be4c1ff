core_sources += files('gf-brief.c', 'gf-methods.c', 'gf-pins.c', 'gf-report.c')
core_sources += files('gf-experiment.c')
