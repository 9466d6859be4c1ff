#include "engine/gf-table-edits.h"

#include "base/gf-parallel.h"

#include <glib/gi18n.h>

struct _GfTableEdits
{
  GfJobs *jobs;
  GfMovedFunc moved;
  GfHistory *history;
  GCancellable *job;
  GQueue revisions; /* GfRevision; the job works on the first. */
  int travel;       /* How far through the history the job is to go instead, or 0. */
};

static void
summarise_column (gsize task, guint worker, gpointer table)
{
  gf_column_get_n_missing (gf_table_get_column (table, (guint) task));
  gf_column_get_summary (gf_table_get_column (table, (guint) task));
}

GfPrepared *
gf_prepared_new (GfRun *run, GfRecipe *recipe, GError **error)
{
  g_autoptr (GfRun) own = gf_run_new_beside (run, recipe);
  GfTable *table = gf_run_get_table (own, error);
  GfPrepared *self;

  /* Widgets ask for the summaries, and must not be the ones to compute them. */
  if (table == NULL
      || !gf_parallel_for (gf_table_get_n_columns (table), summarise_column, table,
                           gf_run_get_progress (run), error))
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

GfTableEdits *
gf_table_edits_new (GfJobs *jobs, GfMovedFunc moved)
{
  return g_memdup2 (&(GfTableEdits){ jobs, moved }, sizeof (GfTableEdits));
}

void
gf_table_edits_reset (GfTableEdits *self, GfHistory *history)
{
  gf_jobs_stop (&self->job);
  g_queue_clear_full (&self->revisions, unref_revision);
  self->travel = 0;
  self->history = history;
}

void
gf_table_edits_free (GfTableEdits *self)
{
  gf_table_edits_reset (self, NULL);
  g_free (self);
}

void
gf_table_edits_overtake (GfTableEdits *self)
{
  if (self->travel != 0)
    gf_table_edits_reset (self, self->history);
}

gboolean
gf_table_edits_is_busy (GfTableEdits *self)
{
  return self->job != NULL;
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
      && (revision.source = source = read_again (job->base->path, gf_run_get_progress (run), error))
             == NULL)
    return NULL;

  revised = gf_revise (gf_run_get_cache (run), job->base, &revision, &notice,
                       gf_run_get_progress (run), error);
  if (revised == NULL || (prepared = gf_prepared_new (run, revised, error)) == NULL)
    return NULL;

  prepared->notice = g_steal_pointer (&notice);
  return prepared;
}

static void start_revision (GfTableEdits *self);

static void
on_revised (gpointer edits, gpointer data, gpointer result, const GError *error)
{
  GfTableEdits *self = edits;
  const ReviseJob *job = data;
  const GfPrepared *prepared = result;

  /* If a model was edited meanwhile, the revision is made again, now from the cache. */
  if (prepared == NULL || job->base == gf_history_get (self->history, 0))
    {
      unref_revision (g_queue_pop_head (&self->revisions));
      if (prepared != NULL && !gf_recipe_equal (prepared->recipe, job->base))
        {
          gf_history_push (self->history, prepared->recipe, FALSE);
          self->moved (gf_jobs_get_owner (self->jobs), job->base, prepared->table);
        }

      if (prepared != NULL ? prepared->notice != NULL : !gf_error_is_cancellation (error))
        gf_jobs_tell (self->jobs, "message", prepared != NULL ? prepared->notice : error->message);
    }
  start_revision (self);
}

static void
start_revision (GfTableEdits *self)
{
  ReviseJob *job;

  if (self->job != NULL || g_queue_is_empty (&self->revisions))
    return;

  job = g_new (ReviseJob, 1);
  job->revision = g_atomic_rc_box_acquire (g_queue_peek_head (&self->revisions));
  job->base = gf_recipe_ref (gf_history_get (self->history, 0));
  gf_jobs_replace (self->jobs, &self->job,
                   (GfJob){ _ ("Updating the data…"), revise, job, free_revise_job,
                            (GDestroyNotify) gf_prepared_free },
                   on_revised, self);
}

void
gf_table_edits_add (GfTableEdits *self, GfRevision revision)
{
  g_return_if_fail (self->history != NULL);

  g_queue_push_tail (&self->revisions, g_atomic_rc_box_dup (sizeof revision, &revision));
  start_revision (self);
}

static void
arrive (GfTableEdits *self, GfTable *table)
{
  g_autoptr (GfRecipe) before = gf_recipe_ref (gf_history_get (self->history, 0));

  gf_history_move (self->history, self->travel);
  self->travel = 0;
  self->moved (gf_jobs_get_owner (self->jobs), before, table);
}

static gpointer
prepare (GfRun *run, gpointer recipe, GError **error)
{
  return gf_prepared_new (run, recipe, error);
}

static void
on_travelled (gpointer edits, gpointer data, gpointer prepared, const GError *error)
{
  GfTableEdits *self = edits;

  if (prepared != NULL)
    arrive (self, ((GfPrepared *) prepared)->table);
  else
    self->travel = 0;
  if (prepared == NULL && !gf_error_is_cancellation (error))
    gf_jobs_tell (self->jobs, "message", error->message);
  start_revision (self);
}

gboolean
gf_table_edits_can_travel (GfTableEdits *self, int step)
{
  return self->history != NULL && gf_history_get (self->history, self->travel + step) != NULL;
}

void
gf_table_edits_travel (GfTableEdits *self, int step)
{
  int distance = self->travel + step;
  GfRecipe *target;

  /* The last edit may be one that is still waiting for its table. */
  if (!g_queue_is_empty (&self->revisions))
    {
      if (step < 0 && (self->revisions.length > 1 || self->travel != 0))
        unref_revision (g_queue_pop_tail (&self->revisions));
      else if (step < 0)
        gf_table_edits_reset (self, self->history);
      return;
    }
  if (!gf_table_edits_can_travel (self, step))
    return;

  gf_jobs_stop (&self->job);
  self->travel = distance;
  target = gf_history_get (self->history, distance);
  if (gf_recipe_has_same_table (target, gf_history_get (self->history, 0)))
    arrive (self, NULL);
  else
    gf_jobs_replace (self->jobs, &self->job,
                     (GfJob){ _ ("Updating the data…"), prepare, gf_recipe_ref (target),
                              (GDestroyNotify) gf_recipe_unref, (GDestroyNotify) gf_prepared_free },
                     on_travelled, self);
}
