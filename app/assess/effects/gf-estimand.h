/* What an effect is an effect on. Each estimand has a working scale, on which estimates are
 * averaged, compared and given their intervals, and the response's scale, on which they are shown.
 */
#pragma once

#include "model/fit/gf-predict.h"

typedef enum
{
  GF_ESTIMAND_MEAN,   /* Works on the scale of the link. There, a lifetime's is its median. */
  GF_ESTIMAND_CHANCE, /* Of one level of the response. Works as log odds. */
  GF_ESTIMAND_ABOVE,  /* The chance of any later level. Works as the linear predictor. */
  GF_ESTIMAND_AGAINST_FIRST, /* The level's share of itself and the first. Works as log odds. */
} GfEstimandKind;

typedef struct
{
  GfEstimandKind kind;
  guint level;
  gboolean at_every_level; /* Comparisons would be the same above any other level. */
} GfEstimand;

/* The GfEstimand that a fit's levels and slopes are compared in; and those that are drawn. */
GArray *gf_fit_list_compared_estimands (const GfFit *fit);
GArray *gf_fit_list_shown_estimands (const GfFit *fit);

/* Whether the terms add up on its working scale. */
gboolean gf_estimand_is_additive (const GfEstimand *self, const GfFit *fit);

/* Sets @rows up for what follows, which several threads may then call. */
void gf_estimand_prepare (const GfEstimand *self, const GfFit *fit, GfNewRows *rows,
                          gboolean as_fitted);

/* Writes @n values from row @first on, with their gradients; NAN where there is none. A chance
 * comes as it is, and so does a mean if @as_fitted; anything else is on its working scale. */
void gf_estimand_predict (const GfEstimand *self, const GfFit *fit, GfNewRows *rows, gsize first,
                          gsize n, gboolean as_fitted, double *values, double *gradients);

/* From the working scale to the response's, undoing any transform. @slope may be NULL. */
double gf_estimand_to_response (const GfEstimand *self, const GfFit *fit, double value,
                                double *slope);

typedef enum
{
  GF_COMPARE_DIFFERENCE,  /* The working scale is the response's. */
  GF_COMPARE_RATIO,       /* A difference on it is the logarithm of a ratio. */
  GF_COMPARE_ON_RESPONSE, /* It means nothing to people, so differences are taken afterwards. */
} GfComparisonScale;

GfComparisonScale gf_estimand_get_scale (const GfEstimand *self, const GfFit *fit);

/* The ratio that a difference on the working scale stands for. */
double gf_estimand_get_ratio (const GfEstimand *self, const GfFit *fit, double difference);

/* The transform of the response, if it has one that can be undone. */
const GfExpr *gf_fit_get_transform (const GfFit *fit);

/* Whether that is undone for effects, which are then about the median. */
gboolean gf_fit_has_median_effects (const GfFit *fit);

/* Whether GF_ESTIMAND_MEAN is a median, for that reason or for its family's. */
gboolean gf_fit_is_read_in_medians (const GfFit *fit);
