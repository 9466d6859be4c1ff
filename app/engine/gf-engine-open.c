/* Opening: all is read on another thread, and the analysis is replaced only once that has worked.
 */
#include "engine/gf-engine-private.h"
#include "engine/gf-load.h"
#include "engine/gf-revision.h"

#include <glib/gi18n.h>

typedef struct
{
  /* One of these three says what to open. The job fills in the recipe for the other two. */
  char *path;
  char *recovery;
  GfRecipe *recipe;

  GfOptions *import;
  GfOptions *defaults;
  GfOpenMode mode;

  gboolean saved;
  GfKeeper *keeper;
  GfSource *source; /* For another attempt. */
} Opening;

static void
free_opening (gpointer data)
{
  Opening *opening = data;

  g_free (opening->path);
  g_free (opening->recovery);
  g_clear_pointer (&opening->recipe, gf_recipe_unref);
  gf_options_unref (opening->import);
  gf_options_unref (opening->defaults);
  g_clear_pointer (&opening->keeper, gf_keeper_unref);
  g_free (opening);
}

static gboolean
load (Opening *opening, GfProgress *progress, GError **error)
{
  g_autoptr (GfSource) kept = NULL;

  if (opening->recovery != NULL)
    opening->keeper = gf_keeper_adopt (opening->recovery, &opening->recipe, progress, error);
  else if (opening->path != NULL)
    opening->recipe =
        gf_load_recipe (opening->path, opening->import, TRUE, &opening->saved, progress, error);
  else if ((kept = gf_source_keep (opening->recipe->source, progress, error)) != NULL)
    gf_recipe_set_source (opening->recipe, kept);
  else
    return FALSE;
  return opening->recipe != NULL;
}

static gpointer
open_in_thread (GfRun *run, gpointer task, GError **error)
{
  Opening *opening = g_task_get_task_data (task);
  g_autoptr (GfPrepared) prepared = NULL;
  g_autoptr (GfRecipe) with_models = NULL;
  gboolean fresh;

  if (!load (opening, run->progress, error))
    return NULL;

  fresh = !opening->saved && opening->keeper == NULL;
  if (fresh)
    {
      g_autoptr (GfOptions) own = opening->recipe->options;

      opening->recipe->options = gf_options_merge (opening->defaults, own);
    }

  if ((prepared = gf_prepared_new (run, opening->recipe, error)) == NULL)
    {
      if (fresh)
        opening->source = opening->recipe->source;
      return NULL;
    }

  if (opening->mode == GF_OPEN_KEEP_MODELS && fresh && opening->recipe->n_models == 0
      && run->recipe != NULL && run->recipe->n_models > 0)
    with_models =
        gf_revision_adopt_models (run->cache, opening->recipe, run->recipe, run->progress);
  if (with_models != NULL)
    return gf_prepared_new (run, with_models, error);
  return gf_progress_check (run->progress, error) ? g_steal_pointer (&prepared) : NULL;
}

static void
clear_and_unref_keeper (gpointer keeper)
{
  gf_keeper_clear (keeper);
  gf_keeper_unref (keeper);
}

static gboolean
holds_unsaved_work (const Opening *opening, const GfRecipe *recipe)
{
  gboolean pasted = recipe->path == NULL && recipe->credit == NULL && !opening->saved;

  return pasted || opening->recovery != NULL || recipe != opening->recipe;
}

static void
install (GfEngine *self, Opening *opening, const GfPrepared *prepared)
{
  gf_engine_abandon_table_work (self);
  gf_engine_discard (self->history, (GDestroyNotify) gf_history_free);
  self->history = gf_history_new (prepared->recipe);
  self->current = GF_NO_SLOT;
  self->n_openings++;

  self->saved_revision =
      holds_unsaved_work (opening, prepared->recipe) ? 0 : gf_history_get_revision (self->history);
  g_free (self->saved_path);
  self->saved_path = opening->saved ? g_canonicalize_filename (opening->path, NULL) : NULL;

  gf_engine_stop_job (&self->keep_job);
  gf_engine_discard (self->keeper, clear_and_unref_keeper);
  self->kept_revision = opening->keeper != NULL ? gf_history_get_revision (self->history) : 0;
  self->keeper = opening->keeper != NULL ? g_steal_pointer (&opening->keeper) : gf_keeper_new ();

  gf_engine_watch_source (self);
  gf_engine_announce (self, NULL, prepared->table);
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer task)
{
  GfEngine *self = GF_ENGINE (source);
  GError *error = NULL;
  g_autoptr (GfPrepared) prepared = gf_engine_run_finish (self, result, &error);

  /* A job that was replaced has been cancelled, and so has an error. */
  gf_engine_end_job (&self->open_job, result);
  if (prepared == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  install (self, g_task_get_task_data (task), prepared);
  g_task_return_boolean (task, TRUE);
}

static void
start_opening (GfEngine *self, Opening opening, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (self, NULL, callback, user_data);

  opening.defaults = gf_options_ref (self->defaults);
  g_task_set_task_data (task, g_memdup2 (&opening, sizeof opening), free_opening);
  gf_engine_start_job (self, &self->open_job, _ ("Opening…"), open_in_thread, task, g_object_unref,
                       (GDestroyNotify) gf_prepared_free, on_opened);
}

void
gf_engine_set_defaults (GfEngine *self, GfOptions *options)
{
  GfOptions *old = self->defaults;

  self->defaults = gf_options_ref (options);
  gf_options_unref (old);
}

void
gf_engine_open_file_async (GfEngine *self, const char *path, GfOptions *import, GfOpenMode mode,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  start_opening (
      self, (Opening){ .path = g_strdup (path), .import = gf_options_ref (import), .mode = mode },
      callback, user_data);
}

void
gf_engine_open_recipe_async (GfEngine *self, GfRecipe *recipe, GfOpenMode mode,
                             GAsyncReadyCallback callback, gpointer user_data)
{
  start_opening (self, (Opening){ .recipe = gf_recipe_copy (recipe), .mode = mode }, callback,
                 user_data);
}

void
gf_engine_recover_async (GfEngine *self, const char *id, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  start_opening (self, (Opening){ .recovery = g_strdup (id) }, callback, user_data);
}

gboolean
gf_engine_open_finish (GfEngine *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

GfSource *
gf_engine_open_get_source (GfEngine *self, GAsyncResult *result)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return ((const Opening *) g_task_get_task_data (G_TASK (result)))->source;
}
