core_deps += dependency('zlib', include_type: 'system')
core_sources += files('gf-history.c', 'gf-recipe.c', 'gf-saved-recipe.c', 'gf-saved.c', 'gf-snapshot.c')
