subdir('family')
subdir('spec')
subdir('design')
subdir('fit')
