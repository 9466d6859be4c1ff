subdir('algebra')
subdir('maximise')
subdir('family')
subdir('spec')
subdir('design')
subdir('response')
subdir('likelihood')
subdir('curve')
subdir('random')
subdir('kind')
subdir('fit')

# For the test that compares vector widths.
vectorised_sources = files(
  'algebra/gf-products.c',
  'design/gf-block.c',
  'design/gf-refine.c',
  'family/gf-binomial.c',
  'family/gf-counts.c',
  'family/gf-family.c',
  'family/gf-link.c',
  'family/gf-scaled.c',
  'family/gf-vector.c',
)
subdir('categories')
