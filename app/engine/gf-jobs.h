/* Work on other threads, done for an owner: an object that each job keeps alive, that is the source
 * of its result, and whose signals tell of it. For the main thread alone. */
#pragma once

#include "engine/gf-run.h"

typedef struct _GfJobs GfJobs;

/* Runs on another thread. Returns NULL only with @error set. */
typedef gpointer (*GfJobFunc) (GfRun *run, gpointer data, GError **error);

typedef struct
{
  const char *activity; /* Translated; NULL for hidden work, which shows no progress. */
  GfJobFunc func;
  gpointer data;
  GDestroyNotify free_data, free_result; /* Either may be NULL. */
} GfJob;

GfJobs *gf_jobs_new (gpointer owner);
void gf_jobs_free (GfJobs *self);
gpointer gf_jobs_get_owner (GfJobs *self);

/* What later jobs run on. It is only borrowed. Unless @edited, it means what the last did. */
void gf_jobs_set_recipe (GfJobs *self, GfRecipe *recipe, gboolean edited);
GfRecipe *gf_jobs_get_recipe (GfJobs *self);

/* The result is a GTask that holds the job's data, and returns a pointer. */
void gf_jobs_run (GfJobs *self, GfJob order, GCancellable *cancellable,
                  GAsyncReadyCallback callback, gpointer user_data);

/* It borrows the job's @data, and its @result or else its @error. */
typedef void (*GfJobDone) (gpointer user_data, gpointer data, gpointer result, const GError *error);

/* For work of which only the latest is wanted. *@place is NULL unless such a job is running.
 * A job that is replaced or stopped is never done. */
void gf_jobs_replace (GfJobs *self, GCancellable **place, GfJob job, GfJobDone done,
                      gpointer user_data);
void gf_jobs_stop (GCancellable **place);

gboolean gf_jobs_is_busy (GfJobs *self);
const char *gf_jobs_get_activity (GfJobs *self, double *fraction);

/* Cancels all but hidden work. */
void gf_jobs_cancel (GfJobs *self);

/* Cancels all work, now and to come, and ends the signals. */
void gf_jobs_close (GfJobs *self);

/* Emits one of the owner's signals. */
void gf_jobs_tell (GfJobs *self, const char *signal, ...);

/* Lets go of @data, which may be NULL, on another thread. */
void gf_jobs_discard (gpointer data, GDestroyNotify destroy);
