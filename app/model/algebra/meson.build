core_sources += files('gf-cholesky.c', 'gf-matrix.c')

core_kernels += static_library(
  'goodfit-products',
  'gf-products.c',
  c_args: cc.get_supported_arguments('-ffp-contract=fast', '-Wno-psabi'),
  override_options: ['optimization=3'],
  include_directories: core_includes,
  dependencies: core_deps,
)
