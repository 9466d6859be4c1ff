unit_tests += {
  'families': files('test-families.c'),
  'fitter-edges': files('test-fit-edges.c'),
  'fitter-properties': files('test-fit-properties.c'),
  'fitter-reference': files('test-fit-reference.c'),
}
