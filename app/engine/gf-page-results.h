/* The results of the pages. Only the visible one is worked out, quick views first.
 * Tells "result" and "page-changed". */
#pragma once

#include "engine/gf-jobs.h"

typedef enum
{
  GF_PAGE_EMPTY, /* Nothing is open, or the page needs a model and there is none. */
  GF_PAGE_WORKING,
  GF_PAGE_READY,
  GF_PAGE_REFUSED,   /* It has no results, and an error says why. */
  GF_PAGE_CANCELLED, /* By the user. */
} GfPageState;

typedef struct
{
  const GfView *view;
  GfNode *node;  /* NULL if the view does not apply, failed or has not yet been built. */
  GError *error; /* Why this view alone failed, or NULL. */

  /* An answer is awaited. A node is then stale: it describes an earlier version of the same
   * model, never another model or other data. */
  gboolean pending;
} GfResult;

typedef struct
{
  GfPageState state;
  GError *error;
  GArray *results;   /* GfResult, one for each view. */
  gboolean outdated; /* It must be worked out when it is next shown. */
} GfPageResult;

typedef struct _GfPageResults GfPageResults;

GfPageResults *gf_page_results_new (GfJobs *jobs);
void gf_page_results_free (GfPageResults *self);

typedef enum
{
  GF_CHANGE_CURRENT, /* Only which model is the current one. */
  GF_CHANGE_RECIPE,
  GF_CHANGE_DATA,
} GfChange;

/* Marks as stale the results that @change affects, and drops those of other data or another model.
 * @slot is the current model's. */
void gf_page_results_outdate (GfPageResults *self, GfChange change, guint slot);

/* Starts on the visible page, if it needs it. With @trim, the cache then drops what is not in use.
 */
void gf_page_results_refresh (GfPageResults *self, gboolean trim);

/* Stops the work on the visible page, until the next refresh. */
void gf_page_results_cancel (GfPageResults *self);
gboolean gf_page_results_is_busy (GfPageResults *self);

GfPage gf_page_results_get_visible (GfPageResults *self);
void gf_page_results_set_visible (GfPageResults *self, GfPage page);

const GfPageResult *gf_page_results_get (GfPageResults *self, GfPage page);
