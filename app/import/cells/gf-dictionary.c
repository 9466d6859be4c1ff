#include "import/cells/gf-dictionary.h"

#include "base/gf-memory.h"

#define FIRST_SLOTS 16
#define SHORT_TEXT 16
#define LARGEST_BLOCK ((gsize) 4 << 20)

void
gf_dictionary_clear (GfDictionary *self)
{
  g_free (self->entries);
  g_free (self->slots);
  g_slist_free_full (self->blocks, g_free);
  *self = (GfDictionary){ NULL };
}

char *
gf_dictionary_keep (GfDictionary *self, const char *text, gsize length, GError **error)
{
  char *copy;

  if (length >= self->room)
    {
      gsize size = MAX (CLAMP (2 * self->block_size, 256, LARGEST_BLOCK), length + 1);
      char *block = gf_memory_new (char, size, error);

      if (block == NULL)
        return NULL;
      self->blocks = g_slist_prepend (self->blocks, block);
      self->next = block;
      self->room = self->block_size = size;
    }

  copy = memcpy (self->next, text, length);
  copy[length] = '\0';
  self->next += length + 1;
  self->room -= length + 1;
  return copy;
}

static inline guint64
load (const char *text, gsize size)
{
  guint64 word = 0;

  memcpy (&word, text, size);
  return word;
}

static inline GfDictionaryEntry
make_key (const char *text, gsize length)
{
  GfDictionaryEntry key = { .text = (char *) text, .length = (guint32) length };

  if (length >= 8)
    {
      key.head = load (text, 8);
      key.tail = load (text + length - 8, 8);
    }
  else if (length >= 4)
    {
      key.head = load (text, 4);
      key.tail = load (text + length - 4, 4);
    }
  else if (length > 0)
    key.head = (guchar) text[0] | (guchar) text[length / 2] << 8 | (guchar) text[length - 1] << 16;
  return key;
}

static inline guint64
stir (guint64 hash, guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

static inline guint32 *
find_slot (const GfDictionary *self, const GfDictionaryEntry *key)
{
  guint64 hash = stir (key->length, key->head);
  guint mask = self->n_slots - 1;

  for (gsize at = 8; at + 8 < key->length; at += 8)
    hash = stir (hash, load (key->text + at, 8));
  hash = stir (stir (hash, key->tail), 0);

  for (guint at = hash & mask;; at = (at + 1) & mask)
    {
      const GfDictionaryEntry *entry;

      if (self->slots[at] == 0)
        return &self->slots[at];
      entry = &self->entries[self->slots[at] - 1];
      if (entry->head == key->head && entry->tail == key->tail && entry->length == key->length
          && (key->length <= SHORT_TEXT || memcmp (entry->text, key->text, key->length) == 0))
        return &self->slots[at];
    }
}

/* A small table is kept sparse, so that the first slot tried is nearly always the right one. */
static inline guint
get_capacity (guint n_slots)
{
  return n_slots <= 4096 ? n_slots / 16 : n_slots / 2;
}

static gboolean
grow (GfDictionary *self, GError **error)
{
  guint n_slots = MAX (2 * self->n_slots, FIRST_SLOTS);
  g_autofree GfDictionaryEntry *entries =
      gf_memory_new (GfDictionaryEntry, get_capacity (n_slots), error);
  guint32 *slots = entries != NULL ? gf_memory_new (guint32, n_slots, error) : NULL;

  if (slots == NULL)
    return FALSE;

  if (self->n_entries > 0)
    memcpy (entries, self->entries, self->n_entries * sizeof *entries);
  g_free (self->entries);
  g_free (self->slots);
  self->entries = g_steal_pointer (&entries);
  self->slots = memset (slots, 0, n_slots * sizeof *slots);
  self->n_slots = n_slots;
  for (guint code = 0; code < self->n_entries; code++)
    *find_slot (self, &self->entries[code]) = code + 1;
  return TRUE;
}

gint32
gf_dictionary_add (GfDictionary *self, const char *text, gsize length, GError **error)
{
  GfDictionaryEntry key = make_key (text, length);
  guint32 *slot;

  if (G_UNLIKELY (self->n_entries == get_capacity (self->n_slots)) && !grow (self, error))
    return -1;

  slot = find_slot (self, &key);
  if (G_UNLIKELY (*slot == 0))
    {
      if ((key.text = gf_dictionary_keep (self, text, length, error)) == NULL)
        return -1;
      self->entries[self->n_entries] = key;
      *slot = ++self->n_entries;
    }
  self->entries[*slot - 1].count++;
  return (gint32) *slot - 1;
}
