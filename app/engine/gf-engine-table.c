/* Edits that must wait for a new table, among them some of undo and redo. */
#include "base/gf-parallel.h"
#include "engine/gf-engine-private.h"
#include "engine/gf-revision.h"

#include <glib/gi18n.h>

static void
summarise_column (gsize task, guint worker, gpointer table)
{
  gf_column_get_n_missing (gf_table_get_column (table, (guint) task));
  gf_column_get_summary (gf_table_get_column (table, (guint) task));
}

GfPrepared *
gf_prepared_new (GfRun *run, GfRecipe *recipe, GError **error)
{
  g_autoptr (GfRun) own = gf_run_new (run->cache, recipe, run->progress);
  GfTable *table = gf_run_get_table (own, error);
  GfPrepared *self;

  /* Widgets ask for the summaries, and must not be the ones to compute them. */
  if (table == NULL
      || !gf_parallel_for (gf_table_get_n_columns (table), summarise_column, table, run->progress,
                           error))
    return NULL;

  self = g_new0 (GfPrepared, 1);
  self->recipe = gf_recipe_ref (recipe);
  self->table = gf_table_ref (table);
  return self;
}

void
gf_prepared_free (GfPrepared *self)
{
  gf_recipe_unref (self->recipe);
  gf_table_unref (self->table);
  g_free (self->notice);
  g_free (self);
}

static void
clear_revision (gpointer data)
{
  GfRevision *revision = data;

  g_strfreev (revision->steps);
  gf_options_unref (revision->import);
}

static void
unref_revision (gpointer revision)
{
  g_atomic_rc_box_release_full (revision, clear_revision);
}

void
gf_engine_abandon_table_work (GfEngine *self)
{
  gf_engine_stop_job (&self->table_job);
  g_queue_clear_full (&self->revisions, unref_revision);
  self->travel = 0;
}

typedef struct
{
  GfRevision *revision;
  GfRecipe *base;
} ReviseJob;

static void
free_revise_job (gpointer data)
{
  ReviseJob *job = data;

  unref_revision (job->revision);
  gf_recipe_unref (job->base);
  g_free (job);
}

static GfSource *
read_again (const char *path, GfProgress *progress, GError **error)
{
  g_autoptr (GfSource) file = gf_source_new_for_path (path, error);

  return file != NULL ? gf_source_keep (file, progress, error) : NULL;
}

static gpointer
revise (GfRun *run, gpointer data, GError **error)
{
  const ReviseJob *job = data;
  GfRevision revision = *job->revision;
  g_autoptr (GfSource) source = NULL;
  g_autoptr (GfRecipe) revised = NULL;
  g_autofree char *notice = NULL;
  GfPrepared *prepared;

  if (revision.kind == GF_REVISION_SET_SOURCE
      && (revision.source = source = read_again (job->base->path, run->progress, error)) == NULL)
    return NULL;

  revised = gf_revise (run->cache, job->base, &revision, &notice, run->progress, error);
  if (revised == NULL || (prepared = gf_prepared_new (run, revised, error)) == NULL)
    return NULL;

  prepared->notice = g_steal_pointer (&notice);
  return prepared;
}

static void start_revision (GfEngine *self);

static void
on_revised (GObject *source, GAsyncResult *result, gpointer data)
{
  GfEngine *self = GF_ENGINE (source);
  const ReviseJob *job = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GfPrepared) prepared = gf_engine_run_finish (self, result, &error);

  if (!gf_engine_end_job (&self->table_job, result))
    return;

  /* If a model was edited meanwhile, the revision is made again, now from the cache. */
  if (prepared == NULL || job->base == gf_engine_get_recipe (self))
    {
      unref_revision (g_queue_pop_head (&self->revisions));
      if (prepared != NULL && !gf_recipe_equal (prepared->recipe, job->base))
        {
          gf_history_push (self->history, prepared->recipe, FALSE);
          gf_engine_announce (self, job->base, prepared->table);
        }

      if (prepared != NULL ? prepared->notice != NULL : !gf_error_is_cancellation (error))
        gf_engine_emit (self, GF_ENGINE_MESSAGE,
                        prepared != NULL ? prepared->notice : error->message);
    }
  start_revision (self);
}

static void
start_revision (GfEngine *self)
{
  ReviseJob *job;

  if (self->table_job != NULL || g_queue_is_empty (&self->revisions))
    return;

  job = g_new (ReviseJob, 1);
  job->revision = g_atomic_rc_box_acquire (g_queue_peek_head (&self->revisions));
  job->base = gf_recipe_ref (gf_engine_get_recipe (self));
  gf_engine_start_job (self, &self->table_job, _ ("Updating the data…"), revise, job,
                       free_revise_job, (GDestroyNotify) gf_prepared_free, on_revised);
}

