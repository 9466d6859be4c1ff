/* The blocks of the Effects page, and what they share. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "view/effects/gf-effect-words.h"

extern const GfView gf_view_effects_heading, gf_view_effect_table, gf_view_crude,
    gf_view_term_effects, gf_view_means, gf_view_average_effects, gf_view_anova;

extern const GfParam gf_param_comparisons, gf_param_crude, gf_param_partial_residuals;

/* The options that any effect depends on, for a view's params. */
#define GF_EFFECT_PARAMS                                                                           \
  &gf_param_level, &gf_param_standard_errors, &gf_param_intervals, &gf_param_per, &gf_param_from,  \
      &gf_param_to, &gf_param_at, &gf_param_control, &gf_param_comparisons

/* What a block of the page starts from. */
typedef struct
{
  const GfViewContext *context;
  GfEffects effects;
  GArray *terms;             /* GfEffectTerm */
  GArray *compared, *shown;  /* GfEstimand */
  const GfTestResult *tests; /* Of the mean's terms, once loaded; or NULL. */
} GfEffectsPage;

/* FALSE, with no error, if the model has no effects to show. */
gboolean gf_effects_page_init (GfEffectsPage *self, const GfViewContext *context, GError **error);
void gf_effects_page_clear (GfEffectsPage *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfEffectsPage, gf_effects_page_clear)

/* Fills in the tests, where they would add anything. It may refit the model many times. */
gboolean gf_effects_page_load_tests (GfEffectsPage *self, GError **error);

/* How a column's levels are compared, when allowing for the number of comparisons. */
GfContrastMethod gf_effects_page_choose_method (const GfEffectsPage *self,
                                                const GfGridColumn *column);

/* A GfEffect for each estimand that is compared, of the term's column at @position. */
GPtrArray *gf_effects_page_compare (const GfEffectsPage *self, const GfEffectTerm *term,
                                    guint position, GfContrastMethod method, GError **error);

/* The same for that column alone: averaged over the term's others, or with them held. */
GPtrArray *gf_effects_page_compare_across (const GfEffectsPage *self, const GfEffectTerm *term,
                                           guint position, GError **error);

/* Whether the term is an interaction of two that its test does not show, so that their main effects
 * are what a paper would report. */
gboolean gf_effects_page_reads_apart (const GfEffectsPage *self, const GfEffectTerm *term);

/* Gives @parent the controls for what the effect compares. */
void gf_effects_page_add_controls (const GfEffectsPage *self, GfNode *parent,
                                   const GfEffectPlan *plan);

/* The adjusted means at the levels of a plan's category, with letters if the @effect has all pairs;
 * and the contrasts of some GfEffect. */
GfNode *gf_effects_add_means (GfNode *parent, const GfEffectsPage *page, const GfEffect *effect,
                              GError **error);
GfNode *gf_effects_add_contrasts (GfNode *parent, const GPtrArray *effects);

/* The adjusted means along a term, on the response's scale. */
GfPlot *gf_effects_draw_term (const GfEffectsPage *page, const GfEffectTerm *term, const char *id,
                              GError **error);
gboolean gf_effects_have_partial_residuals (const GfFit *fit, const GfEffectTerm *term);

/* A panel for each of the first columns, in which it alone leaves the value that it is held at. */
GfPlot *gf_effects_draw_profile (const GfEffectsPage *page, const char *id, GError **error);

/* For the Fit page: the first rows of the table of effects, and sentences on the
 * terms that matter most. */
gboolean gf_effects_add_brief (GfNode *parent, const GfViewContext *context, GError **error);
