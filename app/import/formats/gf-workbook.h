/* What .xlsx and .ods files have in common: a zip archive with named sheets. */
#pragma once

#include "import/formats/gf-sheet.h"

typedef struct
{
  GfReading *reading;
  GsfInfile *archive;
  GPtrArray *names;
  GArray *hidden; /* A gboolean for each name. */
} GfWorkbook;

typedef GfSheet *(*GfSheetFunc) (GfWorkbook *book, guint index, gpointer data, GError **error);

void gf_workbook_add_sheet (GfWorkbook *self, const char *name, gboolean hidden);

/* Reads the sheet that the options name, or else the first that looks like a table. */
GfTable *gf_workbook_read (GfWorkbook *self, GfSheetFunc read_sheet, gpointer data, GError **error);

GfTable *gf_xlsx_read (GfWorkbook *book, GError **error);
GfTable *gf_ods_read (GfWorkbook *book, GError **error);
