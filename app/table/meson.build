subdir('expr')
subdir('steps')
