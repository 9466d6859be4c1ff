executable('make-data', 'make-data.c', dependencies: core_dep, build_by_default: false)
