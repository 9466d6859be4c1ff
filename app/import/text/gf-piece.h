/* A stretch of a text table in memory, split into records and fields. Zeroed memory is an empty
 * piece. CR and LF each end a record, so CRLF leaves an empty one, which readers pass over. */
#pragma once

#include "import/gf-reading.h"

/* A separator that splits nothing. A space stands for any run of spaces and tabs. */
#define GF_NO_SEPARATOR '\n'

typedef enum
{
  GF_SPLIT_DONE,
  GF_SPLIT_SHORT, /* The last record goes on past the piece. */
  GF_SPLIT_UNCLOSED,
  GF_SPLIT_LONG_CELL,
  GF_SPLIT_WIDE,
} GfSplit;

typedef struct
{
  guint32 first; /* Where its first field is among the ends. */
  guint32 n_fields;
} GfRecord;

typedef struct
{
  char *text; /* With readable margins, and a line end at the end of the file. */
  gsize offset, length;
  gboolean last;

  guint32 *ends; /* A field starts just after the end before it. */
  GfRecord *records;
  guint n_records;
  GfSplit state;
  gsize next; /* Where in the file the next record starts; or, after a fault, the fault. */

  char *buffer;
  gsize capacity;
} GfPiece;

void gf_piece_clear (GfPiece *self);

/* Reads @length bytes from @offset, or as many as there are. */
gboolean gf_piece_load (GfPiece *self, const GfSource *source, gsize offset, gsize length,
                        GError **error);

/* Splits the records that begin from @start up to @stop, both of them places in the file. After
 * a fault, the records before it are there. */
void gf_piece_split (GfPiece *self, char separator, gsize start, gsize stop);

/* Its fast path, with places in the text. Returns FALSE at a quote that is out of place, or if the
 * text runs out. */
gboolean gf_piece_split_regular (GfPiece *self, char separator, gsize start, gsize stop);

/* Loads as much as those records need, and splits them. A fault in the text is not an error. */
gboolean gf_piece_read (GfPiece *self, const GfSource *source, char separator, gsize start,
                        gsize stop, GError **error);

/* Sets the error for a fault at @offset, and returns FALSE. */
gboolean gf_piece_refuse (const GfReading *reading, const GfSource *source, GfSplit fault,
                          gsize offset, GError **error);

/* The line, counted from 1, on which @offset lies. */
gsize gf_piece_find_line (const GfSource *source, gsize offset);

/* Where in the text a field starts and ends. */
static inline guint32
gf_piece_get_start (const GfPiece *self, const GfRecord *record, guint field)
{
  return self->ends[record->first + field - 1] + 1;
}

static inline guint32
gf_piece_get_end (const GfPiece *self, const GfRecord *record, guint field)
{
  return self->ends[record->first + field];
}

/* Whether the fields from @first on hold nothing but spaces and quotes. */
gboolean gf_piece_is_blank (const GfPiece *self, const GfRecord *record, guint first);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfPiece, gf_piece_clear)
