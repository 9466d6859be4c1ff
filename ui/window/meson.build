ui_sources += files('gf-dialogs.c', 'gf-settings.c')
