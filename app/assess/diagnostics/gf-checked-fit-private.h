/* A fit under examination, with what the checks have in common. */
#pragma once

#include "assess/diagnostics/gf-outliers-private.h"
#include "base/gf-options.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-fit.h"

/* Of a category, only this many contrasts are tested: those of its commonest levels. */
#define GF_MOST_CONTRASTS 12

/* A predictor as columns over the rows, each with a mean near 0 and a spread near 1. */
typedef struct
{
  GfVariable *variable; /* Lent by the fit. */
  GfColumn *column;
  guint width; /* Columns: 1 for a number, and 0 for what does not vary. */

  double centre, spread; /* Of a number, */
  guint n_values;        /* and its distinct values, counted up to GF_MOST_CONTRASTS. */

  gint32 codes[GF_MOST_CONTRASTS]; /* Of a category, whose commonest level has no column. */
  double shares[GF_MOST_CONTRASTS];
} GfScaledPredictor;

typedef struct
{
  const GfFit *complete; /* The fit in question. */
  const GfFit *whole;    /* The same, or the same model without its outliers. */
  const GfFit *fit;      /* The same, or the same model on a random part of very many rows. */
  const GfSpec *spec;
  const GfResponse *response; /* Of @fit, as is all that follows. */
  const GfFitSummary *summary;
  gsize n_rows;
  double information; /* The number of observations, with rare events counted for what they tell. */
  const GfOptions *options;
  gboolean binary;
  gboolean costly;   /* Another fit would take long. */
  gboolean thorough; /* Remedies are fitted, and not just named. */
  gboolean hasty;    /* A check stops at its first flaw. */
  guint refinements;
  double small;       /* The gain that a further one must reach. */
  double work;        /* What the remedies may still take, as gf_fit_get_work () counts it. */
  GArray *predictors; /* GfScaledPredictor */

  guint depth;            /* How many equations a column of the mean enters. */
  double *score, *weight; /* Of each row, with its frequency multiplied in. */

  /* With random effects: each row's leverage on them, and the degrees of freedom that they take up
   * in all. */
  const double *absorption;
  double group_df;

  GfProgress *progress;
  GError *error; /* The first failure; whoever sets it returns at once. */

  GfOutliers *outliers; /* Of the complete fit; NULL until they have been sought. */
  GfFit *part;
  double *covariance;
} GfCheckedFit;

GfCheckedFit *gf_checked_fit_new (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                                  GError **error);
void gf_checked_fit_free (GfCheckedFit *self);

static inline double
gf_checked_fit_get_freq (const GfCheckedFit *self, gsize i)
{
  return gf_response_get_freq (self->response, i);
}

static inline const GfScaledPredictor *
gf_checked_fit_get_predictor (const GfCheckedFit *self, guint index)
{
  return &g_array_index (self->predictors, GfScaledPredictor, index);
}

/* The inverse of the information on the working coefficients, at a dispersion of 1. */
const double *gf_checked_fit_get_covariance (GfCheckedFit *self);

/* Whether the family is binomial and no row has more than one trial. */
gboolean gf_fit_is_binary (const GfFit *fit);

/* The same model on a seeded sample of its rows, or NULL if it has few enough to use them all. */
GfFit *gf_subsample_fit (const GfFit *fit, double information, guint64 seed, GfProgress *progress);

GArray *gf_scaled_predictors_new (const GfFit *fit, GfProgress *progress, GError **error);

static inline gboolean
gf_scaled_predictor_is_number (const GfScaledPredictor *self)
{
  return gf_column_get_type (self->column) != GF_COLUMN_CATEGORY;
}

/* Writes one of the predictor's columns, for every row of the subject. */
void gf_scaled_predictor_fill (const GfScaledPredictor *self, const GfCheckedFit *subject,
                               guint column, double *out);

/* Adds the columns of the table that it reads. */
void gf_scaled_predictor_name_columns (const GfScaledPredictor *self, GfFinding *finding);

/* The linear predictor of the mean, without the offset or group effects, centred and scaled.
 * Returns FALSE if it does not vary. */
gboolean gf_checked_fit_fill_trend (GfCheckedFit *self, double *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfCheckedFit, gf_checked_fit_free)
