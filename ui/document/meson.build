ui_sources += files(
  'gf-badge.c',
  'gf-callouts.c',
  'gf-cell-widgets.c',
  'gf-containers.c',
  'gf-document-view.c',
  'gf-flow.c',
  'gf-help-window.c',
  'gf-manual.c',
  'gf-outline.c',
  'gf-param-control.c',
  'gf-pin.c',
  'gf-form.c',
  'gf-presenter.c',
  'gf-prune.c',
  'gf-report-dialog.c',
  'gf-report-print.c',
  'gf-table-body.c',
  'gf-table-card.c',
  'gf-table-cells.c',
  'gf-table-input.c',
  'gf-table-one-dialog.c',
  'gf-tools.c',
  'gf-write-notice.c',
)
ui_deps += dependency('md4c', include_type: 'system')

ui_resources += gnome.compile_resources(
  'document-resources',
  'document.gresource.xml',
  c_name: 'gf_document',
)

# The manual is every page and picture under docs/. After adding one, reconfigure.
manual_files = []
foreach path : run_command(
  'sh', '-c', 'cd "$0" && find docs -name "*.md" -o -name "*.png" | LC_ALL=C sort',
  meson.project_source_root(),
  check: true,
).stdout().split()
  manual_files += '<file alias="@0@">@1@</file>'.format(path.substring(5), path)
endforeach
ui_resources += gnome.compile_resources(
  'manual-resources',
  configure_file(
    input: 'manual.gresource.xml.in',
    output: 'manual.gresource.xml',
    configuration: {'FILES': '\n    '.join(manual_files)},
  ),
  source_dir: meson.project_source_root(),
  c_name: 'gf_manual',
)
