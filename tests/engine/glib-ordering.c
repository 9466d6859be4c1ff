/* The system's GLib is not built for ThreadSanitizer, which therefore cannot see its locks, counts
 * and queues. The linker sends our calls through here, to say what each of them orders. */
#include <gio/gio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __tsan_acquire (void *address);
void __tsan_release (void *address);

#define WRAP(type, function, ...)                                                                  \
  type __real_##function (__VA_ARGS__);                                                            \
  type __wrap_##function (__VA_ARGS__);                                                            \
  type __wrap_##function (__VA_ARGS__)

WRAP (void, g_mutex_lock, GMutex *mutex)
{
  __real_g_mutex_lock (mutex);
  __tsan_acquire (mutex);
}

WRAP (gboolean, g_mutex_trylock, GMutex *mutex)
{
  gboolean locked = __real_g_mutex_trylock (mutex);

  if (locked)
    __tsan_acquire (mutex);
  return locked;
}

WRAP (void, g_mutex_unlock, GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_mutex_unlock (mutex);
}

WRAP (void, g_cond_wait, GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_cond_wait (cond, mutex);
  __tsan_acquire (mutex);
}

WRAP (gboolean, g_cond_wait_until, GCond *cond, GMutex *mutex, gint64 end)
{
  gboolean signalled;

  __tsan_release (mutex);
  signalled = __real_g_cond_wait_until (cond, mutex, end);
  __tsan_acquire (mutex);
  return signalled;
}

WRAP (void, g_once_init_leave, void *place, gsize result)
{
  __tsan_release (place);
  __real_g_once_init_leave (place, result);
}

WRAP (gboolean, g_once_init_enter, void *place)
{
  gboolean first = __real_g_once_init_enter (place);

  __tsan_acquire (place);
  return first;
}

static gpointer
run_once (gpointer data)
{
  gpointer *call = data; /* The GOnce, the function and its argument. */
  gpointer result = ((GThreadFunc) call[1]) (call[2]);

  __tsan_release (call[0]);
  return result;
}

WRAP (gpointer, g_once_impl, GOnce *once, GThreadFunc func, gpointer argument)
{
  gpointer result = __real_g_once_impl (once, run_once, (gpointer[]){ once, func, argument });

  __tsan_acquire (once);
  return result;
}

static _Thread_local GDestroyNotify clear_box;

static void
clear_last (gpointer box)
{
  __tsan_acquire (box);
  clear_box (box);
}

WRAP (void, g_atomic_rc_box_release_full, gpointer box, GDestroyNotify clear)
{
  __tsan_release (box);
  clear_box = clear;
  __real_g_atomic_rc_box_release_full (box, clear_last);
}

WRAP (void, g_async_queue_push, GAsyncQueue *queue, gpointer item)
{
  __tsan_release (item);
  __real_g_async_queue_push (queue, item);
}

WRAP (gpointer, g_async_queue_try_pop, GAsyncQueue *queue)
{
  gpointer item = __real_g_async_queue_try_pop (queue);

  if (item != NULL)
    __tsan_acquire (item);
  return item;
}

static void
run_item (gpointer item, gpointer func)
{
  __tsan_acquire (item);
  ((GFunc) func) (item, NULL);
}

WRAP (GThreadPool *, g_thread_pool_new, GFunc func, gpointer data, int n, gboolean exclusive,
      GError **error)
{
  g_assert_null (data);
  return __real_g_thread_pool_new (run_item, func, n, exclusive, error);
}

WRAP (gboolean, g_thread_pool_push, GThreadPool *pool, gpointer item, GError **error)
{
  __tsan_release (item);
  return __real_g_thread_pool_push (pool, item, error);
}

static void
run_task (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  __tsan_acquire (task);
  ((GTaskThreadFunc) g_object_get_data (G_OBJECT (task), "func")) (task, source, data, cancellable);
  __tsan_release (task);
}

WRAP (void, g_task_run_in_thread, GTask *task, GTaskThreadFunc func)
{
  g_object_set_data (G_OBJECT (task), "func", func);
  __tsan_release (task);
  __real_g_task_run_in_thread (task, run_task);
}

static void
end_task (GObject *source, GAsyncResult *task, gpointer data)
{
  __tsan_acquire (task);
  ((GAsyncReadyCallback) g_object_get_data (G_OBJECT (task), "callback")) (source, task, data);
}

WRAP (GTask *, g_task_new, gpointer source, GCancellable *cancellable, GAsyncReadyCallback callback,
      gpointer data)
{
  GTask *task = __real_g_task_new (source, cancellable, callback != NULL ? end_task : NULL, data);

  g_object_set_data (G_OBJECT (task), "callback", callback);
  return task;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
