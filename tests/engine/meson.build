engine_support = files('engine-support.c', 'scratch.c')
engine_tests = {
  'engine': files('test-engine.c') + engine_support,
  'engine-data': files('test-engine-data.c') + engine_support,
  'engine-files': files('test-engine-files.c') + engine_support,
}
unit_tests += {
  'cache': files('test-cache.c'),
  'new-rows': files('test-new-rows.c', 'scratch.c'),
  'saved-reading': files('test-saved-reading.c') + engine_support,
  'table-csv': files('test-table-csv.c'),
}

glib_ordering = static_library('glib-ordering', 'glib-ordering.c', dependencies: core_dep)

if get_option('b_sanitize') == 'thread'
  ordering = []
  foreach function : [
    'async_queue_push', 'async_queue_try_pop', 'atomic_rc_box_release_full', 'cond_wait',
    'cond_wait_until', 'mutex_lock', 'mutex_trylock', 'mutex_unlock', 'once_impl',
    'once_init_enter', 'once_init_leave', 'task_new', 'task_run_in_thread', 'thread_pool_new',
    'thread_pool_push',
  ]
    ordering += '-Wl,--wrap=g_' + function
  endforeach

  foreach name, sources : engine_tests
    test(
      name,
      executable('test-' + name, sources, link_whole: glib_ordering, link_args: ordering, dependencies: support_dep),
      env: test_env + {'TSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'races.supp'},
      suite: 'races',
      protocol: 'tap',
      timeout: 300,
    )
  endforeach
else
  unit_tests += engine_tests
endif

readings = []
foreach function : ['lookup', 'get_text', 'get_number', 'get_flag']
  readings += '-Wl,--wrap=gf_options_' + function
endforeach
test(
  'view-options',
  executable('test-view-options', 'test-view-options.c', link_args: readings, dependencies: support_dep),
  env: test_env,
  suite: 'unit',
  protocol: 'tap',
  timeout: 300,
)
