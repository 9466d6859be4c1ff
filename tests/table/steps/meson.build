unit_tests += {'steps': files('test-steps.c'), 'conditions': files('test-conditions.c')}
