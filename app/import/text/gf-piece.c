#include "import/text/gf-piece.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "import/cells/gf-plain-number.h"

#include <glib/gi18n.h>

#define MARGIN 128 /* Text is looked at in blocks of 64 bytes. */
#define FIRST_OVERLAP ((gsize) 8 << 10)
#define LONGEST_RECORD ((gsize) 1 << 30)

G_STATIC_ASSERT (MARGIN >= GF_PLAIN_MARGIN);

void
gf_piece_clear (GfPiece *self)
{
  g_free (self->buffer);
  g_free (self->ends);
  g_free (self->records);
  *self = (GfPiece){ NULL };
}

static gboolean
reserve (GfPiece *self, gsize length, GError **error)
{
  gsize room = length + 2 * MARGIN;

  if (room <= self->capacity)
    return TRUE;

  gf_piece_clear (self);
  if ((self->buffer = gf_memory_new (char, room, error)) == NULL
      || (self->ends = gf_memory_new (guint32, room, error)) == NULL
      || (self->records = gf_memory_new (GfRecord, room, error)) == NULL)
    return FALSE;
  self->text = (char *) memset (self->buffer, 0, MARGIN) + MARGIN;
  self->capacity = room;
  return TRUE;
}

gboolean
gf_piece_load (GfPiece *self, const GfSource *source, gsize offset, gsize length, GError **error)
{
  gsize left = gf_source_get_size (source) - offset;

  length = MIN (length, left);
  if (!reserve (self, length, error) || !gf_source_read (source, offset, self->text, length, error))
    return FALSE;

  memset (self->text + length, 0, MARGIN);
  self->last = length == left;
  if (self->last)
    self->text[length++] = '\n';
  self->offset = offset;
  self->length = length;
  return TRUE;
}

static inline gboolean
is_line_end (char character)
{
  return character == '\n' || character == '\r';
}

static inline gboolean
is_stop (char character, char separator)
{
  return character == separator || is_line_end (character)
         || (separator == ' ' && character == '\t');
}

static inline const char *
skip_padding (const char *at, char separator)
{
  while (*at == ' ' || (*at == '\t' && separator != '\t'))
    at++;
  return at;
}

/* From an opening quote to just past the closing one. */
static GfSplit
skip_quoted (const GfPiece *self, char separator, const char **at)
{
  const char *end = self->text + self->length, *p = *at + 1;
  gboolean crossed = FALSE;

  for (; p < end && (*p != '"' || p[1] == '"'); p += *p == '"' ? 2 : 1)
    crossed = crossed || is_line_end (*p) || (*p == separator && separator != ' ');
  if (p >= end || skip_padding (p + 1, separator) >= end)
    return self->last || end - *at > 2 * GF_MAX_CELL_BYTES ? GF_SPLIT_UNCLOSED : GF_SPLIT_SHORT;

  /* Text may follow a quoted word, as in "Big" Jim. But a quote in mid-field that comes after a
   * separator or a line end belongs to a later field, and this one was never closed. */
  *at = p + 1;
  if (crossed && !is_stop (**at, separator) && !is_stop (*skip_padding (*at, separator), separator))
    return GF_SPLIT_UNCLOSED;
  return GF_SPLIT_DONE;
}

/* From the start of a field to the character that ends it. */
static GfSplit
skip_field (const GfPiece *self, char separator, const char **at)
{
  const char *end = self->text + self->length, *p = skip_padding (*at, separator);
  GfSplit state = *p == '"' ? skip_quoted (self, separator, &p) : GF_SPLIT_DONE;

  if (state != GF_SPLIT_DONE)
    return state;
  while (p < end && !is_stop (*p, separator))
    p++;
  if (separator == ' ' && (is_line_end (*skip_padding (p, ' ')) || skip_padding (p, ' ') >= end))
    p = skip_padding (p, ' ');
  if (p >= end)
    return end - *at > 2 * GF_MAX_CELL_BYTES ? GF_SPLIT_LONG_CELL : GF_SPLIT_SHORT;
  *at = p;
  return GF_SPLIT_DONE;
}

