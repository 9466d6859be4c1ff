/* How a measured response was rounded, so that simulated values can be tied as often. */
#pragma once

#include "base/gf-sort.h"
#include "model/fit/gf-fit.h"

/* It is in the units of the response's column, before any transform. */
typedef struct
{
  double step, origin;     /* The values lie a whole number of steps from the origin; or it is 0. */
  int digits;              /* Significant ones; or 0. */
  double coarsening;       /* Multiplies every step. */
  const GfExpr *transform; /* Lent; or NULL. */
  double least, most;      /* Of the response as modelled: the ends of the family's range, */
  gboolean has_atoms;      /* and whether it reaches them. */
} GfRounding;

/* The response of a fit, in order. Lent by the fit. */
const GfSorted *gf_fit_get_sorted_response (const GfFit *fit, GfProgress *progress, GError **error);

/* Values with no ties count as not rounded. */
GfRounding gf_rounding_find (const GfFit *fit, const GfSorted *values);

static inline gboolean
gf_rounding_is_none (const GfRounding *self)
{
  return self->step == 0 && self->digits == 0;
}

/* These take and give values of the response as modelled. */
double gf_rounding_apply (const GfRounding *self, double y);

/* The chance of the values that are rounded to @y. */
double gf_rounding_get_chance (const GfRounding *self, const GfFamily *family,
                               const GfOutcome *outcome, double y);
