/* Collects bytes of unknown length, in memory while they are few and then in a private file that
 * has no name. */
#pragma once

#include "base/gf-source.h"

typedef struct _GfSpool GfSpool;

GfSpool *gf_spool_new (void);
void gf_spool_free (GfSpool *self);

gboolean gf_spool_write (GfSpool *self, gconstpointer data, gsize length, GError **error);
gsize gf_spool_get_size (const GfSpool *self);

/* What was written, under the name of @origin. Nothing may be written afterwards. */
GfSource *gf_spool_finish (GfSpool *self, const GfSource *origin, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSpool, gf_spool_free)
