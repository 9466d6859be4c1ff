/* What the fitter maximises: a log-likelihood as a function of the working coefficients of every
 * part, one part after another, with the groups' standard deviation last if there is one.
 * A function that returns FALSE or NULL was cancelled or ran short of memory, and set the error. */
#pragma once

#include "model/design/gf-design.h"
#include "model/response/gf-response.h"

typedef struct _GfGrouping GfGrouping;
typedef struct _GfQuadrature GfQuadrature;

typedef struct
{
  const GfFamily *family;
  const GfLink *link;
  const GfResponse *response;
  GfDesign *designs[GF_N_PARTS]; /* NULL for a part that is not fitted. */
  guint starts[GF_N_PARTS + 1];
  guint n; /* Coefficients. */
  GfQuadrature *quadrature;

  double least, most; /* The mean's linear predictor must lie between these, */
  double centre;      /* as it does here, where it gives the response's mean. */

  double *eta[GF_N_PARTS];  /* Unless NULL, left as at the last point evaluated. */
  const gboolean *fixed;    /* NULL, or the coefficients that are held as they are. */
  double barrier;           /* The weight of a penalty on nearing @least or @most. */
  guint stride;             /* Above 1, a share of the rows stands in for them all. */
  const double *robustness; /* For GF_WANT_SANDWICH, a factor for each row. */

  GfProgress *progress;
  GError **error;
} GfProblem;

typedef enum
{
  GF_WANT_GRADIENT, /* And the value; the others add a matrix to those. */
  GF_WANT_OBSERVED,
  GF_WANT_EXPECTED,
  GF_WANT_SANDWICH, /* The rows' squared scores. */
} GfWant;

typedef struct
{
  double *coefficients;
  double value; /* Less the family's constant; -HUGE_VAL outside the valid range. */
  double *gradient;
  double *information; /* n x n */
  gboolean expected;   /* Which information that is. */
} GfPoint;

void gf_point_init (GfPoint *self, guint n);
void gf_point_clear (GfPoint *self);

void gf_problem_init (GfProblem *self, const GfSpec *spec, const GfResponse *response,
                      GfDesign *const *designs, gboolean grouped, GfProgress *progress,
                      GError **error);

/* Sets every part to a constant that suits the response, and that is valid if any is. */
void gf_problem_guess (const GfProblem *self, double *coefficients);

gboolean gf_problem_evaluate (const GfProblem *self, GfWant want, GfPoint *point);

/* Whether observed and expected information are the same, or only the former is known. */
gboolean gf_problem_has_one_information (const GfProblem *self);

/* Whether standard errors come from an expected information that differs from the observed. */
gboolean gf_problem_reports_expected (const GfProblem *self);

/* Whether the information is the same everywhere, so that one step reaches the maximum. */
gboolean gf_problem_is_quadratic (const GfProblem *self);

/* The plain likelihood of independent rows. The second takes many points in one pass over the
 * rows, and finds their values and gradients. */
gboolean gf_likelihood_evaluate (const GfProblem *problem, GfWant want, GfPoint *point);
gboolean gf_likelihood_evaluate_many (const GfProblem *problem, GfPoint *const *points,
                                      guint n_points);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfPoint, gf_point_clear)
