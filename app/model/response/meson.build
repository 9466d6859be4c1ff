core_sources += files('gf-bounds.c', 'gf-events.c', 'gf-response.c')
