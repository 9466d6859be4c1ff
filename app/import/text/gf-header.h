/* The rows of names above a table: which of them is the header, and which belong to it. */
#pragma once

#include "import/text/gf-head.h"

/* The row from @top up to @data that best names the columns below; @top unless it fits badly. */
guint gf_header_choose (const GfHead *head, guint top, guint data, gboolean from_sheet);

/* Whether the row after @header holds more names, though it need have no word above a number. */
gboolean gf_header_goes_on (const GfHead *head, guint header);

/* Whether the names in row @lower are incomplete without those in the row above it. */
gboolean gf_header_begins_above (const GfHead *head, guint lower);

/* The names of @n_columns from row @header and, where one of its names spans several columns or
 * is missing, the row after it. NULL if that row adds nothing. */
GStrv gf_header_join (const GfHead *head, guint header, guint n_columns);
