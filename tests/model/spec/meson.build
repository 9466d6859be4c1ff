unit_tests += {'sample': files('test-sample.c'), 'spec': files('test-spec.c')}
