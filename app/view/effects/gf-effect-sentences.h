/* What a term says, as sentences for a paper. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "view/effects/gf-effect-words.h"

/* The sentence on one contrast. */
char *gf_effect_dup_sentence (const GfEffect *effect, guint index);

/* Appends those on all of an effect's contrasts, or on the largest if there are many. */
void gf_effect_describe (const GfEffect *effect, gboolean briefly, GString *text);

/* Whether one of the model's @tests, which may be NULL, adds anything on the whole term; and
 * appends a sentence on it if so. */
gboolean gf_effect_term_has_test (const GfEffectTerm *term, const GfFit *fit,
                                  const GfTestResult *tests);
void gf_effect_term_describe (const GfEffectTerm *term, const GfFit *fit, const GfTestResult *tests,
                              double level, GString *text);

/* That these are associations, and what else is held fixed. */
const char *gf_effects_get_caveat (const GfEffects *effects);
