unit_tests += {
  'families': files('test-families.c'),
  'fit-edges': files('test-fit-edges.c'),
  'fit-properties': files('test-fit-properties.c'),
  'fit-reference': files('test-fit-reference.c'),
}
