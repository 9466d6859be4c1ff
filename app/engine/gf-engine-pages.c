/* The results of the pages, and the job that works out the visible one. */
#include "engine/gf-engine-private.h"

#include <glib/gi18n.h>

typedef struct
{
  guint index;
  GfNode *node;
  GError *error;
} Answer;

typedef struct
{
  GfEngine *engine;          /* Kept alive by the job, and by each delivery. */
  GCancellable *cancellable; /* Once it is cancelled, no answer is shown. */
  GfPage page;
  guint slot;
  gboolean empty;
  gboolean trim;
  GAsyncQueue *answers;
} PageJob;

static void
clear_result (gpointer data)
{
  GfResult *result = data;

  g_clear_pointer (&result->node, gf_node_unref);
  g_clear_error (&result->error);
}

void
gf_engine_init_pages (GfEngine *self)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    {
      self->pages[page].results = g_array_new (FALSE, TRUE, sizeof (GfResult));
      g_array_set_clear_func (self->pages[page].results, clear_result);
      for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
        g_array_append_vals (self->pages[page].results, &(GfResult){ .view = *view }, 1);
    }
}

void
gf_engine_clear_pages (GfEngine *self)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    {
      g_array_unref (self->pages[page].results);
      g_clear_error (&self->pages[page].error);
    }
}

/* Takes over @node and @error. */
static void
set_result (GfEngine *self, GfPage page, guint index, GfNode *node, GError *error, gboolean pending)
{
  GfResult *result = &g_array_index (self->pages[page].results, GfResult, index);
  GfResult old = *result;

  *result = (GfResult){ old.view, node, error, pending };
  if (old.node != node || old.error != error || old.pending != pending)
    gf_engine_emit (self, GF_ENGINE_RESULT, page, index);

  /* By now the widgets have let go of the old block, so this may be the end of its arrays. */
  if (old.node == node)
    g_clear_pointer (&old.node, gf_node_unref);
  gf_engine_discard (old.node, (GDestroyNotify) gf_node_unref);
  g_clear_error (&old.error);
}

/* Takes over @error. */
static void
set_state (GfEngine *self, GfPage page, GfPageState state, GError *error)
{
  GfPageResults *results = &self->pages[page];
  g_autoptr (GError) old_error = results->error;
  GfPageState old_state = results->state;

  results->state = state;
  results->error = error;
  if (state != old_state || error != old_error)
    gf_engine_emit (self, GF_ENGINE_PAGE_CHANGED, page);
}

static void
drop_results (GfEngine *self, GfPage page, gboolean pending)
{
  for (guint i = 0; i < self->pages[page].results->len; i++)
    set_result (self, page, i, NULL, NULL, pending);
}

static gboolean
is_empty (GfEngine *self, GfPage page)
{
  return self->table == NULL || (page != GF_PAGE_DATA && self->current == GF_NO_SLOT);
}

void
gf_engine_outdate_page (GfEngine *self, GfPage page, gboolean forget)
{
  GArray *results = self->pages[page].results;
  gboolean empty = is_empty (self, page);

  if (page == self->page)
    gf_engine_stop_job (&self->page_job);
  self->pages[page].outdated = TRUE;

  for (guint i = 0; i < results->len; i++)
    {
      GfNode *node = forget || empty ? NULL : g_array_index (results, GfResult, i).node;

      set_result (self, page, i, node != NULL ? gf_node_ref (node) : NULL, NULL, !empty);
    }
  set_state (self, page, empty ? GF_PAGE_EMPTY : GF_PAGE_WORKING, NULL);
}

static void
free_answer (gpointer data)
{
  Answer *answer = data;

  g_clear_pointer (&answer->node, gf_node_unref);
  g_clear_error (&answer->error);
  g_free (answer);
}

static void
clear_job (gpointer data)
{
  PageJob *job = data;

  g_async_queue_unref (job->answers);
  g_object_unref (job->cancellable);
}

static void
unref_job (gpointer job)
{
  g_atomic_rc_box_release_full (job, clear_job);
}

/* Shows the oldest answer, if there is one and it is still wanted. */
static gboolean
show_answer (PageJob *job)
{
  Answer *answer;

  if (g_cancellable_is_cancelled (job->cancellable)
      || (answer = g_async_queue_try_pop (job->answers)) == NULL)
    return FALSE;

  set_result (job->engine, job->page, answer->index, g_steal_pointer (&answer->node),
              g_steal_pointer (&answer->error), FALSE);
  free_answer (answer);
  return TRUE;
}

static gboolean
deliver (gpointer data)
{
  PageJob *job = data;

  show_answer (job);
  g_object_unref (job->engine);
  return G_SOURCE_REMOVE;
}

static void
build_view (GfRun *run, PageJob *job, const GfViewContext *context, guint index)
{
  Answer *answer = g_new0 (Answer, 1);
  GfNode *node = gf_run_get_block (run, gf_view_list (job->page)[index], context, &answer->error);

  if (gf_error_is_cancellation (answer->error))
    {
      free_answer (answer);
      return;
    }

  answer->index = index;
  answer->node = node != NULL ? gf_node_ref (node) : NULL;
  g_async_queue_push (job->answers, answer);

  /* One at a time and after drawing, so that building the widgets never holds up a frame. */
  g_object_ref (job->engine);
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, deliver, g_atomic_rc_box_acquire (job), unref_job);
}

