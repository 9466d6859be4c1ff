unit_tests += {
  'residuals': files('test-residuals.c'),
  'dependence': files('test-dependence.c'),
  'advice': files('test-advice.c', 'gf-scenario.c'),
  'diagnosis': files('test-diagnosis.c', 'gf-scenario.c'),
  'diagnosis-rates': files('test-rates.c', 'gf-scenario.c'),
}
