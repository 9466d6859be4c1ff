subdir('fit')
subdir('compare')
subdir('diagnostics')
