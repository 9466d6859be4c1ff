#include "project/gf-saved.h"

#include "base/gf-file.h"
#include "base/gf-memory.h"
#include "base/gf-spool.h"
#include "project/gf-snapshot.h"

#include <glib/gi18n.h>
#include <zlib.h>

#define MAGIC "Goodfit analysis\n"
#define MAGIC_SIZE (sizeof MAGIC - 1)
#define MOST_HEADER_BYTES 256
#define PIECE ((gsize) 256 << 10)

/* Reads @source from @offset up to @end, into @spool unless that is NULL. */
static gboolean
pass_over (const GfSource *source, gsize offset, gsize end, GfSpool *spool, guint64 *checksum,
           GfProgress *progress, GError **error)
{
  g_autofree guchar *piece = g_malloc (PIECE);

  for (*checksum = 0; offset < end; offset += PIECE)
    {
      gsize length = MIN (end - offset, PIECE);

      if (!gf_progress_check (progress, error)
          || !gf_source_read (source, offset, piece, length, error)
          || (spool != NULL && !gf_spool_write (spool, piece, length, error)))
        return FALSE;
      *checksum = crc32_z (*checksum, piece, length);
    }
  return TRUE;
}

static guint64
compute_checksum (GBytes *bytes)
{
  return crc32_z (0, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static char *
dup_folder (const char *path)
{
  g_autofree char *absolute = path != NULL ? g_canonicalize_filename (path, NULL) : NULL;

  return absolute != NULL ? g_path_get_dirname (absolute) : NULL;
}

static GBytes *
hand_over (gpointer bytes, GfProgress *progress)
{
  return g_steal_pointer ((GBytes **) bytes);
}

gboolean
gf_saved_write (const GfRecipe *recipe, const GfTable *table, const char *path,
                GfProgress *progress, GError **error)
{
  g_autofree char *folder = dup_folder (path);
  g_autoptr (GBytes) text = gf_saved_encode (recipe, folder);
  g_autoptr (GBytes) snapshot = gf_snapshot_new (table, progress, error);
  gsize size = gf_source_get_size (recipe->source);
  g_autoptr (GBytes) head = NULL;
  guint64 checksum;
  GString *lines;

  if (snapshot == NULL || !pass_over (recipe->source, 0, size, NULL, &checksum, progress, error))
    return FALSE;

  lines = g_string_new (NULL);
  g_string_printf (lines, MAGIC "version %d\nrecipe %zu %08x\ntable %zu %08x\ndata %zu %08x\n",
                   GF_SAVED_VERSION, g_bytes_get_size (text), (guint) compute_checksum (text),
                   g_bytes_get_size (snapshot), (guint) compute_checksum (snapshot), size,
                   (guint) checksum);
  g_string_append_len (lines, g_bytes_get_data (text, NULL), (gssize) g_bytes_get_size (text));
  head = g_string_free_to_bytes (lines);
  return gf_file_write (&(GfNewFile){ path, head, hand_over, recipe->source, &snapshot }, 1,
                        recipe->source, progress, error);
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
  guint64 size, checksum;
} Part;

typedef struct
{
  gsize size;
  Part recipe, table, data; /* Version 1 has no table. */
} Header;

static gboolean
refuse_damaged (const GfSource *file, const char *cause, GError **error)
{
  /* Translators: the second %s is a sentence that says what is wrong. */
  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               /* Translators: a file, and a sentence with the reason. */
               _ ("The saved analysis “%s” is damaged. %s Open another copy of it, or its data."),
               gf_source_get_name (file), cause);
  return FALSE;
}

static gboolean
refuse_changed (const GfSource *file, GError **error)
{
  return refuse_damaged (file, _ ("Its contents have changed since it was saved."), error);
}

static gboolean
parse_part (const char *line, const char *keyword, Part *part)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);

  return g_strv_length (words) == 3 && g_str_equal (words[0], keyword)
         && g_ascii_string_to_unsigned (words[1], 10, 0, G_MAXSIZE / 4, &part->size, NULL)
         && g_ascii_string_to_unsigned (words[2], 16, 0, G_MAXUINT32, &part->checksum, NULL);
}

