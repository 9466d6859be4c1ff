unit_tests += {'effects': files('test-effects.c')}
