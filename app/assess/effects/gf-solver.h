/* Reads any model backwards: where along a predictor its mean reaches a value. The interval runs to
 * where the model's band does, which for a line on the link's scale is Fieller's (1954). */
#pragma once

#include "assess/effects/gf-reference-grid.h"
#include "model/fit/gf-coefficients.h"

#define GF_MOST_SOLUTIONS 4

typedef struct
{
  double estimate, lower, upper; /* An end that the band never sets is infinite, or a dose of 0. */
  gboolean is_extrapolated;
} GfSolution;

typedef struct _GfSolver GfSolver;

/* The other @predictors stay at @held, which is copied. All else must outlive the solver. */
GfSolver *gf_solver_new (const GfFit *fit, const GArray *predictors, const GfPredictor *along,
                         const double *held, const GfOptions *options, GfProgress *progress,
                         GError **error);
void gf_solver_free (GfSolver *self);

/* Writes the solutions within the data, or failing those the nearest beyond; returns how many, or
 * -1 on an error. @value is in the response's own units, before any transform. If it @is_reading, a
 * single observation, the band is that for new observations where the model has one. */
int gf_solver_solve (GfSolver *self, double value, gboolean is_reading,
                     GfSolution out[GF_MOST_SOLUTIONS], GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSolver, gf_solver_free)
