/* Collects the cells of a sheet as a text table, so that the text reader's logic applies to it.
 * Cells come row by row, from left to right; both count from 0. */
#pragma once

#include "import/gf-reading.h"

typedef struct _GfSheet GfSheet;

GfSheet *gf_sheet_new (GfReading *reading);
void gf_sheet_free (GfSheet *self);

typedef enum
{
  GF_SHEET_TEXT,
  GF_SHEET_NUMBER,    /* As XML Schema writes a double. */
  GF_SHEET_ERROR,     /* Its text may be any. */
  GF_SHEET_NO_RESULT, /* A formula that was saved without its value. */
} GfSheetKind;

typedef struct
{
  GfSheetKind kind;
  const char *text;
  gsize column;
  gsize n_repeats;      /* Side by side; at least 1. */
  gboolean recalculate; /* It is the result of a formula that asks to be worked out again. */
} GfSheetCell;

/* The next cells are those of @n_repeats rows, from @row on. */
void gf_sheet_start_row (GfSheet *self, gsize row, gsize n_repeats, gboolean hidden);

/* FALSE means that reading should stop: on an error, or with none once a preview has enough. */
gboolean gf_sheet_add_cell (GfSheet *self, const GfSheetCell *cell, GError **error);
gboolean gf_sheet_end_row (GfSheet *self, GError **error);

/* The first cell of a merged range gives its value to the rows below it, and hides the other
 * cells. A range may be added before that cell, or after all cells. The bounds are included. */
void gf_sheet_add_merge (GfSheet *self, gsize top, gsize left, gsize bottom, gsize right);

/* After the last cell. Some things are known only then: if they change how the cells are read,
 * this empties the sheet and returns TRUE, and everything has to be added once more. */
gboolean gf_sheet_start_again (GfSheet *self);

/* How many rows have something in them, and the most cells that one has. */
gsize gf_sheet_get_n_rows (const GfSheet *self);
gsize gf_sheet_get_breadth (const GfSheet *self);

GfTable *gf_sheet_make_table (GfSheet *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSheet, gf_sheet_free)
