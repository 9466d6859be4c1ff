#pragma once

#include "import/cells/gf-cells.h"

/* How many of the rows are the table itself, and not totals or notes below it. @columns holds
 * tidied GfCells, and @short_rows the rising guint32 rows that had too few fields. */
gsize gf_footer_find (const GPtrArray *columns, const GArray *short_rows, GfWay decimal);

/* The first text in a row, or NULL. */
const char *gf_footer_get_label (const GPtrArray *columns, gsize row);
