#include "engine/gf-opening.h"

#include "engine/gf-load.h"
#include "engine/gf-saved-mark.h"

void
gf_opening_free (GfOpening *self)
{
  g_free (self->path);
  g_free (self->recovery);
  g_clear_pointer (&self->recipe, gf_recipe_unref);
  gf_options_unref (self->import);
  gf_options_unref (self->defaults);
  g_free (self->mark);
  g_clear_pointer (&self->keeper, gf_keeper_unref);
  g_free (self);
}

static gboolean
load (GfOpening *self, gboolean *saved, GfProgress *progress, GError **error)
{
  g_autoptr (GfSource) kept = NULL;

  /* Marked before it is read, so that no change goes unnoticed. */
  g_autofree char *mark = self->path != NULL ? gf_saved_mark_new (self->path) : NULL;

  if (self->recovery != NULL)
    self->keeper = gf_keeper_adopt (self->recovery, &self->recipe, &self->mark, progress, error);
  else if (self->path != NULL)
    self->recipe = gf_load_recipe (self->path, self->import, TRUE, saved, progress, error);
  else if ((kept = gf_source_keep (self->recipe->source, progress, error)) != NULL)
    gf_recipe_set_source (self->recipe, kept);
  else
    return FALSE;

  if (*saved)
    self->mark = g_steal_pointer (&mark);
  return self->recipe != NULL;
}

GfPrepared *
gf_opening_run (GfOpening *self, GfRun *run, GError **error)
{
  const GfRecipe *open = gf_run_get_recipe (run);
  GfProgress *progress = gf_run_get_progress (run);
  g_autoptr (GfPrepared) prepared = NULL;
  g_autoptr (GfRecipe) with_models = NULL;
  gboolean saved = FALSE, fresh, pasted;

  if (!load (self, &saved, progress, error))
    return NULL;

  fresh = !saved && self->keeper == NULL;
  pasted = self->recipe->path == NULL && self->recipe->credit == NULL && !saved;
  if (fresh)
    {
      g_autoptr (GfOptions) own = self->recipe->options;

      self->recipe->options = gf_options_merge (self->defaults, own);
    }

  if ((prepared = gf_prepared_new (run, self->recipe, error)) == NULL)
    {
      self->source = fresh ? self->recipe->source : NULL;
      return NULL;
    }

  if (self->mode == GF_OPEN_KEEP_MODELS && fresh && self->recipe->n_models == 0 && open != NULL
      && open->n_models > 0)
    with_models = gf_revision_adopt_models (gf_run_get_cache (run), self->recipe, open, progress);
  self->modified = pasted || self->keeper != NULL || with_models != NULL;
  if (with_models != NULL)
    return gf_prepared_new (run, with_models, error);
  return gf_progress_check (progress, error) ? g_steal_pointer (&prepared) : NULL;
}
