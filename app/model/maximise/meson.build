core_sources += files('gf-marquardt.c', 'gf-newton.c', 'gf-objective.c', 'gf-profile.c', 'gf-secant.c')
