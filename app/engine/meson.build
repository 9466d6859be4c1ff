core_sources += files('gf-cache.c', 'gf-load.c', 'gf-run-files.c', 'gf-run-table.c', 'gf-run-views.c', 'gf-run.c', 'gf-table-csv.c')
