/* Reads a table from text. Archives and workbooks unpack to text, and come here too. */
#pragma once

#include "import/gf-reading.h"

/* The most bytes that one worker takes at a time. Only tests have a use for another size. */
#define GF_CHUNK_SIZE ((gsize) 192 << 10)

/* @source holds text as a person saved it, in the encoding that the options name. */
GfTable *gf_text_table_read (GfReading *reading, GfSource *source, gsize chunk_size,
                             GError **error);

/* @source holds a line of UTF-8 for each row of a sheet of @n_columns, with tabs between its
 * cells, and numbers with the decimal mark that the options name, or else a point. */
GfTable *gf_text_table_read_sheet (GfReading *reading, GfSource *source, guint n_columns,
                                   GError **error);
