/* The tables of a text: a new one begins where a row of other names stands above values. */
#pragma once

#include "import/text/gf-piece.h"

typedef struct
{
  gsize start, stop; /* With its titles and notes. */
  gsize header;      /* Where its row of names is. The first may have none, and gives its start. */
} GfBlock;

#define GF_MOST_BLOCKS 100

/* The GfBlock of the records that begin between @start and @stop, at least one. Unless
 * @from_the_top, settings and summaries above the first table are left out. */
GArray *gf_blocks_find (const GfReading *reading, const GfSource *source, char separator,
                        gsize start, gsize stop, gboolean from_the_top, GError **error);
