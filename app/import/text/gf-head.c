#include "import/text/gf-head.h"

#include "base/gf-limits.h"
#include "import/cells/gf-notation.h"
#include "import/cells/gf-tidy.h"

#define FIRST_BYTES ((gsize) 16 << 10)
#define MOST_BYTES ((gsize) 2 << 20)
#define ENOUGH_ROWS 16
#define MOST_ROWS 300
#define MOST_CELLS 200000

void
gf_head_free (GfHead *self)
{
  for (guint i = 0; i < self->n_rows; i++)
    {
      g_free (self->rows[i].texts);
      g_free (self->rows[i].meanings);
    }
  g_free (self->rows);
  g_string_chunk_free (self->strings);
  g_free (self);
}

const char *
gf_head_row_get_text (const GfHeadRow *row, guint field)
{
  return field < row->n_fields ? row->texts[field] : "";
}

GfKind
gf_head_row_get_kind (const GfHeadRow *row, guint field)
{
  return field < row->n_fields ? row->meanings[field].kind : GF_KIND_BLANK;
}

static void
add_row (GfHead *self, const GfPiece *piece, const GfRecord *record, gboolean after_gap)
{
  GfHeadRow *row = &self->rows[self->n_rows++];
  const char *line = piece->text + gf_piece_get_start (piece, record, 0);

  *row = (GfHeadRow){
    .start = piece->offset + (line - piece->text),
    .end = piece->offset + gf_piece_get_end (piece, record, record->n_fields - 1) + 1,
    .after_gap = after_gap,
    .n_fields = record->n_fields,
    .texts = g_new (char *, record->n_fields),
    .meanings = g_new (GfMeaning, record->n_fields),
  };
  for (guint field = 0; field < record->n_fields; field++)
    {
      guint32 start = gf_piece_get_start (piece, record, field);
      guint32 length = gf_piece_get_end (piece, record, field) - start;
      char *text = g_string_chunk_insert_len (self->strings, piece->text + start, length);

      row->spaced |= field > 0 && *text == ' ';
      gf_tidy_unquote (text, length);
      gf_tidy_spaces (text);
      row->texts[field] = text;
      row->meanings[field] = gf_meaning_of (text);
      row->n_values += gf_meaning_is_value (&row->meanings[field]);
      row->n_filled += *text != '\0';
      row->n_used = *text != '\0' ? field + 1 : row->n_used;
    }
  row->comment = *line == '#' && row->meanings[0].kind == GF_KIND_WORD;
}

/* Adds the records of the piece, and returns how many fields they have. */
static gsize
add_rows (GfHead *self, const GfPiece *piece, gboolean *gap)
{
  gsize n_cells = 0;

  self->state = piece->state;
  self->fault = piece->next;
  for (guint i = 0; i < piece->n_records && self->n_rows < MOST_ROWS; i++)
    {
      const GfRecord *record = &piece->records[i];
      const char *line = piece->text + gf_piece_get_start (piece, record, 0);

      if (record->n_fields > GF_MAX_COLUMNS + 1)
        {
          self->state = GF_SPLIT_WIDE;
          break;
        }
      if (!gf_piece_is_blank (piece, record, 0))
        {
          add_row (self, piece, record, *gap);
          n_cells += record->n_fields;
          *gap = FALSE;
        }
      else if (*line != '\n' || (line > piece->text && line[-1] != '\r'))
        *gap = TRUE;
    }
  return n_cells;
}

static int
compare_sizes (const void *a, const void *b)
{
  return (int) *(const guint *) a - (int) *(const guint *) b;
}

/* Titles and notes often have a single field, so those rows count only if there are no others;
 * and later rows count for more, since what is not the table comes first. */
static guint
find_width (const GfHead *self)
{
  guint sizes[2 * MOST_ROWS], n_sizes = 0, width = 1, most = 0;

  for (guint i = 0; i < self->n_rows; i++)
    for (int votes = 2 * i >= self->n_rows ? 2 : 1; votes > 0; votes--)
      if (self->rows[i].n_fields > 1 && !self->rows[i].comment)
        sizes[n_sizes++] = self->rows[i].n_fields;
  if (n_sizes == 0 && self->n_rows > 0)
    return self->rows[self->n_rows - 1].n_fields;

  qsort (sizes, n_sizes, sizeof *sizes, compare_sizes);
  for (guint i = 0, run = 0; i < n_sizes; i++)
    {
      run = i > 0 && sizes[i] == sizes[i - 1] ? run + 1 : 1;
      if (run >= most)
        {
          most = run;
          width = sizes[i];
        }
    }
  return width;
}

static guint
count_data_rows (const GfHead *self)
{
  guint count = 0;

  for (guint i = 0; i < self->n_rows; i++)
    count += !self->rows[i].comment;
  return count;
}

GfHead *
gf_head_new (const GfReading *reading, const GfSource *source, gsize start, gsize stop,
             char separator, GError **error)
{
  g_autoptr (GfHead) self = g_new0 (GfHead, 1);
  g_auto (GfPiece) piece = { NULL };
  gsize n_cells = 0;
  gboolean gap = FALSE;

  self->separator = separator;
  self->rows = g_new (GfHeadRow, MOST_ROWS);
  self->strings = g_string_chunk_new (4096);
  for (gsize at = start; at < stop && self->state == GF_SPLIT_DONE; at = piece.next)
    {
      if (count_data_rows (self) >= ENOUGH_ROWS || self->n_rows == MOST_ROWS
          || (self->n_rows > 2 && (n_cells > MOST_CELLS || at - start > MOST_BYTES)))
        break;
      if (!gf_progress_check (reading->progress, error)
          || !gf_piece_read (&piece, source, separator, at, MIN (at + FIRST_BYTES, stop), error))
        return NULL;
      if (!g_utf8_validate_len (piece.text, piece.next - at, NULL))
        {
          gf_reading_refuse_encoding (reading, error);
          return NULL;
        }
      n_cells += add_rows (self, &piece, &gap);
    }

  self->width = find_width (self);
  return g_steal_pointer (&self);
}

