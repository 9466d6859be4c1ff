# Static, since Debian's package of the shared library brings all of R with it. Its calls to print
# warnings, which would land in the middle of our output, are renamed.
rmath = dependency('libRmath', include_type: 'system')
configure_file(
  output: 'librmath-silent.a',
  command: [
    'sh', '-c', 'cp "$0" "$1" && for name in printf __printf_chk puts; do objcopy --redefine-sym $name=gf_dist_drop_warning "$1"; done',
    rmath.get_variable('libdir') / 'libRmath.a', '@OUTPUT@',
  ],
)

core_deps = [
  cc.find_library('m'),
  # Ahead of GSL, so that GSL's algebra runs on it and not on its own slow CBLAS.
  cc.find_library('blis'),
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('gsl', include_type: 'system'),
  dependency('json-glib-1.0', include_type: 'system'),
  declare_dependency(dependencies: rmath.partial_dependency(compile_args: true), link_args: meson.current_build_dir() / 'librmath-silent.a'),
  dependency('libgsf-1', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('pangocairo', include_type: 'system'),
  cc.find_library('readstat', has_headers: 'readstat.h'),
]
core_includes = include_directories('.', '..')
core_sources = []
core_kernels = []

# One folder for each layer, lowest first.
subdir('base')
subdir('table')
subdir('import')
subdir('model')
subdir('assess')
subdir('plot')
subdir('doc')
subdir('export')
subdir('view')
subdir('project')
subdir('engine')

core_library = static_library(
  'goodfit-core',
  core_sources,
  c_pch: 'pch/gf-precompiled.h',
  link_whole: core_kernels,
  include_directories: core_includes,
  dependencies: core_deps,
)
core_dep = declare_dependency(
  link_with: core_library,
  include_directories: core_includes,
  dependencies: core_deps,
)

subdir('cli')
