#include "base/gf-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define CHUNK_BYTES ((gsize) 4 << 20)

/* Returns 0 or an errno value. */
static int
write_parts (int fd, GBytes *const *parts, guint n_parts, GfProgress *progress)
{
  for (guint i = 0; i < n_parts; i++)
    {
      gsize size;
      const char *data = g_bytes_get_data (parts[i], &size);

      for (gsize done = 0; done < size;)
        {
          gssize written = write (fd, data + done, MIN (size - done, CHUNK_BYTES));

          if (written < 0 && errno != EINTR)
            return errno;
          if (gf_progress_is_cancelled (progress))
            return ECANCELED;
          done += MAX (written, 0);
        }
    }
  return g_fsync (fd) == 0 ? 0 : errno;
}

/* GLib's own functions take one buffer, or write in place when they cannot make a temporary file.
 */
static int
replace (const char *path, const GStatBuf *old, GBytes *const *parts, guint n_parts,
         GfProgress *progress)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *temporary = g_build_filename (folder, ".goodfit-XXXXXX", NULL);
  int fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, old != NULL ? 0600 : 0666);
  int cause;

  if (fd < 0)
    return errno;

  /* A private file stays private. Some file systems have no modes, which is no reason to fail. */
  if (old != NULL)
    (void) fchmod (fd, old->st_mode & 0777);
  cause = write_parts (fd, parts, n_parts, progress);
  if (close (fd) != 0 && cause == 0)
    cause = errno;
  if (cause == 0 && g_rename (temporary, path) != 0)
    cause = errno;
  if (cause != 0)
    g_unlink (temporary);
  return cause;
}

gboolean
gf_file_write_parts (const char *path, GBytes *const *parts, guint n_parts, GfProgress *progress,
                     GError **error)
{
  /* Writing to the target of a link keeps the link. */
  g_autofree char *target = realpath (path, NULL);
  g_autofree char *name = g_filename_display_name (path);
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0;
  int cause;

  if (exists && (!S_ISREG (old.st_mode) || g_access (path, W_OK) != 0))
    {
      g_set_error (error, GF_ERROR, GF_ERROR_WRITE,
                   _ ("“%s” is read-only or is not an ordinary file. Choose another name."), name);
      return FALSE;
    }

  cause = replace (target != NULL ? target : path, exists ? &old : NULL, parts, n_parts, progress);
  if (cause != 0 && gf_progress_check (progress, error))
    g_set_error (error, GF_ERROR, GF_ERROR_WRITE, _ ("“%s” could not be written: %s."), name,
                 g_strerror (cause));
  return cause == 0;
}

gboolean
gf_file_write (const char *path, GBytes *contents, GError **error)
{
  return gf_file_write_parts (path, &contents, 1, NULL, error);
}

gboolean
gf_file_is_same (const char *a, const char *b)
{
  GStatBuf first, second;

  return g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}
