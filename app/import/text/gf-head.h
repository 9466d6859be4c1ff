/* The first rows of a text table, from which its separator and its layout are worked out. */
#pragma once

#include "import/cells/gf-meaning.h"
#include "import/text/gf-piece.h"

/* A record that is not blank. */
typedef struct
{
  gsize start, end; /* In the file; the end is just past its line end. */
  gboolean after_gap;
  gboolean comment;
  gboolean spaced; /* A space follows a separator, as it does a comma in a sentence. */
  guint n_fields;
  guint n_used; /* Up to the last that is not blank. */
  guint n_filled, n_values;
  char **texts; /* Tidied. */
  GfMeaning *meanings;
} GfHeadRow;

typedef struct
{
  char separator;
  GfHeadRow *rows;
  guint n_rows;
  guint width; /* The most common number of fields. */

  GfSplit state; /* Why there are no more rows, if there is a fault, and where it is. */
  gsize fault;
  GStringChunk *strings;
} GfHead;

/* Of the records that begin between @start and @stop. Refuses text that is not UTF-8. */
GfHead *gf_head_new (const GfReading *reading, const GfSource *source, gsize start, gsize stop,
                     char separator, GError **error);

/* The same, with the separator that makes the best table of it. */
GfHead *gf_head_new_guessing (const GfReading *reading, const GfSource *source, gsize start,
                              GError **error);
void gf_head_free (GfHead *self);

/* Takes cells such as 12.5 p and ** for values and for missing, as their columns will. */
void gf_head_read_notations (GfHead *self);

/* A field past the end of its row is blank. */
const char *gf_head_row_get_text (const GfHeadRow *row, guint field);
GfKind gf_head_row_get_kind (const GfHeadRow *row, guint field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfHead, gf_head_free)
