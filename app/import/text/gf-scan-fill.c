/* Turns the fields of one chunk into cells. */
#include "base/gf-limits.h"
#include "import/cells/gf-plain-number.h"
#include "import/text/gf-scan.h"

/* Numbers are taken a tile of rows at a time, whose text stays in the nearest cache. */
#define TILE_BYTES 16384
#define LEAST_TILE 64

/* The fields of one column in a run of records. */
typedef struct
{
  GfFieldBatch batch;
  guint32 bounds[2 * GF_PLAIN_BATCH];
} Fields;

typedef struct
{
  const GfScan *scan;
  const GfPiece *piece;
  gsize first_row;
  guint stride; /* From one record to the next among the ends; 0 unless that is always the same. */
} Chunk;

static guint
find_stride (const GfPiece *piece, guint n_columns)
{
  const GfRecord *records = piece->records;
  guint stride = piece->n_records > 1 ? records[1].first - records[0].first : 0;
  gboolean regular = TRUE;

  for (guint i = 0; i < piece->n_records; i++)
    regular &=
        (records[i].first == records[0].first + i * stride) & (records[i].n_fields >= n_columns);
  return regular ? stride : 0;
}

/* A field that a short record lacks is empty. */
static inline void
gather_fields (const Chunk *chunk, guint first, guint n, guint column, Fields *fields)
{
  const GfRecord *records = chunk->piece->records + first;
  const guint32 *bounds = chunk->piece->ends + column;

  fields->batch = (GfFieldBatch){ chunk->piece->text, fields->bounds, 2, n };
  fields->bounds[0] = 0;
  if (chunk->stride != 0)
    {
      fields->batch.bounds = bounds + records->first - 1;
      fields->batch.stride = chunk->stride;
      return;
    }

  for (guint i = 0; i < n; i++)
    {
      gboolean present = column < records[i].n_fields;

      fields->bounds[2 * i] = present ? bounds[records[i].first - 1] : 0;
      fields->bounds[2 * i + 1] = present ? bounds[records[i].first] : 1;
    }
}

/* The code of field @i, or -1 on an error. */
static inline gint32
add_text (const Chunk *chunk, const GfFieldBatch *batch, guint i, GfCells *cells, GError **error)
{
  guint32 start = gf_field_batch_get_start (batch, i);
  guint32 length = gf_field_batch_get_end (batch, i) - start;

  if (G_LIKELY (length <= GF_MAX_CELL_BYTES + 2))
    return gf_dictionary_add (&cells->texts, batch->text + start, length, error);

  gf_piece_refuse (chunk->scan->reading, chunk->scan->source, GF_SPLIT_LONG_CELL,
                   chunk->piece->offset + start, error);
  return -1;
}

/* What is within the padding and the quotes of field @i. */
static inline void
strip_field (const GfFieldBatch *batch, guint i, guint32 *start, guint32 *end)
{
  const char *text = batch->text;

  *start = gf_field_batch_get_start (batch, i);
  *end = gf_field_batch_get_end (batch, i);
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
  Fields stripped;

  stripped.batch = (GfFieldBatch){ batch->text, stripped.bounds, 2, batch->n_fields };
  for (guint i = 0; i < batch->n_fields; i++)
    {
      strip_field (batch, i, &stripped.bounds[2 * i], &stripped.bounds[2 * i + 1]);
      stripped.bounds[2 * i]--;
    }
  return gf_plain_number_parse_batch (&stripped.batch, mark, values);
}

/* Settles the fields that are not bare plain numbers. */
static gboolean
fill_leftovers (const Chunk *chunk, const GfFieldBatch *batch, GfCells *cells, double *values,
                GfPlainTally *tally, GError **error)
{
  gboolean locked = FALSE;
  gint32 code = 0;

  for (guint i = 0; i < batch->n_fields && code >= 0; i++)
    if (isnan (values[i]))
      {
        guint32 start, end;

        values[i] = NAN;
        strip_field (batch, i, &start, &end);
        if (start == end || (end - start == 2 && memcmp (batch->text + start, "NA", 2) == 0))
          continue;
        values[i] = gf_plain_number_parse (batch->text + start, end - start, cells->mark);
        if (!isnan (values[i]))
          {
            tally->count++;
            continue;
          }

        if (!locked)
          g_mutex_lock (&cells->lock);
        locked = TRUE;
        code = add_text (chunk, batch, i, cells, error);
        values[i] = gf_cells_wrap_code (code);
      }
  if (locked)
    g_mutex_unlock (&cells->lock);
  return code >= 0;
}

