test_env = {
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'GSETTINGS_BACKEND': 'memory',
  'G_SLICE': 'always-malloc',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'LC_ALL': 'C.UTF-8',
}

subdir('support')

# Each folder adds {program name: sources}; every program is one GLib test suite.
unit_tests = {}
subdir('base')
subdir('table')
subdir('table/expr')
subdir('table/steps')
subdir('import')
subdir('model/spec')
subdir('model/fit')
subdir('assess/fit')
subdir('assess/categories')
subdir('assess/compare')
subdir('assess/diagnostics')
subdir('assess/effects')
subdir('plot')
subdir('doc')
subdir('export')
subdir('view')
subdir('project')
subdir('engine')
subdir('cli')
subdir('ui')
subdir('fuzz')
subdir('source')
subdir('bench')

# Long simulations, and waiting for R.
slow_tests = ['diagnosis-rates', 'inference', 'script']

foreach name, sources : unit_tests
  program = executable('test-' + name, sources, dependencies: support_dep)
  test(name, program, env: test_env, suite: name in slow_tests ? 'slow' : 'unit', protocol: 'tap', timeout: 300)
endforeach
