/* Adjusted means (Searle, Speed and Milliken 1980): predictions at chosen values of some columns,
 * with other numbers held at their means and the levels of other categories weighted equally. */
#pragma once

#include "assess/effects/gf-estimand.h"
#include "assess/effects/gf-grid-columns.h"

/* What every effect of one fit is worked out from. A plain value, all lent. */
typedef struct
{
  const GfFit *fit;
  const GfGridColumns *grid;
  const GfOptions *options;
  GfProgress *progress;
  GfInference inference;
} GfEffects;

gboolean gf_effects_init (GfEffects *self, const GfFit *fit, const GfOptions *options,
                          GfProgress *progress, GError **error);

/* The value at which a column is held; NAN for a category that is averaged over. */
double gf_effects_get_held (const GfEffects *self, const GfGridColumn *column);

typedef struct
{
  const GfEffects *effects;
  GfEstimand estimand;
  gsize n, size;
  double *values;    /* On the working scale. NAN for a mean that the rows cannot tell. */
  double *gradients; /* n x size */
  gboolean is_rough; /* Too many combinations of levels to average over: some stand for all. */
} GfMarginalMeans;

/* One for each combination of the values of the @axes, the first varying fastest. */
GfMarginalMeans *gf_marginal_means_new (const GfEffects *effects, const GfEstimand *estimand,
                                        const GfGridAxis *axes, guint n_axes, GError **error);
void gf_marginal_means_free (GfMarginalMeans *self);

/* The estimate and its interval, on the response's scale. */
GfCoefficient gf_marginal_means_get (const GfMarginalMeans *self, gsize i);

/* Mean @i less mean @j, on the working scale or else @on_response. Writes its @gradient. */
double gf_marginal_means_subtract (const GfMarginalMeans *self, gsize i, gsize j,
                                   gboolean on_response, double *gradient);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfMarginalMeans, gf_marginal_means_free)
