/* The distribution that a fit gives a group of its rows taken together: the average of theirs. It
 * is what Kaplan and Meier's curve of the same rows estimates. For a family with a density. */
#pragma once

#include "model/fit/gf-coefficients.h"

typedef struct _GfPooled GfPooled;

/* Of the rows at @positions, or of all @n if that is NULL. Of very many, a thousand stand for the
 * rest. The fit must outlive it. */
GfPooled *gf_pooled_new (const GfFit *fit, const guint32 *positions, gsize n);
void gf_pooled_free (GfPooled *self);

double gf_pooled_get_survival (const GfPooled *self, double y);

/* With an interval by the delta method; on the log scale, if the response is positive. */
GfCoefficient gf_pooled_estimate_quantile (const GfPooled *self, const GfInference *inference,
                                           double p);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfPooled, gf_pooled_free)
