#pragma once

#include "table/gf-table.h"

/* The table as CSV at full precision, in GBytes that follow one another. Missing cells are empty.
 */
GPtrArray *gf_table_to_csv (const GfTable *table, GfProgress *progress, GError **error);