static gboolean
read_header (const GfSource *file, Header *header, GError **error)
{
  char start[MOST_HEADER_BYTES + 1] = { 0 };
  gsize size = gf_source_get_size (file);
  g_auto (GStrv) lines = NULL;
  guint64 version = 0, end;
  guint n_lines;

  if (!gf_source_read (file, 0, start, MIN (size, MOST_HEADER_BYTES), error))
    return FALSE;
  if (!g_str_has_prefix (start, MAGIC))
    return refuse_damaged (file, _ ("It does not begin as a saved analysis does."), error);

  /* A later version may change all that follows its number. */
  lines = g_strsplit (start, "\n", 0);
  if (g_str_has_prefix (lines[1], "version ")
      && g_ascii_string_to_unsigned (lines[1] + strlen ("version "), 10, 1, G_MAXUINT, &version,
                                     NULL)
      && version > GF_SAVED_VERSION)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_READ,
                   _ ("“%s” was saved by a newer Goodfit, in version %u of the format; this one "
                      "reads up to version %d. Update Goodfit to open it."),
                   gf_source_get_name (file), (guint) version, GF_SAVED_VERSION);
      return FALSE;
    }

  n_lines = version == 1 ? 4 : 5;
  if (version == 0 || g_strv_length (lines) <= n_lines
      || !parse_part (lines[2], "recipe", &header->recipe)
      || (version > 1 && !parse_part (lines[3], "table", &header->table))
      || !parse_part (lines[n_lines - 1], "data", &header->data))
    return refuse_damaged (file, _ ("Its first lines cannot be read."), error);

  for (guint i = 0; i < n_lines; i++)
    header->size += strlen (lines[i]) + 1;
  end = header->size + header->recipe.size + header->table.size + header->data.size;
  if (end > size)
    return refuse_damaged (file, _ ("Its end is missing, as after an unfinished copy."), error);
  return end == size || refuse_changed (file, error);
}

static GfRecipe *
read_recipe (const GfSource *file, const Header *header, GError **error)
{
  g_autofree char *folder = dup_folder (gf_source_get_path (file));
  char *start = gf_memory_new (char, header->recipe.size + 1, error);
  g_autoptr (GBytes) text = start != NULL ? g_bytes_new_take (start, header->recipe.size) : NULL;
  GfRecipe *recipe = NULL;

  if (text == NULL || !gf_source_read (file, header->size, start, header->recipe.size, error))
    return NULL;

  if (compute_checksum (text) != header->recipe.checksum)
    refuse_changed (file, error);
  else if ((recipe = gf_saved_decode (text, folder)) == NULL)
    refuse_damaged (file, _ ("Its models and settings cannot be read."), error);
  return recipe;
}

gboolean
gf_saved_fill (GfRecipe *recipe, const GfSource *file, gsize offset, guint64 *checksum,
               GfProgress *progress, GError **error)
{
  g_autoptr (GfSpool) spool = gf_spool_new ();
  g_autoptr (GfSource) data = NULL;
  guint64 unwanted;

  if (!pass_over (file, offset, gf_source_get_size (file), spool,
                  checksum != NULL ? checksum : &unwanted, progress, error)
      || (data = gf_spool_finish (spool, recipe->source, error)) == NULL)
    return FALSE;

  gf_source_copy_access (data, file);
  gf_recipe_set_source (recipe, data);
  return TRUE;
}

/* A large one stays on the disk, since as a rule only its checksums are looked at. */
static gboolean
read_snapshot (GfRecipe *recipe, const GfSource *file, const Header *header, GfProgress *progress,
               GError **error)
{
  gsize offset = header->size + header->recipe.size;
  g_autoptr (GfSpool) spool = gf_spool_new ();
  g_autoptr (GfSource) copy = NULL;
  g_autoptr (GBytes) snapshot = NULL;
  guint64 checksum;

  if (!pass_over (file, offset, offset + header->table.size, spool, &checksum, progress, error)
      || (checksum != header->table.checksum && !refuse_changed (file, error))
      || (copy = gf_spool_finish (spool, file, error)) == NULL
      || (snapshot = gf_source_dup_bytes (copy, progress, error)) == NULL)
    return FALSE;

  gf_recipe_set_snapshot (recipe, snapshot);
  return TRUE;
}

GfRecipe *
gf_saved_read (const GfSource *file, GfProgress *progress, GError **error)
{
  g_autoptr (GfRecipe) recipe = NULL;
  Header header = { 0 };
  guint64 checksum;

  if (!read_header (file, &header, error) || (recipe = read_recipe (file, &header, error)) == NULL
      || !gf_saved_fill (recipe, file, gf_source_get_size (file) - header.data.size, &checksum,
                         progress, error)
      || (checksum != header.data.checksum && !refuse_changed (file, error))
      || (header.table.size > 0 && !read_snapshot (recipe, file, &header, progress, error)))
    return NULL;
  return g_steal_pointer (&recipe);
}
