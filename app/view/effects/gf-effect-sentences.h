/* What a term says, as sentences for a paper. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "view/effects/gf-effect-words.h"

/* The sentence on one contrast. */
char *gf_effect_dup_sentence (const GfEffect *effect, guint index);

/* Appends those on all of an effect's contrasts, or on the largest if there are many. */
void gf_effect_describe (const GfEffect *effect, gboolean briefly, GString *text);

/* Appends one on the @test of a whole term, which may be NULL, if that adds anything. */
void gf_effect_term_describe (const GfEffectTerm *term, const GfFit *fit, const GfTestResult *test,
                              double level, GString *text);

/* That these are associations, and what else is held fixed. */
const char *gf_effects_get_caveat (const GfEffects *effects, guint n_terms);
