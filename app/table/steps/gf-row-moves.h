/* Where rows end up when a table is read again, stacked or unstacked. Exclusions and corrections
 * name rows by number, and follow them by this. */
#pragma once

#include "base/gf-row-set.h"
#include "table/gf-table.h"

/* Two tables, and the tables as read from which steps made them. A row is followed only if its row
 * of the file is the same in both, judged on the columns that they share. With NULL for the files,
 * every row is taken to be. */
typedef struct
{
  const GfTable *before, *after;
  const GfTable *file_before, *file_after;
  guint32 n_skipped; /* The first rows of the file, which are gone; @file_before is without them. */
} GfRowMoves;

/* @before without the first rows that @after lacks, as when a second row of names is no longer
 * taken for data. They are counted in @n_skipped. */
GfTable *gf_row_moves_align (GfTable *before, const GfTable *after, guint32 *n_skipped,
                             GError **error);

/* The row that @row has become, or GF_NO_ROW. */
guint32 gf_row_moves_follow (const GfRowMoves *self, guint32 row);

/* The rows that come from @rows alone. @n_lost counts those of @rows that have changed, or that
 * have been joined with rows outside the set. */
GfRowSet *gf_row_moves_follow_set (const GfRowMoves *self, const GfRowSet *rows, gsize *n_lost);
