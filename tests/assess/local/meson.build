unit_tests += {
  'diagnosis-rates': files('test-rates.c', 'gf-scenario.c'),
}
