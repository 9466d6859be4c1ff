unit_tests += {'expr': files('test-expr.c')}
