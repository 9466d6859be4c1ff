# The runner starts a display, a session bus and a window manager of its own.
window_runner = find_program('run.py')
toolkit_faults = shared_module('toolkit-faults', 'toolkit-faults.c', dependencies: dependency('libadwaita-1', include_type: 'system'))
window_options = {'depends': [compiled_schemas, toolkit_faults], 'protocol': 'tap', 'timeout': 900}

# The test of leaks is below; the toolkit's own would drown them here.
leak_env = {'ASAN_OPTIONS': 'detect_leaks=0'}

window_tests = run_command(
  'sh', '-c', 'cd "$0" && ls test_*.py', meson.current_source_dir(),
  check: true,
).stdout().split()
foreach file : window_tests
  name = 'window-' + file.substring(5, -3)
  test(name, window_runner, args: [goodfit, files(file)], env: leak_env, suite: 'window', kwargs: window_options)
endforeach

# Under AddressSanitizer this also looks for leaks. Telling ours from GLib's takes whole stacks.
random_env = test_env + {
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
  'GIO_EXTRA_MODULES': meson.current_build_dir(),
}
random_command = [executable('test-random', 'test-random.c', dependencies: [support_dep, ui_dep])]
if get_option('b_sanitize').contains('address')
  random_env += {'ASAN_OPTIONS': 'fast_unwind_on_malloc=0:malloc_context_size=8'}
  random_command = ['env', 'GTK_A11Y=none'] + random_command
endif
test(
  'random-actions',
  window_runner,
  args: ['--program', random_command],
  env: random_env,
  priority: 1,
  suite: 'random',
  kwargs: window_options,
)
