unit_tests += {'views': files('test-views.c') + report_test_sources}
unit_tests += {'contract': files('test-contract.c')}
unit_tests += {'paper': files('test-paper.c') + report_test_sources}
subdir('compare')