static gpointer
build_page (GfRun *run, gpointer data, GError **error)
{
  PageJob *job = data;
  const GfView *const *views = gf_view_list (job->page);
  GfViewContext context;
  gboolean ready = gf_run_get_context (run, job->empty ? GF_PAGE_DATA : job->page, job->slot,
                                       GF_RUN_OWN_ROWS, GF_AUDIENCE_WINDOW, &context, error);

  /* By now the table and the fits that are still needed have been marked as in use. */
  if (job->trim && !gf_progress_is_cancelled (run->progress))
    gf_cache_trim (run->cache);
  if (!ready)
    return NULL;

  for (int quick = TRUE; quick >= FALSE && !job->empty; quick--)
    for (guint i = 0; views[i] != NULL; i++)
      if (views[i]->quick == quick)
        build_view (run, job, &context, i);
  return gf_progress_check (run->progress, error) ? job : NULL;
}

/* Shows what is left of the answers, one a turn, and then declares the page ready. */
static gboolean
finish_page (gpointer data)
{
  PageJob *job = data;

  if (show_answer (job))
    return G_SOURCE_CONTINUE;

  if (!g_cancellable_is_cancelled (job->cancellable))
    {
      g_clear_object (&job->engine->page_job);
      job->engine->pages[job->page].outdated = FALSE;
      set_state (job->engine, job->page, job->empty ? GF_PAGE_EMPTY : GF_PAGE_READY, NULL);
    }
  g_object_unref (job->engine);
  return G_SOURCE_REMOVE;
}

static void
on_page_built (GObject *source, GAsyncResult *result, gpointer data)
{
  GfEngine *self = GF_ENGINE (source);
  PageJob *job = data;
  g_autoptr (GError) error = NULL;

  if (gf_engine_run_finish (self, result, &error) != NULL)
    {
      g_object_ref (self);
      g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, finish_page, g_atomic_rc_box_acquire (job),
                       unref_job);
    }
  else if (gf_engine_end_job (&self->page_job, result) && !gf_error_is_cancellation (error))
    {
      self->pages[job->page].outdated = FALSE;
      drop_results (self, job->page, FALSE);
      set_state (self, job->page, GF_PAGE_REFUSED, g_steal_pointer (&error));
    }
}

void
gf_engine_refresh_page (GfEngine *self)
{
  static const char *const activities[] = {
    [GF_PAGE_DATA] = N_ ("Summarising the data…"),
    [GF_PAGE_FIT] = N_ ("Fitting…"),
    [GF_PAGE_DIAGNOSTICS] = N_ ("Checking the fit…"),
    [GF_PAGE_COMPARE] = N_ ("Comparing…"),
  };
  PageJob *job;

  if (self->closed || self->table == NULL || self->page_job != NULL
      || !self->pages[self->page].outdated)
    return;

  job = g_atomic_rc_box_new0 (PageJob);
  job->engine = self;
  job->page = self->page;
  job->slot = self->current;
  job->empty = is_empty (self, self->page);
  job->trim = self->open_job == NULL && self->table_job == NULL;
  job->answers = g_async_queue_new_full (free_answer);
  gf_engine_start_job (self, &self->page_job, _ (activities[self->page]), build_page, job,
                       unref_job, NULL, on_page_built);
  job->cancellable = g_object_ref (self->page_job);

  set_state (self, job->page, job->empty ? GF_PAGE_EMPTY : GF_PAGE_WORKING, NULL);
}

GfPage
gf_engine_get_page (GfEngine *self)
{
  return self->page;
}

void
gf_engine_set_page (GfEngine *self, GfPage page)
{
  g_return_if_fail (page < GF_N_PAGES);

  if (page == self->page)
    return;

  gf_engine_stop_job (&self->page_job);
  self->page = page;
  gf_engine_refresh_page (self);
}

GfPageState
gf_engine_get_page_state (GfEngine *self, GfPage page)
{
  return self->pages[page].state;
}

const GError *
gf_engine_get_page_error (GfEngine *self, GfPage page)
{
  return self->pages[page].error;
}

const GfResult *
gf_engine_get_result (GfEngine *self, GfPage page, guint index)
{
  GArray *results = self->pages[page].results;

  return index < results->len ? &g_array_index (results, GfResult, index) : NULL;
}

void
gf_engine_cancel (GfEngine *self)
{
  gboolean working = self->page_job != NULL && self->pages[self->page].state == GF_PAGE_WORKING;

  gf_engine_stop_job (&self->page_job);
  gf_engine_stop_job (&self->family_job);
  gf_engine_abandon_table_work (self);
  gf_engine_cancel_jobs (self, FALSE);
  self->writes_stopped = gf_engine_is_writing (self);
  if (working)
    set_state (self, self->page, GF_PAGE_CANCELLED, NULL);
}

void
gf_engine_resume (GfEngine *self)
{
  gf_engine_settle_families (self);
  gf_engine_refresh_page (self);
}
