ui_sources += files(
  'gf-figure-editor.c',
  'gf-painter.c',
  'gf-plot-canvas-input.c',
  'gf-plot-canvas.c',
  'gf-plot-dialog.c',
  'gf-plot-editor.c',
  'gf-plot-tip.c',
  'gf-plot-view.c',
  'gf-plot-window.c',
  'gf-popup.c',
  'gf-selection.c',
)
ui_resources += gnome.compile_resources('plot-resources', 'plot.gresource.xml', c_name: 'gf_plot')
