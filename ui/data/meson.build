ui_sources += files(
  'gf-column-dialogs.c',
  'gf-column-menu.c',
  'gf-condition-row.c',
  'gf-cut-dialog.c',
  'gf-data-page.c',
  'gf-editor.c',
  'gf-edits-popover.c',
  'gf-filter-dialog.c',
  'gf-levels-dialog.c',
  'gf-rows-bar.c',
  'gf-stack-dialog.c',
  'gf-typed-value.c',
)
ui_resources += gnome.compile_resources('data-page-resources', 'data.gresource.xml', c_name: 'gf_data_page')
