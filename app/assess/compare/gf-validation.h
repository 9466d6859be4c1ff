/* Cross-validation: how well a model predicts rows that it was not fitted on. */
#pragma once

#include "assess/compare/gf-folds.h"
#include "assess/compare/gf-score.h"
#include "model/fit/gf-coefficients.h"

/* --folds, --leave-one-out and --fold-column. The folds also depend on gf_param_seed. */
extern const GfParam gf_param_folds, gf_param_leave_one_out, gf_param_fold_column;

#define GF_DEFAULT_FOLDS 10

typedef struct
{
  GfFoldsKind kind;
  double n_folds;
  GfLoss training, held_out;
  gboolean has_own_units; /* FALSE if the RMSE had to stay on the transformed scale. */
  double n_unseen;        /* Held-out rows with a level that the other folds lack. */
  guint n_separated;      /* Folds whose training rows gave infinite coefficients. */
  char *failure;          /* Why there is no held-out loss, or NULL. */

  /* Of a search: the folds that chose the same terms as all the rows did, and that went stepwise.
   */
  guint n_agreeing, n_stepwise;
} GfValidation;

/* Whether any option asks for cross-validation. */
gboolean gf_validation_is_requested (const GfOptions *options);

/* Lent by the fit. A random intercept's groups are held out whole; so that other models get the
 * same folds, pass the fit that has them as @grouped, else NULL. Options that give no folds, or
 * too many, are refused; a fold that cannot be fitted is a failure in the result. */
const GfValidation *gf_fit_validate (const GfFit *fit, const GfFit *grouped,
                                     const GfOptions *options, GfProgress *progress,
                                     GError **error);

/* The same for the whole of a search of @fit's terms: each fold is predicted by the model that a
 * search of the other folds picks. Its training loss is that of @fit. */
const GfValidation *gf_fit_validate_search (const GfFit *fit, const GfOptions *options,
                                            GfProgress *progress, GError **error);
