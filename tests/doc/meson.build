unit_tests += {'tabular': files('test-tabular.c')}
