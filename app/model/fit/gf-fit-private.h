/* What the kinds of model share. See gf-kind.h for how one is added. */
#pragma once

#include "model/fit/gf-dependence.h"
#include "model/fit/gf-predict.h"
#include "model/likelihood/gf-likelihood.h"

#define GF_MOST_NAMED_ROWS 1000 /* In a finding. */

/* Passes over the rows. The hardest fits that have a maximum, those with wide groups, take 1,500.
 */
#define GF_TRIAL_BUDGET 2500

typedef struct _GfKind GfKind;

struct _GfFit
{
  const GfKind *kind;
  GfSpec *spec;
  GfSample *sample;
  GfResponse *response;

  /* Learnt once from the sample, and shared with every refit. */
  GfDesign *designs[GF_N_PARTS];
  gpointer structure; /* The kind's own: NULL, or an atomic rc box. */

  GfFitFlag flags;
  GfTrait traits;
  GfFitSummary summary;
  GPtrArray *findings;
  GArray *equations; /* GfEquation */
  GfMemo *memo;
  guint passes;      /* Over the rows, that it took. */
  gboolean is_warm;  /* It started from another fit, and its last digits are not wanted. */
  gboolean is_trial; /* Nobody asked for it, and its intervals are not wanted. */
  gboolean is_null;  /* It is a null model, wanted for its likelihood and not for its errors. */

  guint n; /* Parameters, laid out as in the objective. */
  GfParameterBlock blocks[GF_MOST_PARAMETER_BLOCKS];
  double *parameters;
  double value;       /* Of the objective. */
  double *covariance; /* n x n, for a dispersion of 1; NAN on a bound. */
  double inflation;   /* The largest variance inflation in it. */
  double scale;       /* The dispersion that scales the covariance, or 1. */
  double own;         /* For outcomes, when it is the same in every row; else NAN. */

  /* Directions in which the rows do not determine the parameters. Along the first ones the
   * likelihood rises for ever. */
  GPtrArray *flat;
  guint n_infinite;

  double *refined; /* NULL, or the mean's named estimates to their last digit. */

  gboolean uniform; /* Every row has the same fit, so only the first row's is kept. */
  double *eta[GF_N_PARTS];
  GBytes *fitted;
  double *chances;  /* Of each level, row by row; or NULL. */
  GPtrArray *kept;  /* Memory that the equations point to. */
  gpointer results; /* The kind's own. */

  /* Where rows are dependent; else NULL. */
  const GfGroups *clusters;
  GPtrArray *random; /* GfRandomEffects */
  double *random_eta;
};

/* An unfitted model with the same designs and structure as @fit, and this response. */
GfFit *gf_fit_new_like (const GfFit *fit, GfResponse *response);

/* The same for @spec, which must differ only in its terms; it learns its own designs. */
GfFit *gf_fit_new_with_terms (const GfFit *fit, GfSpec *spec, GfProgress *progress, GError **error);

/* The same on other rows. */
GfFit *gf_fit_new_on_rows (const GfFit *fit, GfSpec *spec, GfSample *sample, GfResponse *response,
                           GfProgress *progress, GError **error);

/* Maximises from @start, which may be NULL, and works out the results. */
gboolean gf_fit_run (GfFit *self, const double *start, GfProgress *progress, GError **error);

/* The fit's objective, for holding, profiling or evaluating. The fit must outlive it. */
GfObjective *gf_fit_pose (const GfFit *self, GfProgress *progress, GError **error);

/* For a kind's conclude (): takes the parameters from the maximum, and sets their covariance, the
 * flat directions, and the flags that any objective has. */
gboolean gf_fit_adopt_maximum (GfFit *self, GfObjective *objective, GfMaximum *maximum);

/* Adds the equation of a part, whose working coefficients are the parameters from @start on. The
 * caller may go on to change it. */
GfEquation *gf_fit_add_equation (GfFit *self, GfPart part, guint start);

/* Adds a finding about the fitting itself, which it takes over and lends back. */
GfFinding *gf_fit_add_finding (GfFit *self, GfFinding *finding);

/* Says that there is no maximum, where nothing says why. */
void gf_fit_add_not_converged (GfFit *self);

/* The first flat direction that changes a combination of @size parameters from @start, or -1. */
int gf_fit_find_flat (const GfFit *self, guint start, guint size, const double *combination);

/* Whether a part has terms or offsets, or is the same in every row. */
gboolean gf_fit_part_varies (const GfFit *self, GfPart part);

/* Whether the maximum is an ordinary one, from which others can start. */
static inline gboolean
gf_fit_is_regular (const GfFit *self)
{
  return gf_fit_is (self, GF_FIT_CONVERGED)
         && !gf_fit_is (self, GF_FIT_SEPARATED | GF_FIT_BOUNDARY);
}

/* Each row's working weight, if the dispersion part's linear predictor were @shift higher. */
void gf_fit_fill_weights (const GfFit *self, double shift, double *out);
