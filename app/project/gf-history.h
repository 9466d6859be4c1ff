/* The recipes that undo and redo move between. */
#pragma once

#include "project/gf-recipe.h"

typedef struct _GfHistory GfHistory;

#define GF_HISTORY_LENGTH 1000

GfHistory *gf_history_new (GfRecipe *first);
void gf_history_free (GfHistory *self);

/* The recipe @distance steps from the present, negative for the past; NULL beyond either end. */
GfRecipe *gf_history_get (const GfHistory *self, int distance);

/* Names the present state: it is the same again after an undo and a redo. Never 0. */
guint gf_history_get_revision (const GfHistory *self);

/* Makes @recipe the present and forgets what could be redone. With @merge it takes the place of
 * the present instead of following it. */
void gf_history_push (GfHistory *self, GfRecipe *recipe, gboolean merge);

/* Replaces the present by a recipe that means the same, so that it keeps its revision. */
void gf_history_amend (GfHistory *self, GfRecipe *recipe);

void gf_history_move (GfHistory *self, int distance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfHistory, gf_history_free)
