unit_tests += {
  'measures': files('test-measures.c'),
  'fit-tests': files('test-fit-tests.c'),
  'fit-properties': files('test-fit-properties.c'),
  'judgements': files('test-judgements.c'),
  'one-column': files('test-one-column.c'),
  'fit-page': files('test-fit-page.c'),
}
