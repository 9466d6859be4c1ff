#include "engine/gf-store.h"

#include "base/gf-file.h"
#include "engine/gf-saved-mark.h"

#include <glib/gi18n.h>

#define KEEP_DELAY_MS 250

struct _GfStore
{
  GfJobs *jobs;
  guint n_resets;
  guint revision;       /* 0 until something is open. */
  guint saved_revision; /* 0 if no state of the history is saved. */
  char *mark, *saved_path;

  GQueue saves;            /* GTask; the first is being written. */
  guint n_writes;          /* The saves and exports that have not ended. */
  gboolean writes_stopped; /* The user has cancelled during them. */

  GfKeeper *keeper;
  GCancellable *keep_job;
  guint keep_timer;
  guint kept_revision; /* 0 while the keeper holds nothing. */
  gboolean keeping_failed, closed;
};

/* A state of the work, on its way to a saved analysis or to the keeper. */
typedef struct
{
  GfRecipe *recipe;
  guint revision; /* 0 to clear the keeper. */
  guint n_resets;
  char *mark; /* Of the saved analysis before. */
  char *path;
  gboolean replace;
  GfKeeper *keeper;
} Snapshot;

static Snapshot *
take_snapshot (GfStore *self, guint revision)
{
  Snapshot snapshot = { gf_recipe_ref (gf_jobs_get_recipe (self->jobs)), revision, self->n_resets,
                        g_strdup (self->mark), .keeper = gf_keeper_ref (self->keeper) };

  return g_memdup2 (&snapshot, sizeof snapshot);
}

static void
free_snapshot (gpointer data)
{
  Snapshot *snapshot = data;

  gf_recipe_unref (snapshot->recipe);
  gf_keeper_unref (snapshot->keeper);
  g_free (snapshot->mark);
  g_free (snapshot->path);
  g_free (snapshot);
}

GfStore *
gf_store_new (GfJobs *jobs)
{
  return g_memdup2 (&(GfStore){ jobs, .keeper = gf_keeper_new () }, sizeof (GfStore));
}

void
gf_store_free (GfStore *self)
{
  gf_keeper_unref (self->keeper);
  g_free (self->mark);
  g_free (self->saved_path);
  g_free (self);
}

void
gf_store_close (GfStore *self, gboolean discard)
{
  self->closed = TRUE;
  gf_jobs_stop (&self->keep_job);
  g_clear_handle_id (&self->keep_timer, g_source_remove);
  if (discard)
    gf_keeper_clear (self->keeper);
}

static void
set_mark (GfStore *self, const char *mark)
{
  g_free (self->mark);
  g_free (self->saved_path);
  self->mark = g_strdup (mark);
  self->saved_path = gf_saved_mark_dup_path (mark);
}

static void
clear_and_unref_keeper (gpointer keeper)
{
  gf_keeper_clear (keeper);
  gf_keeper_unref (keeper);
}

void
gf_store_reset (GfStore *self, guint revision, gboolean modified, const char *mark,
                GfKeeper *keeper)
{
  self->n_resets++;
  self->revision = revision;
  self->saved_revision = modified ? 0 : revision;
  set_mark (self, mark);

  gf_jobs_stop (&self->keep_job);
  gf_jobs_discard (self->keeper, clear_and_unref_keeper);
  self->kept_revision = keeper != NULL ? revision : 0;
  self->keeper = keeper != NULL ? keeper : gf_keeper_new ();
}

gboolean
gf_store_is_modified (GfStore *self)
{
  return self->revision != self->saved_revision;
}

const char *
gf_store_get_saved_path (GfStore *self)
{
  return self->saved_path;
}

static gpointer
keep_in_thread (GfRun *run, gpointer data, GError **error)
{
  const Snapshot *work = data;

  if (work->revision == 0)
    gf_keeper_clear (work->keeper);
  else if (!gf_keeper_write (work->keeper, work->recipe, work->mark, gf_run_get_progress (run),
                             error))
    return NULL;
  return data;
}

static void
on_kept (gpointer store, gpointer data, gpointer result, const GError *error)
{
  GfStore *self = store;
  g_autofree char *message = NULL;

  /* After a failure, the next edit tries again. */
  self->kept_revision = ((const Snapshot *) data)->revision;
  gf_store_follow (self, self->revision);
  if (error != NULL && !self->keeping_failed)
    {
      message = g_strdup_printf (
          _ ("Your work cannot be kept for recovery after a crash, so save it often. %s"),
          error->message);
      gf_jobs_tell (self->jobs, "message", message);
    }
  self->keeping_failed = error != NULL;
}

