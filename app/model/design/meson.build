core_sources += files(
  'gf-aliasing.c',
  'gf-block.c',
  'gf-cholesky.c',
  'gf-coding.c',
  'gf-design-algebra.c',
  'gf-design.c',
  'gf-encoding.c',
  'gf-events.c',
  'gf-exact.c',
  'gf-frame.c',
  'gf-rank.c',
  'gf-response.c',
  'gf-spline.c',
  'gf-walk.c',
)

core_kernels += static_library(
  'goodfit-products',
  'gf-products.c',
  c_args: cc.get_supported_arguments('-ffp-contract=fast', '-Wno-psabi'),
  override_options: ['optimization=3'],
  include_directories: core_includes,
  dependencies: core_deps,
)
