unit_tests += {
  'bounds': files('test-bounds.c'),
  'curves': files('test-curves.c'),
  'families': files('test-families.c'),
  'fitter-edges': files('test-fit-edges.c'),
  'fitter-properties': files('test-fit-properties.c'),
  'fitter-reference': files('test-fit-reference.c'),
  'grouped': files('test-grouped.c'),
  'inference': files('test-inference.c'),
  'nist': files('test-nist.c'),
  'objective': files('test-objective.c'),
  'serial': files('test-serial.c'),
}

# These kernels stand in front of the library's own.
narrow_programs = []
foreach width : ['128', '256']
  narrow_programs += executable(
    'widths-' + width,
    'test-widths.c',
    vectorised_sources,
    c_args: ['-DGF_WIDEST=' + width] + cc.get_supported_arguments('-Wno-psabi'),
    dependencies: support_dep,
  )
endforeach
test(
  'widths',
  executable('test-widths', 'test-widths.c', dependencies: support_dep),
  args: narrow_programs,
  env: test_env,
  suite: 'unit',
  protocol: 'tap',
)
