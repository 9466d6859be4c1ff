/* From the cells of all columns to a table: the names, types and labels that all formats share. */
#pragma once

#include "import/cells/gf-cells.h"
#include "import/gf-reading.h"

/* Tidies the names, which may be NULL, and makes them distinct. */
void gf_assembly_name_columns (GfReading *reading, GPtrArray *columns, const char *const *names);

/* gf_cells_tidy () for each column. */
gboolean gf_assembly_tidy (GfReading *reading, GPtrArray *columns, gboolean quoted, GError **error);

/* Fills the given GfCells in again, as words, and tidies them. A format that keeps numbers and
 * text apart, and itself heeds the choice of a type, needs none. */
typedef gboolean (*GfRereadFunc) (GPtrArray *wanted, gpointer data, GError **error);

/* Uses the cells up. @decimal is the mark that the file as a whole suggests. */
GfTable *gf_assembly_make_table (GfReading *reading, GPtrArray *columns, GfWay decimal,
                                 GfRereadFunc reread, gpointer data, GError **error);
