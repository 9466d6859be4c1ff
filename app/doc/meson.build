core_sources += files('gf-cell.c', 'gf-node.c', 'gf-tabular.c')
