#include "engine/gf-saved-mark.h"

#include "base/gf-file.h"

#include <glib/gi18n.h>
#include <stdio.h>

/* The first lines hold checksums of all the rest. Unlike a time or an inode, they stay the same
 * when a file is copied back by a backup or a shared folder. */
#define HEADER_BYTES 256

char *
gf_saved_mark_new (const char *path)
{
  FILE *stream = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fopen (path, "rbe") : NULL;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *sum = NULL;
  guchar header[HEADER_BYTES];

  if (stream == NULL)
    return NULL;
  sum = g_compute_checksum_for_data (G_CHECKSUM_SHA1, header,
                                     fread (header, 1, sizeof header, stream));
  fclose (stream);
  return g_strconcat (sum, " ", uri, NULL);
}

char *
gf_saved_mark_dup_path (const char *mark)
{
  const char *space = mark != NULL ? strchr (mark, ' ') : NULL;

  return space != NULL ? g_filename_from_uri (space + 1, NULL, NULL) : NULL;
}

gboolean
gf_saved_mark_check (const char *mark, const char *path, GError **error)
{
  g_autofree char *marked = gf_saved_mark_dup_path (mark);
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *now =
      marked != NULL && gf_file_is_same (marked, path) ? gf_saved_mark_new (marked) : NULL;

  if (now == NULL || g_str_equal (now, mark))
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
               _ ("“%s” has been changed by another window or program since it was opened or saved "
                  "here. Replacing it would lose those changes."),
               name);
  return FALSE;
}
