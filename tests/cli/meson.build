foreach name : ['cli', 'leaks']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', '../engine/scratch.c', dependencies: support_dep),
    env: test_env + {'GOODFIT_CLI': goodfit_cli.full_path()},
    depends: goodfit_cli,
    suite: 'unit',
    protocol: 'tap',
    timeout: 300,
  )
endforeach
