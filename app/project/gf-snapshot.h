/* A table as it was read, packed for a saved analysis. With it the analysis opens on the same rows,
 * cells and levels, however a later Goodfit reads the file. docs/saved-analyses.md has the format.
 */
#pragma once

#include "table/gf-table.h"

GBytes *gf_snapshot_new (const GfTable *table, GfProgress *progress, GError **error);

/* The table in @snapshot, which is @fresh itself if that is the same. @fresh is the file as it is
 * read now, or NULL. Columns of it that are the same are shared, and keep their findings. */
GfTable *gf_snapshot_restore (GBytes *snapshot, GfTable *fresh, GfProgress *progress,
                              GError **error);
