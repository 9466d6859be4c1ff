/* Collects the cells of a sheet as a text table, so that the text reader's logic applies to it.
 * Cells come row by row, from left to right; both count from 0. */
#pragma once

#include "import/formats/gf-xml.h"

typedef struct _GfSheet GfSheet;

GfSheet *gf_sheet_new (GfReading *reading);
void gf_sheet_free (GfSheet *self);

typedef enum
{
  GF_SHEET_TEXT,
  GF_SHEET_NUMBER,    /* As XML Schema writes a double. */
  GF_SHEET_NO_RESULT, /* A formula that was saved without its value. */
} GfSheetKind;

typedef struct
{
  GfSheetKind kind;
  const char *text;
  gsize column;
  gsize n_repeats; /* Side by side; at least 1. */
  gsize n_merged;  /* Rows below it that are merged with it, and so share its value. */
} GfSheetCell;

/* These stop @xml on an error, and once a preview has enough. */
void gf_sheet_add_cell (GfSheet *self, GfXml *xml, const GfSheetCell *cell);

/* The cells added since the last call are those of @n_repeats rows, from @row on. */
void gf_sheet_end_row (GfSheet *self, GfXml *xml, gsize row, gsize n_repeats);

/* How many rows have something in them, and the most cells that one has. */
gsize gf_sheet_get_n_rows (const GfSheet *self);
gsize gf_sheet_get_breadth (const GfSheet *self);

GfTable *gf_sheet_make_table (GfSheet *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSheet, gf_sheet_free)
