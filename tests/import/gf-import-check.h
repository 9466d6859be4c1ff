/* What the importer's tests share. Expected tables are written out from the inputs by reading. */
#pragma once

#include "gf-test-import.h"
#include "gf-test.h"

typedef struct
{
  const char *name;
  const char *text;

  /* As gf_test_spell_table () gives it; or, after a "!", words that the refusal must hold. */
  const char *table;
  const char *findings; /* Their codes, in order. NULL for none. */
  const char *choices;  /* Steps, one a line. */
} GfImportCase;

GfTable *gf_import_check_read (GBytes *bytes, const char *choices, GError **error);

/* Reads @bytes in place of the case's text. */
void gf_import_check (GBytes *bytes, const GfImportCase *expected);

/* Adds a test for each case, up to one with no name. With no @run, its text is the file. */
void gf_import_check_add (const char *path, const GfImportCase *cases, GTestDataFunc run);

void add_text_tests (void);
void add_cell_tests (void);
void add_limit_tests (void);
void add_property_tests (void);
void add_stats_file_tests (void);
void add_workbook_tests (void);
void add_xls_tests (void);
