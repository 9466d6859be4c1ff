/* The words that effects are stated in. */
#pragma once

#include "assess/effects/gf-effect.h"
#include "view/gf-names.h"
#include "view/gf-view.h"

/* What an estimand is called. */
typedef struct
{
  char *quantity;         /* "the odds that “low” is 1" */
  gboolean is_plural;     /* As odds are. */
  char *outcome;          /* "“low” is 1", for a chance; else NULL. */
  const char *measure;    /* "Odds ratio", "Difference" */
  const GfColumn *column; /* Gives a difference its unit; or NULL. */
  gboolean is_chance;     /* A difference is then in percentage points. */
} GfEstimandWords;

GfEstimandWords gf_estimand_words_of (const GfFit *fit, const GfEstimand *estimand,
                                      GfComparisonScale scale);
void gf_estimand_words_clear (GfEstimandWords *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfEstimandWords, gf_estimand_words_clear)

/* The response for a sentence, which is lent; and what its adjusted means are, for an axis. */
const char *gf_effects_name_response (const GfFit *fit);
char *gf_effects_dup_axis_title (const GfFit *fit);

/* "Sex × Class". */
char *gf_effect_term_dup_title (const GfEffectTerm *term);

/* One of the column's levels or quartiles: "first", "30 years". */
char *gf_grid_column_dup_value (const GfGridColumn *column, guint place);

/* "Class = first"; NULL if the effect has no strata. */
char *gf_effect_dup_stratum (const GfEffectPlan *plan, gsize stratum);

/* @start, and how the rest of an interaction is treated: "…, averaged over Class". */
char *gf_effect_dup_across (const GfEffect *effect, const char *start);

/* "black vs white", "per 10 years", "from 20 to 40". */
char *gf_effect_dup_comparison (const GfEffect *effect, guint index);

/* Sentences on what is held and averaged over while the @shown columns vary; NULL if nothing is. */
char *gf_effects_describe_held (const GfEffects *effects, const GfGridColumn *const *shown,
                                guint n_shown);

/* "95% CI". */
char *gf_effects_dup_interval_title (const GfEffects *effects);

/* With the reason, if it is unknown or unlimited. */
GfCell gf_effects_make_estimate (const GfCoefficient *value);

/* "Difference, kg", if there is a @column and it has a unit. */
char *gf_effects_dup_with_unit (const char *measure, const GfColumn *column);

/* "Odds ratio (95% CI)", and a cell for under it: "1.62 (1.05 to 2.49)". */
char *gf_effects_dup_range_title (const GfEffects *effects, const char *measure);
GfCell gf_effects_make_range (const GfCoefficient *value, gboolean is_ratio);

/* An estimate, its interval and its p-value, as the next three cells of a row. */
void gf_effects_add_cells (GfNode *row, const GfCoefficient *value);
