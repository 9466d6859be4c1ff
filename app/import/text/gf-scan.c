/* The file is read once, in chunks that stay in the cache. A worker splits its chunk on the guess
 * that the first line end in it is not within quotes. It then takes its turn, in file order, to
 * learn where its records really start and at which row, and fills in the cells on its own. */
#include "import/text/gf-scan.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "base/gf-parallel.h"

#include <glib/gi18n.h>

#define N_SAMPLES 32
#define SAMPLE_BYTES 8192
#define CACHE_LINE 64
#define SPINS 2000

typedef struct
{
  GfPiece piece;
  GfPlainTally *tallies;
  gsize first_row;
  gsize n_passed, first_passed;
  gboolean has_short;
  GfRecord misfit; /* The first record with too many fields, if n_fields is not 0. */
} Worker;

typedef struct
{
  GfScan *scan;
  Worker *workers;
  gsize n_chunks, overlap;
  gsize capacity; /* Rows past this are only counted. */

  GMutex lock;
  GCond turned;
  gsize turn; /* The chunk whose turn it is, and where its first record starts. */
  gsize next;
  int failed;
  GError *error;
  gsize error_chunk;
} Run;

/* Keeps the error that comes first in the file. */
static void
fail (Run *run, gsize chunk, GError *error)
{
  g_mutex_lock (&run->lock);
  if (run->error == NULL || chunk < run->error_chunk)
    {
      g_clear_error (&run->error);
      run->error = g_steal_pointer (&error);
      run->error_chunk = chunk;
    }
  g_atomic_int_set (&run->failed, TRUE);
  g_mutex_unlock (&run->lock);
  g_clear_error (&error);
}

static gboolean
is_passed_over (const GfScan *scan, const GfPiece *piece, const GfRecord *record)
{
  const char *start = piece->text + gf_piece_get_start (piece, record, 0);
  gsize length = piece->text + gf_piece_get_end (piece, record, record->n_fields - 1) - start;
  gsize header_length;
  const char *header;

  if (*start == '#' && !scan->from_sheet && record->n_fields < scan->columns->len
      && (record->n_fields == 1 || start[1] == ' '))
    return TRUE;
  if (scan->header == NULL)
    return FALSE;
  header = g_bytes_get_data (scan->header, &header_length);
  return length == header_length && *start == *header && memcmp (start, header, length) == 0;
}

/* Leaves only the records that are rows. */
static void
sift_records (const GfScan *scan, Worker *worker)
{
  GfPiece *piece = &worker->piece;
  guint n_columns = scan->columns->len, n_kept = 0;

  worker->n_passed = worker->has_short = worker->misfit.n_fields = 0;
  for (const GfRecord *record = piece->records; record < piece->records + piece->n_records;
       record++)
    {
      char initial = piece->text[gf_piece_get_start (piece, record, 0)];

      if (!g_ascii_isalnum (initial) && gf_piece_is_blank (piece, record, 0))
        continue;
      if (is_passed_over (scan, piece, record))
        {
          if (worker->n_passed++ == 0)
            worker->first_passed = piece->offset + gf_piece_get_start (piece, record, 0);
          continue;
        }
      if (record->n_fields > n_columns && !gf_piece_is_blank (piece, record, n_columns))
        {
          worker->misfit = *record;
          break;
        }
      worker->has_short |= record->n_fields < n_columns && !scan->from_sheet;
      piece->records[n_kept++] = *record;
    }
  piece->n_records = n_kept;
}

/* Returns where the guess put the first record, or G_MAXSIZE if it came to nothing. */
static gsize
guess_records (const Run *run, Worker *worker, gsize begin, gsize limit)
{
  const GfScan *scan = run->scan;
  GfPiece *piece = &worker->piece;
  gsize from = MAX (begin, scan->start + 1) - 1, start = begin;

  if (!gf_piece_load (piece, scan->source, from, scan->chunk_size + run->overlap, NULL))
    return G_MAXSIZE;
  while (start > scan->start && start < limit && piece->text[start - from - 1] != '\n'
         && piece->text[start - from - 1] != '\r')
    start++;

  gf_piece_split (piece, scan->separator, start, limit);
  sift_records (scan, worker);
  return piece->state == GF_SPLIT_DONE ? start : G_MAXSIZE;
}

