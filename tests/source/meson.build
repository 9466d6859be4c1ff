unit_tests += {'source': files('test-source.c')}
