/* The merged ranges of a sheet, followed from row to row. */
#pragma once

#include <glib.h>

typedef struct
{
  gsize top, left, bottom, right; /* All included. */
  char *field;                    /* What its first cell holds, once that has been met. */
} GfMerge;

typedef struct
{
  GArray *all;  /* GfMerge, with no fields, by their top rows; those before @n_begun have begun. */
  GArray *open; /* Those that reach the current row, from left to right. */
  guint n_begun;
  gsize row;
  GArray *runs;  /* Where the cells have been. */
  gboolean late; /* One was added after cells that it changes. */
} GfMerges;

void gf_merges_init (GfMerges *self);
void gf_merges_clear (GfMerges *self);

void gf_merges_add (GfMerges *self, const GfMerge *merge);
void gf_merges_start_row (GfMerges *self, gsize row);

/* Notes that the current row has cells from @left to @right. Returns the range that @left lies
 * in, or NULL. */
GfMerge *gf_merges_visit (GfMerges *self, gsize left, gsize right);

/* The position among the open ranges of the first that does not end before @column. */
guint gf_merges_find (const GfMerges *self, gsize column);

/* Goes back to the top of the sheet, keeping the ranges. */
void gf_merges_rewind (GfMerges *self);
