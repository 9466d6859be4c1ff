/* One recipe being worked out, on one thread. Each result is computed when first asked for, or
 * taken from the cache, which any number of runs may share. Any call may take long. */
#pragma once

#include "project/gf-recipe.h"
#include "view/gf-view.h"

typedef struct _GfCache GfCache;
typedef struct _GfRun GfRun;

typedef enum
{
  GF_RUN_OWN_ROWS,    /* Those complete for the one model. */
  GF_RUN_SHARED_ROWS, /* Those complete for all the models. */
} GfRunRows;

/* @recipe is NULL only in a job of an engine that has nothing open; such a run has no results. */
GfRun *gf_run_new (GfCache *cache, GfRecipe *recipe, GfProgress *progress);
void gf_run_free (GfRun *self);

const GfRecipe *gf_run_get_recipe (const GfRun *self);
GfProgress *gf_run_get_progress (const GfRun *self);

/* These lend their result for as long as the run lives. */
GfTable *gf_run_get_table (GfRun *self, GError **error);
GfSpec *gf_run_get_spec (GfRun *self, guint slot, GError **error);
GfFit *gf_run_get_fit (GfRun *self, guint slot, GfRunRows rows, GError **error);

/* Fills in what the views of @page read, all of it lent by the run. @slot and @rows matter on the
 * Fit and Diagnostics pages, where a model without a fit is an error. */
gboolean gf_run_get_context (GfRun *self, GfPage page, guint slot, GfRunRows rows,
                             GfAudience audience, GfViewContext *context, GError **error);

/* The whole analysis as one document, following the recipe's outline. */
GfNode *gf_run_build_report (GfRun *self, GError **error);

/* Refuses a path that leads to the file that the data were read from. */
gboolean gf_run_check_output (const GfRun *self, const char *path, GError **error);

/* Checks the path in that way, then replaces the file in one step. */
gboolean gf_run_write (GfRun *self, const char *path, GBytes *contents, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRun, gf_run_free)
