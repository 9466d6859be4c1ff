ui_sources += files('gf-selection.c')
