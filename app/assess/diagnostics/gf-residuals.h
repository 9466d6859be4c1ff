/* The kinds of residual. With frequencies, each is that of one copy of the row; with a random
 * intercept, each includes the group's effect. */
#pragma once

#include "model/fit/gf-coefficients.h"

typedef struct
{
  const char *id;    /* The column's name in files: never renamed, never translated. */
  const char *title; /* This and the next are marked with N_ (). */
  const char *meaning;
  GfTrait needs;
  gboolean standard; /* Has a standard deviation near 1 if the model holds. */

  /* Writes a value for each row. Only quantile residuals read the seed. */
  gboolean (*compute) (const GfFit *fit, guint64 seed, double *out, GfProgress *progress,
                       GError **error);

  /* NULL, or the value of one row, for a kind that is costly and needs no others. */
  double (*compute_one) (const GfFit *fit, guint64 seed, gsize position);
} GfResidualKind;

extern const GfResidualKind gf_residual_response, gf_residual_pearson, gf_residual_deviance,
    gf_residual_adjusted, gf_residual_studentized, gf_residual_quantile;

/* Those above, ended by NULL. */
const GfResidualKind *const *gf_residual_kind_list (void);

/* The kind with this id if the fit has it; else, as for NULL, the kind that suits the family. */
const GfResidualKind *gf_residual_kind_choose (const GfFit *fit, const char *id);

/* A double for each row of the sample, NAN where undefined. Lent by the fit. Reads gf_param_seed.
 */
GBytes *gf_fit_get_residuals (const GfFit *fit, const GfResidualKind *kind,
                              const GfOptions *options, GfProgress *progress, GError **error);

/* The normal score of an observation in its fitted distribution (Dunn and Smyth 1996). Where it has
 * a probability, the @uniform number picks a place within that. */
double gf_quantile_residual (const GfFamily *family, GfObservation observed,
                             const GfOutcome *outcome, double uniform);
