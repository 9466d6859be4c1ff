/* The history, and the wiring of the parts that follow it. No part knows the engine. */
#include "engine/gf-engine.h"

#include "engine/gf-family-choice.h"
#include "engine/gf-store.h"

#include <glib/gi18n.h>

#define MERGE_WITHIN G_TIME_SPAN_SECOND

struct _GfEngine
{
  GObject parent;

  GfHistory *history; /* NULL, like the table, until something is open. */
  GfTable *table;
  guint current;
  GfOptions *defaults;

  /* The option that the last edit changed, if that is all it did, and when. */
  char *last_option;
  gint64 last_option_time;

  GfJobs *jobs;
  GfPageResults *pages;
  GfTableEdits *table_edits;
  GfStore *store;
  GCancellable *family_job, *open_job;
  GFileMonitor *monitor;
};

G_DEFINE_FINAL_TYPE (GfEngine, gf_engine, G_TYPE_OBJECT)

static void
on_file_changed (GfEngine *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self);

  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT
      && g_file_test (recipe->path, G_FILE_TEST_IS_REGULAR)
      && (gf_source_get_path (recipe->source) == NULL || gf_source_has_changed (recipe->source)))
    gf_jobs_tell (self->jobs, "source-changed");
}

static void
watch_file (GfEngine *self, const char *path)
{
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;

  if (self->monitor != NULL)
    g_file_monitor_cancel (self->monitor);
  g_clear_object (&self->monitor);

  if (file != NULL
      && (self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL)) != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_changed), self,
                             G_CONNECT_SWAPPED);
}

static void
stop (GfEngine *self, gboolean discard)
{
  gf_jobs_close (self->jobs);
  gf_engine_cancel (self);
  gf_jobs_stop (&self->open_job);
  gf_store_close (self->store, discard);
  watch_file (self, NULL);
}

void
gf_engine_close (GfEngine *self)
{
  stop (self, TRUE);
}

static void
gf_engine_dispose (GObject *object)
{
  stop (GF_ENGINE (object), FALSE);

  G_OBJECT_CLASS (gf_engine_parent_class)->dispose (object);
}

static void
gf_engine_finalize (GObject *object)
{
  GfEngine *self = GF_ENGINE (object);

  gf_page_results_free (self->pages);
  gf_table_edits_free (self->table_edits);
  gf_store_free (self->store);
  gf_jobs_free (self->jobs);
  g_clear_pointer (&self->table, gf_table_unref);
  g_clear_pointer (&self->history, gf_history_free);
  gf_options_unref (self->defaults);
  g_free (self->last_option);

  G_OBJECT_CLASS (gf_engine_parent_class)->finalize (object);
}

#define NEW_SIGNAL(name, ...)                                                                      \
  g_signal_new ((name), GF_TYPE_ENGINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,       \
                __VA_ARGS__)

static void
gf_engine_class_init (GfEngineClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gf_engine_dispose;
  G_OBJECT_CLASS (klass)->finalize = gf_engine_finalize;

  NEW_SIGNAL ("opened", 0);
  NEW_SIGNAL ("table-changed", 0);
  NEW_SIGNAL ("changed", 0);
  NEW_SIGNAL ("result", 2, G_TYPE_UINT, G_TYPE_UINT);
  NEW_SIGNAL ("page-changed", 1, G_TYPE_UINT);
  NEW_SIGNAL ("progress", 0);
  NEW_SIGNAL ("message", 1, G_TYPE_STRING);
  NEW_SIGNAL ("source-changed", 0);
  NEW_SIGNAL ("write-ended", 1, G_TYPE_BOOLEAN);
}

GfEngine *
gf_engine_new (void)
{
  return g_object_new (GF_TYPE_ENGINE, NULL);
}

GfRecipe *
gf_engine_get_recipe (GfEngine *self)
{
  return self->history != NULL ? gf_history_get (self->history, 0) : NULL;
}

GfTable *
gf_engine_get_table (GfEngine *self)
{
  return self->table;
}

/* @slot if it holds a model; else the one before it, or failing that the first. */
static guint
find_nearest_slot (const GfRecipe *recipe, guint slot)
{
  guint nearest = recipe->n_models > 0 ? recipe->models[0].slot : GF_NO_SLOT;

  for (guint i = 0; i < recipe->n_models && slot != GF_NO_SLOT; i++)
    if (recipe->models[i].slot <= slot)
      nearest = recipe->models[i].slot;
  return nearest;
}

