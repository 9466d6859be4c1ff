/* Every save and export goes through here. */
#pragma once

#include "base/gf-source.h"

/* Returns the next part of a file, or NULL at its end or once @progress is cancelled. */
typedef GBytes *(*GfFileFunc) (gpointer data, GfProgress *progress);

/* Its contents are the next three, in this order. Each may be NULL. */
typedef struct
{
  const char *path;
  GBytes *bytes;
  GfFileFunc produce; /* Given @data. */
  const GfSource *source;
  gpointer data;
} GfNewFile;

/* Writes all the files, and only then puts each in its place in one step: a full disk, a kill or a
 * cancellation leaves the old files whole, and nothing new.
 *
 * A replaced file keeps its owner, group and permissions. A new one is closed to whoever cannot
 * read @origin, the data that it is made from, which may be NULL. A file that the program was given
 * open, such as its standard output, is written to and not replaced. */
gboolean gf_file_write (const GfNewFile *files, guint n_files, const GfSource *origin,
                        GfProgress *progress, GError **error);

/* Makes the folder unless it is there. */
gboolean gf_file_make_folder (const char *path, GError **error);

/* Whether two paths lead to one file, through any links; or will, once it has been made. */
gboolean gf_file_is_same (const char *a, const char *b);
