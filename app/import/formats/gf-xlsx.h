/* The parts of an .xlsx workbook (ECMA-376) on which its sheets draw. */
#pragma once

#include "import/cells/gf-dictionary.h"
#include "import/formats/gf-workbook.h"

typedef enum
{
  GF_XLSX_NUMBER,
  GF_XLSX_DATE,
  GF_XLSX_TIME,
} GfXlsxStyle;

typedef struct
{
  GPtrArray *paths;   /* Of the sheets. */
  GPtrArray *strings; /* Shared between them, and kept in the store. */
  GfDictionary store;
  GByteArray *styles; /* A GfXlsxStyle for each style of cell. */
  gboolean from_1904;
} GfXlsx;

/* A GfSheetFunc, whose data is the GfXlsx. */
GfSheet *gf_xlsx_read_sheet (GfWorkbook *book, guint index, gpointer data, GError **error);

/* Collects the runs of a string, but not their phonetic guides, into @text. @in_guide starts off
 * FALSE; call it for the start and the end of every element within the string. */
void gf_xlsx_follow_string (GfXml *xml, const char *name, gboolean start, GString *text,
                            gboolean *in_guide);

/* Turns escapes such as _x000D_ into their characters. */
void gf_xlsx_unescape (GString *text);
