/* The parts of an .xlsx workbook (ECMA-376) on which its sheets draw. */
#pragma once

#include "import/cells/gf-dictionary.h"
#include "import/formats/gf-serial.h"
#include "import/formats/gf-workbook.h"
#include "import/formats/gf-xml.h"

typedef struct
{
  const GfReading *reading;
  GsfInfile *zip;
  GPtrArray *paths;   /* Of the sheets. */
  GPtrArray *strings; /* Shared between them, and kept in the store. */
  GfDictionary store;
  GfSerialStyles styles;
  gboolean recalculate; /* It asks for all its formulas to be worked out when it is opened. */
} GfXlsx;

/* A GfSheetFunc, whose data is the GfXlsx. */
gboolean gf_xlsx_read_sheet (guint index, GfSheet *sheet, gpointer data, GError **error);

/* Collects the runs of a string, but not their phonetic guides, into @text. @in_guide starts off
 * FALSE; call it for the start and the end of every element within the string. */
void gf_xlsx_follow_string (GfXml *xml, const char *name, gboolean start, GString *text,
                            gboolean *in_guide);

/* Turns escapes such as _x000D_ into their characters. */
void gf_xlsx_unescape (const GfXlsx *self, GString *text);
