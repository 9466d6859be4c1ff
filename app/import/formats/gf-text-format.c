#include "import/text/gf-text-table.h"

#include <glib/gi18n.h>

/* Text uses few of the control characters, unless they are halves of UTF-16. */
static gboolean
looks_random (const guchar *start, gsize length)
{
  guint32 controls = 0;

  if (length < 2 || (start[0] >= 0xfe && start[1] >= 0xfe))
    return FALSE;
  for (gsize i = 0; i < length; i++)
    controls |= start[i] < ' ' ? 1U << start[i] : 0;
  return __builtin_popcount (controls) > 16;
}

/* No encoding of text has four zero bytes in a row, and nearly every binary format begins with
 * some; those that do not have signatures. */
static gboolean
recognise_text (const guchar *start, gsize length)
{
  static const char *const signatures[] = { "%PDF-", "\x89PNG",  "\xff\xd8\xff",     "GIF89a",
                                            "BZh9",  "\3757zXZ", "\x28\xb5\x2f\xfd", "PAR1\x15" };

  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (length >= strlen (signatures[i])
        && memcmp (start, signatures[i], strlen (signatures[i])) == 0)
      return FALSE;
  return memmem (start, length, "\0\0\0\0", 4) == NULL && !looks_random (start, length);
}

static GfTable *
read_text (GfReading *reading, GError **error)
{
  return gf_text_table_read (reading, reading->source, GF_CHUNK_SIZE, error);
}

const GfFormat gf_import_text = {
  .id = "text",
  .title = N_ ("Text table"),
  .suffixes = (const char *const[]){ "csv", "tsv", "txt", "tab", "dat", NULL },
  .recognise = recognise_text,
  .read = read_text,
};
