#include "base/gf-spool.h"

#include "base/gf-source-private.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

struct _GfSpool
{
  GString *pending;
  gsize size;
  int fd;
};

GfSpool *
gf_spool_new (void)
{
  GfSpool *self = g_new0 (GfSpool, 1);

  self->pending = g_string_new (NULL);
  self->fd = -1;
  return self;
}

void
gf_spool_free (GfSpool *self)
{
  if (self->pending != NULL)
    g_string_free (self->pending, TRUE);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

static gboolean
refuse_room (const char *cause, GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
               /* Translators: a folder, then the system's reason. */
               _ ("There is no room for a working copy of the data in “%s”: %s"), g_get_tmp_dir (),
               cause);
  return FALSE;
}

static gboolean
flush (GfSpool *self, GError **error)
{
  if (self->fd < 0)
    {
      g_autoptr (GError) cause = NULL;
      g_autofree char *path = NULL;

      if ((self->fd = g_file_open_tmp ("goodfit-XXXXXX", &path, &cause)) < 0)
        return refuse_room (cause->message, error);
      g_unlink (path);
    }

  for (gsize done = 0; done < self->pending->len;)
    {
      gssize count = write (self->fd, self->pending->str + done, self->pending->len - done);

      if (count < 0 && errno != EINTR)
        return refuse_room (g_strerror (errno), error);
      done += MAX (count, 0);
    }
  g_string_truncate (self->pending, 0);
  return TRUE;
}

gboolean
gf_spool_write (GfSpool *self, gconstpointer data, gsize length, GError **error)
{
  g_string_append_len (self->pending, data, (gssize) length);
  self->size += length;
  return self->pending->len < GF_SOURCE_SMALL || flush (self, error);
}

gsize
gf_spool_get_size (const GfSpool *self)
{
  return self->size;
}

GfSource *
gf_spool_finish (GfSpool *self, const GfSource *origin, GError **error)
{
  GfSource *source;

  if (self->fd >= 0 && !flush (self, error))
    return NULL;

  source = gf_source_new_like (origin);
  source->size = self->size;
  source->fd = g_steal_fd (&self->fd);
  if (source->fd < 0)
    source->bytes = g_string_free_to_bytes (g_steal_pointer (&self->pending));
  return source;
}
