#include "engine/gf-table-csv.h"

#include "base/gf-file.h"
#include "base/gf-format.h"
#include "base/gf-parallel.h"
#include "export/gf-csv.h"

#define CELLS_PER_TASK 32768
#define N_TASKS 16 /* At a time. */

typedef struct
{
  const GfTable *table;
  gsize rows_per_task;
  gsize first_row; /* Of the next parts to be made. */
  GBytes *parts[N_TASKS];
  gsize n_parts, n_taken;
} Job;

static void
append_cell (GString *out, const GfColumn *column, gsize row)
{
  g_autofree char *text = NULL;

  if (gf_column_is_missing (column, row))
    return;

  if (gf_column_get_type (column) == GF_COLUMN_NUMBER)
    g_string_append (out, gf_format_exact (gf_column_get_numbers (column)[row]).text);
  else
    gf_csv_append_text (out, text = gf_column_dup_text (column, row));
}

static void
write_rows (gsize task, guint worker, gpointer data)
{
  Job *job = data;
  guint n_columns = gf_table_get_n_columns (job->table);
  gsize first = job->first_row + task * job->rows_per_task;
  gsize end = MIN (first + job->rows_per_task, gf_table_get_n_rows (job->table));
  GString *out = g_string_new (NULL);

  for (gsize row = first; row < end; row++)
    for (guint i = 0; i < n_columns; i++)
      {
        append_cell (out, gf_table_get_column (job->table, i), row);
        g_string_append_c (out, i + 1 < n_columns ? ',' : '\n');
      }
  job->parts[task] = g_string_free_to_bytes (out);
}

static GBytes *
make_header (const GfTable *table)
{
  guint n_columns = gf_table_get_n_columns (table);
  GString *header = g_string_new (NULL);

  for (guint i = 0; i < n_columns; i++)
    {
      gf_csv_append_text (header, gf_column_get_name (gf_table_get_column (table, i)));
      g_string_append_c (header, i + 1 < n_columns ? ',' : '\n');
    }
  return g_string_free_to_bytes (header);
}

static GBytes *
take_part (gpointer data, GfProgress *progress)
{
  Job *job = data;
  gsize n_rows = gf_table_get_n_rows (job->table);

  if (job->n_taken == job->n_parts)
    {
      if (job->first_row >= n_rows)
        return NULL;
      gf_progress_set_fraction (progress, (double) job->first_row / (double) n_rows);
      job->n_taken = 0;
      job->n_parts = MIN ((n_rows - job->first_row - 1) / job->rows_per_task + 1, N_TASKS);
      gf_parallel_for (job->n_parts, write_rows, job, progress, NULL);
      job->first_row += job->n_parts * job->rows_per_task;
    }
  return g_steal_pointer (&job->parts[job->n_taken++]);
}

gboolean
gf_table_write_csv (const GfTable *table, const char *path, const GfSource *origin,
                    GfProgress *progress, GError **error)
{
  Job job = { table, CELLS_PER_TASK / MAX (gf_table_get_n_columns (table), 1) + 1,
              .parts = { make_header (table) }, .n_parts = 1 };
  gboolean written = gf_file_write (&(GfNewFile){ path, .produce = take_part, .data = &job }, 1,
                                    origin, progress, error);

  for (guint i = 0; i < N_TASKS; i++)
    g_bytes_unref (job.parts[i]);
  return written;
}
