unit_tests += {
  'residuals': files('test-residuals.c'),
  'diagnosis': files('test-diagnosis.c', 'gf-scenario.c'),
  'diagnosis-rates': files('test-rates.c', 'gf-scenario.c'),
}
