/* A line of text that names a saved analysis and sums up what it held, by which a save notices that
 * another window or program has saved there meanwhile. */
#pragma once

#include <gio/gio.h>

/* Of the file as it is now; NULL if that is no ordinary file that can be read. */
char *gf_saved_mark_new (const char *path);

/* The absolute path; NULL if @mark is NULL or no mark. */
char *gf_saved_mark_dup_path (const char *mark);

/* Refuses, with G_IO_ERROR_WRONG_ETAG, a @path that leads to the marked file once that holds
 * something else. @mark may be NULL. */
gboolean gf_saved_mark_check (const char *mark, const char *path, GError **error);
