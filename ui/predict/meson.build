ui_sources += files('gf-predict-dialog.c', 'gf-predict-form.c')

ui_resources += gnome.compile_resources(
  'predict-resources',
  'predict.gresource.xml',
  c_name: 'gf_predict',
)
