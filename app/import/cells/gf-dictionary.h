/* The distinct texts of a column, each with a code and a count. Zeroed memory is an empty one. */
#pragma once

#include "base/gf-error.h"

typedef struct
{
  guint64 head, tail; /* With the length, these tell texts of up to 16 bytes apart. */
  char *text;         /* Ended by a zero. It may be shortened in place once adding is over. */
  guint32 length;
  guint32 count;
} GfDictionaryEntry;

typedef struct
{
  GfDictionaryEntry *entries;
  guint n_entries;

  guint32 *slots; /* Codes plus one, by hash. */
  guint n_slots;
  GSList *blocks; /* Where the texts are; there is @room left at @next. */
  char *next;
  gsize room, block_size;
} GfDictionary;

void gf_dictionary_clear (GfDictionary *self);

/* Counts one more cell with this text, and returns its code; or -1 when memory is short. */
gint32 gf_dictionary_add (GfDictionary *self, const char *text, gsize length, GError **error);

/* A copy that lasts as long as the dictionary. */
char *gf_dictionary_keep (GfDictionary *self, const char *text, gsize length, GError **error);
