core_sources += files(
  'gf-beta-binomial.c',
  'gf-beta.c',
  'gf-binomial.c',
  'gf-counts.c',
  'gf-family.c',
  'gf-hurdle.c',
  'gf-kernel.c',
  'gf-lifetimes.c',
  'gf-link.c',
  'gf-location-scale.c',
  'gf-ordered-beta.c',
  'gf-parameters.c',
  'gf-scaled.c',
  'gf-stirling.c',
  'gf-student.c',
  'gf-tweedie.c',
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
