core_sources += files('gf-description.c')
