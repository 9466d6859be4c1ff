/* Saving, exporting, and keeping unsaved work for recovery. */
#include "engine/gf-engine-private.h"

#include <glib/gi18n.h>

#define KEEP_DELAY_MS 250

typedef struct _Export Export;
typedef gboolean (*WriteFunc) (GfRun *run, const Export *job, GError **error);

struct _Export
{
  WriteFunc write;
  char *path;
  guint slot;
  char *extension;
  GfOptions *options;
  GfJobFunc make;
  gpointer data;
  GDestroyNotify free_data;

  /* What a save has saved. */
  guint n_openings, revision;
};

static void
free_export (gpointer data)
{
  Export *job = data;

  g_free (job->path);
  g_free (job->extension);
  gf_options_unref (job->options);
  if (job->free_data != NULL)
    job->free_data (job->data);
  g_free (job);
}

static gpointer
export_in_thread (GfRun *run, gpointer data, GError **error)
{
  const Export *job = data;

  return job->write (run, job, error) ? data : NULL;
}

typedef struct
{
  GAsyncReadyCallback callback;
  gpointer user_data;
} Caller;

/* Returns the data for end_write (). */
static Caller *
begin_write (GfEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  self->n_writes++;
  return g_memdup2 (&(Caller){ callback, user_data }, sizeof (Caller));
}

static void
end_write (GObject *source, GAsyncResult *result, gpointer data)
{
  GfEngine *self = GF_ENGINE (source);
  g_autofree Caller *caller = data;
  gboolean written = !g_task_had_error (G_TASK (result));

  /* The user may have meant to stop only a fit, and would otherwise count on the file. */
  if (!written && self->writes_stopped)
    gf_engine_emit (self, GF_ENGINE_MESSAGE, _ ("Stopped before the file was written."));
  if (--self->n_writes == 0)
    self->writes_stopped = FALSE;
  if (caller->callback != NULL)
    caller->callback (source, result, caller->user_data);
  gf_engine_emit (self, GF_ENGINE_WRITE_ENDED, written);
}

gboolean
gf_engine_is_writing (GfEngine *self)
{
  return self->n_writes > 0;
}

static void
start_export (GfEngine *self, const char *path, Export job, GAsyncReadyCallback callback,
              gpointer user_data)
{
  job.path = g_strdup (path);
  gf_engine_run_async (self, _ ("Exporting…"), export_in_thread, g_memdup2 (&job, sizeof job),
                       free_export, NULL, NULL, end_write, begin_write (self, callback, user_data));
}

gboolean
gf_engine_write_finish (GfEngine *self, GAsyncResult *result, GError **error)
{
  return gf_engine_run_finish (self, result, error) != NULL;
}

static gboolean
write_made (GfRun *run, const Export *job, GError **error)
{
  g_autoptr (GBytes) contents = NULL;

  return gf_run_check_output (run, job->path, error)
         && (contents = job->make (run, job->data, error)) != NULL
         && gf_run_write (run, job->path, contents, error);
}

void
gf_engine_export_async (GfEngine *self, const char *path, GfJobFunc make, gpointer data,
                        GDestroyNotify free_data, GAsyncReadyCallback callback, gpointer user_data)
{
  start_export (self, path,
                (Export){ write_made, .make = make, .data = data, .free_data = free_data },
                callback, user_data);
}

static gboolean
write_table (GfRun *run, const Export *job, GError **error)
{
  return gf_run_write_table (run, job->path, job->data, error);
}

void
gf_engine_export_table_async (GfEngine *self, const char *path, GfTable *table,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  Export job = { write_table, .data = gf_table_ref (table),
                 .free_data = (GDestroyNotify) gf_table_unref };

  start_export (self, path, job, callback, user_data);
}

static gboolean
write_report (GfRun *run, const Export *job, GError **error)
{
  return gf_run_write_report (run, job->path, error);
}

void
gf_engine_export_report_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  g_return_if_fail (self->history != NULL);

  start_export (self, path, (Export){ write_report }, callback, user_data);
}

static gboolean
write_script (GfRun *run, const Export *job, GError **error)
{
  return gf_run_write_script (run, job->path, error);
}

void
gf_engine_export_script_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  g_return_if_fail (self->history != NULL);

  start_export (self, path, (Export){ write_script }, callback, user_data);
}

static gboolean
write_observations (GfRun *run, const Export *job, GError **error)
{
  return gf_run_write_observations (run, job->path, job->slot, GF_RUN_OWN_ROWS, error);
}

void
gf_engine_export_observations_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                                     gpointer user_data)
{
  g_return_if_fail (self->history != NULL);

  start_export (self, path, (Export){ write_observations, .slot = self->current }, callback,
                user_data);
}

static gboolean
write_plots (GfRun *run, const Export *job, GError **error)
{
  return gf_run_write_plots (run, job->path, job->extension, job->options, error);
}

