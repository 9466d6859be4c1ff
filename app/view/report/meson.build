core_sources += files('gf-methods.c', 'gf-report.c')
