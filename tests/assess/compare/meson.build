unit_tests += {
  'choosing': files('test-choosing.c'),
  'comparison': files('test-comparison.c'),
  'validation': files('test-validation.c'),
}