static void
refresh_page (GfEngine *self)
{
  gf_page_results_refresh (self->pages,
                           self->open_job == NULL && !gf_table_edits_is_busy (self->table_edits));
}

/* The pages need no new start: their runs have made the same choice. */
static void
on_families_suggested (gpointer engine, gpointer data, gpointer settled, const GError *error)
{
  GfEngine *self = engine;

  if (settled == NULL || gf_recipe_equal (settled, gf_engine_get_recipe (self)))
    return;
  gf_history_amend (self->history, settled);
  gf_jobs_set_recipe (self->jobs, settled, FALSE);
  gf_jobs_tell (self->jobs, "changed");
}

void
gf_engine_resume (GfEngine *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self);

  refresh_page (self);
  gf_jobs_stop (&self->family_job);
  for (guint i = 0; recipe != NULL && i < recipe->n_models && self->family_job == NULL; i++)
    if (recipe->models[i].choice == GF_FAMILY_TO_CHOOSE)
      gf_jobs_replace (self->jobs, &self->family_job,
                       (GfJob){ NULL, gf_family_choice_suggest,
                                .free_result = (GDestroyNotify) gf_recipe_unref },
                       on_families_suggested, self);
}

void
gf_engine_cancel (GfEngine *self)
{
  gf_jobs_stop (&self->family_job);
  gf_table_edits_reset (self->table_edits, self->history);
  gf_jobs_cancel (self->jobs);
  gf_store_note_cancelling (self->store);
  gf_page_results_cancel (self->pages);
}

/* Brings everything up to date after the history has moved on from @before, which is NULL for a
 * newly opened analysis. @table is NULL if it stays the same. */
static void
announce (GfEngine *self, const GfRecipe *before, GfTable *table, guint wanted_slot)
{
  GfRecipe *recipe = gf_engine_get_recipe (self);
  gboolean other_data = before == NULL || before->serial != recipe->serial;
  GfTable *old_table = table != NULL ? self->table : NULL;

  g_clear_pointer (&self->last_option, g_free);
  self->current = find_nearest_slot (recipe, wanted_slot);
  if (table != NULL)
    self->table = gf_table_ref (table);
  gf_jobs_set_recipe (self->jobs, recipe, TRUE);
  gf_store_follow (self->store, gf_history_get_revision (self->history));
  gf_page_results_outdate (self->pages, other_data ? GF_CHANGE_DATA : GF_CHANGE_RECIPE,
                           self->current);
  if (before == NULL)
    gf_jobs_tell (self->jobs, "opened");

  /* The workers start before the widgets are told, so that the two work side by side. */
  gf_engine_resume (self);
  if (table != NULL)
    gf_jobs_tell (self->jobs, "table-changed");
  gf_jobs_tell (self->jobs, "changed");
  gf_jobs_discard (old_table, (GDestroyNotify) gf_table_unref);
}

/* A model that changes comes into view, so that the user sees what was undone. */
static void
on_moved (gpointer engine, const GfRecipe *before, GfTable *table)
{
  const GfRecipe *after = gf_engine_get_recipe (engine);
  guint slot = gf_engine_get_current (engine);

  for (guint i = after->n_models; table == NULL && i-- > 0;)
    {
      const GfRecipeModel *old = gf_recipe_get_model (before, after->models[i].slot);

      if (old == NULL || !g_str_equal (old->text, after->models[i].text))
        slot = after->models[i].slot;
    }
  announce (engine, before, table, slot);
}

static void
gf_engine_init (GfEngine *self)
{
  self->current = GF_NO_SLOT;
  self->jobs = gf_jobs_new (self);
  self->pages = gf_page_results_new (self->jobs);
  self->table_edits = gf_table_edits_new (self->jobs, on_moved);
  self->store = gf_store_new (self->jobs);
}

static gpointer
open_in_thread (GfRun *run, gpointer task, GError **error)
{
  return gf_opening_run (g_task_get_task_data (task), run, error);
}

