core_sources += files(
  'gf-aliasing.c',
  'gf-block.c',
  'gf-coding.c',
  'gf-design-algebra.c',
  'gf-design.c',
  'gf-encoding.c',
  'gf-exact.c',
  'gf-model-frame.c',
  'gf-rank.c',
  'gf-spline.c',
  'gf-walk.c',
)
