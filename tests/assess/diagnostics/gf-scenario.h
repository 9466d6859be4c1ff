/* Simulated data whose truth is known. */
#pragma once

#include "model/fit/gf-fit.h"

/* The predictors of one row, which are also the table's columns, beside the response y. */
typedef struct
{
  gsl_rng *rng;
  double x, z;   /* Standard normal and independent. */
  double twin;   /* Nearly the same as x. */
  double dose;   /* Positive and skewed. */
  double size;   /* Whole, from 1 to 20: for trials, weights or frequencies. */
  double g, h;   /* Categories with two and four levels. */
  double effect; /* Standard normal, and shared by the five rows with the same id. */
  gsize row;
} GfDraw;

typedef double (*GfResponseFunc) (const GfDraw *d);

GfTable *gf_scenario_simulate (GfResponseFunc response, gsize n_rows, guint64 seed);
