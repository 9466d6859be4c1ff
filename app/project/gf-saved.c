#include "project/gf-saved.h"

#include "base/gf-file.h"

#include <glib/gi18n.h>
#include <zlib.h>

#define MAGIC "Goodfit analysis\n"
#define MAGIC_SIZE (sizeof MAGIC - 1)
#define MOST_HEADER_BYTES 128
#define CHECKSUM_BLOCK ((gsize) 8 << 20)

static gboolean
compute_checksum (GBytes *bytes, guint64 *checksum, GfProgress *progress, GError **error)
{
  gsize size;
  const guchar *data = g_bytes_get_data (bytes, &size);

  *checksum = 0;
  for (gsize done = 0; done < size; done += CHECKSUM_BLOCK)
    {
      if (!gf_progress_check (progress, error))
        return FALSE;
      *checksum = crc32_z (*checksum, data + done, MIN (size - done, CHECKSUM_BLOCK));
    }
  return TRUE;
}

static gboolean
describe_part (GString *header, const char *keyword, GBytes *part, GfProgress *progress,
               GError **error)
{
  guint64 checksum;

  if (!compute_checksum (part, &checksum, progress, error))
    return FALSE;
  g_string_append_printf (header, "%s %" G_GSIZE_FORMAT " %08x\n", keyword, g_bytes_get_size (part),
                          (guint) checksum);
  return TRUE;
}

static char *
dup_folder (const char *path)
{
  g_autofree char *absolute = path != NULL ? g_canonicalize_filename (path, NULL) : NULL;

  return absolute != NULL ? g_path_get_dirname (absolute) : NULL;
}

gboolean
gf_saved_write (const GfRecipe *recipe, const char *path, GfProgress *progress, GError **error)
{
  g_autofree char *folder = dup_folder (path);
  g_autoptr (GString) lines = g_string_new (MAGIC "version " G_STRINGIFY (GF_SAVED_VERSION) "\n");
  g_autoptr (GBytes) text = gf_saved_encode (recipe, folder);
  g_autoptr (GBytes) data = gf_source_dup_bytes (recipe->source, progress, error);
  g_autoptr (GBytes) header = NULL;

  if (data == NULL || !describe_part (lines, "recipe", text, progress, error)
      || !describe_part (lines, "data", data, progress, error))
    return FALSE;

  header = g_string_free_to_bytes (g_steal_pointer (&lines));
  return gf_file_write_parts (path, (GBytes *[]){ header, text, data }, 3, progress, error);
}

static gboolean
has_magic (const GfSource *file)
{
  char start[MAGIC_SIZE];

  return gf_source_get_size (file) >= MAGIC_SIZE
         && gf_source_read (file, 0, start, MAGIC_SIZE, NULL)
         && memcmp (start, MAGIC, MAGIC_SIZE) == 0;
}

gboolean
gf_saved_recognise (const GfSource *file)
{
  return has_magic (file) || g_str_has_suffix (gf_source_get_name (file), ".goodfit");
}

typedef struct
{
  const char *name;
  GBytes *contents;
  gsize offset; /* Of the next part. */
  GfProgress *progress;
} Reader;

static void
refuse_damaged (const Reader *reader, const char *cause, GError **error)
{
  /* Translators: the second %s is a sentence that says what is wrong. */
  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               _ ("The saved analysis “%s” is damaged. %s Open another copy of it, or its data."),
               reader->name, cause);
}

static gboolean
check_version (const Reader *reader, const char *line, GError **error)
{
  guint64 version;

  if (!g_str_has_prefix (line, "version ")
      || !g_ascii_string_to_unsigned (line + strlen ("version "), 10, 1, G_MAXUINT, &version, NULL))
    refuse_damaged (reader, _ ("Its first lines cannot be read."), error);
  else if (version > GF_SAVED_VERSION)
    g_set_error (error, GF_ERROR, GF_ERROR_READ,
                 _ ("“%s” was saved by a newer Goodfit, in version %u of the format; this one "
                    "reads up to version %d. Update Goodfit to open it."),
                 reader->name, (guint) version, GF_SAVED_VERSION);
  else
    return TRUE;
  return FALSE;
}

/* The part that a @line of the header describes, once its checksum has been verified. */
static GBytes *
read_part (Reader *reader, const char *line, const char *keyword, GError **error)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  g_autoptr (GBytes) part = NULL;
  guint64 size, wanted, checksum;

  if (g_strv_length (words) != 3 || !g_str_equal (words[0], keyword)
      || !g_ascii_string_to_unsigned (words[1], 10, 0, G_MAXSIZE, &size, NULL)
      || !g_ascii_string_to_unsigned (words[2], 16, 0, G_MAXUINT32, &wanted, NULL))
    {
      refuse_damaged (reader, _ ("Its first lines cannot be read."), error);
      return NULL;
    }
  if (size > g_bytes_get_size (reader->contents) - reader->offset)
    {
      refuse_damaged (reader, _ ("Its end is missing, as after an unfinished copy."), error);
      return NULL;
    }

  part = g_bytes_new_from_bytes (reader->contents, reader->offset, size);
  reader->offset += size;
  if (!compute_checksum (part, &checksum, reader->progress, error))
    return NULL;
  if (checksum == wanted)
    return g_steal_pointer (&part);

  refuse_damaged (reader, _ ("Its contents have changed since it was saved."), error);
  return NULL;
}

/* The lines for the version, the recipe and the data; those that are absent are empty. */
static GStrv
read_header (Reader *reader)
{
  gsize size;
  const char *contents = g_bytes_get_data (reader->contents, &size);
  GStrv lines = g_new0 (char *, 4);

  for (guint i = 0; i < 3; i++)
    {
      const char *start = contents + reader->offset;
      const char *end = memchr (start, '\n', MIN (size - reader->offset, MOST_HEADER_BYTES));

      lines[i] = end != NULL ? g_strndup (start, (gsize) (end - start)) : g_strdup ("");
      reader->offset += end != NULL ? (gsize) (end - start) + 1 : 0;
    }
  return lines;
}

GfRecipe *
gf_saved_read (GfSource *file, GfProgress *progress, GError **error)
{
  Reader reader = { .name = gf_source_get_name (file), .offset = MAGIC_SIZE, .progress = progress };
  g_autofree char *folder = dup_folder (gf_source_get_path (file));
  g_autoptr (GBytes) contents = NULL;
  g_autoptr (GBytes) text = NULL;
  g_autoptr (GBytes) data = NULL;
  g_auto (GStrv) header = NULL;
  GfRecipe *recipe = NULL;

  if (!has_magic (file))
    {
      refuse_damaged (&reader, _ ("It does not begin as a saved analysis does."), error);
      return NULL;
    }
  if ((reader.contents = contents = gf_source_dup_bytes (file, progress, error)) == NULL)
    return NULL;

  header = read_header (&reader);
  if (!check_version (&reader, header[0], error)
      || (text = read_part (&reader, header[1], "recipe", error)) == NULL
      || (data = read_part (&reader, header[2], "data", error)) == NULL)
    return NULL;

  if (reader.offset != g_bytes_get_size (contents))
    refuse_damaged (&reader, _ ("Its contents have changed since it was saved."), error);
  else if ((recipe = gf_saved_decode (text, data, folder)) == NULL)
    refuse_damaged (&reader, _ ("Its models and settings cannot be read."), error);
  return recipe;
}
