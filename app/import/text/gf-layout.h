/* Where the table lies among the first rows of a file: titles, the header, units, the data. */
#pragma once

#include "import/text/gf-head.h"

#define GF_NO_HEADER G_MAXUINT

typedef struct
{
  /* Rows of the head. Those between the header and the data hold units or labels. */
  guint header, first_data;
  gboolean row_names; /* The header has no name for the first column. */
  guint n_columns;
} GfTextLayout;

/* A @least_width other than 0 says that the rows come from a sheet of that many columns. */
GfTextLayout gf_layout_find (const GfHead *head, const GfReading *reading, guint least_width);

/* Whether a column's cells from @first_row on are mostly numbers or dates. */
gboolean gf_layout_holds_values (const GfHead *head, guint first_row, guint column);
