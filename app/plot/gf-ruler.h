/* An axis at a size: where values fall, and which of them get ticks. */
#pragma once

#include "base/gf-format.h"
#include "plot/gf-plot.h"

typedef struct
{
  const GfAxis *axis;
  double low, high;  /* The values at its ends, */
  double start, end; /* and where those two fall on the paper. */
} GfRuler;

typedef struct
{
  double value;
  GfText text;
} GfTick;

/* A value on the scale, for people. Not for categories. */
GfText gf_scale_format (GfScale scale, double value, int digits);

/* Finite, however far off the value lies, unless it is NAN. */
double gf_ruler_place (const GfRuler *self, double value);
void gf_ruler_place_all (const GfRuler *self, double *values, gsize n);

/* GfTick at round values, about @spacing apart on the paper. Those of categories have no text
 * and are at least that far apart. */
GArray *gf_ruler_list_ticks (const GfRuler *self, double spacing);
