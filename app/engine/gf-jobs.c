#include "engine/gf-jobs.h"

#include <malloc.h>

#define TICK_MS 100
#define TRIM_INTERVAL (2 * G_TIME_SPAN_SECOND)
#define PATIENCE (200 * G_TIME_SPAN_MILLISECOND)

struct _GfJobs
{
  gpointer owner;
  GfCache *cache;
  GfRecipe *recipe;
  GPtrArray *running;
  guint ticker;
  gint64 last_trim;
  gboolean progress_shown, closed;
};

typedef struct
{
  GfJobs *jobs;
  GfJob order;
  char *activity;
  gint64 start;
  GfProgress *progress;
  GfRun *run; /* The worker frees it. */

  gpointer result;
  GError *error;

  GTask *answer;
  gulong cancel_handler;
} Job;

GfJobs *
gf_jobs_new (gpointer owner)
{
  /* Left to itself, glibc comes to serve ever larger arrays from each worker's own heap, where they
   * lie unused once freed: 60 MB for every edit of a model on a million rows. */
#ifdef __GLIBC__
  mallopt (M_MMAP_THRESHOLD, 256 << 10);
  mallopt (M_TRIM_THRESHOLD, 4 << 20);
#endif
  return g_memdup2 (&(GfJobs){ owner, gf_cache_new (), NULL, g_ptr_array_new () }, sizeof (GfJobs));
}

void
gf_jobs_free (GfJobs *self)
{
  gf_cache_unref (self->cache);
  g_ptr_array_unref (self->running);
  g_free (self);
}

gpointer
gf_jobs_get_owner (GfJobs *self)
{
  return self->owner;
}

void
gf_jobs_set_recipe (GfJobs *self, GfRecipe *recipe, gboolean edited)
{
  self->recipe = recipe;
  if (edited)
    gf_run_focus_cache (self->cache, recipe);
}

GfRecipe *
gf_jobs_get_recipe (GfJobs *self)
{
  return self->recipe;
}

void
gf_jobs_tell (GfJobs *self, const char *signal, ...)
{
  va_list arguments;

  va_start (arguments, signal);
  if (!self->closed)
    g_signal_emit_valist (self->owner, g_signal_lookup (signal, G_OBJECT_TYPE (self->owner)), 0,
                          arguments);
  va_end (arguments);
}

static const Job *
find_slow_job (GfJobs *self)
{
  for (guint i = 0; i < self->running->len; i++)
    {
      const Job *job = self->running->pdata[i];

      if (job->activity != NULL && !gf_progress_is_cancelled (job->progress)
          && g_get_monotonic_time () - job->start >= PATIENCE)
        return job;
    }
  return NULL;
}

const char *
gf_jobs_get_activity (GfJobs *self, double *fraction)
{
  const Job *job = find_slow_job (self);

  if (fraction != NULL)
    *fraction = gf_progress_get_fraction (job != NULL ? job->progress : NULL);
  return job != NULL ? job->activity : NULL;
}

gboolean
gf_jobs_is_busy (GfJobs *self)
{
  return self->running->len > 0;
}

static gboolean
tell_progress (gpointer data)
{
  GfJobs *self = data;
  gboolean was_shown = self->progress_shown;

  self->progress_shown = find_slow_job (self) != NULL;
  if (was_shown || self->progress_shown)
    gf_jobs_tell (self, "progress");
  return G_SOURCE_CONTINUE;
}

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (gf_progress_check (job->progress, &job->error))
    job->result = job->order.func (job->run, job->order.data, &job->error);
  gf_run_free (job->run);
  g_task_return_boolean (task, TRUE);
}

/* Edits leave holes in the heaps, whose pages glibc keeps unless it is asked for them. */
static void
trim_heaps (gpointer unused)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
}

