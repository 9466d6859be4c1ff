/* GLib's own functions take one buffer, leave a hidden copy when they are killed, and write in
 * place when they cannot make one. */
#include "base/gf-file.h"

#include "base/gf-source-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/xattr.h>

#define CHUNK_BYTES ((gsize) 4 << 20)

/* A file that is being written. */
typedef struct
{
  int fd;
  char *target;    /* NULL for a stream, which takes nothing's place. */
  char *temporary; /* Its name on the way to the target, */
  gboolean named;  /* and whether it has that name yet. */
} Draft;

static void
clear_draft (gpointer data)
{
  Draft *draft = data;

  if (draft->named)
    g_unlink (draft->temporary);
  if (draft->target != NULL && draft->fd >= 0)
    close (draft->fd);
  g_free (draft->target);
  g_free (draft->temporary);
}

/* Takes errno as the cause. */
static gboolean
refuse (const char *path, GError **error)
{
  const char *cause = g_strerror (errno);
  g_autofree char *name = g_filename_display_name (path);

  /* Translators: a file, and the system's reason. */
  g_set_error (error, GF_ERROR, GF_ERROR_WRITE, _ ("“%s” could not be written: %s."), name, cause);
  return FALSE;
}

static gboolean
write_all (int fd, const char *data, gsize size, const char *path, GfProgress *progress,
           GError **error)
{
  for (gsize done = 0; done < size && !gf_progress_is_cancelled (progress);)
    {
      gssize written = write (fd, data + done, MIN (size - done, CHUNK_BYTES));

      if (written < 0 && errno != EINTR)
        return refuse (path, error);
      done += MAX (written, 0);
    }
  return gf_progress_check (progress, error);
}

static gboolean
write_contents (int fd, const GfNewFile *file, GfProgress *progress, GError **error)
{
  gsize size = file->source != NULL ? gf_source_get_size (file->source) : 0;
  g_autofree char *piece = g_malloc (MIN (size, CHUNK_BYTES));
  GBytes *part = file->bytes != NULL ? g_bytes_ref (file->bytes) : g_bytes_new (NULL, 0);

  for (; part != NULL; part = file->produce != NULL ? file->produce (file->data, progress) : NULL)
    {
      g_autoptr (GBytes) owned = part;

      if (!write_all (fd, g_bytes_get_data (owned, NULL), g_bytes_get_size (owned), file->path,
                      progress, error))
        return FALSE;
    }

  for (gsize done = 0; done < size; done += CHUNK_BYTES)
    {
      gsize length = MIN (size - done, CHUNK_BYTES);

      gf_progress_set_fraction (progress, (double) done / (double) size);
      if (!gf_source_read (file->source, done, piece, length, error)
          || !write_all (fd, piece, length, file->path, progress, error))
        return FALSE;
    }
  return gf_progress_check (progress, error);
}

