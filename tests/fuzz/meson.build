# With -Dfuzz=true these are libFuzzer programs; otherwise each is a test that replays its seeds.
foreach name : ['filter', 'model', 'saved', 'sheet', 'table']
  harness = 'fuzz-' + name
  if get_option('fuzz')
    executable(harness, harness + '.c', dependencies: support_dep, link_args: '-fsanitize=fuzzer')
  else
    test(
      harness,
      executable(harness, harness + '.c', 'gf-replay.c', dependencies: support_dep),
      args: meson.current_source_dir() / name,
      env: test_env,
      suite: 'unit',
      protocol: 'tap',
    )
  endif
endforeach
