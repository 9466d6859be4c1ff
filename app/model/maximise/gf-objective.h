/* Something to maximise: a function of some parameters, with its derivatives. As with GSL's
 * gsl_function, those who climb it know nothing of what it means. An objective is a struct that
 * starts with this one. A function that returns FALSE, or GF_CLIMB_ERROR, has set the error. */
#pragma once

#include "base/gf-progress.h"

#include <math.h>

#define GF_MOST_PARAMETER_BLOCKS 10

/* The share of its diagonal element at which a pivot of an information matrix counts as 0. */
#define GF_SINGULAR 1e-11

typedef struct
{
  const char *name;
  guint start, size;
} GfParameterBlock;

typedef enum
{
  GF_WANT_GRADIENT, /* And the value; the others add an information matrix to those. */
  GF_WANT_OBSERVED,
  GF_WANT_EXPECTED,
} GfWant;

typedef struct
{
  double *parameters;
  double value; /* -HUGE_VAL outside the valid range. */
  double *gradient;
  double *information; /* n x n */
  gboolean expected;   /* Which information that is. */
} GfPoint;

/* With a copy of @parameters, or zeros for NULL. */
void gf_point_init (GfPoint *self, guint n, const double *parameters);
void gf_point_clear (GfPoint *self);

/* Where the maximum lies at infinity. */
typedef struct
{
  GPtrArray *directions; /* Along which the objective rises for ever; NULL if there are none. */
  gboolean *aside;       /* As many parameters, without which the others are determined. */
  struct
  {
    GArray *rows; /* The guint32 positions that the block moves without end, or NULL. */
    gboolean all_rows, rising;
  } blocks[GF_MOST_PARAMETER_BLOCKS];
} GfDivergence;

void gf_divergence_clear (GfDivergence *self);

/* Appends to @directions a null vector of the symmetric @matrix for each column that is singular
 * and not yet @aside, and sets it aside. The matrix covers @size parameters of @n, from @start. */
void gf_list_flat_directions (const double *matrix, guint start, guint size, guint n,
                              gboolean *aside, GPtrArray *directions);

typedef struct
{
  GfPoint point; /* With its information. */
  gboolean converged;
  gboolean at_bound; /* It lies on the edge of the valid range. */
  GfDivergence divergence;
} GfMaximum;

void gf_maximum_clear (GfMaximum *self);

typedef enum
{
  GF_CLIMB_ERROR,
  GF_CLIMB_CONVERGED, /* Or diverged for good, if the GfDivergence says so. */
  GF_CLIMB_INVALID,   /* The starting point is outside the valid range. */
  GF_CLIMB_BLOCKED,   /* The steps keep leaving it. */
  GF_CLIMB_STUCK,
} GfClimb;

typedef enum
{
  GF_OBJECTIVE_QUADRATIC = 1 << 0,        /* The information is the same everywhere. */
  GF_OBJECTIVE_HAS_EXPECTED = 1 << 1,     /* The expected information is not the observed, */
  GF_OBJECTIVE_REPORTS_EXPECTED = 1 << 2, /* and standard errors come from it. */
  GF_OBJECTIVE_UNSCALED = 1 << 3, /* It is minus half a deviance whose dispersion is unknown. */
  GF_OBJECTIVE_BOUNDED = 1 << 4,  /* Give up if the steps keep leaving the valid range. */
} GfObjectiveFlag;

/* For an objective that is a sum over rows, each with a linear predictor: how an objective that is
 * built on it reaches those. Each array has a value for each row, or is NULL. */
typedef struct
{
  const double *shift;   /* Is added to the linear predictor. */
  const double *factors; /* Multiply the frequencies. */

  /* Written: the log-likelihood, its derivative by the linear predictor and minus its second, each
   * times the frequency. */
  double *value, *score, *weight;
  gboolean is_probe; /* The linear predictors are not to be kept. */
} GfRowAccess;

typedef struct _GfObjective GfObjective;

struct _GfObjective
{
  guint n, n_blocks;
  GfParameterBlock blocks[GF_MOST_PARAMETER_BLOCKS];
  double n_observations;
  GfObjectiveFlag flags;

  gboolean (*evaluate) (GfObjective *self, GfWant want, GfPoint *point);

  /* The rest may be NULL. The values and gradients at many points, where that saves passes. */
  gboolean (*evaluate_many) (GfObjective *self, GfPoint *const *points, guint n_points);

  /* The sum over the rows of @factors times the products of their scores, n x n. Handed over. */
  double *(*sum_score_products) (GfObjective *self, const double *parameters,
                                 const double *factors);

  /* Its own route to the top from the maximum's point, where plain Newton steps are not the best.
   */
  GfClimb (*search) (GfObjective *self, GfMaximum *maximum, gboolean is_warm);
  void (*clear) (GfObjective *self);

  /* Where one of the next three is NULL, the objective that this one is built on answers for the
   * leading parameters, which they share. */
  GfObjective *base;
  void (*guess) (GfObjective *self, double *parameters);

  /* The share of @step that may be taken from the last point evaluated; negative on an error. */
  double (*limit_step) (GfObjective *self, const double *step);

  /* Given the step that is left near the top, adds any directions of endless rise. */
  gboolean (*find_divergence) (GfObjective *self, const double *step, guint n, GfDivergence *out);

  /* Set by whoever climbs, and lent. */
  const double *held;       /* NULL; or for each parameter, its fixed value or NAN. */
  const double *constraint; /* NULL, or a combination of the parameters that steps leave alone. */
  const GfRowAccess *rows;  /* NULL, or for the next evaluation. */
  GfProgress *progress;
  GError **error;
};

/* Starts @self with the parameters and settings of @base. */
void gf_objective_init_on (GfObjective *self, GfObjective *base);

/* Returns the position of the block's first parameter. */
guint gf_objective_add_block (GfObjective *self, const char *name, guint size);

/* Frees its base too. */
void gf_objective_free (GfObjective *self);

gboolean gf_objective_evaluate (GfObjective *self, GfWant want, GfPoint *point);
void gf_objective_guess (GfObjective *self, double *parameters);
double gf_objective_limit_step (GfObjective *self, const double *step);

/* Fills in @out, which must be zeroed, if @step shows divergence. */
gboolean gf_objective_find_divergence (GfObjective *self, const double *step, GfDivergence *out);

/* A flag for each parameter. Handed over. */
gboolean *gf_objective_list_held (const GfObjective *self);

/* One unit of log-likelihood in the units of the value. */
double gf_objective_get_scale (const GfObjective *self, const GfPoint *point);

/* Climbs from @start; from a guess if that is NULL or leads nowhere. @out must be zeroed. */
gboolean gf_objective_maximise (GfObjective *self, const double *start, GfMaximum *out);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfPoint, gf_point_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfMaximum, gf_maximum_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfObjective, gf_objective_free)
