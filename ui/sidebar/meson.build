ui_sources += files(
  'gf-censoring-rows.c',
  'gf-curve-gallery.c',
  'gf-curve-section.c',
  'gf-draft.c',
  'gf-hold-list.c',
  'gf-level-list.c',
  'gf-model-list.c',
  'gf-model-text.c',
  'gf-picker.c',
  'gf-predictor-list.c',
  'gf-predictor-row.c',
  'gf-response-section.c',
  'gf-role-row.c',
  'gf-search.c',
  'gf-sidebar.c',
  'gf-term-list.c',
)
ui_resources += gnome.compile_resources('sidebar-resources', 'sidebar.gresource.xml', c_name: 'gf_sidebar')
