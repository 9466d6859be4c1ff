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
} GfRowMoves;

/* The row that @row has become, or GF_NO_ROW. */
guint32 gf_row_moves_follow (const GfRowMoves *self, guint32 row);

/* The rows that come from @rows alone. @n_lost counts those of @rows that have changed, or that
 * have been joined with rows outside the set. */
GfRowSet *gf_row_moves_follow_set (const GfRowMoves *self, const GfRowSet *rows, gsize *n_lost);
