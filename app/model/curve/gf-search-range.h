/* Where a parameter of a curve is likely to lie, going by the data. */
#pragma once

#include "base/gf-random.h"
#include "model/curve/gf-curve-start.h"

typedef struct
{
  double place_share; /* Of the draws, which fall evenly between these two. */
  double least_place, most_place;
  double least_size, most_size; /* The logarithm of the size of any other draw, */
  double negative_share;        /* how many of them are negative, */
  double wild_share;            /* and how many range much further. */
} GfSearchRange;

/* One for each parameter. Handed over. */
GfSearchRange *gf_search_ranges_new (const GfStartProblem *problem);

double gf_search_range_draw (const GfSearchRange *self, gsl_rng *rng);
