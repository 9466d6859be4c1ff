translations = i18n.gettext('goodfit', preset: 'glib', args: ['--add-location=file', '--no-wrap'])[0]
meson.add_devenv({'GOODFIT_LOCALE_DIR': meson.current_build_dir()})
test('translations', find_program('check.sh'), suite: 'data')
