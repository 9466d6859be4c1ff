support_dep = declare_dependency(
  link_with: static_library(
    'test-support',
    files('gf-test-data.c', 'gf-test-fit.c', 'gf-test-import.c', 'gf-test.c'),
    dependencies: core_dep,
  ),
  include_directories: include_directories('.'),
  dependencies: core_dep,
)
