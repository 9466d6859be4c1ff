/* Cross-validation: how well a model predicts rows that it was not fitted on. */
#pragma once

#include "assess/compare/gf-folds.h"
#include "model/fit/gf-coefficients.h"

/* --folds, --leave-one-out and --fold-column. The folds also depend on gf_param_seed. */
extern const GfParam gf_param_folds, gf_param_leave_one_out, gf_param_fold_column;

#define GF_DEFAULT_FOLDS 10

/* Pooled over the rows. NAN where undefined. */
typedef struct
{
  double rmse;          /* With any transform of the response undone. */
  double cross_entropy; /* Minus the log-likelihood for each row, with the Jacobian. */
} GfLoss;

typedef struct
{
  GfFoldsKind kind;
  double n_folds;
  GfLoss training, held_out;
  gboolean has_own_units; /* FALSE if the RMSE had to stay on the transformed scale. */
  double n_unseen;        /* Held-out rows with a level that the other folds lack. */
  guint n_separated;      /* Folds whose training rows gave infinite coefficients. */
  char *failure;          /* Why there is no held-out loss, or NULL. */
} GfValidation;

/* Whether any option asks for cross-validation. */
gboolean gf_validation_is_requested (const GfOptions *options);

/* Lent by the fit. A random intercept's groups are held out whole; so that other models get the
 * same folds, pass the fit that has them as @grouped, else NULL. Options that give no folds, or
 * too many, are refused; a fold that cannot be fitted is a failure in the result. */
const GfValidation *gf_fit_validate (const GfFit *fit, const GfFit *grouped,
                                     const GfOptions *options, GfProgress *progress,
                                     GError **error);