static void
on_opened (GObject *engine, GAsyncResult *result, gpointer task)
{
  GfEngine *self = GF_ENGINE (engine);
  GfOpening *opening = g_task_get_task_data (task);
  GError *error = NULL;
  g_autoptr (GfPrepared) prepared = gf_engine_run_finish (self, result, &error);

  /* A job that was replaced has been cancelled, and so has an error. */
  if (self->open_job == g_task_get_cancellable (G_TASK (result)))
    g_clear_object (&self->open_job);
  if (prepared == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  gf_jobs_discard (self->history, (GDestroyNotify) gf_history_free);
  self->history = gf_history_new (prepared->recipe);
  gf_table_edits_reset (self->table_edits, self->history);
  gf_store_reset (self->store, gf_history_get_revision (self->history), opening->modified,
                  opening->mark, g_steal_pointer (&opening->keeper));
  watch_file (self, prepared->recipe->path);
  announce (self, NULL, prepared->table, GF_NO_SLOT);
  g_task_return_boolean (task, TRUE);
}

static void
start_opening (GfEngine *self, GfOpening opening, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (self, NULL, callback, user_data);

  opening.defaults = gf_options_ref (self->defaults);
  g_task_set_task_data (task, g_memdup2 (&opening, sizeof opening),
                        (GDestroyNotify) gf_opening_free);
  gf_jobs_stop (&self->open_job);
  self->open_job = g_cancellable_new ();
  gf_engine_run_async (self, _ ("Opening…"), open_in_thread, task, g_object_unref,
                       (GDestroyNotify) gf_prepared_free, self->open_job, on_opened, task);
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
      self, (GfOpening){ .path = g_strdup (path), .import = gf_options_ref (import), .mode = mode },
      callback, user_data);
}

void
gf_engine_open_recipe_async (GfEngine *self, GfRecipe *recipe, GfOpenMode mode,
                             GAsyncReadyCallback callback, gpointer user_data)
{
  start_opening (self, (GfOpening){ .recipe = gf_recipe_copy (recipe), .mode = mode }, callback,
                 user_data);
}

void
gf_engine_recover_async (GfEngine *self, const char *id, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  start_opening (self, (GfOpening){ .recovery = g_strdup (id) }, callback, user_data);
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

  return ((const GfOpening *) g_task_get_task_data (G_TASK (result)))->source;
}

/* Takes over @recipe. Returns whether it differs from the last. */
static gboolean
commit (GfEngine *self, GfRecipe *recipe, guint slot, gboolean merge)
{
  g_autoptr (GfRecipe) after = recipe;
  g_autoptr (GfRecipe) before = gf_recipe_ref (gf_engine_get_recipe (self));

  if (gf_recipe_equal (before, after))
    return FALSE;

  gf_table_edits_overtake (self->table_edits);
  gf_history_push (self->history, after, merge);
  announce (self, before, NULL, slot);
  return TRUE;
}

void
gf_engine_commit (GfEngine *self, GfRecipe *recipe, guint slot)
{
  g_return_if_fail (gf_recipe_has_same_table (recipe, gf_engine_get_recipe (self)));

  if (!commit (self, recipe, slot, FALSE))
    gf_engine_set_current (self, slot);
}

void
gf_engine_edit (GfEngine *self, GfRecipe *recipe)
{
  gf_engine_commit (self, gf_recipe_ref (recipe), self->current);
}

void
gf_engine_set_option (GfEngine *self, const char *id, const char *value)
{
  g_autofree char *option = g_strdup (id);
  gint64 now = g_get_monotonic_time ();
  gboolean merge =
      g_strcmp0 (self->last_option, id) == 0 && now - self->last_option_time < MERGE_WITHIN;
  GfRecipe *recipe;

  g_return_if_fail (self->history != NULL);

  recipe = gf_recipe_copy (gf_engine_get_recipe (self));
  gf_recipe_set_option (recipe, id, value);
  if (!commit (self, recipe, self->current, merge))
    return;

  g_free (self->last_option);
  self->last_option = g_steal_pointer (&option);
  self->last_option_time = now;
}

void
gf_engine_add_steps (GfEngine *self, const char *const *steps)
{
  gf_table_edits_add (self->table_edits,
                      (GfRevision){ GF_REVISION_ADD_STEPS, g_strdupv ((GStrv) steps) });
}

void
gf_engine_add_step (GfEngine *self, const char *step)
{
  gf_engine_add_steps (self, (const char *const[]){ step, NULL });
}

void
gf_engine_remove_step (GfEngine *self, guint index)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self);

  g_return_if_fail (recipe != NULL && index < g_strv_length (recipe->steps));

  gf_table_edits_add (self->table_edits,
                      (GfRevision){ GF_REVISION_REMOVE_STEP,
                                    g_strdupv ((char *[]){ recipe->steps[index], NULL }), index });
}

void
gf_engine_set_import (GfEngine *self, GfOptions *import)
{
  gf_table_edits_add (self->table_edits,
                      (GfRevision){ GF_REVISION_SET_IMPORT, .import = gf_options_ref (import) });
}

