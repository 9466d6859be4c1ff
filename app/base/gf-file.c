#include "base/gf-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

gboolean
gf_file_write (const char *path, GBytes *contents, GError **error)
{
  /* Writing to the target of a link keeps the link, and the old mode keeps a private file private.
   */
  g_autofree char *target = realpath (path, NULL);
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (GError) cause = NULL;
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0;
  gsize size;
  const char *data = g_bytes_get_data (contents, &size);

  if (exists && (!S_ISREG (old.st_mode) || g_access (path, W_OK) != 0))
    {
      g_set_error (error, GF_ERROR, GF_ERROR_WRITE,
                   _ ("“%s” is read-only or is not an ordinary file. Choose another name."), name);
      return FALSE;
    }

  if (g_file_set_contents_full (target != NULL ? target : path, size > 0 ? data : "", (gssize) size,
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                exists ? (int) (old.st_mode & 0777) : 0666, &cause))
    return TRUE;

  g_set_error (error, GF_ERROR, GF_ERROR_WRITE, _ ("“%s” could not be written: %s"), name,
               cause->message);
  return FALSE;
}

gboolean
gf_file_is_same (const char *a, const char *b)
{
  GStatBuf first, second;

  return g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}
