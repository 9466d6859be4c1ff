/* The bytes of a table, wherever they are. Immutable, and safe to read from any thread.
 * A small file is copied into memory. A large one is held open and read in pieces, so that it
 * never stays resident; reading it is refused once it has been changed in place. */
#pragma once

#include "base/gf-progress.h"

typedef struct _GfSource GfSource;

GfSource *gf_source_new_for_path (const char *path, GError **error);

/* Pasted text, an example, or the copy in a saved analysis. @name is what messages call it. */
GfSource *gf_source_new_for_bytes (const char *name, GBytes *bytes);

/* The same bytes, name and path, safe from whatever happens to the file: a large one is copied
 * to a private file with no name. Returns another reference to a source that is safe already. */
GfSource *gf_source_keep (GfSource *self, GfProgress *progress, GError **error);

/* Makes a source that is not yet shared as private as @origin, the file that it was unpacked from.
 */
void gf_source_copy_access (GfSource *self, const GfSource *origin);

GfSource *gf_source_ref (GfSource *self);
void gf_source_unref (GfSource *self);

/* The file's name without its folder, in UTF-8; and its absolute path, or NULL. */
const char *gf_source_get_name (const GfSource *self);
const char *gf_source_get_path (const GfSource *self);
gsize gf_source_get_size (const GfSource *self);

/* Fills @buffer with exactly @length bytes, which must lie within the size. */
gboolean gf_source_read (const GfSource *self, gsize offset, gpointer buffer, gsize length,
                         GError **error);

/* Exactly the bytes that were loaded. Those of a large file are mapped, not read. */
GBytes *gf_source_dup_bytes (GfSource *self, GfProgress *progress, GError **error);

/* Whether the path now leads to a file other than the one that was loaded. */
gboolean gf_source_has_changed (const GfSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSource, gf_source_unref)
