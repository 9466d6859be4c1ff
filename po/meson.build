i18n.gettext('goodfit', preset: 'glib', args: ['--add-location=file', '--no-wrap'])