static gboolean
refuse_misfit (const GfScan *scan, const Worker *worker, GError **error)
{
  const GfPiece *piece = &worker->piece;
  gsize offset = piece->offset + gf_piece_get_start (piece, &worker->misfit, 0);

  g_set_error (error, GF_ERROR, GF_ERROR_AMBIGUOUS,
               /* Translators: a line number, a file's name, and two counts. */
               _ ("Line %s of “%s” has too many fields: %s, where the header has %s. If a cell "
                  "holds the separator, put it in double quotes; otherwise check the separator "
                  "and the lines to skip in the import settings (--separator, --skip)."),
               gf_format_fixed ((double) gf_piece_find_line (scan->source, offset), 0).text,
               gf_source_get_name (scan->source), gf_format_count (worker->misfit.n_fields).text,
               gf_format_count (scan->columns->len).text);
  return FALSE;
}

static void
note_short_rows (GfScan *scan, const GfPiece *piece)
{
  for (guint i = 0; i < piece->n_records; i++)
    if (piece->records[i].n_fields < scan->columns->len)
      {
        guint32 row = scan->n_rows + i;

        if (scan->short_rows->len == 0)
          scan->first_short = piece->offset + gf_piece_get_start (piece, &piece->records[i], 0);
        g_array_append_val (scan->short_rows, row);
      }
}

/* What has to be done in file order. */
static gboolean
take_turn (Run *run, Worker *worker, gsize guess, gsize limit, GError **error)
{
  GfScan *scan = run->scan;
  GfPiece *piece = &worker->piece;

  if (run->next >= limit)
    {
      piece->n_records = 0;
      return TRUE;
    }
  if (guess != run->next)
    {
      if (!gf_piece_read (piece, scan->source, scan->separator, run->next, limit, error))
        return FALSE;
      sift_records (scan, worker);
    }
  if (worker->misfit.n_fields > 0)
    return refuse_misfit (scan, worker, error);
  if (piece->state != GF_SPLIT_DONE)
    return gf_piece_refuse (scan->reading, scan->source, piece->state, piece->next, error);

  if (worker->has_short)
    note_short_rows (scan, piece);
  if (scan->n_passed == 0)
    scan->first_passed = worker->first_passed;
  scan->n_passed += worker->n_passed;
  worker->first_row = scan->n_rows;
  scan->n_rows += piece->n_records;
  run->next = piece->next;
  return gf_reading_check_shape (scan->reading, scan->n_rows, 0, error);
}

static void
wait_for_turn (Run *run, gsize chunk)
{
  /* The wait is usually shorter than the time it takes to sleep and be woken. */
  for (int spin = 0; spin < SPINS && (gsize) g_atomic_pointer_get (&run->turn) != chunk;)
    spin++;

  g_mutex_lock (&run->lock);
  while (run->turn != chunk)
    g_cond_wait (&run->turned, &run->lock);
  g_mutex_unlock (&run->lock);
}

static void
pass_turn (Run *run, gsize chunk)
{
  g_mutex_lock (&run->lock);
  g_atomic_pointer_set (&run->turn, chunk + 1);
  g_cond_broadcast (&run->turned);
  g_mutex_unlock (&run->lock);
}

static void
start_worker (const GfScan *scan, Worker *worker)
{
  worker->tallies = g_new (GfPlainTally, scan->columns->len);
  for (guint i = 0; i < scan->columns->len; i++)
    worker->tallies[i] = (GfPlainTally){ 0, { HUGE_VAL, -HUGE_VAL } };
}

static void
finish_worker (const GfScan *scan, Worker *worker)
{
  for (guint i = 0; i < scan->columns->len && worker->tallies != NULL; i++)
    {
      GfCells *cells = scan->columns->pdata[i];

      cells->n_plain += worker->tallies[i].count;
      cells->range[0] = MIN (worker->tallies[i].range[0], cells->range[0]);
      cells->range[1] = MAX (worker->tallies[i].range[1], cells->range[1]);
    }
  g_free (worker->tallies);
  gf_piece_clear (&worker->piece);
}

static void
scan_chunk (gsize chunk, guint index, gpointer data)
{
  Run *run = data;
  const GfScan *scan = run->scan;
  Worker *worker = &run->workers[index];
  gsize begin = scan->start + chunk * scan->chunk_size;
  gsize limit = MIN (begin + scan->chunk_size, scan->stop), guess = G_MAXSIZE;
  GError *error = NULL;
  gboolean taken;

  if (worker->tallies == NULL)
    start_worker (scan, worker);
  if (!g_atomic_int_get (&run->failed))
    guess = guess_records (run, worker, begin, limit);

  wait_for_turn (run, chunk);
  taken = !g_atomic_int_get (&run->failed) && take_turn (run, worker, guess, limit, &error);
  if (error != NULL)
    fail (run, chunk, g_steal_pointer (&error));
  pass_turn (run, chunk);

  if (taken && worker->piece.n_records > 0
      && worker->first_row + worker->piece.n_records <= run->capacity
      && !gf_scan_fill (scan, &worker->piece, worker->first_row, worker->tallies, &error))
    fail (run, chunk, error);
  gf_progress_set_fraction (scan->reading->progress, (double) chunk / (double) run->n_chunks);
}

