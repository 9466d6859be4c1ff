unit_tests += {'views': files('test-views.c') + report_test_sources}
subdir('compare')
