/* The curves that have a name. Each is one descriptor: a formula, its parameters in words with
 * where to look for them, and the values that follow from them. */
#pragma once

#include <glib.h>

#define GF_MOST_NAMED_PARAMETERS 5
#define GF_MOST_DERIVED_VALUES 2

/* What a parameter measures, which says where the data put it. */
typedef enum
{
  GF_ROLE_UNKNOWN, /* As in a typed formula, whose arithmetic must tell. */
  GF_ROLE_LEVEL,   /* A value of the response. */
  GF_ROLE_PLACE,   /* A value of the predictor. */
  GF_ROLE_DOSE,    /* The same, on a scale of ratios. */
  GF_ROLE_WIDTH,   /* A distance along the predictor. */
  GF_ROLE_RATE,    /* One over such a distance. */
  GF_ROLE_PERIOD,
  GF_ROLE_EXPONENT,
} GfParameterRole;

typedef struct
{
  const char *id;    /* As in model text: never renamed, never translated. */
  const char *title; /* Marked with N_ (). */
  GfParameterRole role;
  gboolean positive; /* It is fitted, and profiled, as its logarithm. */
  double example;    /* For a picture of the curve from 0 to 10. */
  const char *usual; /* NULL, or the number at which it is commonly held. */
} GfCurveParameter;

typedef struct
{
  const char *id, *title;
  const char *formula; /* In the parameters. */
  gboolean positive;
} GfDerivedValue;

typedef struct _GfNamedCurve GfNamedCurve;

struct _GfNamedCurve
{
  const char *id;      /* As in model text: never renamed, never translated. */
  const char *title;   /* This and the next are marked with N_ (). */
  const char *suits;   /* A line on what data it is for. */
  const char *formula; /* In x and the parameters; it is R as well. */
  GfCurveParameter parameters[GF_MOST_NAMED_PARAMETERS + 1]; /* Both are ended by a NULL id. */
  GfDerivedValue derived[GF_MOST_DERIVED_VALUES + 1];

  gboolean from_zero;  /* x may not be negative. */
  gboolean log_axis;   /* x is a dose. */
  gboolean is_special; /* It can mimic many bends, so it is never offered unasked. */

  /* NULL, or rewrites the values as the usual ones among those that give the same curve, for data
   * that start at @least. Returns whether they keep the curve's conventions. */
  gboolean (*tidy) (double *values, double least);

  guint larger, smaller; /* If these differ, two rates whose names say which is larger. */

  /* NULL, or the curve that this is a special case of, and each of its parameters here: a name or
   * a number. */
  const GfNamedCurve *general;
  const char *as_general[GF_MOST_NAMED_PARAMETERS];
};

/* Ended by NULL. */
const GfNamedCurve *const *gf_named_curve_list (void);
const GfNamedCurve *gf_named_curve_lookup (const char *id);
