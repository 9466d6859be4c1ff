#pragma once

#include "base/gf-source.h"

/* Replaces the file at @path in one step, so that a full disk or a kill leaves the old one whole.
 * Every save and export goes through here. */
gboolean gf_file_write (const char *path, GBytes *contents, GError **error);

/* The same for contents in several parts; cancelling leaves the old file too. */
gboolean gf_file_write_parts (const char *path, GBytes *const *parts, guint n_parts,
                              GfProgress *progress, GError **error);

/* The same for @head, unless NULL, followed by the bytes of @source, which are never all in memory.
 */
gboolean gf_file_write_source (const char *path, GBytes *head, const GfSource *source,
                               GfProgress *progress, GError **error);

/* Returns the next part of a file, or NULL at its end or once @progress is cancelled. */
typedef GBytes *(*GfFileFunc) (gpointer data, GfProgress *progress);

/* The same for contents that are made while they are written. */
gboolean gf_file_write_stream (const char *path, GfFileFunc produce, gpointer data,
                               GfProgress *progress, GError **error);

/* Whether two paths lead to the same existing file, through any links. */
gboolean gf_file_is_same (const char *a, const char *b);
