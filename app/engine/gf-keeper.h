/* Keeps one window's unsaved work on disk, in a private folder that is locked while it lives.
 * Safe across threads. */
#pragma once

#include "project/gf-recipe.h"

typedef struct _GfKeeper GfKeeper;

/* It makes no folder until there is something to keep. */
GfKeeper *gf_keeper_new (void);

/* Takes over the work that was left under @id, and hands over its recipe and its mark. */
GfKeeper *gf_keeper_adopt (const char *id, GfRecipe **recipe, char **mark, GfProgress *progress,
                           GError **error);

/* The last reference unlocks the folder, and leaves what it holds for recovery. */
GfKeeper *gf_keeper_ref (GfKeeper *self);
void gf_keeper_unref (GfKeeper *self);

/* The data are written only when they are new. A kill at any moment leaves a whole state.
 * @mark is that of the saved analysis which the work belongs to, or NULL. */
gboolean gf_keeper_write (GfKeeper *self, const GfRecipe *recipe, const char *mark,
                          GfProgress *progress, GError **error);

void gf_keeper_clear (GfKeeper *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfKeeper, gf_keeper_unref)
