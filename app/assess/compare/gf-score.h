/* How well a fit predicts some rows, as sums that add up over folds. */
#pragma once

#include "assess/compare/gf-calibration.h"
#include "assess/fit/gf-risks.h"

typedef struct
{
  double n;
  double squares;        /* Of the errors, with any transform of the response undone. */
  double log_likelihood; /* Without the Jacobian; NAN for a quasi family. */
  double n_unseen;       /* Rows that the fit knew nothing about, scored by its null model. */
  double trials, trial_squares; /* For a binomial model, these and a GfForecast for each row. */
  GArray *forecasts;
} GfScore;

/* Empties @more. */
void gf_score_take (GfScore *self, GfScore *more);
void gf_score_clear (GfScore *self);

/* Pooled over the rows. NAN where undefined. */
typedef struct
{
  double rmse;          /* With any transform of the response undone. */
  double cross_entropy; /* Minus the log-likelihood for each row, with the Jacobian. */

  /* For a binomial model. */
  double auc, brier;
  GfCalibration calibration;
  GfRisks *risks; /* Or NULL. */
} GfLoss;

GfLoss gf_loss_undefined (void);
void gf_loss_clear (GfLoss *self);

/* On the rows that it was fitted on, with any groups taken for new ones. It has no calibration and
 * no risks. */
gboolean gf_fit_find_training_loss (const GfFit *fit, GfLoss *out, GfProgress *progress,
                                    GError **error);

/* Scores predictions of a model's @response on a @sample, which may be its own. */
typedef struct _GfScorer GfScorer;

GfScorer *gf_scorer_new (const GfFit *fit, const GfSample *sample, const GfResponse *response);
void gf_scorer_free (GfScorer *self);

/* Whether the errors are in the units of the response's column, as they are unless its transform
 * cannot be undone. */
gboolean gf_scorer_has_own_units (const GfScorer *self);

/* Adds @copies of row @i, predicted by a @mean and a @log_density, or by an @outcome. */
void gf_scorer_add_row (const GfScorer *self, gsize i, double copies, double mean,
                        double log_density, GfScore *score);
void gf_scorer_add_outcome (const GfScorer *self, gsize i, double copies, const GfOutcome *outcome,
                            GfScore *score);

/* Adds @held copies of each of the fit's own rows (NULL is one of each), predicted by @refit. With
 * random effects, every group counts as a new one, whose effect is unknown and is averaged over. */
gboolean gf_scorer_add_fold (const GfScorer *self, const GfFit *refit, const double *held,
                             GfScore *score, GfProgress *progress, GError **error);

/* Once every row has been added. */
gboolean gf_scorer_find_loss (const GfScorer *self, const GfScore *score, GfLoss *out,
                              GfProgress *progress, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfScore, gf_score_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfScorer, gf_scorer_free)