static void
enqueue (GfEngine *self, GfRevision revision)
{
  g_queue_push_tail (&self->revisions, g_atomic_rc_box_dup (sizeof revision, &revision));
  start_revision (self);
}

void
gf_engine_add_steps (GfEngine *self, const char *const *steps)
{
  g_return_if_fail (self->history != NULL);

  enqueue (self, (GfRevision){ GF_REVISION_ADD_STEPS, g_strdupv ((GStrv) steps) });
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

  enqueue (self, (GfRevision){ GF_REVISION_REMOVE_STEP,
                               g_strdupv ((char *[]){ recipe->steps[index], NULL }), index });
}

void
gf_engine_set_import (GfEngine *self, GfOptions *import)
{
  g_return_if_fail (self->history != NULL);

  enqueue (self, (GfRevision){ GF_REVISION_SET_IMPORT, .import = gf_options_ref (import) });
}

void
gf_engine_reload (GfEngine *self)
{
  g_return_if_fail (self->history != NULL);

  if (gf_engine_get_recipe (self)->path != NULL)
    enqueue (self, (GfRevision){ GF_REVISION_SET_SOURCE });
  else
    gf_engine_emit (self, GF_ENGINE_MESSAGE,
                    _ ("These data did not come from a file, so there is nothing to reload."));
}

static gpointer
prepare (GfRun *run, gpointer recipe, GError **error)
{
  return gf_prepared_new (run, recipe, error);
}

static void
on_travelled (GObject *source, GAsyncResult *result, gpointer data)
{
  GfEngine *self = GF_ENGINE (source);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfPrepared) prepared = gf_engine_run_finish (self, result, &error);
  int distance = self->travel;

  if (!gf_engine_end_job (&self->table_job, result))
    return;

  self->travel = 0;
  if (prepared != NULL)
    gf_engine_arrive (self, distance, prepared->table);
  else if (!gf_error_is_cancellation (error))
    gf_engine_emit (self, GF_ENGINE_MESSAGE, error->message);
  start_revision (self);
}

static gboolean
can_travel (GfEngine *self, int step)
{
  return self->history != NULL && gf_history_get (self->history, self->travel + step) != NULL;
}

static void
travel (GfEngine *self, int step)
{
  int distance = self->travel + step;
  GfRecipe *target;

  if (!can_travel (self, step))
    return;

  gf_engine_abandon_table_work (self);
  target = gf_history_get (self->history, distance);
  if (gf_recipe_has_same_table (target, gf_engine_get_recipe (self)))
    {
      gf_engine_arrive (self, distance, NULL);
      return;
    }

  self->travel = distance;
  gf_engine_start_job (self, &self->table_job, _ ("Updating the data…"), prepare,
                       gf_recipe_ref (target), (GDestroyNotify) gf_recipe_unref,
                       (GDestroyNotify) gf_prepared_free, on_travelled);
}

gboolean
gf_engine_can_undo (GfEngine *self)
{
  return can_travel (self, -1);
}

gboolean
gf_engine_can_redo (GfEngine *self)
{
  return can_travel (self, +1);
}

void
gf_engine_undo (GfEngine *self)
{
  /* The last edit may be one that is still waiting for its table. */
  if (g_queue_is_empty (&self->revisions))
    travel (self, -1);
  else if (self->revisions.length > 1 || self->travel != 0)
    unref_revision (g_queue_pop_tail (&self->revisions));
  else
    gf_engine_abandon_table_work (self);
}

void
gf_engine_redo (GfEngine *self)
{
  if (g_queue_is_empty (&self->revisions))
    travel (self, +1);
}

static void
on_file_changed (GfEngine *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self);

  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT
      && g_file_test (recipe->path, G_FILE_TEST_IS_REGULAR)
      && (gf_source_get_path (recipe->source) == NULL || gf_source_has_changed (recipe->source)))
    gf_engine_emit (self, GF_ENGINE_SOURCE_CHANGED);
}

void
gf_engine_watch_source (GfEngine *self)
{
  const char *path = self->closed ? NULL : gf_engine_get_recipe (self)->path;
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;

  if (self->monitor != NULL)
    g_file_monitor_cancel (self->monitor);
  g_clear_object (&self->monitor);

  if (file != NULL
      && (self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL)) != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_changed), self,
                             G_CONNECT_SWAPPED);
}
