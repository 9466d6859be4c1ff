unit_tests += {'comparison': files('test-comparison.c'), 'validation': files('test-validation.c')}
