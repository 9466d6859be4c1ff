subdir('fit')
subdir('compare')
subdir('diagnostics')
subdir('effects')
