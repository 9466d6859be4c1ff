/* Turns the fields of one chunk into cells, a column at a time. */
#include "base/gf-limits.h"
#include "import/cells/gf-plain-number.h"
#include "import/text/gf-scan.h"

/* A field that a short record lacks is empty. */
static void
gather_fields (const GfPiece *piece, guint first, guint column, GfFieldBatch *batch)
{
  const GfRecord *records = piece->records + first;
  const guint32 *ends = piece->ends + column;
  guint n_fields = MIN (piece->n_records - first, GF_PLAIN_BATCH);

  batch->text = piece->text;
  batch->n_fields = n_fields;
  for (guint i = 0; i < n_fields; i++)
    if (G_LIKELY (column < records[i].n_fields))
      {
        batch->starts[i] = ends[records[i].first - 1] + 1;
        batch->ends[i] = ends[records[i].first];
      }
    else
      batch->starts[i] = batch->ends[i] = 0;
}

/* The code of field @i, or -1 on an error. */
static inline gint32
add_text (const GfScan *scan, const GfPiece *piece, const GfFieldBatch *batch, guint i,
          GfCells *cells, GError **error)
{
  gsize length = batch->ends[i] - batch->starts[i];

  if (G_LIKELY (length <= GF_MAX_CELL_BYTES + 2))
    return gf_dictionary_add (&cells->texts, batch->text + batch->starts[i], length, error);

  gf_piece_refuse (scan->reading, scan->source, GF_SPLIT_LONG_CELL,
                   piece->offset + batch->starts[i], error);
  return -1;
}

/* Narrows a field to what is within its padding and quotes. */
static inline void
strip_field (const char *text, guint32 *start, guint32 *end)
{
  while (*start < *end && text[*start] == ' ')
    ++*start;
  while (*start < *end && text[*end - 1] == ' ')
    --*end;
  if (*end - *start >= 2 && text[*start] == '"' && text[*end - 1] == '"')
    {
      ++*start;
      --*end;
    }
}

static guint
parse_stripped (const GfFieldBatch *batch, char mark, double *values)
{
  GfFieldBatch stripped = *batch;

  for (guint i = 0; i < batch->n_fields; i++)
    strip_field (batch->text, &stripped.starts[i], &stripped.ends[i]);
  return gf_plain_number_parse_batch (&stripped, mark, values);
}

/* Settles the fields that are not bare plain numbers, and counts those that are wrapped ones. */
static gboolean
fill_leftovers (const GfScan *scan, const GfPiece *piece, const GfFieldBatch *batch, GfCells *cells,
                double *values, GError **error)
{
  for (guint i = 0; i < batch->n_fields; i++)
    if (isnan (values[i]))
      {
        guint32 start = batch->starts[i], end = batch->ends[i];
        gint32 code;

        strip_field (batch->text, &start, &end);
        if (start == end || (end - start == 2 && memcmp (batch->text + start, "NA", 2) == 0))
          continue;
        values[i] = gf_plain_number_parse (batch->text + start, end - start, cells->mark);
        if (!isnan (values[i]))
          cells->n_plain++;
        else if ((code = add_text (scan, piece, batch, i, cells, error)) >= 0)
          values[i] = gf_cells_wrap_code (code);
        else
          return FALSE;
      }
  return TRUE;
}

static gboolean
fill_numbers (const GfScan *scan, const GfPiece *piece, gsize first_row, guint column,
              GError **error)
{
  GfCells *cells = scan->columns->pdata[column];
  double range[2] = { INFINITY, -INFINITY };
  gboolean done = TRUE;
  gsize n_plain = 0;
  GfFieldBatch batch;

  for (guint first = 0; first < piece->n_records && done; first += GF_PLAIN_BATCH)
    {
      double *values = cells->numbers + first_row + first;
      guint n_missed;
      char initial;

      gather_fields (piece, first, column, &batch);
      initial = batch.text[batch.starts[0]];
      n_missed = initial == '"' || initial == ' '
                     ? parse_stripped (&batch, cells->mark, values)
                     : gf_plain_number_parse_batch (&batch, cells->mark, values);
      n_plain += batch.n_fields - n_missed;
      if (n_missed > 0)
        {
          g_mutex_lock (&cells->lock);
          done = fill_leftovers (scan, piece, &batch, cells, values, error);
          g_mutex_unlock (&cells->lock);
        }
      gf_plain_number_widen_range (values, batch.n_fields, range);
    }

  g_mutex_lock (&cells->lock);
  cells->n_plain += n_plain;
  cells->range[0] = MIN (cells->range[0], range[0]);
  cells->range[1] = MAX (cells->range[1], range[1]);
  g_mutex_unlock (&cells->lock);
  return done;
}

/* The caller holds the column's lock. */
static gboolean
fill_words (const GfScan *scan, const GfPiece *piece, gsize first_row, guint column, GError **error)
{
  GfCells *cells = scan->columns->pdata[column];
  gint32 *codes = cells->codes + first_row;
  GfFieldBatch batch;

  for (guint first = 0; first < piece->n_records; first += GF_PLAIN_BATCH)
    {
      gather_fields (piece, first, column, &batch);
      for (guint i = 0; i < batch.n_fields; i++)
        if ((codes[first + i] = add_text (scan, piece, &batch, i, cells, error)) < 0)
          return FALSE;
    }
  return TRUE;
}

/* A column of words that another thread is busy with is put off until the others are done. */
gboolean
gf_scan_fill (const GfScan *scan, const GfPiece *piece, gsize first_row, GError **error)
{
  g_autoptr (GArray) put_off = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_columns = scan->columns->len;
  gboolean done = TRUE;

  for (guint i = 0; i < n_columns + put_off->len && done; i++)
    {
      guint column = i < n_columns ? i : g_array_index (put_off, guint, i - n_columns);
      GfCells *cells = scan->columns->pdata[column];

      if (scan->fills[column] == GF_FILL_NUMBERS)
        done = fill_numbers (scan, piece, first_row, column, error);
      if (scan->fills[column] != GF_FILL_WORDS)
        continue;

      if (i >= n_columns)
        g_mutex_lock (&cells->lock);
      else if (!g_mutex_trylock (&cells->lock))
        {
          g_array_append_val (put_off, column);
          continue;
        }
      done = fill_words (scan, piece, first_row, column, error);
      g_mutex_unlock (&cells->lock);
    }
  return done;
}
