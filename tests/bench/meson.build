executable('make-data', 'make-data.c', dependencies: core_dep, build_by_default: false)
executable('window', 'watch.c', 'window.c', dependencies: ui_dep, build_by_default: false)