static void
on_job_done (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Job *job = data;
  GfJobs *self = job->jobs;

  g_ptr_array_remove (self->running, job);
  if (self->running->len == 0)
    g_clear_handle_id (&self->ticker, g_source_remove);
  if (self->running->len == 0 && g_get_monotonic_time () - self->last_trim >= TRIM_INTERVAL)
    {
      self->last_trim = g_get_monotonic_time ();
      gf_jobs_discard (self, trim_heaps);
    }
  g_cancellable_disconnect (g_task_get_cancellable (job->answer), job->cancel_handler);
  tell_progress (self);

  /* The answer holds the job's data, which its callback may still need. */
  g_task_set_task_data (job->answer, job->order.data, job->order.free_data);
  if (job->error != NULL)
    g_task_return_error (job->answer, job->error);
  else
    g_task_return_pointer (job->answer, job->result, job->order.free_result);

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
gf_jobs_run (GfJobs *self, GfJob order, GCancellable *cancellable, GAsyncReadyCallback callback,
             gpointer user_data)
{
  Job *job = g_new (Job, 1);

  /* Only the answer holds the owner: the worker may be the last to let go of this task. */
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_job_done, job);

  *job =
      (Job){ self, order, g_strdup (order.activity), g_get_monotonic_time (), gf_progress_new () };
  job->run = gf_run_new (self->cache, self->recipe, job->progress);
  job->answer = g_task_new (self->owner, cancellable, callback, user_data);
  if (cancellable != NULL)
    job->cancel_handler =
        g_cancellable_connect (cancellable, G_CALLBACK (cancel_progress), job->progress, NULL);
  if (self->closed)
    gf_progress_cancel (job->progress);

  g_ptr_array_add (self->running, job);
  if (self->ticker == 0)
    self->ticker = g_timeout_add (TICK_MS, tell_progress, self);

  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, work);
}

void
gf_jobs_stop (GCancellable **place)
{
  g_cancellable_cancel (*place);
  g_clear_object (place);
}

typedef struct
{
  GCancellable **place;
  GfJobDone done;
  gpointer user_data;
  GDestroyNotify free_result;
} Latest;

static void
on_latest_done (GObject *owner, GAsyncResult *result, gpointer data)
{
  g_autofree Latest *latest = data;
  g_autoptr (GError) error = NULL;
  gpointer value;

  if (*latest->place != g_task_get_cancellable (G_TASK (result)))
    return;
  value = g_task_propagate_pointer (G_TASK (result), &error);
  g_clear_object (latest->place);
  latest->done (latest->user_data, g_task_get_task_data (G_TASK (result)), value, error);
  if (value != NULL && latest->free_result != NULL)
    latest->free_result (value);
}

void
gf_jobs_replace (GfJobs *self, GCancellable **place, GfJob job, GfJobDone done, gpointer user_data)
{
  gf_jobs_stop (place);
  *place = g_cancellable_new ();
  gf_jobs_run (self, job, *place, on_latest_done,
               g_memdup2 (&(Latest){ place, done, user_data, job.free_result }, sizeof (Latest)));
}

void
gf_jobs_cancel (GfJobs *self)
{
  for (guint i = 0; i < self->running->len; i++)
    {
      const Job *job = self->running->pdata[i];

      if (self->closed || job->activity != NULL)
        gf_progress_cancel (job->progress);
    }
  tell_progress (self);
}

void
gf_jobs_close (GfJobs *self)
{
  self->closed = TRUE;
  gf_jobs_cancel (self);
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
gf_jobs_discard (gpointer data, GDestroyNotify destroy)
{
  g_autoptr (GTask) task = NULL;

  if (data == NULL)
    return;

  task = g_task_new (NULL, NULL, NULL, NULL);
  g_task_set_task_data (task, g_memdup2 (&(Litter){ data, destroy }, sizeof (Litter)), g_free);
  g_task_set_priority (task, G_PRIORITY_LOW);
  g_task_run_in_thread (task, dispose_of);
}
