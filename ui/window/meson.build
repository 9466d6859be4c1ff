ui_sources += files(
  'gf-application.c',
  'gf-dialogs.c',
  'gf-examples.c',
  'gf-menu-names.c',
  'gf-notice.c',
  'gf-preferences.c',
  'gf-result-page.c',
  'gf-settings.c',
  'gf-thumbnail.c',
  'gf-welcome.c',
  'gf-window-actions.c',
  'gf-window-models.c',
  'gf-window-open.c',
  'gf-window-save.c',
  'gf-window.c',
)
ui_resources += data_resources
ui_resources += gnome.compile_resources('window-resources', 'window.gresource.xml', c_name: 'gf_window')
