/* What a fitted curve says: its parameters, the values that follow from them, and how its groups
 * differ. Each function is for a fit with GF_TRAIT_CURVE, and hands over an array of
 * GfCurveEstimate. */
#pragma once

#include "model/curve/gf-curve.h"
#include "model/fit/gf-coefficients.h"

typedef struct
{
  char *name;        /* ec50, ec50[b] or half_life[b]; for a contrast, ec50[b] / ec50[a]. */
  const char *title; /* Marked with N_ (); NULL in a typed formula. */
  int parameter;     /* Its position in the curve, or -1. */
  guint level;
  gboolean is_held, is_ratio;
  gboolean open_below, open_above; /* The data set no limit there, but for any of its range. */
  gboolean is_profiled;            /* Or else its interval is by the delta method. */
  GfCoefficient value;
} GfCurveEstimate;

/* In the order of the formula, the held ones included. */
GArray *gf_curve_list_parameters (const GfInference *inference, GfProgress *progress,
                                  GError **error);

GArray *gf_curve_list_derived (const GfInference *inference, GfProgress *progress, GError **error);

/* Each level of a separate parameter against the first: a ratio for a positive parameter, or else a
 * difference. The p is that of the model in which the two are equal. */
GArray *gf_curve_list_contrasts (const GfInference *inference, GfProgress *progress,
                                 GError **error);

/* The value of each parameter for a @level of the groups, without waiting for intervals. */
void gf_curve_get_values (const GfFit *fit, guint level, double *values);

/* The levels of the one column that gives the groups; NULL if there is none, or several. */
const char *const *gf_curve_get_levels (const GfFit *fit);

/* The positions of the sample, a group at a time and along the first input. Handed over. */
guint32 *gf_curve_order_rows (const GfFit *fit, GfProgress *progress, GError **error);

/* Whether the linear approximation is in doubt for any parameter, so that only its profile can show
 * how well the data tell it. */
gboolean gf_curve_has_loose_parameter (const GfInference *inference);
