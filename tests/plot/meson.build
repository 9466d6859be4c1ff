unit_tests += {
  'plot-layout': files('gf-samples.c', 'test-layout.c'),
  'plot-paint': files('gf-samples.c', 'test-paint.c'),
  'plot-ruler': files('test-ruler.c'),
}
