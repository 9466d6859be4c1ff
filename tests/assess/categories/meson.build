unit_tests += {'categories': files('test-categories.c')}
