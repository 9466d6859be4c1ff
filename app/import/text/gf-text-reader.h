/* The state of one reading of a text table, which a few files share. */
#pragma once

#include "base/gf-format.h"
#include "import/text/gf-blocks.h"
#include "import/text/gf-layout.h"
#include "import/text/gf-scan.h"

typedef struct
{
  GfReading *reading;
  GfSource *source;
  guint sheet_width; /* 0 unless the text stands for a sheet. */
  gsize origin;      /* Where the first row is. */
  char *opening;     /* That row, quoted. */
  GfBlock block;     /* The table that is read, */
  gboolean is_first; /* and whether none stands above it. */
  gboolean searched; /* The whole text has been searched for tables. */
  GfHead *head;
  GfTextLayout layout;
  GfWay decimal;
  GfScan scan;
  GfFill *fills;
  GArray *dropped; /* The rising guint32 rows of totals and notes. */
} GfTextReader;

GfText gf_text_reader_format_line (const GfTextReader *self, gsize offset);

/* Sets the block, from the head of the whole text. */
gboolean gf_text_reader_pick_table (GfTextReader *self, GError **error);

/* After the scan, which may have failed: whether it ran into a table that was not known of. */
gboolean gf_text_reader_finds_more_tables (const GfTextReader *self, gboolean scanned);

/* The decimal mark of the file, and then of one column, as far as the head tells. */
void gf_text_reader_guess_decimal (GfTextReader *self);
GfWay gf_text_reader_guess_mark (const GfTextReader *self, guint column);

/* After the scan: where the head said nothing about the mark, the rest of the file may. */
void gf_text_reader_settle_decimal (GfTextReader *self);

/* After the scan: drops totals and notes, and reports rows that are not as the others. */
gboolean gf_text_reader_review_rows (GfTextReader *self, GError **error);
