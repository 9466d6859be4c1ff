ui_sources += files(
  'gf-grid-actions.c',
  'gf-grid-columns.c',
  'gf-grid-input.c',
  'gf-grid-paint.c',
  'gf-grid-selection.c',
  'gf-grid-sheet.c',
  'gf-grid-words.c',
  'gf-grid-work.c',
  'gf-grid.c',
)
ui_resources += gnome.compile_resources('grid-resources', 'grid.gresource.xml', c_name: 'gf_grid')
