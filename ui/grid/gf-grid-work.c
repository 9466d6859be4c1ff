/* Sorting, summaries and copying, all off the main thread. The tasks hold the grid by their
 * callback's data and not as their source, so that it is always released on the main thread. */
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "export/gf-csv.h"
#include "ui/grid/gf-grid-private.h"
#include "ui/window/gf-dialogs.h"

#include <glib/gi18n.h>
#include <math.h>

#define CELLS_AT_A_TIME 2000000 /* That are summarised before the header is redrawn. */
#define MOST_COPIED 5000000

static void
run (GfGrid *self, GTaskThreadFunc func, gpointer data, GDestroyNotify free_data,
     GAsyncReadyCallback done)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, done, g_object_ref (self));

  g_task_set_task_data (task, data, free_data);
  g_task_run_in_thread (task, func);
}

typedef struct
{
  GfColumn *column;
  gboolean descending;
  GfProgress *progress;
} Sort;

static void
free_sort (gpointer data)
{
  Sort *sort = data;

  gf_column_unref (sort->column);
  gf_progress_unref (sort->progress);
  g_free (sort);
}

/* Missing cells come last and ties keep the table's order, whichever way it runs. */
static guint32 *
find_order (const Sort *sort, GError **error)
{
  const double *numbers = gf_column_get_numbers (sort->column);
  const gint32 *codes = gf_column_get_codes (sort->column);
  gsize n = gf_column_get_n_rows (sort->column);
  double sign = sort->descending ? -1 : 1;
  g_autofree double *keys = NULL;

  if (numbers != NULL && !sort->descending)
    return gf_sort_order (numbers, n, sort->progress, error);
  if ((keys = gf_memory_new (double, n, error)) == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    if (numbers != NULL)
      keys[i] = sign * numbers[i];
    else
      keys[i] = codes[i] != GF_NO_LEVEL ? sign * codes[i] : (double) NAN;
  return gf_sort_order (keys, n, sort->progress, error);
}

static void
sort_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  guint32 *order = find_order (data, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, order, g_free);
}

static void
set_order (GfGrid *self, guint32 *order)
{
  gf_grid_stop_editing (self, FALSE);
  g_free (self->order);
  self->order = order;
  self->ranged = FALSE;
  self->anchor = self->cursor;
}

static void
on_sorted (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfGrid) self = data;
  g_autoptr (GError) error = NULL;
  g_autofree guint32 *order = g_task_propagate_pointer (G_TASK (result), &error);
  const Sort *sort = g_task_get_task_data (G_TASK (result));

  if (sort->progress != self->sorting)
    return;
  g_clear_pointer (&self->sorting, gf_progress_unref);
  if (error != NULL)
    {
      gf_grid_sort (self, NULL, FALSE);
      gf_dialogs_toast (GTK_WIDGET (self), "%s", error->message);
      return;
    }
  set_order (self, g_steal_pointer (&order));
  gf_grid_update_status (self);
}

void
gf_grid_sort (GfGrid *self, GfColumn *column, gboolean descending)
{
  gf_progress_cancel (self->sorting);
  g_clear_pointer (&self->sorting, gf_progress_unref);
  g_clear_pointer (&self->sorted_by, gf_column_unref);
  self->sorted_by = column != NULL ? gf_column_ref (column) : NULL;
  self->descending = descending;

  if (column == NULL || self->n_rows == 0)
    set_order (self, NULL);
  else
    {
      Sort sort = { gf_column_ref (column), descending, gf_progress_new () };

      self->sorting = gf_progress_ref (sort.progress);
      run (self, sort_in_thread, g_memdup2 (&sort, sizeof sort), free_sort, on_sorted);
    }
  gf_grid_update_status (self);
}

static GPtrArray *
new_column_list (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
}

static void
summarise_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const GPtrArray *columns = data;

  for (guint i = 0; i < columns->len; i++)
    gf_column_get_summary (columns->pdata[i]);
  g_task_return_boolean (task, TRUE);
}

static void
on_summarised (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfGrid) self = data;

  self->summarising = FALSE;
  if (self->sheet != NULL)
    gtk_widget_queue_draw (self->sheet);
}

