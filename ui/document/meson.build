ui_sources += files(
  'gf-badge.c',
  'gf-callouts.c',
  'gf-containers.c',
  'gf-document-view.c',
  'gf-flow.c',
  'gf-param-control.c',
  'gf-presenter.c',
  'gf-table-body.c',
  'gf-table-card.c',
  'gf-table-cells.c',
  'gf-tools.c',
)

ui_resources += gnome.compile_resources(
  'document-resources',
  'document.gresource.xml',
  c_name: 'gf_document',
)
