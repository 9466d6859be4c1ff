/* What all workbooks have in common: named sheets, of which one is read. */
#pragma once

#include "import/formats/gf-sheet.h"

typedef struct
{
  GfReading *reading;
  GPtrArray *names;
  GArray *hidden; /* A gboolean for each name. */
} GfWorkbook;

void gf_workbook_init (GfWorkbook *self, GfReading *reading);
void gf_workbook_clear (GfWorkbook *self);

void gf_workbook_add_sheet (GfWorkbook *self, const char *name, gboolean hidden);

/* Adds the cells of one sheet to @sheet. */
typedef gboolean (*GfSheetFunc) (guint index, GfSheet *sheet, gpointer data, GError **error);

/* Reads the sheet that the options name, or else the first that looks like a table. */
GfTable *gf_workbook_read (GfWorkbook *self, GfSheetFunc read_sheet, gpointer data, GError **error);

/* For a file whose tables need no GfSheet: the one that the options name, or else the first. */
gboolean gf_workbook_choose (GfWorkbook *self, guint *index, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfWorkbook, gf_workbook_clear)
