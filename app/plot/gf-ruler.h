/* An axis at a size: where values fall, and which of them get ticks. */
#pragma once

#include "base/gf-format.h"
#include "plot/gf-plot.h"

typedef struct
{
  const GfAxis *axis;
  double low, high;  /* The values at its ends, or their common logarithms, */
  double start, end; /* and where those two fall on the paper. */

  /* A logarithmic axis may start with a place for 0, then a gap: both as logarithms. */
  gboolean broken;
  double zero, gap;
} GfRuler;

typedef struct
{
  double value;
  GfText text;
  guint name; /* Of a category, counted from 0. */
} GfTick;

/* A value on the scale, for people. Not for categories. */
GfText gf_scale_format (GfScale scale, double value, int digits);

/* Finite, however far off the value lies, unless it is NAN. */
double gf_ruler_place (const GfRuler *self, double value);
void gf_ruler_place_all (const GfRuler *self, double *values, gsize n);

/* GfTick at round values, about @spacing apart on the paper. Those of categories have no text
 * and are at least that far apart. */
GArray *gf_ruler_list_ticks (const GfRuler *self, double spacing);

/* The doubles at which a logarithmic axis has unlabelled ticks; none unless they can be @spacing
 * apart. */
GArray *gf_ruler_list_minor_ticks (const GfRuler *self, double spacing);

/* Where the gap of a broken axis falls, or NAN. */
double gf_ruler_place_gap (const GfRuler *self);