void
gf_head_read_notations (GfHead *self)
{
  for (GfHeadRow *row = self->rows + 1; row < self->rows + self->n_rows; row++)
    for (guint field = 0; field < row->n_fields; field++)
      if (row->meanings[field].kind == GF_KIND_WORD)
        {
          GfNotation notation = gf_notation_of (row->texts[field]);

          /* In brackets, a letter may be a unit. */
          if (notation.form == GF_FORM_SYMBOL && strchr ("([", *row->texts[field]) == NULL)
            row->meanings[field].kind = GF_KIND_FILLER;
          if (notation.form == GF_FORM_ZERO || notation.form == GF_FORM_FOOTNOTE
              || (notation.form == GF_FORM_LETTERS && !notation.joined))
            {
              row->meanings[field] = notation.number;
              row->n_values++;
            }
        }
}

/* How much the rows look like a table: their agreement on the number of fields, and to a lesser
 * degree the share of cells that are numbers or dates. 0 if they do not look like one at all. */
static double
score_head (const GfHead *self)
{
  guint n_rows = 0, n_agreeing = 0, n_split = 0;
  gsize n_values = 0, n_filled = 0;

  if (self->state == GF_SPLIT_WIDE)
    return self->separator != ' ' ? 2 : 0;
  for (const GfHeadRow *row = self->rows; row < self->rows + self->n_rows; row++)
    if (!row->comment || row->n_fields == self->width)
      {
        n_rows++;
        n_agreeing += row->n_fields == self->width;
        n_split += row->n_fields > 1;
        n_values += row->n_values;
        n_filled += row->n_filled;
      }

  if (self->width < 2 || n_agreeing == 0)
    return 0;
  if (2 * n_split <= n_rows && self->rows[0].n_fields < 2
      && self->rows[self->n_rows - 1].n_values < 2)
    return 0;
  if (self->separator == ' ' && (n_values == 0 || 2 * n_agreeing <= n_rows))
    return 0;
  return (double) n_agreeing / n_rows + 0.5 * (double) n_values / (double) MAX (n_filled, 1)
         - (self->separator == ' ' ? 0.01 : 0) - (self->state != GF_SPLIT_DONE ? 0.1 : 0);
}

/* A lone name above rows such as "1,5", "3 Feb 2023" or "Plot 7" heads a single column. */
static gboolean
is_one_column (const GfHead *split, const GfHead *whole)
{
  gboolean only_values = FALSE;
  guint n_values = 0;

  if (split->rows[0].n_fields >= split->width)
    return FALSE;
  for (const GfHeadRow *row = split->rows; row < split->rows + split->n_rows; row++)
    if (row->n_fields == split->width && !row->comment)
      {
        if (row->n_values == 0 && row->n_filled > 1)
          return FALSE;
        only_values |= row->n_values == row->n_filled;
      }

  for (guint i = 0; i < whole->n_rows; i++)
    n_values += whole->rows[i].n_values;
  return 2 * n_values > whole->n_rows
         || (!only_values && split->separator == ' ' && split->rows[0].n_fields == 1);
}

static gboolean
is_regular (const GfHead *self)
{
  for (guint i = 0; i < self->n_rows; i++)
    if (self->rows[i].n_fields != self->width)
      return FALSE;
  return TRUE;
}

GfHead *
gf_head_new_guessing (const GfReading *reading, const GfSource *source, gsize start, GError **error)
{
  g_autoptr (GfHead) best = NULL;
  g_autoptr (GfHead) whole = NULL;
  gsize size = gf_source_get_size (source), length = MIN (4 * FIRST_BYTES, size - start);
  g_autofree char *sample = g_malloc (length + 1);
  double best_score = 0;

  if (!gf_source_read (source, start, sample, length, error))
    return NULL;

  /* Of equals, the first wins: it is the least likely to be part of a cell. */
  for (const char *separator = "\t;|, "; *separator != '\0'; separator++)
    {
      g_autoptr (GfHead) head = NULL;

      if ((memchr (sample, *separator, length) == NULL && *separator != ',')
          || (*separator == ' ' && best != NULL && is_regular (best)))
        continue;
      if ((head = gf_head_new (reading, source, start, size, *separator, error)) == NULL)
        return NULL;
      if (score_head (head) > best_score)
        {
          best_score = score_head (head);
          g_clear_pointer (&best, gf_head_free);
          best = g_steal_pointer (&head);
        }
    }
  if (best != NULL && (best->state == GF_SPLIT_WIDE || is_regular (best)))
    return g_steal_pointer (&best);

  if ((whole = gf_head_new (reading, source, start, size, GF_NO_SEPARATOR, error)) == NULL)
    return NULL;
  return best == NULL || is_one_column (best, whole) ? g_steal_pointer (&whole)
                                                     : g_steal_pointer (&best);
}
