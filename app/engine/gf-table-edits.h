/* Edits that must wait for a new table, among them some of undo and redo. They take effect in turn.
 * Tells "message". */
#pragma once

#include "engine/gf-jobs.h"
#include "engine/gf-revision.h"
#include "project/gf-history.h"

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

typedef struct _GfTableEdits GfTableEdits;

/* The history has moved on from @before. @table is NULL if it stays the same. */
typedef void (*GfMovedFunc) (gpointer owner, const GfRecipe *before, GfTable *table);

GfTableEdits *gf_table_edits_new (GfJobs *jobs, GfMovedFunc moved);
void gf_table_edits_free (GfTableEdits *self);

/* Abandons whatever waits, and works on @history from now on, which is borrowed. */
void gf_table_edits_reset (GfTableEdits *self, GfHistory *history);

/* Takes over what @revision holds. GF_REVISION_SET_SOURCE reads the data file again. */
void gf_table_edits_add (GfTableEdits *self, GfRevision revision);

/* @step is -1 to undo, and +1 to redo. */
gboolean gf_table_edits_can_travel (GfTableEdits *self, int step);
void gf_table_edits_travel (GfTableEdits *self, int step);

/* Abandons an undo or a redo that is still waiting for its table. */
void gf_table_edits_overtake (GfTableEdits *self);
gboolean gf_table_edits_is_busy (GfTableEdits *self);
