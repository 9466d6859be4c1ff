#include "import/text/gf-text-table.h"

#include <glib/gi18n.h>

/* No encoding of text has four zero bytes in a row, and nearly every binary format begins with
 * some; those that do not have signatures. */
static gboolean
recognise_text (const guchar *start, gsize length)
{
  static const char *const signatures[] = { "%PDF-",
                                            "\x89PNG",
                                            "\xff\xd8\xff",
                                            "GIF89a",
                                            "BZh9",
                                            "\xfd"
                                            "7zXZ",
                                            "\x28\xb5\x2f\xfd",
                                            "PAR1\x15" };

  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (length >= strlen (signatures[i])
        && memcmp (start, signatures[i], strlen (signatures[i])) == 0)
      return FALSE;
  return memmem (start, length, "\0\0\0\0", 4) == NULL;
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
