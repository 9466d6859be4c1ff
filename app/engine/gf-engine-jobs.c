/* The one place where work moves to other threads. */
#include "engine/gf-engine-private.h"

#include <malloc.h>

#define TICK_MS 100
#define TRIM_INTERVAL (2 * G_TIME_SPAN_SECOND)
#define PATIENCE (200 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  char *activity;
  gint64 start;
  GfProgress *progress;
  GfRun *run; /* The worker frees it. */

  GfJobFunc func;
  gpointer data;
  GDestroyNotify free_data, free_result;
  gpointer result;
  GError *error;

  GTask *answer;
  gulong cancel_handler;
} Job;

static const Job *
find_slow_job (GfEngine *self)
{
  for (guint i = 0; i < self->jobs->len; i++)
    {
      const Job *job = self->jobs->pdata[i];

      if (job->activity != NULL && !gf_progress_is_cancelled (job->progress)
          && g_get_monotonic_time () - job->start >= PATIENCE)
        return job;
    }
  return NULL;
}

const char *
gf_engine_get_activity (GfEngine *self, double *fraction)
{
  const Job *job = find_slow_job (self);

  if (fraction != NULL)
    *fraction = gf_progress_get_fraction (job != NULL ? job->progress : NULL);
  return job != NULL ? job->activity : NULL;
}

gboolean
gf_engine_is_busy (GfEngine *self)
{
  return self->jobs->len > 0 || self->page_job != NULL;
}

static gboolean
tell_progress (gpointer data)
{
  GfEngine *self = data;
  gboolean was_shown = self->progress_shown;

  self->progress_shown = find_slow_job (self) != NULL;
  if (was_shown || self->progress_shown)
    gf_engine_emit (self, GF_ENGINE_PROGRESS);
  return G_SOURCE_CONTINUE;
}

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (gf_progress_check (job->progress, &job->error))
    job->result = job->func (job->run, job->data, &job->error);
  gf_run_free (job->run);
  g_task_return_boolean (task, TRUE);
}

static void
trim_heaps (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
  g_task_return_boolean (task, TRUE);
}

/* Edits leave holes in the heaps, whose pages glibc keeps unless it is asked for them. */
static void
return_free_pages (GfEngine *self)
{
  g_autoptr (GTask) task = NULL;

  if (g_get_monotonic_time () - self->last_trim < TRIM_INTERVAL)
    return;
  self->last_trim = g_get_monotonic_time ();
  task = g_task_new (NULL, NULL, NULL, NULL);
  g_task_run_in_thread (task, trim_heaps);
}

static void
on_job_done (GObject *source, GAsyncResult *result, gpointer data)
{
  GfEngine *self = GF_ENGINE (source);
  g_autofree Job *job = data;

  g_ptr_array_remove (self->jobs, job);
  if (self->jobs->len == 0)
    {
      g_clear_handle_id (&self->ticker, g_source_remove);
      return_free_pages (self);
    }
  g_cancellable_disconnect (g_task_get_cancellable (job->answer), job->cancel_handler);
  tell_progress (self);

  /* The answer holds the job's data, which its callback may still need. */
  g_task_set_task_data (job->answer, job->data, job->free_data);
  if (job->error != NULL)
    g_task_return_error (job->answer, job->error);
  else
    g_task_return_pointer (job->answer, job->result, job->free_result);

  g_object_unref (job->answer);
  gf_progress_unref (job->progress);
  g_free (job->activity);
}

static void
cancel_progress (GCancellable *cancellable, gpointer progress)
{
  gf_progress_cancel (progress);
}

void
gf_engine_run_async (GfEngine *self, const char *activity, GfJobFunc func, gpointer data,
                     GDestroyNotify free_data, GDestroyNotify free_result,
                     GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  Job *job = g_new0 (Job, 1);
  g_autoptr (GTask) task = g_task_new (self, NULL, on_job_done, job);

  job->activity = g_strdup (activity);
  job->start = g_get_monotonic_time ();
  job->progress = gf_progress_new ();
  job->run = gf_run_new (self->cache, gf_engine_get_recipe (self), job->progress);
  job->func = func;
  job->data = data;
  job->free_data = free_data;
  job->free_result = free_result;
  job->answer = g_task_new (self, cancellable, callback, user_data);
  if (cancellable != NULL)
    job->cancel_handler =
        g_cancellable_connect (cancellable, G_CALLBACK (cancel_progress), job->progress, NULL);
  if (self->closed)
    gf_progress_cancel (job->progress);

  g_ptr_array_add (self->jobs, job);
  if (self->ticker == 0)
    self->ticker = g_timeout_add (TICK_MS, tell_progress, self);

  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, work);
}

gpointer
gf_engine_run_finish (GfEngine *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

void
gf_engine_stop_job (GCancellable **place)
{
  g_cancellable_cancel (*place);
  g_clear_object (place);
}

void
gf_engine_start_job (GfEngine *self, GCancellable **place, const char *activity, GfJobFunc func,
                     gpointer data, GDestroyNotify free_data, GDestroyNotify free_result,
                     GAsyncReadyCallback callback)
{
  gf_engine_stop_job (place);
  *place = g_cancellable_new ();
  gf_engine_run_async (self, activity, func, data, free_data, free_result, *place, callback, data);
}

gboolean
gf_engine_end_job (GCancellable **place, GAsyncResult *result)
{
  if (*place != g_task_get_cancellable (G_TASK (result)))
    return FALSE;

  g_clear_object (place);
  return TRUE;
}

void
gf_engine_cancel_jobs (GfEngine *self, gboolean hidden_too)
{
  for (guint i = 0; i < self->jobs->len; i++)
    {
      const Job *job = self->jobs->pdata[i];

      if (hidden_too || job->activity != NULL)
        gf_progress_cancel (job->progress);
    }
  tell_progress (self);
}

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Litter;

static void
dispose_of (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Litter *litter = data;

  litter->destroy (litter->data);
  g_task_return_boolean (task, TRUE);
}

void
gf_engine_discard (gpointer data, GDestroyNotify destroy)
{
  g_autoptr (GTask) task = NULL;

  if (data == NULL)
    return;

  task = g_task_new (NULL, NULL, NULL, NULL);
  g_task_set_task_data (task, g_memdup2 (&(Litter){ data, destroy }, sizeof (Litter)), g_free);
  g_task_set_priority (task, G_PRIORITY_LOW);
  g_task_run_in_thread (task, dispose_of);
}
