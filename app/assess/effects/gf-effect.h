/* The effect of one column: comparisons between its levels or between two of its values, within
 * each combination of the columns that it interacts with. */
#pragma once

#include "assess/effects/gf-contrasts.h"
#include "assess/effects/gf-effect-terms.h"

typedef enum
{
  GF_SHAPE_LEVELS,
  GF_SHAPE_STEP,     /* A step has the same effect wherever it is taken. */
  GF_SHAPE_DOUBLING, /* Doubling has. */
  GF_SHAPE_ONE_STEP, /* A step has on the working scale, but what people read depends on where. */
  GF_SHAPE_BENT,
} GfEffectShape;

/* What is compared. */
typedef struct
{
  const GfGridColumn *column;
  guint n_by;
  const GfGridColumn *by[GF_MOST_TOGETHER - 1]; /* The first varies fastest over the strata. */
  GfEstimand estimand;
  GfContrastMethod method;
  const GfEffectTerm *across; /* NULL; or an interaction whose other columns are not told apart. */

  /* Set by gf_effect_plan (). */
  GfEffectShape shape;
  double ends[2], step; /* For a number: the values compared, and how far apart they are. */
  int trend; /* Of a bent curve with no strata: 1 if it only rises, -1 if it only falls. */
  double peak, trough; /* Where it is highest and lowest, unless that is at an end; else NAN. */
  guint control;
  GfComparisonScale scale;
} GfEffectPlan;

/* For the term's column at @position, within its other columns. */
GfEffectPlan gf_effect_plan_of (const GfEffectTerm *term, guint position, GfEstimand estimand,
                                GfContrastMethod method);

/* Finds the shape from the predictions, so that no formula need be understood. */
gboolean gf_effect_plan (GfEffectPlan *self, const GfEffects *effects, GError **error);

/* The place in the values of by[@b] that a stratum has. */
guint gf_effect_plan_get_place (const GfEffectPlan *self, gsize stratum, guint b);

/* The means of any @estimand at the values that are compared, stratum by stratum. */
GfMarginalMeans *gf_effect_plan_predict (const GfEffectPlan *self, const GfEffects *effects,
                                         const GfEstimand *estimand, GError **error);

typedef struct
{
  GfEffectPlan plan;
  guint n_levels; /* 2 for a number. */
  GfMarginalMeans *means;
  GArray *contrasts; /* GfContrast */
} GfEffect;

/* @effects may be those of another model that reads the same columns in the same rows. */
GfEffect *gf_effect_new (const GfEffects *effects, const GfEffectPlan *plan, GError **error);
void gf_effect_free (GfEffect *self);

/* A contrast as people read it: a ratio, or a difference on the response's scale. */
GfCoefficient gf_effect_express (const GfEffect *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfEffect, gf_effect_free)
