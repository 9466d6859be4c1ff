core_sources += files('gf-events.c', 'gf-response.c')
