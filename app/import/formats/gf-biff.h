/* The records of an .xls workbook's stream ([MS-XLS], section 2.1.4). Reading past the end of one
 * gives zeros and marks the cursor as failed, so that a caller checks once. */
#pragma once

#include <glib.h>

typedef struct
{
  const guint8 *data;
  gsize size;
  const char *encoding; /* Of the text of Excel 5 and 95; NULL for later ones, which use UTF-16. */

  gsize at, end; /* Within the current record. Set both to where one begins to go there. */
  gboolean failed, bad_text;
} GfBiff;

/* Moves to the next record, and returns its type. */
guint gf_biff_next (GfBiff *self);

/* An unsigned number of up to 8 bytes. */
guint64 gf_biff_read (GfBiff *self, guint n_bytes);

/* Replaces @text with a string whose length is given in its first @length_bytes. It may run on
 * through the records that continue this one. */
void gf_biff_read_string (GfBiff *self, guint length_bytes, GString *text);

/* Whether there is anything left of the record, or of those that continue it. */
gboolean gf_biff_has_more (GfBiff *self);
