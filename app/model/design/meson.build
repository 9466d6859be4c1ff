core_sources += files(
  'gf-aliasing.c',
  'gf-block.c',
  'gf-coding.c',
  'gf-design-algebra.c',
  'gf-design.c',
  'gf-encoding.c',
  'gf-model-frame.c',
  'gf-rank.c',
  'gf-refine.c',
  'gf-spline.c',
  'gf-walk.c',
)
