/* Results that are computed once, on first use, and live as long as the thing they describe. */
#pragma once

#include "base/gf-progress.h"

typedef struct _GfMemo GfMemo;

/* Returns NULL only with @error set. The result must hold no reference to the memo's owner. */
typedef gpointer (*GfMemoFunc) (gpointer data, GfProgress *progress, GError **error);

GfMemo *gf_memo_new (void);
void gf_memo_free (GfMemo *self);

/* Lends the result stored under @key, which must spell out every option that it depends on.
 * A second thread waits for the first; a failure or a cancellation is not stored. */
gpointer gf_memo_get (GfMemo *self, const char *key, GfMemoFunc compute, gpointer data,
                      GDestroyNotify destroy, GfProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfMemo, gf_memo_free)
