core_sources += files('gf-newton.c', 'gf-objective.c', 'gf-profile.c', 'gf-secant.c')
