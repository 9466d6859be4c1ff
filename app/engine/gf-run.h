/* One recipe being worked out, on one thread. Each result is computed when first asked for, or
 * taken from the cache, which any number of runs may share. Any call may take long. */
#pragma once

#include "engine/gf-cache.h"
#include "project/gf-recipe.h"
#include "view/gf-view.h"

typedef struct _GfRun GfRun;

typedef enum
{
  GF_RUN_OWN_ROWS,    /* Those complete for the one model. */
  GF_RUN_SHARED_ROWS, /* Those complete for all the models. */
} GfRunRows;

/* @recipe is NULL only in a job of an engine that has nothing open; such a run has no results. */
GfRun *gf_run_new (GfCache *cache, GfRecipe *recipe, GfProgress *progress);
void gf_run_free (GfRun *self);

/* A run of another recipe, with the same cache and progress. */
GfRun *gf_run_new_beside (const GfRun *self, GfRecipe *recipe);

/* Tells @cache that @recipe is now the one that matters. */
void gf_run_focus_cache (GfCache *cache, const GfRecipe *recipe);

const GfRecipe *gf_run_get_recipe (const GfRun *self);
GfProgress *gf_run_get_progress (const GfRun *self);
GfCache *gf_run_get_cache (const GfRun *self);

/* These lend their result for as long as the run lives. */
GfTable *gf_run_get_table (GfRun *self, GError **error);
GfTable *gf_run_get_file_table (GfRun *self, GError **error); /* Before any step. */
GfSpec *gf_run_get_spec (GfRun *self, guint slot, GError **error);
GfFit *gf_run_get_fit (GfRun *self, guint slot, GfRunRows rows, GError **error);

/* The rows that the filter leaves out; an empty set if there is no filter. */
GfRowSet *gf_run_dup_filtered_rows (GfRun *self, GError **error);

/* Reads a file of rows to predict. It is edited as the data were, as far as the steps apply. */
GfTable *gf_run_read_new_rows (GfRun *self, const char *path, GError **error);

/* Gives the views of this run rows to predict. */
void gf_run_set_new_rows (GfRun *self, GfTable *rows);

/* Fills in what the views of @page read, all of it lent by the run. @slot and @rows matter on a
 * page about one model, where a model without a fit is an error. */
gboolean gf_run_get_context (GfRun *self, GfPage page, guint slot, GfRunRows rows,
                             GfAudience audience, GfViewContext *context, GError **error);

/* Lends the block of a view, given a @context from this run. It is NULL, with no error, if the
 * view does not apply. */
GfNode *gf_run_get_block (GfRun *self, const GfView *view, const GfViewContext *context,
                          GError **error);

/* Lends the first plot with this id; on a page about one model, that of the first model. */
GfPlot *gf_run_find_plot (GfRun *self, const char *id, GError **error);

/* The whole analysis as one document, following the recipe's outline. */
GfNode *gf_run_build_report (GfRun *self, GError **error);

/* Refuses a path that leads to the file that the data were read from. */
gboolean gf_run_check_output (const GfRun *self, const char *path, GError **error);

/* Each of these checks the path in that way, then replaces the file in one step. Where there is a
 * choice of formats, the extension makes it. */
gboolean gf_run_write (GfRun *self, const char *path, GBytes *contents, GError **error);
gboolean gf_run_write_report (GfRun *self, const char *path, GError **error);
gboolean gf_run_write_script (GfRun *self, const char *path, GError **error);
gboolean gf_run_write_table (GfRun *self, const char *path, const GfTable *table, GError **error);
gboolean gf_run_write_observations (GfRun *self, const char *path, guint slot, GfRunRows rows,
                                    GError **error);
gboolean gf_run_write_plot (GfRun *self, const char *path, GfPlot *plot, const GfOptions *options,
                            GError **error);

/* It also refuses as gf_saved_mark_check () does. */
gboolean gf_run_write_saved (GfRun *self, const char *path, const char *mark, GError **error);

/* Every plot of every page, into @folder, which is made if need be. */
gboolean gf_run_write_plots (GfRun *self, const char *folder, const char *extension,
                             const GfOptions *options, GError **error);

/* Whether @error ends the whole run, rather than one model or view of it. */
static inline gboolean
gf_error_is_cancellation (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRun, gf_run_free)
