# The runner starts a display, a session bus and a window manager of its own.
window_runner = find_program('run.py')
window_options = {'depends': compiled_schemas, 'suite': 'window', 'protocol': 'tap', 'timeout': 900}

test('window', window_runner, args: goodfit, kwargs: window_options)

random_program = executable('test-random', 'test-random.c', dependencies: [support_dep, ui_dep])
random_env = test_env + {'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data'}
test(
  'random-actions',
  window_runner,
  args: ['--program', random_program],
  env: random_env + {'ASAN_OPTIONS': 'detect_leaks=0'},
  kwargs: window_options,
)

# Telling our leaks from GLib's own takes whole stacks, which are slow to record: so, a shorter run.
if get_option('b_sanitize').contains('address')
  test(
    'random-leaks',
    window_runner,
    args: ['--program', 'env', 'GTK_A11Y=none', random_program],
    env: random_env + {
      'ASAN_OPTIONS': 'fast_unwind_on_malloc=0:malloc_context_size=8',
      'G_SLICE': 'always-malloc',
      'GOODFIT_TEST_ACTIONS': '250',
      'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
    },
    kwargs: window_options,
  )
endif
