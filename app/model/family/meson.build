core_sources += files(
  'gf-beta.c',
  'gf-binomial.c',
  'gf-counts.c',
  'gf-family.c',
  'gf-kernel.c',
  'gf-link.c',
  'gf-scaled.c',
  'gf-stirling.c',
  'gf-zero-inflated.c',
)

# The compiler calls the C library's vector functions only under -ffast-math.
core_kernels += static_library(
  'goodfit-vector',
  'gf-vector.c',
  c_args: ['-ffast-math'],
  override_options: ['optimization=3', 'b_sanitize=none'],
  include_directories: core_includes,
  dependencies: core_deps,
)
