#include "engine/gf-table-csv.h"

#include "base/gf-format.h"
#include "base/gf-parallel.h"
#include "export/gf-csv.h"

#define CELLS_PER_TASK 32768

typedef struct
{
  const GfTable *table;
  gsize rows_per_task;
  GPtrArray *parts;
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
  const Job *job = data;
  guint n_columns = gf_table_get_n_columns (job->table);
  gsize first = task * job->rows_per_task;
  gsize end = MIN (first + job->rows_per_task, gf_table_get_n_rows (job->table));
  GString *out = g_string_new (NULL);

  for (gsize row = first; row < end; row++)
    for (guint i = 0; i < n_columns; i++)
      {
        append_cell (out, gf_table_get_column (job->table, i), row);
        g_string_append_c (out, i + 1 < n_columns ? ',' : '\n');
      }
  job->parts->pdata[task + 1] = g_string_free_to_bytes (out);
}

GPtrArray *
gf_table_to_csv (const GfTable *table, GfProgress *progress, GError **error)
{
  guint n_columns = gf_table_get_n_columns (table);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  Job job = { table, CELLS_PER_TASK / MAX (n_columns, 1) + 1, parts };
  gsize n_tasks = (gf_table_get_n_rows (table) + job.rows_per_task - 1) / job.rows_per_task;
  GString *header = g_string_new (NULL);

  for (guint i = 0; i < n_columns; i++)
    {
      gf_csv_append_text (header, gf_column_get_name (gf_table_get_column (table, i)));
      g_string_append_c (header, i + 1 < n_columns ? ',' : '\n');
    }
  g_ptr_array_add (parts, g_string_free_to_bytes (header));
  g_ptr_array_set_size (parts, (int) n_tasks + 1);

  if (!gf_parallel_for (n_tasks, write_rows, &job, progress, error))
    return NULL;
  return g_steal_pointer (&parts);
}