/* Any text: padding round quotes, quotes within fields, runs of spaces. */
static void
split_irregular (GfPiece *self, char separator, gsize start, gsize stop)
{
  guint32 n_ends = 1, first = 1;

  for (const char *at = self->text + start;; at++)
    {
      self->next = self->offset + (at - self->text);
      if (n_ends == first && at >= self->text + stop)
        return;
      if (n_ends - first > 2 * GF_MAX_COLUMNS)
        self->state = GF_SPLIT_WIDE;
      else
        self->state = skip_field (self, separator, &at);
      if (self->state != GF_SPLIT_DONE)
        return;

      self->ends[n_ends++] = at - self->text;
      if (is_line_end (*at))
        {
          self->records[self->n_records++] = (GfRecord){ first, n_ends - first };
          first = n_ends;
        }
    }
}

void
gf_piece_split (GfPiece *self, char separator, gsize start, gsize stop)
{
  self->n_records = 0;
  self->state = GF_SPLIT_DONE;
  self->next = start;
  if (start >= stop)
    return;

  start -= self->offset;
  stop -= self->offset;
  self->ends[0] = (guint32) start - 1;
  if (separator == ' ' || !gf_piece_split_regular (self, separator, start, stop))
    split_irregular (self, separator, start, stop);
}

gboolean
gf_piece_read (GfPiece *self, const GfSource *source, char separator, gsize start, gsize stop,
               GError **error)
{
  stop = CLAMP (stop, start, gf_source_get_size (source));
  for (gsize overlap = FIRST_OVERLAP;; overlap *= 2)
    {
      if (!gf_piece_load (self, source, start, stop - start + overlap, error))
        return FALSE;
      gf_piece_split (self, separator, start, stop);
      if (self->state == GF_SPLIT_SHORT && overlap >= LONGEST_RECORD)
        self->state = GF_SPLIT_LONG_CELL;
      if (self->state != GF_SPLIT_SHORT)
        return TRUE;
    }
}

gsize
gf_piece_find_line (const GfSource *source, gsize offset)
{
  char block[16384], previous = 0;
  gsize line = 1;

  offset = MIN (offset, gf_source_get_size (source));
  for (gsize at = 0; at < offset; at += sizeof block)
    {
      gsize length = MIN (sizeof block, offset - at);

      if (!gf_source_read (source, at, block, length, NULL))
        break;
      for (gsize i = 0; i < length; previous = block[i++])
        line += block[i] == '\r' || (block[i] == '\n' && previous != '\r');
    }
  return line;
}

gboolean
gf_piece_refuse (const GfReading *reading, const GfSource *source, GfSplit fault, gsize offset,
                 GError **error)
{
  gsize line = gf_piece_find_line (source, offset);

  if (fault == GF_SPLIT_WIDE)
    return gf_reading_check_shape (reading, 0, G_MAXSIZE, error);
  if (fault == GF_SPLIT_LONG_CELL)
    return gf_reading_refuse_long_cell (reading, line, error);

  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               /* Translators: a line number, and a file. */
               _ ("Line %s of “%s” opens a quote (\") that is not closed at the end of its cell, "
                  "or within the limit of 1 MiB for a cell. Close the quote or take it out."),
               gf_format_fixed ((double) line, 0).text, gf_source_get_name (source));
  return FALSE;
}

gboolean
gf_piece_is_blank (const GfPiece *self, const GfRecord *record, guint first)
{
  for (guint field = first; field < record->n_fields; field++)
    {
      const char *end = self->text + gf_piece_get_end (self, record, field);

      for (const char *at = self->text + gf_piece_get_start (self, record, field); at < end; at++)
        if (at[0] == '\xc2' && at[1] == '\xa0')
          at++;
        /* 0x1a is the mark that old programs put at the end of a file. */
        else if (*at != ' ' && *at != '\t' && *at != '"' && *at != 0x1a)
          return FALSE;
    }
  return TRUE;
}
