unit_tests += {
  'plot-keeping': files('../engine/engine-support.c', '../engine/scratch.c', 'test-keeping.c'),
  'plot-layout': files('gf-samples.c', 'test-layout.c'),
  'plot-paint': files('gf-samples.c', 'test-paint.c'),
  'plot-ruler': files('test-ruler.c'),
  'plot-settings': files('gf-samples.c', 'test-settings.c'),
  'plot-views': files('test-views.c'),
}
