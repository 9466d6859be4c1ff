/* What a model expects for new rows, on the scale of the modelled response. With random effects,
 * predictions are for a typical group, whose effects are 0. */
#pragma once

#include "model/fit/gf-coefficients.h"

/* With any but the last, all is NAN. */
typedef enum
{
  GF_PREDICTION_MISSING = 1 << 0, /* A predictor is missing or undefined. */
  GF_PREDICTION_UNSEEN_LEVEL = 1 << 1,
  GF_PREDICTION_INESTIMABLE = 1 << 2,  /* The rows fitted cannot tell this combination of levels. */
  GF_PREDICTION_EXTRAPOLATED = 1 << 3, /* The numbers are outside those that were fitted. */
} GfPredictionFlag;

typedef struct
{
  GfPredictionFlag flags;
  const char *cause; /* The variable or term behind a flag; lent by the fit. */
  GfOutcome outcome; /* Its size is NAN if the row lacks the weight that the model has. */
  double eta, slope; /* The mean on the scale of the link, and the mean's derivative by that. */
  double fitted, lower, upper; /* For the mean. */
  double new_lower, new_upper; /* For a new observation; NAN if there is no such interval. */
  guint level;                 /* With GF_TRAIT_CATEGORIES, the mean is the chance of this level. */
  gboolean of_median;          /* The median stands in for the mean throughout. */
} GfPrediction;

/* A GfPrediction for each row of @table, which needs the columns of the terms and offsets. */
GArray *gf_fit_predict (const GfFit *self, const GfTable *table, const GfOptions *options,
                        GfProgress *progress, GError **error);

/* The same for the median, in a family with GF_TRAIT_LIFETIMES. */
GArray *gf_fit_predict_median (const GfFit *self, const GfTable *table, const GfOptions *options,
                               GfProgress *progress, GError **error);

/* The chance of one @level, for a fit with GF_TRAIT_CATEGORIES. Otherwise it is the first's. */
GArray *gf_fit_predict_level (const GfFit *self, const GfTable *table, guint level,
                              const GfOptions *options, GfProgress *progress, GError **error);

/* The same without intervals, but with gradients, from which any mean or contrast of predictions
 * gets its own through gf_inference_estimate (). The fit must outlive it. */
typedef struct _GfNewRows GfNewRows;

GfNewRows *gf_new_rows_new (const GfFit *fit, const GfTable *table, GfProgress *progress,
                            GError **error);
void gf_new_rows_free (GfNewRows *self);
void gf_new_rows_set_level (GfNewRows *self, guint level);

/* With GF_TRAIT_LIFETIMES: eta, fitted and the gradients are then those of the median. */
void gf_new_rows_use_medians (GfNewRows *self);

/* For @n rows from @first, on any thread. @gradients, those of eta, is n x gf_fit_get_size (). */
void gf_new_rows_predict (const GfNewRows *self, gsize first, gsize n, GfPrediction *out,
                          double *gradients);

/* One row at any @level, with @shift added to its linear predictor as by a group's effect. */
GfPrediction gf_new_rows_predict_one (const GfNewRows *self, gsize row, guint level, double shift);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfNewRows, gf_new_rows_free)