void
gf_engine_reload (GfEngine *self)
{
  if (gf_engine_get_recipe (self)->path != NULL)
    gf_table_edits_add (self->table_edits, (GfRevision){ GF_REVISION_SET_SOURCE });
  else
    gf_jobs_tell (self->jobs, "message",
                  _ ("These data did not come from a file, so there is nothing to reload."));
}

gboolean
gf_engine_can_undo (GfEngine *self)
{
  return gf_table_edits_can_travel (self->table_edits, -1);
}

gboolean
gf_engine_can_redo (GfEngine *self)
{
  return gf_table_edits_can_travel (self->table_edits, +1);
}

void
gf_engine_undo (GfEngine *self)
{
  gf_table_edits_travel (self->table_edits, -1);
}

void
gf_engine_redo (GfEngine *self)
{
  gf_table_edits_travel (self->table_edits, +1);
}

guint
gf_engine_get_current (GfEngine *self)
{
  return self->current;
}

void
gf_engine_set_current (GfEngine *self, guint slot)
{
  if (slot == self->current || self->history == NULL
      || gf_recipe_get_model (gf_engine_get_recipe (self), slot) == NULL)
    return;

  self->current = slot;
  gf_page_results_outdate (self->pages, GF_CHANGE_CURRENT, slot);
  refresh_page (self);
  gf_jobs_tell (self->jobs, "changed");
}

GfPage
gf_engine_get_page (GfEngine *self)
{
  return gf_page_results_get_visible (self->pages);
}

void
gf_engine_set_page (GfEngine *self, GfPage page)
{
  g_return_if_fail (page < GF_N_PAGES);

  if (page == gf_engine_get_page (self))
    return;
  gf_page_results_set_visible (self->pages, page);
  refresh_page (self);
}

GfPageState
gf_engine_get_page_state (GfEngine *self, GfPage page)
{
  return gf_page_results_get (self->pages, page)->state;
}

const GError *
gf_engine_get_page_error (GfEngine *self, GfPage page)
{
  return gf_page_results_get (self->pages, page)->error;
}

const GfResult *
gf_engine_get_result (GfEngine *self, GfPage page, guint index)
{
  GArray *results = gf_page_results_get (self->pages, page)->results;

  return index < results->len ? &g_array_index (results, GfResult, index) : NULL;
}

gboolean
gf_engine_is_busy (GfEngine *self)
{
  return gf_jobs_is_busy (self->jobs) || gf_page_results_is_busy (self->pages);
}

const char *
gf_engine_get_activity (GfEngine *self, double *fraction)
{
  return gf_jobs_get_activity (self->jobs, fraction);
}

void
gf_engine_run_async (GfEngine *self, const char *activity, GfJobFunc func, gpointer data,
                     GDestroyNotify free_data, GDestroyNotify free_result,
                     GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  gf_jobs_run (self->jobs, (GfJob){ activity, func, data, free_data, free_result }, cancellable,
               callback, user_data);
}

gpointer
gf_engine_run_finish (GfEngine *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

void
gf_engine_check_families_async (GfEngine *self, guint slot, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data)
{
  gf_engine_run_async (self, NULL, gf_family_choice_check, GUINT_TO_POINTER (slot), NULL,
                       (GDestroyNotify) g_hash_table_unref, cancellable, callback, user_data);
}

gboolean
gf_engine_is_modified (GfEngine *self)
{
  return gf_store_is_modified (self->store);
}

const char *
gf_engine_get_saved_path (GfEngine *self)
{
  return gf_store_get_saved_path (self->store);
}

void
gf_engine_save_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                      gpointer user_data)
{
  /* What has been saved stays a step of its own in the history. */
  g_clear_pointer (&self->last_option, g_free);
  gf_store_save (self->store, path, FALSE, callback, user_data);
}

void
gf_engine_save_anyway_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_clear_pointer (&self->last_option, g_free);
  gf_store_save (self->store, path, TRUE, callback, user_data);
}

void
gf_engine_write_async (GfEngine *self, GfJob job, GAsyncReadyCallback callback, gpointer user_data)
{
  gf_store_write (self->store, job, callback, user_data);
}

gboolean
gf_engine_is_writing (GfEngine *self)
{
  return gf_store_is_writing (self->store);
}

gboolean
gf_engine_write_finish (GfEngine *self, GAsyncResult *result, GError **error)
{
  return gf_engine_run_finish (self, result, error) != NULL;
}
