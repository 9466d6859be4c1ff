/* The log-likelihood of independent rows, less the family's constant, as an objective. It has a
 * block of parameters for each GfPart: the working coefficients of that part's design. */
#pragma once

#include "model/design/gf-design.h"
#include "model/maximise/gf-objective.h"
#include "model/response/gf-response.h"

typedef struct
{
  GfObjective objective;
  const GfFamily *family;
  const GfLink *link;
  const GfResponse *response;
  GfDesign *designs[GF_N_PARTS]; /* NULL for a part that is not fitted. All these are lent. */

  double least, most; /* The mean's linear predictor must lie between these, */
  double centre;      /* as it does here, where it gives the response's mean. */

  double *eta[GF_N_PARTS]; /* The linear predictors, as at the last point evaluated. */
  guint stride;            /* Above 1, a share of the rows stands in for them all. */
} GfLikelihood;

GfLikelihood *gf_likelihood_new (const GfFamily *family, const GfLink *link,
                                 const GfResponse *response, GfDesign *const *designs,
                                 GfProgress *progress, GError **error);

/* The one that @objective is, or is built on. */
GfLikelihood *gf_likelihood_find (GfObjective *objective);

/* The constant that the value leaves out. */
double gf_likelihood_sum_constants (const GfLikelihood *self);

/* The sum over the rows of @factors times the products of their scores, n x n. Handed over. */
double *gf_likelihood_sum_score_products (GfLikelihood *self, const double *parameters,
                                          const double *factors);

/* How far a linear predictor is from the nearer bound, as a share of the centre's distance. */
double gf_likelihood_get_slack (const GfLikelihood *self, double eta);

/* Firth's (1993) penalised likelihood, for the logit link. It takes @rows over. */
GfObjective *gf_firth_new (GfLikelihood *rows);