static gboolean
fill_numbers (const Chunk *chunk, guint first, guint n, guint column, GfPlainTally *tally,
              GError **error)
{
  GfCells *cells = chunk->scan->columns->pdata[column];
  double *values = cells->numbers + chunk->first_row + first;
  Fields fields;
  guint n_missed;
  char initial;

  /* The column is written for the first time, so its next tile is not in the cache. */
  for (guint i = first > 0 ? n : 0; i < 2 * n && first + i < chunk->piece->n_records; i += 8)
    __builtin_prefetch (values + i, 1);
  gather_fields (chunk, first, n, column, &fields);
  initial = fields.batch.text[gf_field_batch_get_start (&fields.batch, 0)];
  n_missed = initial == '"' || initial == ' '
                 ? parse_stripped (&fields.batch, cells->mark, values)
                 : gf_plain_number_parse_batch (&fields.batch, cells->mark, values);
  tally->count += n - n_missed;
  if (n_missed > 0 && !fill_leftovers (chunk, &fields.batch, cells, values, tally, error))
    return FALSE;
  gf_plain_number_widen_range (values, n, tally->range);
  return TRUE;
}

/* The caller holds the column's lock. */
static gboolean
fill_words (const Chunk *chunk, guint column, GError **error)
{
  GfCells *cells = chunk->scan->columns->pdata[column];
  gint32 *codes = cells->codes + chunk->first_row;
  guint n_records = chunk->piece->n_records;
  Fields fields;

  for (guint first = 0; first < n_records; first += GF_PLAIN_BATCH)
    {
      gather_fields (chunk, first, MIN (n_records - first, GF_PLAIN_BATCH), column, &fields);
      for (guint i = 0; i < fields.batch.n_fields; i++)
        if ((codes[first + i] = add_text (chunk, &fields.batch, i, cells, error)) < 0)
          return FALSE;
    }
  return TRUE;
}

/* A column that another thread is busy with is put off until the others are done. */
static gboolean
fill_all_words (const Chunk *chunk, GError **error)
{
  g_autoptr (GArray) put_off = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_columns = chunk->scan->columns->len;
  gboolean done = TRUE;

  for (guint i = 0; i < n_columns + put_off->len && done; i++)
    {
      guint column = i < n_columns ? i : g_array_index (put_off, guint, i - n_columns);
      GfCells *cells = chunk->scan->columns->pdata[column];

      if (chunk->scan->fills[column] != GF_FILL_WORDS)
        continue;
      if (i >= n_columns)
        g_mutex_lock (&cells->lock);
      else if (!g_mutex_trylock (&cells->lock))
        {
          g_array_append_val (put_off, column);
          continue;
        }
      done = fill_words (chunk, column, error);
      g_mutex_unlock (&cells->lock);
    }
  return done;
}

gboolean
gf_scan_fill (const GfScan *scan, const GfPiece *piece, gsize first_row, GfPlainTally *tallies,
              GError **error)
{
  Chunk chunk = { scan, piece, first_row, find_stride (piece, scan->columns->len) };
  guint tile =
      CLAMP (TILE_BYTES * (gsize) piece->n_records / piece->length, LEAST_TILE, GF_PLAIN_BATCH) / 8
      * 8;

  for (guint first = 0; first < piece->n_records; first += tile)
    for (guint column = 0; column < scan->columns->len; column++)
      if (scan->fills[column] == GF_FILL_NUMBERS
          && !fill_numbers (&chunk, first, MIN (tile, piece->n_records - first), column,
                            &tallies[column], error))
        return FALSE;
  return fill_all_words (&chunk, error);
}
