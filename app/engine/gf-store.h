/* Where the work is on disk: its saved analysis, its copy for recovery, and the files that are
 * being written. Tells "changed", "message" and "write-ended". */
#pragma once

#include "engine/gf-jobs.h"
#include "engine/gf-keeper.h"

typedef struct _GfStore GfStore;

GfStore *gf_store_new (GfJobs *jobs);
void gf_store_free (GfStore *self);

/* Stops keeping the work and, with @discard, deletes the copy for recovery. */
void gf_store_close (GfStore *self, gboolean discard);

/* Turns to another analysis, whose history is at @revision. @mark is that of its saved file, and
 * @keeper the one that it was recovered from, which is taken over. Either may be NULL. */
void gf_store_reset (GfStore *self, guint revision, gboolean modified, const char *mark,
                     GfKeeper *keeper);

/* The recipe is now that of @revision. The copy for recovery follows shortly. */
void gf_store_follow (GfStore *self, guint revision);

gboolean gf_store_is_modified (GfStore *self);
const char *gf_store_get_saved_path (GfStore *self);

/* Without @replace, it refuses as gf_saved_mark_check () does. */
void gf_store_save (GfStore *self, const char *path, gboolean replace, GAsyncReadyCallback callback,
                    gpointer user_data);

/* As gf_jobs_run (), for a job that writes a file. */
void gf_store_write (GfStore *self, GfJob job, GAsyncReadyCallback callback, gpointer user_data);
gboolean gf_store_is_writing (GfStore *self);

/* The user has cancelled, and is to hear of any file that this keeps from being written. */
void gf_store_note_cancelling (GfStore *self);
