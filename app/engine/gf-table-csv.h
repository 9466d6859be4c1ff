#pragma once

#include "base/gf-source.h"
#include "table/gf-table.h"

/* Writes the table as CSV at full precision, holding little of the text at a time. Missing cells
 * are empty. */
gboolean gf_table_write_csv (const GfTable *table, const char *path, const GfSource *origin,
                             GfProgress *progress, GError **error);
