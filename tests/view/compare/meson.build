unit_tests += {'compare-views': files('test-compare-views.c'), 'script': files('test-script.c')}
