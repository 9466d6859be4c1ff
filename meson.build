project(
  'goodfit',
  'c',
  version: '0.2.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')
app_id = 'io.github.goodfit.Goodfit'

config = configuration_data()
config.set_quoted('GF_APP_ID', app_id)
config.set_quoted('GF_VERSION', meson.project_version())
config.set_quoted('GF_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('GF_DATA_DIR', get_option('prefix') / get_option('datadir'))
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="goodfit"',
  '-DG_LOG_DOMAIN="Goodfit"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-fno-math-errno',
    '-fno-trapping-math',
    '-Wdouble-promotion',
    '-Wduplicated-cond',
    '-Wformat=2',
    '-Wlogical-op',
    '-Wmissing-prototypes',
    '-Wold-style-definition',
    '-Wpointer-arith',
    '-Wredundant-decls',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Callbacks have fixed signatures, and descriptors leave unused fields out.
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

subdir('data')
subdir('app')

# Declared here so that it is built at the top of the build folder.
goodfit_cli = executable('goodfit-cli', cli_sources, dependencies: core_dep, install: true)

subdir('ui')
goodfit = executable('goodfit', 'ui/window/main.c', dependencies: ui_dep, install: true)

subdir('po')
# All that is run or installed, without the tests.
alias_target('programs', goodfit, goodfit_cli, compiled_schemas, translations, desktop_file, metainfo_file, mime_file)

subdir('tests')
