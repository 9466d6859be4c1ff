#include "base/gf-parallel.h"

#define MAX_THREADS 64

typedef struct
{
  GfTaskFunc func;
  gpointer data;
  GfProgress *progress;
  gsize n_tasks;
  gsize next_task;
  gboolean shares_on; /* Whether a task may share its own work between the cores. */

  GMutex lock;
  GCond idle;
  guint n_workers;
  guint n_running;
  gboolean closed; /* The caller has left: a helper that starts now must not touch the data. */
} Batch;

static int requested_threads;
static _Thread_local gboolean inside_task;

void
gf_parallel_set_n_threads (guint n_threads)
{
  g_atomic_int_set (&requested_threads, MIN (n_threads, MAX_THREADS));
}

guint
gf_parallel_get_n_threads (void)
{
  if (g_atomic_int_get (&requested_threads) == 0)
    gf_parallel_set_n_threads (g_get_num_processors ());

  return g_atomic_int_get (&requested_threads);
}

static void
run_tasks (Batch *batch, guint worker)
{
  gboolean was_inside = inside_task;

  inside_task = was_inside || (batch->n_tasks > 1 && !batch->shares_on);
  while (!gf_progress_is_cancelled (batch->progress))
    {
      gsize task = g_atomic_pointer_add (&batch->next_task, 1);

      if (task >= batch->n_tasks)
        break;
      batch->func (task, worker, batch->data);
    }
  inside_task = was_inside;
}

static void
clear_batch (gpointer data)
{
  Batch *batch = data;

  g_mutex_clear (&batch->lock);
  g_cond_clear (&batch->idle);
}

static void
help (gpointer data, gpointer unused)
{
  Batch *batch = data;

  g_mutex_lock (&batch->lock);
  if (!batch->closed)
    {
      guint worker = ++batch->n_workers;

      batch->n_running++;
      g_mutex_unlock (&batch->lock);
      run_tasks (batch, worker);
      g_mutex_lock (&batch->lock);
      batch->n_running--;
      g_cond_signal (&batch->idle);
    }
  g_mutex_unlock (&batch->lock);
  g_atomic_rc_box_release_full (batch, clear_batch);
}

static gpointer
create_pool (gpointer unused)
{
  return g_thread_pool_new (help, NULL, MAX_THREADS, FALSE, NULL);
}

static gboolean
run_batch (gsize n_tasks, GfTaskFunc func, gpointer data, gboolean shares_on, GfProgress *progress,
           GError **error)
{
  static GOnce pool = G_ONCE_INIT;
  gsize n_threads = inside_task ? 1 : MIN (n_tasks, gf_parallel_get_n_threads ());
  Batch *batch = g_atomic_rc_box_new0 (Batch);

  batch->func = func;
  batch->data = data;
  batch->progress = progress;
  batch->n_tasks = n_tasks;
  batch->shares_on = shares_on;
  g_mutex_init (&batch->lock);
  g_cond_init (&batch->idle);

  for (gsize i = 1; i < n_threads; i++)
    g_thread_pool_push (g_once (&pool, create_pool, NULL), g_atomic_rc_box_acquire (batch), NULL);
  run_tasks (batch, 0);

  g_mutex_lock (&batch->lock);
  batch->closed = TRUE;
  while (batch->n_running > 0)
    g_cond_wait (&batch->idle, &batch->lock);
  g_mutex_unlock (&batch->lock);
  g_atomic_rc_box_release_full (batch, clear_batch);

  return gf_progress_check (progress, error);
}

gboolean
gf_parallel_for (gsize n_tasks, GfTaskFunc func, gpointer data, GfProgress *progress,
                 GError **error)
{
  return run_batch (n_tasks, func, data, FALSE, progress, error);
}

gboolean
gf_parallel_overlap (gsize n_tasks, GfTaskFunc func, gpointer data, GfProgress *progress,
                     GError **error)
{
  return run_batch (n_tasks, func, data, TRUE, progress, error);
}
