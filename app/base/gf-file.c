#include "base/gf-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define CHUNK_BYTES ((gsize) 4 << 20)

typedef struct
{
  GBytes *const *parts;
  guint n_parts;
  const GfSource *source; /* NULL, or what follows the parts. */
  GError *unreadable;     /* Why that could not be read. */
  GfFileFunc produce;     /* Likewise. */
  gpointer data;
  GfProgress *progress;
} Contents;

/* This and the next two return 0 or an errno value. */
static int
write_all (int fd, const char *data, gsize size, GfProgress *progress)
{
  for (gsize done = 0; done < size;)
    {
      gssize written = write (fd, data + done, MIN (size - done, CHUNK_BYTES));

      if (written < 0 && errno != EINTR)
        return errno;
      if (gf_progress_is_cancelled (progress))
        return ECANCELED;
      done += MAX (written, 0);
    }
  return 0;
}

static int
write_contents (int fd, Contents *contents)
{
  gsize size = contents->source != NULL ? gf_source_get_size (contents->source) : 0;
  g_autofree char *piece = g_malloc (MIN (size, CHUNK_BYTES));
  int cause = 0;

  for (guint i = 0; i < contents->n_parts && cause == 0; i++)
    cause = write_all (fd, g_bytes_get_data (contents->parts[i], NULL),
                       g_bytes_get_size (contents->parts[i]), contents->progress);

  while (contents->produce != NULL && cause == 0)
    {
      g_autoptr (GBytes) part = contents->produce (contents->data, contents->progress);

      if (gf_progress_is_cancelled (contents->progress))
        return ECANCELED;
      if (part == NULL)
        break;
      cause = write_all (fd, g_bytes_get_data (part, NULL), g_bytes_get_size (part),
                         contents->progress);
    }

  for (gsize done = 0; done < size && cause == 0; done += CHUNK_BYTES)
    {
      gsize length = MIN (size - done, CHUNK_BYTES);

      gf_progress_set_fraction (contents->progress, (double) done / (double) size);
      cause = gf_source_read (contents->source, done, piece, length, &contents->unreadable)
                  ? write_all (fd, piece, length, contents->progress)
                  : EIO;
    }
  return cause != 0 || g_fsync (fd) == 0 ? cause : errno;
}

/* GLib's own functions take one buffer, or write in place when they cannot make a temporary file.
 */
static int
replace (const char *path, const GStatBuf *old, Contents *contents)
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
  cause = write_contents (fd, contents);
  if (close (fd) != 0 && cause == 0)
    cause = errno;
  if (cause == 0 && g_rename (temporary, path) != 0)
    cause = errno;
  if (cause != 0)
    g_unlink (temporary);
  return cause;
}

static gboolean
write_file (const char *path, Contents *contents, GError **error)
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

  cause = replace (target != NULL ? target : path, exists ? &old : NULL, contents);
  if (contents->unreadable != NULL)
    g_propagate_error (error, contents->unreadable);
  else if (cause != 0 && gf_progress_check (contents->progress, error))
    /* Translators: a file, and the system's reason. */
    g_set_error (error, GF_ERROR, GF_ERROR_WRITE, _ ("“%s” could not be written: %s."), name,
                 g_strerror (cause));
  return cause == 0;
}

gboolean
gf_file_write_parts (const char *path, GBytes *const *parts, guint n_parts, GfProgress *progress,
                     GError **error)
{
  return write_file (path, &(Contents){ parts, n_parts, .progress = progress }, error);
}

gboolean
gf_file_write_source (const char *path, GBytes *head, const GfSource *source, GfProgress *progress,
                      GError **error)
{
  return write_file (path, &(Contents){ &head, head != NULL, source, .progress = progress }, error);
}

gboolean
gf_file_write_stream (const char *path, GfFileFunc produce, gpointer data, GfProgress *progress,
                      GError **error)
{
  return write_file (path, &(Contents){ .produce = produce, .data = data, .progress = progress },
                     error);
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
