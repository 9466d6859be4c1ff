subdir('compare')
