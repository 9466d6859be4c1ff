core_sources += files('gf-column-summary.c', 'gf-column.c', 'gf-table.c', 'gf-value-set.c')

subdir('expr')
subdir('steps')
