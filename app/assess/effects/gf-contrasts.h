/* Differences between adjusted means, with p-values and intervals that allow for how many there
 * are. */
#pragma once

#include "assess/effects/gf-intervals.h"
#include "assess/effects/gf-marginal-means.h"

typedef enum
{
  GF_CONTRASTS_PLAIN,   /* Each against the control, and each on its own. */
  GF_CONTRASTS_TUKEY,   /* All pairs. */
  GF_CONTRASTS_DUNNETT, /* Each against the control. */
} GfContrastMethod;

typedef struct
{
  gsize stratum;
  guint level, against;
  GfCoefficient value; /* Aliased if the rows cannot tell one of the two means. */
} GfContrast;

/* A GfContrast for each pair that the method compares, within each stratum: a run of @n_levels
 * means. They are on the working scale, or else @on_response. Plain ones follow the option
 * gf_param_intervals. */
GArray *gf_contrasts_new (const GfMarginalMeans *means, guint n_levels, guint control,
                          GfContrastMethod method, gboolean on_response, GError **error);

/* From all pairs, letters for each mean, such that two in a stratum share one unless they clearly
 * differ (Piepho 2004). NULL if the alphabet is too short. */
GStrv gf_contrasts_dup_letters (const GArray *contrasts, const GfMarginalMeans *means,
                                guint n_levels);
