/* Results under the keys of their inputs. Safe across threads.
 *
 * What has been used since the last gf_cache_focus () always stays. Of the rest, the most recently
 * used stay as long as they fit a fixed budget, so that undo is instant and memory is bounded. */
#pragma once

#include "base/gf-memo.h"

typedef struct _GfCache GfCache;

#define GF_CACHE_BUDGET ((gsize) 24 << 20)

typedef struct
{
  GfMemoFunc compute;
  GDestroyNotify destroy;
  gsize (*weigh) (gconstpointer value); /* Roughly, the bytes that it keeps alive. */
} GfCacheKind;

GfCache *gf_cache_new (void);
GfCache *gf_cache_ref (GfCache *self);
void gf_cache_unref (GfCache *self);

/* Says that the recipe has changed. Results whose keys do not begin with @prefix are of other
 * data, and go at the next trim. Never waits and never frees. */
void gf_cache_focus (GfCache *self, const char *prefix);

/* Frees what should go, which may take a while. */
void gf_cache_trim (GfCache *self);

/* A lease keeps the results that are lent to it alive, even once the cache has let go of them. */
GPtrArray *gf_cache_lease_new (void);

/* Lends the result, computing it from @data if need be. A second thread waits for the first. */
gpointer gf_cache_get (GfCache *self, GPtrArray *lease, const char *key, const GfCacheKind *kind,
                       gpointer data, GfProgress *progress, GError **error);

/* Lends the result if it is there already; else NULL. */
gpointer gf_cache_peek (GfCache *self, GPtrArray *lease, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfCache, gf_cache_unref)
