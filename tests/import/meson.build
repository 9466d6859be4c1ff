unit_tests += {
  'import': files(
    'gf-import-check.c',
    'test-cells.c',
    'test-import.c',
    'test-limits.c',
    'test-properties.c',
    'test-stats-files.c',
    'test-text.c',
    'test-workbooks.c',
    'test-xls.c',
  ),
}
