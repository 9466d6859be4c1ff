#include "engine/gf-cache.h"

#define ENTRY_WEIGHT 1024

typedef struct
{
  char *key;
  GfMemo *memo;
  gpointer value; /* Lent by the memo, once it is there. */
  gsize weight;
  guint64 last_use;
  GList link;
} Entry;

struct _GfCache
{
  GMutex lock;
  GHashTable *entries;
  GQueue by_use; /* The latest first. It owns the entries. */
  guint64 epoch;
  char *prefix;
};

static void
clear_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->key);
  gf_memo_free (entry->memo);
}

static void
unref_entry (gpointer entry)
{
  g_atomic_rc_box_release_full (entry, clear_entry);
}

GfCache *
gf_cache_new (void)
{
  GfCache *self = g_atomic_rc_box_new0 (GfCache);

  g_mutex_init (&self->lock);
  self->entries = g_hash_table_new (g_str_hash, g_str_equal);
  self->prefix = g_strdup ("");
  return self;
}

GfCache *
gf_cache_ref (GfCache *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_cache (gpointer data)
{
  GfCache *self = data;

  g_hash_table_unref (self->entries);
  for (GList *link; (link = g_queue_pop_head_link (&self->by_use)) != NULL;)
    unref_entry (link->data);
  g_free (self->prefix);
  g_mutex_clear (&self->lock);
}

void
gf_cache_unref (GfCache *self)
{
  g_atomic_rc_box_release_full (self, clear_cache);
}

void
gf_cache_focus (GfCache *self, const char *prefix)
{
  g_mutex_lock (&self->lock);
  self->epoch++;
  g_free (self->prefix);
  self->prefix = g_strdup (prefix);
  g_mutex_unlock (&self->lock);
}

GPtrArray *
gf_cache_lease_new (void)
{
  return g_ptr_array_new_with_free_func (unref_entry);
}

void
gf_cache_trim (GfCache *self)
{
  g_autoptr (GPtrArray) dropped = gf_cache_lease_new ();
  gsize kept = 0;

  g_mutex_lock (&self->lock);
  for (GList *link = self->by_use.head, *next; link != NULL; link = next)
    {
      Entry *entry = link->data;

      next = link->next;
      if (entry->last_use == self->epoch)
        continue;

      if (g_str_has_prefix (entry->key, self->prefix) && kept + entry->weight <= GF_CACHE_BUDGET)
        kept += entry->weight;
      else
        {
          g_queue_unlink (&self->by_use, link);
          g_hash_table_remove (self->entries, entry->key);
          g_ptr_array_add (dropped, entry);
        }
    }
  g_mutex_unlock (&self->lock);
}

/* Call it with the lock held, and the entry out of the queue. */
static void
lend (GfCache *self, Entry *entry, GPtrArray *lease)
{
  entry->last_use = self->epoch;
  g_queue_push_head_link (&self->by_use, &entry->link);
  g_ptr_array_add (lease, g_atomic_rc_box_acquire (entry));
}

static Entry *
take_entry (GfCache *self, GPtrArray *lease, const char *key)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Entry *entry = g_hash_table_lookup (self->entries, key);

  if (entry != NULL)
    g_queue_unlink (&self->by_use, &entry->link);
  else
    {
      entry = g_atomic_rc_box_new0 (Entry);
      entry->key = g_strdup (key);
      entry->memo = gf_memo_new ();
      entry->weight = ENTRY_WEIGHT;
      entry->link.data = entry;
      g_hash_table_insert (self->entries, entry->key, entry);
    }
  lend (self, entry, lease);
  return entry;
}

gpointer
gf_cache_get (GfCache *self, GPtrArray *lease, const char *key, const GfCacheKind *kind,
              gpointer data, GfProgress *progress, GError **error)
{
  Entry *entry = take_entry (self, lease, key);
  gpointer value =
      gf_memo_get (entry->memo, "", kind->compute, data, kind->destroy, progress, error);
  gsize weight = value != NULL ? kind->weigh (value) : 0;

  g_mutex_lock (&self->lock);
  if (value != NULL)
    {
      entry->value = value;
      entry->weight = ENTRY_WEIGHT + weight;
    }
  g_mutex_unlock (&self->lock);
  return value;
}

gpointer
gf_cache_peek (GfCache *self, GPtrArray *lease, const char *key)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Entry *entry = g_hash_table_lookup (self->entries, key);

  if (entry == NULL || entry->value == NULL)
    return NULL;

  g_queue_unlink (&self->by_use, &entry->link);
  lend (self, entry, lease);
  return entry->value;
}
