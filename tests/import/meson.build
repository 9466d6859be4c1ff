unit_tests += {
  'import': files(
    'gf-import-check.c',
    'test-cells.c',
    'test-import.c',
    'test-limits.c',
    'test-packages.c',
    'test-properties.c',
    'test-text.c',
    'test-workbooks.c',
  ),
}
