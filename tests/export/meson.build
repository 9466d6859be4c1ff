report_test_sources = files('gf-test-report.c')
unit_tests += {
  'json': files('test-json.c'),
  'writers': files('test-writers.c') + report_test_sources,
}
