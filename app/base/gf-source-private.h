#pragma once

#include "base/gf-source.h"

#include <glib/gstdio.h>

/* Up to this size, bytes are held in memory. */
#define GF_SOURCE_SMALL ((gsize) 4 << 20)

struct _GfSource
{
  char *name;
  char *path;
  GStatBuf status; /* Of the path, when it was opened. */

  gsize size;
  GBytes *bytes;   /* Either this, */
  int fd;          /* or this is the data. */
  gboolean shared; /* Other programs can write to the file behind fd. */
};

/* An empty source with the name, path and status of @origin. */
GfSource *gf_source_new_like (const GfSource *origin);
