subdir('fit')
subdir('compare')
subdir('local')
