/* What the importer's tests and its fuzz harnesses share. */
#pragma once

#include "import/gf-import.h"

/* The columns, as in "x=1,2.5,~ d@2023-02-03 g:a,b". A ~ is a missing cell, and a ? follows the
 * name of a column that waits for a decision. Fails the test if the table is inconsistent. */
char *gf_test_spell_table (const GfTable *table);

/* The same for a text table that is read in chunks of this size; or its refusal. */
char *gf_test_spell_text (GBytes *bytes, gsize chunk_size);

/* From pairs of a path and its text, ended by NULL. */
GBytes *gf_test_make_zip (const char *const *parts);

/* A workbook with a cover sheet, “Notes”, and then the given one, “R&D”. */
GBytes *gf_test_make_xlsx (const char *sheet, const char *strings, const char *styles,
                           const char *properties);

/* A compound file, as an .xls file is, with one stream. */
GBytes *gf_test_make_compound (const char *name, gconstpointer stream, gsize size);
