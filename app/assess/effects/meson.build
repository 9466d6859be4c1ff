core_sources += files('gf-correlation.c', 'gf-reference-grid.c')
