ui_sources += files('gf-dialogs.c')