static gboolean
keep (gpointer store)
{
  GfStore *self = store;
  guint revision = gf_store_is_modified (self) ? self->revision : 0;

  self->keep_timer = 0;
  if (self->keep_job == NULL && revision != self->kept_revision)
    gf_jobs_replace (self->jobs, &self->keep_job,
                     (GfJob){ NULL, keep_in_thread, take_snapshot (self, revision), free_snapshot },
                     on_kept, self);
  return G_SOURCE_REMOVE;
}

void
gf_store_follow (GfStore *self, guint revision)
{
  self->revision = revision;
  if (self->keep_timer == 0 && !self->closed)
    self->keep_timer = g_timeout_add (KEEP_DELAY_MS, keep, self);
}

typedef struct
{
  GfStore *store;
  GAsyncReadyCallback callback;
  gpointer user_data;
} Caller;

/* Returns the data for end_write (). */
static Caller *
begin_write (GfStore *self, GAsyncReadyCallback callback, gpointer user_data)
{
  self->n_writes++;
  return g_memdup2 (&(Caller){ self, callback, user_data }, sizeof (Caller));
}

static void
end_write (GObject *owner, GAsyncResult *result, gpointer data)
{
  g_autofree Caller *caller = data;
  GfStore *self = caller->store;
  gboolean written = !g_task_had_error (G_TASK (result));

  /* The user may have meant to stop only a fit, and would otherwise count on the file. */
  if (!written && self->writes_stopped)
    gf_jobs_tell (self->jobs, "message", _ ("Stopped before the file was written."));
  if (--self->n_writes == 0)
    self->writes_stopped = FALSE;
  if (caller->callback != NULL)
    caller->callback (owner, result, caller->user_data);
  gf_jobs_tell (self->jobs, "write-ended", written);
}

void
gf_store_write (GfStore *self, GfJob job, GAsyncReadyCallback callback, gpointer user_data)
{
  gf_jobs_run (self->jobs, job, NULL, end_write, begin_write (self, callback, user_data));
}

gboolean
gf_store_is_writing (GfStore *self)
{
  return self->n_writes > 0;
}

void
gf_store_note_cancelling (GfStore *self)
{
  self->writes_stopped = gf_store_is_writing (self);
}

static gpointer
save_in_thread (GfRun *run, gpointer data, GError **error)
{
  Snapshot *work = data;
  g_autoptr (GfRun) as_it_was = gf_run_new_beside (run, work->recipe);

  if (!gf_run_write_saved (as_it_was, work->path, work->replace ? NULL : work->mark, error))
    return NULL;
  g_free (work->mark);
  work->mark = gf_saved_mark_new (work->path);
  return data;
}

static void start_save (GfStore *self);

static void
on_saved (GObject *owner, GAsyncResult *result, gpointer store)
{
  GfStore *self = store;
  g_autoptr (GTask) task = g_queue_pop_head (&self->saves);
  GError *error = NULL;
  const Snapshot *work = g_task_propagate_pointer (G_TASK (result), &error);
  gboolean current = work != NULL && work->n_resets == self->n_resets;

  if (current)
    {
      self->saved_revision = work->revision;
      set_mark (self, work->mark);

      /* What is kept, or about to be, has the old mark. */
      gf_jobs_stop (&self->keep_job);
      self->kept_revision = G_MAXUINT;
      gf_store_follow (self, self->revision);
    }

  /* This save is no stranger's change to those that wait. */
  for (GList *link = self->saves.head; link != NULL && work != NULL; link = link->next)
    {
      Snapshot *later = g_task_get_task_data (link->data);

      later->replace |= gf_file_is_same (later->path, work->path);
    }
  if (!g_queue_is_empty (&self->saves))
    start_save (self);

  if (current)
    gf_jobs_tell (self->jobs, "changed");
  if (work != NULL)
    g_task_return_pointer (task, self, NULL);
  else
    g_task_return_error (task, error);
}

static void
start_save (GfStore *self)
{
  gf_jobs_run (self->jobs,
               (GfJob){ _ ("Saving…"), save_in_thread,
                        g_task_get_task_data (g_queue_peek_head (&self->saves)) },
               NULL, on_saved, self);
}

/* Saves take turns, so that an older one can never land on top of a newer. */
void
gf_store_save (GfStore *self, const char *path, gboolean replace, GAsyncReadyCallback callback,
               gpointer user_data)
{
  Snapshot *work = take_snapshot (self, self->revision);
  GTask *task = g_task_new (gf_jobs_get_owner (self->jobs), NULL, end_write,
                            begin_write (self, callback, user_data));

  work->path = g_strdup (path);
  work->replace = replace;
  g_task_set_task_data (task, work, free_snapshot);
  g_queue_push_tail (&self->saves, task);
  if (self->saves.length == 1)
    start_save (self);
}
