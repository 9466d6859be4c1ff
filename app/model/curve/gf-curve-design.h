/* A curve on the rows of a sample. Its design is its Jacobian at some point, worked out a block at
 * a time, so that whatever reads a design serves a curve as it does a regression. Its columns are
 * the working parameters: one for each parameter that is not held, or for each of its levels. */
#pragma once

#include "model/curve/gf-curve.h"
#include "model/design/gf-design-private.h"
#include "model/response/gf-response.h"

typedef struct
{
  const GfLink *scale; /* Gives the working values: a positive parameter's logarithm. */
  double held;         /* Or NAN. */
  guint first, size;   /* Its working parameters; none if it is held. */
  int group;           /* The variable of the design's frame whose levels they are for, or -1. */
} GfCurveSlot;

/* Immutable, and shared by the designs at all points. */
typedef struct
{
  const GfCurve *curve; /* Lent by the spec. */
  GfTape *tape;
  GfCurveSlot *slots; /* For each parameter. */
  guint *inputs;      /* Their variables in the frame. */
  guint n;            /* Working parameters. */
  double least, most; /* What the family allows of a mean. */
} GfCurveLayout;

/* With every working parameter at 0. */
GfDesign *gf_curve_design_new (const GfSpec *spec, GfSample *sample, const double *freq,
                               GfProgress *progress, GError **error);

/* A design at the same point, which its maker may move until it is shared. */
GfDesign *gf_curve_design_copy (const GfDesign *self);
void gf_curve_design_move (GfDesign *self, const double *working);

const GfCurveLayout *gf_curve_design_get_layout (const GfDesign *self);

/* Which of a slot's values a position of the sample takes. */
guint gf_curve_design_get_level (const GfDesign *self, const GfCurveSlot *slot, gsize position);
