data_dir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

# The examples and icons are built in, so that the program runs without being installed.
data_resources = gnome.compile_resources('data-resources', 'goodfit.gresource.xml', c_name: 'gf_data')

install_data('icons' / app_id + '.svg', install_dir: data_dir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: data_dir / 'icons/hicolor/symbolic/apps')

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: '@BASENAME@',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: data_dir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: '@BASENAME@',
  po_dir: po_dir,
  install: true,
  install_dir: data_dir / 'metainfo',
)

mime_file = i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: po_dir,
  install: true,
  install_dir: data_dir / 'mime/packages',
)

install_data(app_id + '.gschema.xml', install_dir: data_dir / 'glib-2.0/schemas')
compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

# A machine without the program that updates one of these caches has no desktop to read it.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)

# Goodfit has no home page to name, which AppStream 1.0 began to ask for.
metainfo_options = ['--no-net']
if find_program('appstreamcli', version: '>= 1.0', required: false).found()
  metainfo_options += '--override=url-homepage-missing=info'
endif

validators = {
  'desktop-file': ['desktop-file-validate', desktop_file],
  'metainfo': ['appstreamcli', 'validate', metainfo_options, metainfo_file],
  'mime-type': ['xmllint', '--noout', mime_file],
  'schema': ['glib-compile-schemas', '--strict', '--dry-run', meson.current_source_dir()],
}
foreach name, command : validators
  validator = find_program(command[0], required: false)
  arguments = []
  foreach position : range(1, command.length())
    arguments += command[position]
  endforeach
  if validator.found()
    test(name, validator, args: arguments, suite: 'data')
  endif
endforeach
