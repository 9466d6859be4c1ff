core_sources += files(
  'gf-csv-writer.c',
  'gf-html-writer.c',
  'gf-json-writer.c',
  'gf-markup.c',
  'gf-parts.c',
  'gf-slices.c',
  'gf-text-writer.c',
  'gf-writer.c',
)