void
gf_grid_summarise (GfGrid *self, int first, int last)
{
  g_autoptr (GPtrArray) columns = new_column_list ();

  for (int i = first; i <= last && columns->len * self->n_rows < CELLS_AT_A_TIME; i++)
    if (gf_column_peek_summary (gf_grid_get_column (self, i)->column) == NULL)
      g_ptr_array_add (columns, gf_column_ref (gf_grid_get_column (self, i)->column));
  if (columns->len == 0 || self->summarising)
    return;
  self->summarising = TRUE;
  run (self, summarise_in_thread, g_steal_pointer (&columns), (GDestroyNotify) g_ptr_array_unref,
       on_summarised);
}

typedef struct
{
  GPtrArray *columns;
  GArray *rows; /* guint32 */
  gboolean named;
} Copy;

static void
free_copy (gpointer data)
{
  Copy *copy = data;

  g_ptr_array_unref (copy->columns);
  g_array_unref (copy->rows);
  g_free (copy);
}

static void
append_cell (GString *out, const GfColumn *column, guint32 row)
{
  g_autofree char *text = gf_column_dup_text (column, row);
  g_autoptr (GString) number = NULL;

  if (text == NULL)
    return;
  if (gf_column_get_type (column) == GF_COLUMN_CATEGORY)
    {
      gf_csv_append_text (out, text);
      return;
    }
  /* A spreadsheet knows no typographic minus. */
  number = g_string_new (text);
  g_string_replace (number, "\u2212", "-", 0);
  g_string_append (out, number->str);
}

static void
copy_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Copy *copy = data;
  GString *out = g_string_new (NULL);

  for (gssize i = copy->named ? -1 : 0; i < copy->rows->len; i++)
    for (guint j = 0; j < copy->columns->len; j++)
      {
        if (i < 0)
          gf_csv_append_text (out, gf_column_get_name (copy->columns->pdata[j]));
        else
          append_cell (out, copy->columns->pdata[j], g_array_index (copy->rows, guint32, i));
        g_string_append_c (out, j + 1 < copy->columns->len ? '\t' : '\n');
      }
  if (!copy->named && copy->rows->len == 1)
    g_string_truncate (out, out->len - 1);
  g_task_return_pointer (task, g_string_free (out, FALSE), g_free);
}

static void
on_copied (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfGrid) self = data;
  g_autofree char *text = g_task_propagate_pointer (G_TASK (result), NULL);

  if (self->sheet != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (self->sheet), text);
}

/* A block of cells is copied bare, and whole rows under the names of their columns. */
void
gf_grid_copy (GfGrid *self)
{
  const GfRowSet *selected = gf_selection_get_rows (self->selection);
  gboolean whole = selected != NULL && !self->ranged;
  GfGridCell corner = self->ranged ? self->anchor : self->cursor;
  int first = whole ? 0 : MIN (corner.column, self->cursor.column);
  int last = whole ? (int) self->columns->len - 1 : MAX (corner.column, self->cursor.column);
  gssize top = whole ? 0 : MIN (corner.position, self->cursor.position);
  gssize bottom = whole ? self->n_rows - 1 : MAX (corner.position, self->cursor.position);
  Copy copy = { .named = whole };

  if (gf_grid_is_empty (self))
    return;
  if (gf_row_set_get_size (selected) * (last - first + 1) > MOST_COPIED)
    {
      gf_dialogs_toast (GTK_WIDGET (self), _ ("No more than %s cells can be copied at once."),
                        gf_format_count (MOST_COPIED).text);
      return;
    }

  copy.columns = new_column_list ();
  copy.rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (int i = first; i <= last; i++)
    g_ptr_array_add (copy.columns, gf_column_ref (gf_grid_get_column (self, i)->column));
  for (gssize position = top; position <= bottom; position++)
    {
      guint32 row = gf_grid_get_row (self, position);

      if (!whole || gf_row_set_contains (selected, row))
        g_array_append_val (copy.rows, row);
    }
  run (self, copy_in_thread, g_memdup2 (&copy, sizeof copy), free_copy, on_copied);
}
