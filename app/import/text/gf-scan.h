/* Reads the body of a text table into cells, on all cores. */
#pragma once

#include "import/cells/gf-cells.h"
#include "import/text/gf-piece.h"

typedef enum
{
  GF_FILL_NOTHING,
  GF_FILL_NUMBERS,
  GF_FILL_WORDS,
} GfFill;

typedef struct
{
  GfReading *reading;
  GfSource *source;
  char separator;
  gboolean from_sheet; /* Rows end at their last filled cell, and none is a comment. */
  gsize start, stop;   /* The records that begin between these. */
  gsize chunk_size;
  GBytes *header; /* NULL, or a line that is passed over wherever it comes again. */

  GPtrArray *columns; /* GfCells, whose marks are set. */
  const GfFill *fills;

  /* The outcome. */
  gsize n_rows;
  gsize n_passed, first_passed; /* Comments and repeated headers, and where the first is. */
  GArray *short_rows;           /* guint32 rows with too few fields, */
  gsize first_short;            /* and where the first is. */
} GfScan;

/* May be run again, with other fills. The caller supplies the array of short rows. */
gboolean gf_scan_run (GfScan *self, GError **error);

/* The plain numbers that one worker has met in one column. */
typedef struct
{
  gsize count;
  double range[2];
} GfPlainTally;

/* The part of it that stores the records of @piece as the rows from @first_row on. */
gboolean gf_scan_fill (const GfScan *scan, const GfPiece *piece, gsize first_row,
                       GfPlainTally *tallies, GError **error);
