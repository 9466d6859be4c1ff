unit_tests += {'history': files('test-history.c'), 'saved': files('test-saved.c', '../engine/scratch.c')}
