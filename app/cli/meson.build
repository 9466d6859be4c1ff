cli_sources = files('gf-answer.c', 'gf-catalogue.c', 'gf-main.c', 'gf-request.c')