void
gf_engine_export_plots_async (GfEngine *self, const char *folder, const char *extension,
                              GfOptions *options, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (self->history != NULL);

  start_export (self, folder,
                (Export){ write_plots, .extension = g_strdup (extension),
                          .options = gf_options_ref (options) },
                callback, user_data);
}

gboolean
gf_engine_is_modified (GfEngine *self)
{
  return self->history != NULL && gf_history_get_revision (self->history) != self->saved_revision;
}

const char *
gf_engine_get_saved_path (GfEngine *self)
{
  return self->saved_path;
}

static gboolean
write_saved (GfRun *run, const Export *job, GError **error)
{
  g_autoptr (GfRun) as_it_was = gf_run_new (run->cache, job->data, run->progress);

  return gf_run_write_saved (as_it_was, job->path, error);
}

static void start_save (GfEngine *self);

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  GfEngine *self = GF_ENGINE (source);
  g_autoptr (GTask) task = g_queue_pop_head (&self->saves);
  const Export *job = g_task_get_task_data (task);
  GError *error = NULL;

  if (!g_queue_is_empty (&self->saves))
    start_save (self);

  if (!gf_engine_write_finish (self, result, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  if (job->n_openings == self->n_openings)
    {
      self->saved_revision = job->revision;
      g_free (self->saved_path);
      self->saved_path = g_canonicalize_filename (job->path, NULL);
      gf_engine_schedule_keeping (self);
      gf_engine_emit (self, GF_ENGINE_CHANGED);
    }
  g_task_return_pointer (task, self, NULL);
}

static void
start_save (GfEngine *self)
{
  gf_engine_run_async (self, _ ("Saving…"), export_in_thread,
                       g_task_get_task_data (g_queue_peek_head (&self->saves)), NULL, NULL, NULL,
                       on_saved, NULL);
}

/* Saves take turns, so that an older one can never land on top of a newer. */
void
gf_engine_save_async (GfEngine *self, const char *path, GAsyncReadyCallback callback,
                      gpointer user_data)
{
  Export *job;
  GTask *task;

  g_return_if_fail (self->history != NULL);

  job = g_new0 (Export, 1);
  job->write = write_saved;
  job->path = g_strdup (path);
  job->data = gf_recipe_ref (gf_engine_get_recipe (self));
  job->free_data = (GDestroyNotify) gf_recipe_unref;
  job->n_openings = self->n_openings;
  job->revision = gf_history_get_revision (self->history);

  /* What has been saved stays a step of its own in the history. */
  g_clear_pointer (&self->last_option, g_free);

  task = g_task_new (self, NULL, end_write, begin_write (self, callback, user_data));
  g_task_set_task_data (task, job, free_export);
  g_queue_push_tail (&self->saves, task);
  if (self->saves.length == 1)
    start_save (self);
}

typedef struct
{
  GfKeeper *keeper;
  guint revision; /* 0 to clear the keeper. */
} KeepJob;

static void
free_keep_job (gpointer job)
{
  gf_keeper_unref (((KeepJob *) job)->keeper);
  g_free (job);
}

static gpointer
keep_in_thread (GfRun *run, gpointer data, GError **error)
{
  const KeepJob *job = data;

  if (job->revision == 0)
    gf_keeper_clear (job->keeper);
  else if (!gf_keeper_write (job->keeper, run->recipe, run->progress, error))
    return NULL;
  return data;
}

static void
on_kept (GObject *source, GAsyncResult *result, gpointer data)
{
  GfEngine *self = GF_ENGINE (source);
  g_autoptr (GError) error = NULL;
  gboolean kept = gf_engine_run_finish (self, result, &error) != NULL;
  g_autofree char *message = NULL;

  if (!gf_engine_end_job (&self->keep_job, result))
    return;

  /* After a failure, the next edit tries again. */
  self->kept_revision = ((const KeepJob *) data)->revision;
  gf_engine_schedule_keeping (self);
  if (!kept && !self->keeping_failed)
    {
      message = g_strdup_printf (
          _ ("Your work cannot be kept for recovery after a crash, so save it often. %s"),
          error->message);
      gf_engine_emit (self, GF_ENGINE_MESSAGE, message);
    }
  self->keeping_failed = !kept;
}

static gboolean
keep (gpointer data)
{
  GfEngine *self = data;
  guint revision = gf_engine_is_modified (self) ? gf_history_get_revision (self->history) : 0;
  KeepJob job = { self->keeper, revision };

  self->keep_timer = 0;
  if (self->keep_job == NULL && revision != self->kept_revision)
    {
      gf_keeper_ref (job.keeper);
      gf_engine_start_job (self, &self->keep_job, NULL, keep_in_thread,
                           g_memdup2 (&job, sizeof job), free_keep_job, NULL, on_kept);
    }
  return G_SOURCE_REMOVE;
}

void
gf_engine_schedule_keeping (GfEngine *self)
{
  if (self->keep_timer == 0 && !self->closed)
    self->keep_timer = g_timeout_add (KEEP_DELAY_MS, keep, self);
}