static gboolean
is_one_file (const GStatBuf *a, const GStatBuf *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The descriptor through which the program was given @file to write to, or -1. */
static int
find_stream (const GStatBuf *file)
{
  g_autoptr (GDir) descriptors = g_dir_open ("/dev/fd", 0, NULL);

  for (const char *name; descriptors != NULL && (name = g_dir_read_name (descriptors)) != NULL;)
    {
      int fd = (int) g_ascii_strtoll (name, NULL, 10);
      GStatBuf status;

      if (fstat (fd, &status) == 0 && is_one_file (&status, file) && fcntl (fd, F_GETFD) == 0
          && (fcntl (fd, F_GETFL) & O_ACCMODE) != O_RDONLY)
        return fd;
    }
  return -1;
}

/* What one group was allowed must not pass to another. Some file systems have no owners or modes,
 * which is no reason to fail. */
static void
set_access (int fd, gid_t group, mode_t mode)
{
  (void) fchmod (fd, fchown (fd, (uid_t) -1, group) == 0 ? mode : mode & (0707 | mode << 3));
}

static void
copy_access (int fd, const char *path, const GStatBuf *old)
{
  char list[4096];
  gssize size = getxattr (path, GF_ACCESS_LIST, list, sizeof list);

  (void) (size > 0 ? fsetxattr (fd, GF_ACCESS_LIST, list, size, 0)
                   : fremovexattr (fd, GF_ACCESS_LIST));
  set_access (fd, old->st_gid, old->st_mode & 0777);
  (void) !fchown (fd, old->st_uid, (gid_t) -1);
}

static gboolean
open_draft (Draft *draft, const char *path, gboolean alone, const GfSource *origin, GError **error)
{
  mode_t mode = origin != NULL ? origin->mode : 0666;
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *folder = NULL;
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0;

  draft->fd = exists ? find_stream (&old) : -1;
  if (draft->fd >= 0 && alone)
    return TRUE;
  if (exists && (draft->fd >= 0 || !S_ISREG (old.st_mode) || g_access (path, W_OK) != 0))
    {
      g_set_error (error, GF_ERROR, GF_ERROR_WRITE,
                   _ ("“%s” is read-only or is not an ordinary file. Choose another name."), name);
      return FALSE;
    }

  /* Writing to the target of a link keeps the link. */
  if ((draft->target = realpath (path, NULL)) == NULL)
    draft->target = g_strdup (path);
  folder = g_path_get_dirname (draft->target);
  draft->temporary = g_strconcat (folder, "/goodfit-unfinished-", id, NULL);

  /* A file with no name vanishes with the program. Shared drives and memory sticks have none such,
   * and there a kill leaves the draft in plain sight. */
  mode = exists ? 0600 : mode;
  if ((draft->fd = open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode)) < 0)
    draft->named =
        (draft->fd = open (draft->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode)) >= 0;
  if (draft->fd < 0)
    return refuse (path, error);

  if (exists)
    copy_access (draft->fd, path, &old);
  else if (mode == 0660 && fstat (draft->fd, &old) == 0)
    set_access (draft->fd, origin->group, old.st_mode & 0777);
  return TRUE;
}

static gboolean
put_in_place (Draft *draft)
{
  g_autofree char *nameless = g_strdup_printf ("/proc/self/fd/%d", draft->fd);

  if (!draft->named
      && linkat (AT_FDCWD, nameless, AT_FDCWD, draft->temporary, AT_SYMLINK_FOLLOW) != 0)
    return FALSE;
  draft->named = g_rename (draft->temporary, draft->target) != 0;
  return !draft->named;
}

gboolean
gf_file_write (const GfNewFile *files, guint n_files, const GfSource *origin, GfProgress *progress,
               GError **error)
{
  g_autoptr (GArray) list = g_array_new (FALSE, TRUE, sizeof (Draft));
  Draft *drafts = (Draft *) g_array_set_size (list, n_files)->data;

  g_array_set_clear_func (list, clear_draft);
  for (guint i = 0; i < n_files; i++)
    if (!open_draft (&drafts[i], files[i].path, n_files == 1, origin, error)
        || !write_contents (drafts[i].fd, &files[i], progress, error)
        || (drafts[i].target != NULL && g_fsync (drafts[i].fd) != 0
            && !refuse (files[i].path, error)))
      return FALSE;

  /* The first file may refer to the others, so it comes last. */
  for (guint i = n_files; i-- > 0;)
    if (drafts[i].target != NULL && !put_in_place (&drafts[i]))
      return refuse (files[i].path, error);
  return TRUE;
}

gboolean
gf_file_make_folder (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  if (g_mkdir (path, 0777) == 0 || errno == EEXIST)
    return TRUE;
  /* Translators: a file, and the system's reason. */
  g_set_error (error, GF_ERROR, GF_ERROR_WRITE, _ ("The folder “%s” could not be made: %s"), name,
               g_strerror (errno));
  return FALSE;
}

gboolean
gf_file_is_same (const char *a, const char *b)
{
  g_autofree char *name_a = g_path_get_basename (a), *folder_a = g_path_get_dirname (a);
  g_autofree char *name_b = g_path_get_basename (b), *folder_b = g_path_get_dirname (b);
  gboolean same_name = g_str_equal (name_a, name_b);
  GStatBuf first, second;

  return (g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && is_one_file (&first, &second))
         || (same_name && g_stat (folder_a, &first) == 0 && g_stat (folder_b, &second) == 0
             && is_one_file (&first, &second));
}
