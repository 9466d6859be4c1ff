/* Writes reports and reads them back with other people's parsers. */
#pragma once

#include "export/gf-writer.h"

/* The path of @name in a folder that is removed when the test ends. */
char *gf_test_report_path (const char *name);

/* Saves @document, and returns the path. */
char *gf_test_report_save (const GfWriter *writer, const GfNode *document);

/* What a reader sees: the text of a PDF, a Word file or a web page, or else the file itself.
 * Fails the test if the file is not well formed. */
char *gf_test_report_read (const GfWriter *writer, const char *path);

#define gf_assert_holds(text, part)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (strstr ((text), (part)) == NULL)                                                           \
      g_error ("%s: “%s” is not in:\n%s", G_STRLOC, (part), (text));                               \
  }                                                                                                \
  G_STMT_END
