/* A kind of model: how a spec becomes an objective, and how the maximum of that answers a fit's
 * questions. Define one, and list it in gf-kind.c. What it does as regression does, it borrows from
 * gf-regression.h. */
#pragma once

#include "model/fit/gf-fit-private.h"
#include "model/fit/gf-variance-error.h"

struct _GfKind
{
  gboolean (*takes) (const GfSpec *spec);
  GfTrait traits; /* Added to the family's. */
  guint clauses;  /* A bit for each GfClause that it reads. Any other is refused. */

  /* Learns the designs, and the structure unless the fit has one already; or refuses the model. */
  gboolean (*prepare) (GfFit *fit, GfProgress *progress, GError **error);
  GDestroyNotify clear_structure;

  GfObjective *(*pose) (const GfFit *fit, GfProgress *progress, GError **error);

  /* Fills in the fit. It reports through the objective's progress and error. */
  gboolean (*conclude) (GfFit *fit, GfObjective *objective, GfMaximum *maximum);
  GDestroyNotify free_results;

  /* For a new row, given each part's working columns @x and its offset: sets the outcome, fitted,
   * eta and slope, and the gradient, which starts at 0. */
  void (*predict) (const GfFit *fit, const double *const *x, const double *offsets,
                   GfPrediction *out, double *gradient);

  /* Writes a response for a whole new study. */
  void (*draw) (const GfFit *fit, gsl_rng *rng, double *y);

  /* The rest may be NULL. How estimating the variances blurs the standard errors; @out is zeroed,
   * and may be left so. */
  gboolean (*find_variance_error) (const GfFit *fit, GfVarianceError *out, GfProgress *progress,
                                   GError **error);

  /* Where rows are dependent: the joint log-likelihood of the rows that count in @unseen, a fit
   * made by gf_fit_new_like (), and the mean that each row has, if nothing of them had been seen.
   */
  gboolean (*score_unseen) (const GfFit *fit, const GfFit *unseen, double *log_likelihood,
                            double *means, GfProgress *progress, GError **error);

  /* As in gf-dependence.h. The second takes the fit, and hands its result over. */
  gboolean (*absorb) (const GfFit *fit, double *column, GfProgress *progress, GError **error);
  gpointer (*find_absorbed_shares) (gpointer fit, GfProgress *progress, GError **error);

  /* Where a row's neighbours tell something about it: allows for that in its @outcome, and in
   * the @values that were worked out for independent rows. */
  void (*condition) (const GfFit *fit, gsize i, GfOutcome *outcome);
  gboolean (*mend_rows) (const GfFit *fit, GfRowValues which, double *values, GfProgress *progress,
                         GError **error);

  /* Writes GF_ROWS_SCORE or GF_ROWS_WEIGHT, where the family's kernel cannot. */
  gboolean (*fill_rows) (const GfFit *fit, GfRowValues which, double *out, GfProgress *progress,
                         GError **error);
};

extern const GfKind gf_kind_grouped, gf_kind_held, gf_kind_nonlinear, gf_kind_regression,
    gf_kind_serial;
extern const GfKind gf_kind_ordinal, gf_kind_grouped_ordinal, gf_kind_multinomial;

const GfKind *gf_kind_find (const GfSpec *spec);
