engine_support = files('engine-support.c', 'scratch.c')
unit_tests += {
  'cache': files('test-cache.c'),
  'engine': files('test-engine.c') + engine_support,
  'engine-data': files('test-engine-data.c') + engine_support,
  'engine-files': files('test-engine-files.c') + engine_support,
  'table-csv': files('test-table-csv.c'),
}
