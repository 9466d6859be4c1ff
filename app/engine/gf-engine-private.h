#pragma once

#include "engine/gf-engine.h"
#include "engine/gf-keeper.h"
#include "engine/gf-run-private.h"
#include "project/gf-history.h"

typedef struct
{
  GfPageState state;
  GError *error;
  GArray *results;   /* GfResult */
  gboolean outdated; /* It must be worked out when it is next shown. */
} GfPageResults;

struct _GfEngine
{
  GObject parent;
  gboolean closed;

  GfCache *cache;
  GfHistory *history; /* NULL, like the table, until something is open. */
  GfTable *table;
  guint current;
  GfPage page;
  GfPageResults pages[GF_N_PAGES];

  /* The option that the last edit changed, if that is all it did, and when. */
  char *last_option;
  gint64 last_option_time;

  GPtrArray *jobs;
  guint ticker;
  gint64 last_trim;
  gboolean progress_shown;

  /* Each of these is NULL unless such a job is running. Only its answer is wanted. */
  GCancellable *page_job, *family_job, *open_job, *table_job, *keep_job;

  GQueue revisions; /* GfRevision; the table job works on the first. */
  int travel;       /* How far through the history the table job is to go instead, or 0. */

  GfOptions *defaults;
  guint n_openings;
  guint saved_revision; /* Of the history; 0 if none of its states is saved. */
  char *saved_path;
  GQueue saves;            /* GTask; the first is being written. */
  guint n_writes;          /* The saves and exports that have not ended. */
  gboolean writes_stopped; /* gf_engine_cancel () was called during them. */

  GfKeeper *keeper;
  guint keep_timer;
  guint kept_revision; /* 0 while the keeper holds nothing. */
  gboolean keeping_failed;

  GFileMonitor *monitor;
};

typedef enum
{
  GF_ENGINE_OPENED,
  GF_ENGINE_TABLE_CHANGED,
  GF_ENGINE_CHANGED,
  GF_ENGINE_RESULT,
  GF_ENGINE_PAGE_CHANGED,
  GF_ENGINE_PROGRESS,
  GF_ENGINE_MESSAGE,
  GF_ENGINE_SOURCE_CHANGED,
  GF_ENGINE_WRITE_ENDED,
  GF_ENGINE_N_SIGNALS,
} GfEngineSignal;

/* gf-engine.c */

/* Does nothing once the engine is closed. */
void gf_engine_emit (GfEngine *self, GfEngineSignal which, ...);

/* Brings everything up to date after the history has moved on from @before, which is NULL for a
 * newly opened analysis. @table is NULL if it stays the same. */
void gf_engine_announce (GfEngine *self, const GfRecipe *before, GfTable *table);

/* Moves through the history, to a recipe whose table is at hand. */
void gf_engine_arrive (GfEngine *self, int distance, GfTable *table);

/* gf-engine-jobs.c */

/* Cancels the job in @place, if there is one, and empties the place. */
void gf_engine_stop_job (GCancellable **place);

/* As gf_engine_run_async (), in place of the job in @place. The callback gets @data. */
void gf_engine_start_job (GfEngine *self, GCancellable **place, const char *activity,
                          GfJobFunc func, gpointer data, GDestroyNotify free_data,
                          GDestroyNotify free_result, GAsyncReadyCallback callback);

/* Whether @result is that of the job that is still in @place, which is then emptied. */
gboolean gf_engine_end_job (GCancellable **place, GAsyncResult *result);

void gf_engine_cancel_jobs (GfEngine *self, gboolean hidden_too);

/* Lets go of @data, which may be NULL, on another thread. */
void gf_engine_discard (gpointer data, GDestroyNotify destroy);

/* gf-engine-pages.c */

void gf_engine_init_pages (GfEngine *self);
void gf_engine_clear_pages (GfEngine *self);

/* Marks the page's results as stale or, with @forget, drops them. */
void gf_engine_outdate_page (GfEngine *self, GfPage page, gboolean forget);

/* Starts on the visible page, if it needs it. */
void gf_engine_refresh_page (GfEngine *self);

/* gf-engine-families.c */

void gf_engine_settle_families (GfEngine *self);

/* gf-engine-table.c */

/* A recipe with its table, ready for the main thread. */
typedef struct
{
  GfRecipe *recipe;
  GfTable *table;
  char *notice; /* Or NULL. */
} GfPrepared;

/* For a job's thread: works out the table of @recipe with the cache and the progress of @run. */
GfPrepared *gf_prepared_new (GfRun *run, GfRecipe *recipe, GError **error);
void gf_prepared_free (GfPrepared *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfPrepared, gf_prepared_free)

void gf_engine_abandon_table_work (GfEngine *self);
void gf_engine_watch_source (GfEngine *self);

/* gf-engine-files.c */

/* Has the keeper follow the recipe, shortly. */
void gf_engine_schedule_keeping (GfEngine *self);
