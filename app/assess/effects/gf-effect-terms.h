/* A model's terms as they have to be read: a column alone, whatever curve it follows, or columns
 * that interact, together. */
#pragma once

#include "assess/effects/gf-marginal-means.h"

/* Any further columns of an interaction are averaged over. */
#define GF_MOST_TOGETHER 3

typedef struct
{
  guint n;
  const GfGridColumn
      *columns[GF_MOST_TOGETHER]; /* Numbers first, then by rising count of levels. */
  int tested;                     /* The one term of the mean whose test speaks for it; or -1. */
  double evidence; /* The largest Wald statistic among the coefficients of its own terms. */
} GfEffectTerm;

/* A GfEffectTerm for each, in the order of the model. Columns that only the spread or an offset
 * reads have none. */
GArray *gf_effect_terms_new (const GfEffects *effects, GError **error);

/* The term's column at @position as a term of its own, tested by its main effect if it has one. */
GfEffectTerm gf_effect_term_pick (const GfEffectTerm *self, const GfFit *fit, guint position);

/* Puts interactions first, and within each kind the clearest. */
void gf_effect_terms_rank (GArray *terms);

/* The model with only those of its terms that read nothing but these columns, on the same rows.
 * The @columns end with NULL. */
GfFit *gf_fit_new_crude (const GfFit *fit, const char *const *columns, GfProgress *progress,
                         GError **error);

/* The distinct columns that a term of a formula reads. */
GStrv gf_term_list_columns (const GfTerm *term);

/* The step that the user chose for a term that is a plain number in @design; else 1. */
double gf_term_get_asked_step (const GfTerm *term, const GfDesign *design,
                               const GfOptions *options);

/* Whether a term's coefficients mean something on their own: it is one variable, no curve's basis,
 * and shares its columns with no other term of the @formula. */
gboolean gf_term_stands_alone (const GfTerm *term, const GfFormula *formula);
