/* How well a fit predicts some of its rows, as sums that add up over folds. */
#pragma once

#include "model/fit/gf-fit.h"

typedef struct
{
  double n;
  double squares;        /* Of the errors, with any transform of the response undone. */
  double log_likelihood; /* Without the Jacobian; NAN for a quasi family. */
  double n_unseen;       /* Rows that the fit knew nothing about, scored by its null model. */
} GfScore;

void gf_score_add (GfScore *self, const GfScore *more);

/* Scores predictions of one model's response, whether they come from it or from its refits. */
typedef struct _GfScorer GfScorer;

GfScorer *gf_scorer_new (const GfFit *fit);
void gf_scorer_free (GfScorer *self);

/* Whether the errors are in the units of the response's column, as they are unless its transform
 * cannot be undone. */
gboolean gf_scorer_has_own_units (const GfScorer *self);

/* Adds @copies of row @i, predicted by @outcome. */
void gf_scorer_add_row (const GfScorer *self, gsize i, double copies, const GfOutcome *outcome,
                        GfScore *score);

/* Adds @held copies of each row (NULL is one of each), predicted by @refit. With a random
 * intercept, every group counts as a new one, whose effect is unknown and is averaged over. */
gboolean gf_scorer_add_fold (const GfScorer *self, const GfFit *refit, const double *held,
                             GfScore *score, GfProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfScorer, gf_scorer_free)
