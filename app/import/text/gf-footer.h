#pragma once

#include "import/cells/gf-cells.h"

/* How many of the rows are the table itself, and not totals or notes below it. @columns holds
 * tidied GfCells, and @short_rows the rising guint32 rows that had too few fields. */
gsize gf_footer_find (const GPtrArray *columns, const GArray *short_rows, GfWay decimal);

/* Fills the empty array @rows with those of the first @n_rows that are labelled as totals, and add
 * up the rows since the last such. */
void gf_footer_find_subtotals (const GPtrArray *columns, gsize n_rows, GfWay decimal, GArray *rows);

/* The first text in a row, or NULL. */
const char *gf_footer_get_label (const GPtrArray *columns, gsize row);

/* Whether a row's label is such as “Mean” or “SD”. */
gboolean gf_footer_names_summary (const char *label);
