cli_sources = files('gf-answer.c', 'gf-catalogue.c', 'gf-main.c', 'gf-request.c')

install_man('goodfit.1', 'goodfit-cli.1')
foreach program : ['goodfit', 'goodfit-cli']
  install_data(
    'completion.bash',
    rename: program,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
endforeach
