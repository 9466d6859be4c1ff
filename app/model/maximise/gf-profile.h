/* The most that an objective can reach while some combination of its parameters is held. */
#pragma once

#include "model/maximise/gf-objective.h"

typedef struct
{
  GfObjective *objective;
  const double *parameters; /* At the maximum, */
  double value;             /* which is this, */
  const double *covariance; /* and the inverse of the information there. */
  const double *combination;

  /* For an objective with curved ridges, along which only damped steps get far; else 0. How far
   * the combination can move before the covariance stops being a guide, and how many times that
   * counts as having no limit. */
  double stride, reach;

  /* NULL, or a combination that stays positive: beyond, two parameters have only swapped names. */
  const double *ordering;
} GfProfile;

/* Sets @move to how far the combination must go, up for a positive @side and down for a negative
 * one, before the profile has fallen by @drop. It is infinite if the profile never falls so far,
 * and NAN if it could not be followed. */
gboolean gf_profile_find_limit (const GfProfile *self, double drop, int side, double *move);
