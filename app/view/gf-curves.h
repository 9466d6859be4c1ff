/* Fitted models drawn over the data. */
#pragma once

#include "view/gf-view.h"

/* The predictor on the horizontal axis, and the category that splits the figure. */
extern const GfParam gf_param_along, gf_param_by;

/* Every option that the figure reads, ended by NULL: a view's params. */
extern const GfParam *const gf_curves_params[];

/* The figure, with the plot id @id, and its controls. It shows curves along a chosen predictor with
 * the others held at typical values, or group means along a category; if no model has a predictor,
 * a histogram with each fitted distribution. Models that were refused, or whose response is not
 * that of the first, are passed over; if none is left, the result is NULL with no error. */
GfNode *gf_curves_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
                       const char *id, GError **error);