static gboolean
scan_chunks (GfScan *scan, gsize capacity, gsize line_length, GError **error)
{
  guint n_workers = gf_parallel_get_n_threads ();
  g_autofree Worker *workers = g_new0 (Worker, n_workers);
  Run run = { .scan = scan, .workers = workers, .capacity = capacity, .next = scan->start };
  gboolean done;

  run.n_chunks = (scan->stop - scan->start + scan->chunk_size - 1) / scan->chunk_size;
  run.overlap = 1024 + 3 * line_length;
  scan->n_rows = scan->n_passed = 0;
  g_array_set_size (scan->short_rows, 0);
  g_mutex_init (&run.lock);
  g_cond_init (&run.turned);

  done = gf_parallel_for (run.n_chunks, scan_chunk, &run, scan->reading->progress, error);
  if (run.error != NULL)
    g_propagate_error (done ? error : NULL, run.error);

  g_cond_clear (&run.turned);
  g_mutex_clear (&run.lock);
  for (guint i = 0; i < n_workers; i++)
    finish_worker (scan, &workers[i]);
  return done && !run.failed;
}

/* From samples spread over the file; exact for a small one. */
static gsize
estimate_lines (const GfScan *scan)
{
  gsize size = scan->stop - scan->start, n_sampled = 0, n_feeds = 0, n_returns = 0;
  gsize step = MAX (size / N_SAMPLES, SAMPLE_BYTES);
  char sample[SAMPLE_BYTES];

  for (gsize at = scan->start; at < scan->stop; at += step)
    {
      gsize length = MIN (sizeof sample, scan->stop - at);

      if (!gf_source_read (scan->source, at, sample, length, NULL))
        break;
      for (gsize i = 0; i < length; i++)
        {
          n_feeds += sample[i] == '\n';
          n_returns += sample[i] == '\r';
        }
      n_sampled += length;
    }
  return (gsize) ((double) (MAX (n_feeds, n_returns) + 1) * (double) size
                  / (double) MAX (n_sampled, 1));
}

/* An odd number of cache lines, so that columns do not contend for the same sets of the cache. */
static gsize
measure_room (GfFill fill, gsize capacity)
{
  gsize size = capacity * (fill == GF_FILL_WORDS ? sizeof (gint32) : sizeof (double));

  return fill != GF_FILL_NOTHING ? ((size / CACHE_LINE + 1) | 1) * CACHE_LINE : 0;
}

/* All columns share one block, so that short ones get huge pages too. */
static gboolean
make_room (const GfScan *scan, gsize capacity, GError **error)
{
  g_autoptr (GBytes) block = NULL;
  gsize size = 0, offset = 0;
  char *memory;

  for (guint i = 0; i < scan->columns->len; i++)
    if (scan->fills[i] != GF_FILL_NOTHING)
      {
        gf_cells_reset (scan->columns->pdata[i], NULL, FALSE);
        size += measure_room (scan->fills[i], capacity);
      }
  if ((memory = gf_memory_new (char, size, error)) == NULL)
    return FALSE;

  block = g_bytes_new_take (memory, size);
  for (guint i = 0; i < scan->columns->len; i++, offset += size)
    if ((size = measure_room (scan->fills[i], capacity)) > 0)
      gf_cells_reset (scan->columns->pdata[i], g_bytes_new_from_bytes (block, offset, size),
                      scan->fills[i] == GF_FILL_WORDS);
  return TRUE;
}

gboolean
gf_scan_run (GfScan *self, GError **error)
{
  gsize n_lines = estimate_lines (self);
  gsize line_length = MIN ((self->stop - self->start) / MAX (n_lines, 1), GF_MAX_CELL_BYTES);
  gsize capacity = self->n_rows > 0 ? self->n_rows : n_lines + n_lines / 20 + 16;

  /* Where the estimate is too low, or too high to believe, the first pass only counts. */
  if (capacity > GF_MAX_ROWS || !make_room (self, capacity, NULL))
    capacity = 0;
  if (!scan_chunks (self, capacity, line_length, error))
    return FALSE;
  if ((capacity == 0 || self->n_rows > capacity)
      && (!make_room (self, self->n_rows, error)
          || !scan_chunks (self, self->n_rows, line_length, error)))
    return FALSE;

  for (guint i = 0; i < self->columns->len; i++)
    if (self->fills[i] != GF_FILL_NOTHING)
      ((GfCells *) self->columns->pdata[i])->n_rows = self->n_rows;
  return TRUE;
}
