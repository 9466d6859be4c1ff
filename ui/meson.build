ui_deps = [
  core_dep,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]
ui_sources = []
ui_resources = []

subdir('plot')
subdir('grid')
subdir('document')
subdir('import')
subdir('data')
subdir('predict')
subdir('sidebar')
subdir('window')

ui_library = static_library('goodfit-ui', ui_sources, ui_resources, c_pch: 'pch/gf-precompiled.h', dependencies: ui_deps)
# Linked whole, since nothing refers to the resources by symbol.
ui_dep = declare_dependency(link_whole: ui_library, dependencies: ui_deps)
