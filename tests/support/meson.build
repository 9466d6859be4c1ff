support_dep = declare_dependency(
  link_with: static_library('test-support', files('gf-test.c', 'gf-test-data.c'), dependencies: core_dep),
  include_directories: include_directories('.'),
  dependencies: core_dep,
)
