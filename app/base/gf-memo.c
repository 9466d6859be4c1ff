#include "base/gf-memo.h"

#define CANCEL_POLL (10 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  gpointer value;
  GDestroyNotify destroy;
  gboolean busy;
} Entry;

struct _GfMemo
{
  GMutex lock;
  GCond finished;
  GHashTable *entries;
};

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  if (entry->value != NULL)
    entry->destroy (entry->value);
  g_free (entry);
}

GfMemo *
gf_memo_new (void)
{
  GfMemo *self = g_new0 (GfMemo, 1);

  g_mutex_init (&self->lock);
  g_cond_init (&self->finished);
  self->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_entry);
  return self;
}

void
gf_memo_free (GfMemo *self)
{
  g_hash_table_unref (self->entries);
  g_cond_clear (&self->finished);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gpointer
gf_memo_get (GfMemo *self, const char *key, GfMemoFunc compute, gpointer data,
             GDestroyNotify destroy, GfProgress *progress, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Entry *entry = g_hash_table_lookup (self->entries, key);
  gpointer value;

  if (entry == NULL)
    {
      entry = g_new0 (Entry, 1);
      entry->destroy = destroy;
      g_hash_table_insert (self->entries, g_strdup (key), entry);
    }

  while (entry->busy)
    {
      if (!gf_progress_check (progress, error))
        return NULL;
      g_cond_wait_until (&self->finished, &self->lock, g_get_monotonic_time () + CANCEL_POLL);
    }
  if (entry->value != NULL)
    return entry->value;

  entry->busy = TRUE;
  g_mutex_unlock (&self->lock);
  value = compute (data, progress, error);
  g_mutex_lock (&self->lock);
  entry->busy = FALSE;
  entry->value = value;
  g_cond_broadcast (&self->finished);

  return value;
}
