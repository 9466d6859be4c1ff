#pragma once

#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-grouping.h"
#include "model/fit/gf-maximise.h"

#define GF_MOST_NAMED_ROWS 1000 /* In a finding. */

struct _GfFit
{
  GfSpec *spec;
  GfSample *sample;
  GfResponse *response;
  GfDesign *designs[GF_N_PARTS];
  GfGrouping *grouping;

  GfFitFlag flags;
  GfFitSummary summary;
  GPtrArray *findings;
  GfMemo *memo;

  guint n; /* Working coefficients, laid out as in GfProblem. */
  guint starts[GF_N_PARTS + 1];
  double *coefficients;
  double value;                    /* Of the problem. */
  double *covariance;              /* n x n, for a dispersion of 1; NAN on a bound. */
  double *covariances[GF_N_PARTS]; /* Each part's block, with the dispersion. */
  double scale;                    /* The dispersion that scales the covariance, or 1. */
  double own;                      /* For outcomes, when it is the same in every row; else NAN. */

  /* Directions in which the rows do not determine the coefficients. Along the first ones the
   * likelihood rises for ever. */
  GPtrArray *flat;
  guint n_infinite;

  /* NULL, or the mean's named estimates, then their variances for a dispersion of 1. */
  double *exact;

  gboolean uniform; /* Every row has the same fit, so only the first row's is kept. */
  GBytes *eta[GF_N_PARTS];
  GBytes *fitted;
  GfGroups groups;
};

/* A fit with its inputs set, to be completed by gf_fit_run (). It takes references. */
GfFit *gf_fit_prepare (GfSpec *spec, GfSample *sample, GfResponse *response, GfGrouping *grouping);

/* Makes the designs that the spec asks for. */
gboolean gf_fit_make_designs (GfFit *self, GfProgress *progress, GError **error);

/* Maximises from @start, which may be NULL, and works out the results. */
gboolean gf_fit_run (GfFit *self, const double *start, GfProgress *progress, GError **error);

void gf_fit_pose (const GfFit *self, GfProblem *problem, GfProgress *progress, GError **error);

/* The fitted values and the summary, once the maximum is known. */
gboolean gf_fit_summarise (GfFit *self, gboolean exactly, GfProgress *progress, GError **error);

/* The cause if the likelihood has no maximum, whatever the climb took for one; else NULL. */
GfFinding *gf_fit_explain_runaway (const GfFit *self, const GfMaximum *maximum);

/* @runaway is what that returned. */
void gf_fit_add_findings (GfFit *self, const GfProblem *problem, const GfMaximum *maximum,
                          GfFinding *runaway);

/* The covariance of all the working coefficients that the options ask for, over @scale. Lent. */
const double *gf_fit_get_covariance (const GfFit *self, const GfOptions *options, double *scale,
                                     GfProgress *progress, GError **error);

/* The first flat direction that changes a combination of a part's working coefficients, or -1. */
int gf_fit_find_flat (const GfFit *self, GfPart part, const double *combination);

/* Whether a part has terms or offsets, or is the same in every row. */
gboolean gf_fit_part_varies (const GfFit *self, GfPart part);

/* Whether the maximum is an ordinary one, from which others can start. */
static inline gboolean
gf_fit_is_regular (const GfFit *self)
{
  return gf_fit_is (self, GF_FIT_CONVERGED)
         && !gf_fit_is (self, GF_FIT_SEPARATED | GF_FIT_BOUNDARY);
}
