#include "base/gf-source-private.h"
#include "base/gf-spool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/xattr.h>
#include <unistd.h>

#define PIECE ((gsize) 256 << 10)

static GfSource *
new_source (char *name)
{
  GfSource *self = g_atomic_rc_box_new0 (GfSource);

  self->name = name;
  self->fd = -1;
  self->mode = 0666;
  return self;
}

void
gf_source_copy_access (GfSource *self, const GfSource *origin)
{
  self->mode = origin->mode;
  self->group = origin->group;
}

GfSource *
gf_source_new_like (const GfSource *origin)
{
  GfSource *self = new_source (g_strdup (origin->name));

  self->path = g_strdup (origin->path);
  self->status = origin->status;
  gf_source_copy_access (self, origin);
  return self;
}

GfSource *
gf_source_new_for_bytes (const char *name, GBytes *bytes)
{
  GfSource *self = new_source (g_utf8_make_valid (name, -1));

  self->bytes = g_bytes_ref (bytes);
  self->size = g_bytes_get_size (bytes);
  return self;
}

static gboolean
refuse_unreadable (const GfSource *self, int code, GError **error)
{
  /* Translators: a file's name, then the system's reason. */
  g_set_error (error, GF_ERROR, GF_ERROR_READ, _ ("“%s” could not be read: %s."), self->name,
               g_strerror (code));
  return FALSE;
}

/* A pipe has no size and can be read only once. */
static GfSource *
drain (const GfSource *stream, GError **error)
{
  g_autoptr (GfSpool) spool = gf_spool_new ();
  g_autofree char *piece = g_malloc (PIECE);
  gssize count;

  while ((count = read (stream->fd, piece, PIECE)) != 0)
    if (count > 0 ? !gf_spool_write (spool, piece, count, error)
                  : errno != EINTR && !refuse_unreadable (stream, errno, error))
      return NULL;
  return gf_spool_finish (spool, stream, error);
}

GfSource *
gf_source_new_for_path (const char *path, GError **error)
{
  g_autoptr (GfSource) self = new_source (g_filename_display_basename (path));

  self->fd = g_open (path, O_RDONLY | O_CLOEXEC, 0);
  if (self->fd < 0 || fstat (self->fd, &self->status) != 0)
    {
      refuse_unreadable (self, errno, error);
      return NULL;
    }
  if (S_ISFIFO (self->status.st_mode))
    return drain (self, error);
  if (!S_ISREG (self->status.st_mode))
    {
      g_set_error (error, GF_ERROR, GF_ERROR_READ, _ ("“%s” is a folder or a device, not a file."),
                   self->name);
      return NULL;
    }

  /* With an access list, the group's bits say nothing about the group. */
  if (!(self->status.st_mode & S_IROTH))
    self->mode = self->status.st_mode & S_IRGRP && fgetxattr (self->fd, GF_ACCESS_LIST, NULL, 0) < 0
                     ? 0660
                     : 0600;
  self->group = self->status.st_gid;
  self->path = g_canonicalize_filename (path, NULL);
  self->size = self->status.st_size;
  self->shared = TRUE;
  return self->size < GF_SOURCE_SMALL ? gf_source_keep (self, NULL, error) : gf_source_ref (self);
}

GfSource *
gf_source_keep (GfSource *self, GfProgress *progress, GError **error)
{
  g_autoptr (GfSpool) spool = NULL;
  g_autofree char *piece = NULL;

  if (!self->shared)
    return gf_source_ref (self);

  spool = gf_spool_new ();
  piece = g_malloc (PIECE);
  for (gsize offset = 0; offset < self->size; offset += PIECE)
    {
      gsize length = MIN (PIECE, self->size - offset);

      if (!gf_progress_check (progress, error)
          || !gf_source_read (self, offset, piece, length, error)
          || !gf_spool_write (spool, piece, length, error))
        return NULL;
    }
  return gf_spool_finish (spool, self, error);
}

GfSource *
gf_source_ref (GfSource *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_source (gpointer data)
{
  GfSource *self = data;

  g_free (self->name);
  g_free (self->path);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  if (self->fd >= 0)
    close (self->fd);
}

void
gf_source_unref (GfSource *self)
{
  g_atomic_rc_box_release_full (self, clear_source);
}

const char *
gf_source_get_name (const GfSource *self)
{
  return self->name;
}

const char *
gf_source_get_path (const GfSource *self)
{
  return self->path;
}

gsize
gf_source_get_size (const GfSource *self)
{
  return self->size;
}

static gboolean
is_as_loaded (const GfSource *self, const GStatBuf *now)
{
  const GStatBuf *then = &self->status;

  return now->st_dev == then->st_dev && now->st_ino == then->st_ino && now->st_size == then->st_size
         && now->st_mtim.tv_sec == then->st_mtim.tv_sec
         && now->st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

gboolean
gf_source_read (const GfSource *self, gsize offset, gpointer buffer, gsize length, GError **error)
{
  GStatBuf now;
  gssize count = -1;
  gsize done = 0;

  g_return_val_if_fail (offset <= self->size && length <= self->size - offset, FALSE);

  if (self->bytes != NULL)
    {
      if (length > 0)
        memcpy (buffer, (const char *) g_bytes_get_data (self->bytes, NULL) + offset, length);
      return TRUE;
    }

  for (; done < length && count != 0; done += MAX (count, 0))
    {
      count = pread (self->fd, (char *) buffer + done, length - done, (off_t) (offset + done));
      if (count < 0 && errno != EINTR)
        return refuse_unreadable (self, errno, error);
    }
  if (done == length
      && (!self->shared || (fstat (self->fd, &now) == 0 && is_as_loaded (self, &now))))
    return TRUE;

  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               _ ("“%s” has been changed by another program. Open it again."), self->name);
  return FALSE;
}

GBytes *
gf_source_dup_bytes (GfSource *self, GfProgress *progress, GError **error)
{
  /* Only a private file is safe to map: reading a mapping that has been cut short is fatal. */
  g_autoptr (GfSource) kept = gf_source_keep (self, progress, error);
  g_autoptr (GMappedFile) mapping = NULL;

  if (kept == NULL)
    return NULL;
  if (kept->bytes != NULL)
    return g_bytes_ref (kept->bytes);
  mapping = g_mapped_file_new_from_fd (kept->fd, FALSE, error);
  return mapping != NULL ? g_mapped_file_get_bytes (mapping) : NULL;
}

gboolean
gf_source_has_changed (const GfSource *self)
{
  GStatBuf now;

  return self->path != NULL && g_stat (self->path, &now) == 0 && !is_as_loaded (self, &now);
}
