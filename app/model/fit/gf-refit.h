/* Fits that start from another fit, and share its levels and knots. */
#pragma once

#include "model/fit/gf-fit.h"

/* The same model with another response @y, or other frequencies @freq; NULL keeps them, and both
 * are copied. A row of frequency 0 does not count but still gets a fitted value and an outcome,
 * which is how rows are left out or held out. */
GfFit *gf_fit_refit (const GfFit *self, const double *y, const double *freq, GfProgress *progress,
                     GError **error);

/* Writes a response for a whole new study, with new groups. The fit needs a likelihood. */
void gf_fit_draw (const GfFit *self, gsl_rng *rng, double *y);

/* Many refits, to simulated responses or with other frequencies. */
typedef struct
{
  guint n_runs;
  guint64 seed;

  /* If not 0, the runs are cut to fit this much work: roughly the rows that all their passes
   * visit. */
  double budget;
  guint least_runs;

  /* Writes a run's frequencies. If NULL, each run draws its response instead, and a row with a
   * frequency becomes as many rows. */
  void (*weigh) (guint run, double *freq, gpointer data);

  /* NULL; or writes a run's response, in place of gf_fit_draw (). */
  void (*draw) (gsl_rng *rng, double *y, gpointer data);

  /* Called for each run, on any thread, with its fit or else the @refusal of it. It may report
   * progress. */
  gboolean (*measure) (guint run, const GfFit *refit, const GError *refusal, gpointer data,
                       GfProgress *progress, GError **error);
  gpointer data;
} GfResampling;

/* What one run with a drawn response takes of such a budget. */
double gf_fit_get_refit_cost (const GfFit *self);

/* Sets the plan's n_runs to how many were made: 0 if the budget does not reach the least. */
gboolean gf_fit_resample (const GfFit *self, GfResampling *plan, GfProgress *progress,
                          GError **error);

/* For a fit whose rows are not independent, as if it had seen nothing of these rows or their
 * groups: the joint log-likelihood of @copies of each, and the mean of every row. */
gboolean gf_fit_score_unseen (const GfFit *self, const double *copies, double *log_likelihood,
                              double *means, GfProgress *progress, GError **error);

/* For a refit: whether the rows that count say nothing about row @i, as with an unseen level. */
gboolean gf_fit_is_row_unidentified (const GfFit *self, gsize i);

/* The model with an intercept and the offset, constant in every part, on the same rows. It keeps
 * a random intercept. Lent. It gives outcomes, predictions and a summary, but no arrays of rows:
 * unless the rows have frequencies, it may be fitted to a tally of them. */
GfFit *gf_fit_get_null (const GfFit *self, GfProgress *progress, GError **error);

/* The null model's deviance with theta or the precision held at this model's value; if the
 * columns span no constant, that of the offset alone, as in R. NAN on failure. */
double gf_fit_get_null_deviance (const GfFit *self, GfProgress *progress, GError **error);

typedef struct
{
  const gboolean *dropped; /* In: a flag for each term of the mean. */
  double objective;        /* Out, as in GfFitSummary; NAN if the fit failed or is GF_FIT_SCALED. */
  double deviance;         /* Out, if the fit is GF_FIT_SCALED. */
  guint n_coefficients;
} GfReduction;

/* Fits the model without some terms, for many sets of terms at once. */
gboolean gf_fit_reduce (const GfFit *self, GfReduction *reductions, guint n_reductions,
                        GfProgress *progress, GError **error);
