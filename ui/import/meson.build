ui_sources += files('gf-import-bar.c', 'gf-import-dialog.c', 'gf-import-form.c')
ui_resources += gnome.compile_resources('import-resources', 'import.gresource.xml', c_name: 'gf_import')
