/* Score tests: what a few more columns would add to a model, found without fitting it again.
 * Where there are too many to try, a cheap screen picks the likeliest. */
#pragma once

#include "assess/diagnostics/gf-checked-fit-private.h"

/* Something to try, such as the product of two predictors, and how promising it looks. */
typedef struct
{
  guint first, second;
  double promise;
} GfCandidateTerm;

typedef struct
{
  GfCandidateTerm candidate;
  guint width;
  double *columns;             /* width x rows, for its maker to fill; released once it is run. */
  double *score, *information; /* Less what the model has already; width, and width x width. */
  guint depth;                 /* Each column has this many places in those two. */
} GfScoreTest;

typedef struct
{
  double statistic; /* Chi-square, at a dispersion of 1. */
  guint df;
  double p;
  double gain; /* About twice the log-likelihood that the columns would add. */
} GfScoreResult;

/* A list of GfScoreTest, and a new one at its end; NULL, with the subject's error, if memory is
 * short.
 */
GPtrArray *gf_score_tests_new (void);
GfScoreTest *gf_score_tests_add (GPtrArray *score_tests, GfCheckedFit *subject,
                                 GfCandidateTerm candidate, guint width);

/* Whether @width more columns are affordable. The first score test always is. */
gboolean gf_score_tests_have_room (const GPtrArray *score_tests, const GfCheckedFit *subject,
                                   guint width);

/* Runs them as additions to the mean. */
gboolean gf_score_tests_run (GPtrArray *score_tests, GfCheckedFit *subject);

/* Runs one as an addition to a constant, in a regression with these weights and weighted
 * residuals. */
void gf_score_test_run_alone (GfScoreTest *self, const double *score, const double *weight,
                              gsize n);

/* The statistic and df of @count columns from @first on. */
GfScoreResult gf_score_test_measure (const GfScoreTest *self, guint first, guint count);

/* The same for an addition to the mean, with its p-value and gain. */
GfScoreResult gf_score_test_for_mean (const GfScoreTest *self, const GfCheckedFit *subject,
                                      guint first, guint count);

/* These return GfCandidateTerm, the most promising first. */

/* Each predictor, by how well a polynomial of @degree in it, or its levels, would follow @score. */
GArray *gf_screen_trends (GfCheckedFit *subject, const double *score, const double *weight,
                          guint degree);

/* Pairs of predictors, by how well their product would follow the residuals: all pairs, or with
 * very many predictors those that include one of the strongest. */
GArray *gf_screen_pairs (GfCheckedFit *subject);

/* The sum of a * b * c; @c may be NULL. */
double gf_sum_products (const double *a, const double *b, const double *c, gsize n);
