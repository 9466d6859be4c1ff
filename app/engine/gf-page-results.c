#include "engine/gf-page-results.h"

#include <glib/gi18n.h>

struct _GfPageResults
{
  GfJobs *jobs;
  guint slot;
  GfPage page;       /* The visible one, */
  GCancellable *job; /* and NULL unless it is being worked out or shown. */
  GfPageResult pages[GF_N_PAGES];
};

typedef struct
{
  guint index;
  GfNode *node;
  GError *error;
} Answer;

typedef struct
{
  GfPageResults *results;
  GObject *owner;            /* Of the results. Kept alive by the job, and by each delivery. */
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

GfPageResults *
gf_page_results_new (GfJobs *jobs)
{
  GfPageResults *self = g_memdup2 (&(GfPageResults){ jobs, GF_NO_SLOT }, sizeof *self);

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    {
      self->pages[page].results = g_array_new (FALSE, TRUE, sizeof (GfResult));
      g_array_set_clear_func (self->pages[page].results, clear_result);
      for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
        g_array_append_vals (self->pages[page].results, &(GfResult){ .view = *view }, 1);
    }
  return self;
}

void
gf_page_results_free (GfPageResults *self)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    {
      g_array_unref (self->pages[page].results);
      g_clear_error (&self->pages[page].error);
    }
  g_free (self);
}

/* Takes over @node and @error. */
static void
set_result (GfPageResults *self, GfPage page, guint index, GfNode *node, GError *error,
            gboolean pending)
{
  GfResult *result = &g_array_index (self->pages[page].results, GfResult, index);
  GfResult old = *result;

  *result = (GfResult){ old.view, node, error, pending };
  if (old.node != node || old.error != error || old.pending != pending)
    gf_jobs_tell (self->jobs, "result", page, index);

  /* By now the widgets have let go of the old block, so this may be the end of its arrays. */
  if (old.node == node)
    g_clear_pointer (&old.node, gf_node_unref);
  gf_jobs_discard (old.node, (GDestroyNotify) gf_node_unref);
  g_clear_error (&old.error);
}

/* Takes over @error. */
static void
set_state (GfPageResults *self, GfPage page, GfPageState state, GError *error)
{
  GfPageResult *results = &self->pages[page];
  g_autoptr (GError) old_error = results->error;
  GfPageState old_state = results->state;

  results->state = state;
  results->error = error;
  if (state != old_state || error != old_error)
    gf_jobs_tell (self->jobs, "page-changed", page);
}

static gboolean
is_empty (GfPageResults *self, GfPage page)
{
  return gf_page_registry[page].scope != GF_SCOPE_DATA && self->slot == GF_NO_SLOT;
}

static void
outdate_page (GfPageResults *self, GfPage page, gboolean forget)
{
  GArray *results = self->pages[page].results;
  gboolean empty = is_empty (self, page);

  if (page == self->page)
    gf_jobs_stop (&self->job);
  self->pages[page].outdated = TRUE;

  for (guint i = 0; i < results->len; i++)
    {
      GfNode *node = forget || empty ? NULL : g_array_index (results, GfResult, i).node;

      set_result (self, page, i, node != NULL ? gf_node_ref (node) : NULL, NULL, !empty);
    }
  set_state (self, page, empty ? GF_PAGE_EMPTY : GF_PAGE_WORKING, NULL);
}

void
gf_page_results_outdate (GfPageResults *self, GfChange change, guint slot)
{
  gboolean other_model = slot != self->slot;

  self->slot = slot;
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    {
      gboolean one_model = gf_page_registry[page].scope == GF_SCOPE_ONE_MODEL;

      if (one_model || change != GF_CHANGE_CURRENT)
        outdate_page (self, page, change == GF_CHANGE_DATA || (one_model && other_model));
    }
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

  set_result (job->results, job->page, answer->index, g_steal_pointer (&answer->node),
              g_steal_pointer (&answer->error), FALSE);
  free_answer (answer);
  return TRUE;
}

static gboolean
deliver (gpointer data)
{
  PageJob *job = data;

  show_answer (job);
  g_object_unref (job->owner);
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
  g_object_ref (job->owner);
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
  if (job->trim && !gf_progress_is_cancelled (gf_run_get_progress (run)))
    gf_cache_trim (gf_run_get_cache (run));
  if (!ready)
    return NULL;

  for (int quick = TRUE; quick >= FALSE && !job->empty; quick--)
    for (guint i = 0; views[i] != NULL; i++)
      if (views[i]->quick == quick)
        build_view (run, job, &context, i);
  return gf_progress_check (gf_run_get_progress (run), error) ? job : NULL;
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
      g_clear_object (&job->results->job);
      job->results->pages[job->page].outdated = FALSE;
      set_state (job->results, job->page, job->empty ? GF_PAGE_EMPTY : GF_PAGE_READY, NULL);
    }
  g_object_unref (job->owner);
  return G_SOURCE_REMOVE;
}

static void
on_page_built (GObject *owner, GAsyncResult *result, gpointer data)
{
  PageJob *job = data;
  GfPageResults *self = job->results;
  g_autoptr (GError) error = NULL;

  if (g_task_propagate_pointer (G_TASK (result), &error) != NULL)
    {
      g_object_ref (owner);
      g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, finish_page, g_atomic_rc_box_acquire (job),
                       unref_job);
      return;
    }

  if (self->job == job->cancellable)
    g_clear_object (&self->job);
  if (gf_error_is_cancellation (error))
    return;
  self->pages[job->page].outdated = FALSE;
  for (guint i = 0; i < self->pages[job->page].results->len; i++)
    set_result (self, job->page, i, NULL, NULL, FALSE);
  set_state (self, job->page, GF_PAGE_REFUSED, g_steal_pointer (&error));
}

void
gf_page_results_refresh (GfPageResults *self, gboolean trim)
{
  PageJob *job;

  if (self->job != NULL || !self->pages[self->page].outdated)
    return;

  self->job = g_cancellable_new ();
  job = g_atomic_rc_box_new (PageJob);
  *job = (PageJob){ self,
                    gf_jobs_get_owner (self->jobs),
                    g_object_ref (self->job),
                    self->page,
                    self->slot,
                    is_empty (self, self->page),
                    trim,
                    g_async_queue_new_full (free_answer) };
  gf_jobs_run (self->jobs,
               (GfJob){ _ (gf_page_registry[self->page].activity), build_page, job, unref_job },
               self->job, on_page_built, job);
  set_state (self, job->page, job->empty ? GF_PAGE_EMPTY : GF_PAGE_WORKING, NULL);
}

void
gf_page_results_cancel (GfPageResults *self)
{
  gboolean working = self->job != NULL && self->pages[self->page].state == GF_PAGE_WORKING;

  gf_jobs_stop (&self->job);
  if (working)
    set_state (self, self->page, GF_PAGE_CANCELLED, NULL);
}

gboolean
gf_page_results_is_busy (GfPageResults *self)
{
  return self->job != NULL;
}

GfPage
gf_page_results_get_visible (GfPageResults *self)
{
  return self->page;
}

void
gf_page_results_set_visible (GfPageResults *self, GfPage page)
{
  gf_jobs_stop (&self->job);
  self->page = page;
}

const GfPageResult *
gf_page_results_get (GfPageResults *self, GfPage page)
{
  return &self->pages[page];
}
