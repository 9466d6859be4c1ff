#pragma once

#include "base/gf-source.h"

#include <glib/gstdio.h>

/* Up to this size, bytes are held in memory. */
#define GF_SOURCE_SMALL ((gsize) 4 << 20)

#define GF_ACCESS_LIST "system.posix_acl_access"

struct _GfSource
{
  char *name;
  char *path;
  GStatBuf status; /* Of the path, when it was opened. */
  mode_t mode;     /* The most that a file made from it may allow: 0600, 0660 or 0666, */
  gid_t group;     /* and to which group. */

  gsize size;
  GBytes *bytes;   /* Either this, */
  int fd;          /* or this is the data. */
  gboolean shared; /* Other programs can write to the file behind fd. */
};

/* An empty source with the name, path, status and access of @origin. */
GfSource *gf_source_new_like (const GfSource *origin);
