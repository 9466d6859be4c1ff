/* The sizes and places of the grid's columns and rows. */
#include "base/gf-format.h"
#include "ui/grid/gf-grid-private.h"

#include <locale.h>
#include <math.h>

/* Cells read to choose the widths: in all, and in one column. */
#define MOST_SAMPLES 4000
#define MOST_IN_COLUMN 200

/* In digits. */
#define NARROWEST 4
#define LONGEST_SUBTITLE 24
#define USUAL_WIDEST 24
#define WIDEST 150

#define HISTOGRAM_HEIGHT 1.15 /* In lines. */

static int
count_decimals (const char *number)
{
  const char *point = strstr (number, localeconv ()->decimal_point);

  return point != NULL ? (int) strlen (point + 1) : 0;
}

/* Sizes the column from @n of its cells, @stride positions apart. No text is measured, since
 * there may be thousands of columns. */
static void
fit_column (GfGrid *self, GfGridColumn *column, gssize first, gssize n, gssize stride, int widest)
{
  gboolean numbers = gf_column_get_type (column->column) == GF_COLUMN_NUMBER;
  double digits = 1.05 * g_utf8_strlen (gf_column_get_name (column->column), -1) + 3.5;
  g_autofree char *subtitle = gf_grid_dup_subtitle (column);
  double detail = MIN (g_utf8_strlen (subtitle, -1), LONGEST_SUBTITLE);
  g_autofree char *missing = gf_grid_dup_missing (column);
  int longest = n > 0 ? 0 : 8, decimals = 0;

  for (gssize i = 0; i < n; i++)
    {
      g_autofree char *text = gf_grid_dup_text (column, gf_grid_get_row (self, first + i * stride));
      int own = text != NULL && numbers ? count_decimals (text) : 0;

      if (text != NULL)
        longest = MAX (longest, (int) g_utf8_strlen (text, -1) - own);
      decimals = MAX (decimals, own);
    }
  if (missing != NULL)
    detail += g_utf8_strlen (missing, -1) + 2;

  column->decimals = decimals;
  digits = MAX (MAX (digits, 0.85 * detail), longest + decimals + 1);
  column->width = (int) (CLAMP (digits, 8, widest) * self->digit_width) + 2 * GF_GRID_PADDING;
}

static void
place_columns (GfGrid *self)
{
  double x = 0;

  for (guint i = 0; i < self->columns->len; i++)
    {
      gf_grid_get_column (self, (int) i)->x = x;
      x += gf_grid_get_column (self, (int) i)->width;
    }
  self->gutter = MAX (g_utf8_strlen (gf_format_fixed ((double) self->n_rows, 0).text, -1), 3)
                     * self->digit_width
                 + 2 * GF_GRID_PADDING;
  gtk_widget_queue_resize (self->sheet);
}

static void
append_columns (GArray *columns, const GfTable *table, gboolean extra)
{
  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      GfGridColumn column = { gf_column_ref (gf_table_get_column (table, i)), extra };

      g_array_append_val (columns, column);
    }
}

static void
clear_column (gpointer column)
{
  gf_column_unref (((GfGridColumn *) column)->column);
}

static void
fit_columns (GfGrid *self, GHashTable *earlier)
{
  gssize n = MIN (MOST_SAMPLES / MAX (self->columns->len, 1), MOST_IN_COLUMN);

  n = MIN (n, self->n_rows);
  for (int i = 0; i < (int) self->columns->len; i++)
    {
      GfGridColumn *column = gf_grid_get_column (self, i);
      const GfGridColumn *old = g_hash_table_lookup (earlier, gf_column_get_name (column->column));

      fit_column (self, column, 0, n, self->n_rows / MAX (n, 1), USUAL_WIDEST);
      if (old != NULL)
        {
          column->width = old->width;
          column->resized = TRUE;
        }
    }
}

void
gf_grid_list_columns (GfGrid *self)
{
  g_autoptr (GArray) old = self->columns;
  g_autoptr (GHashTable) resized = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < old->len; i++)
    {
      GfGridColumn *column = &g_array_index (old, GfGridColumn, i);

      if (column->resized)
        g_hash_table_insert (resized, (gpointer) gf_column_get_name (column->column), column);
    }

  self->columns = g_array_new (FALSE, FALSE, sizeof (GfGridColumn));
  g_array_set_clear_func (self->columns, clear_column);
  if (self->table != NULL)
    append_columns (self->columns, self->table, FALSE);
  if (self->table != NULL && self->extra != NULL
      && (gssize) gf_table_get_n_rows (self->extra) == self->n_rows)
    append_columns (self->columns, self->extra, TRUE);
  fit_columns (self, resized);
  place_columns (self);
}

void
gf_grid_measure_font (GfGrid *self)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (self->sheet, "0");
  PangoAttrList *attributes = pango_attr_list_new ();
  int width, height;

  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, attributes);
  pango_attr_list_unref (attributes);
  pango_layout_get_pixel_size (layout, &width, &height);
  if (width == self->digit_width && height == self->line_height)
    return;
  pango_layout_set_text (layout, localeconv ()->decimal_point, -1);
  pango_layout_get_pixel_size (layout, &self->point_width, NULL);
  self->digit_width = width;
  self->line_height = height;
  self->row_height = height + 8;
  self->header_height = (int) ((1.85 + HISTOGRAM_HEIGHT) * height) + 14;
  gf_grid_list_columns (self);
}

int
gf_grid_find_column (GfGrid *self, const char *name)
{
  for (int i = 0; i < (int) self->columns->len; i++)
    if (g_str_equal (gf_column_get_name (gf_grid_get_column (self, i)->column), name))
      return i;
  return GF_GRID_NONE;
}

void
gf_grid_resize_column (GfGrid *self, int index, int width)
{
  GfGridColumn *column = gf_grid_get_column (self, index);
  gssize first = (gssize) (gtk_adjustment_get_value (self->down) / self->row_height);

  if (width == 0)
    fit_column (self, column, first, MIN (self->n_rows - first, MOST_IN_COLUMN), 1, WIDEST);
  else
    column->width = CLAMP (width, NARROWEST * self->digit_width + 2 * GF_GRID_PADDING,
                           WIDEST * self->digit_width);
  column->resized = TRUE;
  place_columns (self);
}

GfGridCell
gf_grid_find_cell (GfGrid *self, double x, double y)
{
  double across = x - self->gutter + gtk_adjustment_get_value (self->across);
  double down = y - self->header_height + gtk_adjustment_get_value (self->down);
  int low = 0, high = (int) self->columns->len - 1;

  while (low < high)
    {
      int middle = (low + high + 1) / 2;

      if (gf_grid_get_column (self, middle)->x <= across)
        low = middle;
      else
        high = middle - 1;
    }
  return (GfGridCell){ y < self->header_height
                           ? GF_GRID_NONE
                           : MIN ((gssize) (down / self->row_height), self->n_rows - 1),
                       x < self->gutter ? GF_GRID_NONE : low };
}

GdkRectangle
gf_grid_get_bounds (GfGrid *self, GfGridCell cell)
{
  /* Far-off cells are brought nearer, where floats still count single pixels. */
  const double far = 30000;
  GdkRectangle bounds = { 0, 0, self->gutter, self->header_height };

  if (cell.column != GF_GRID_NONE)
    {
      const GfGridColumn *column = gf_grid_get_column (self, cell.column);
      double x = column->x - round (gtk_adjustment_get_value (self->across));

      bounds.x = self->gutter + (int) CLAMP (x, -far, far);
      bounds.width = column->width;
    }
  if (cell.position != GF_GRID_NONE)
    {
      double y =
          (double) cell.position * self->row_height - round (gtk_adjustment_get_value (self->down));

      bounds.y = self->header_height + (int) CLAMP (y, -far, far);
      bounds.height = self->row_height;
    }
  return bounds;
}

void
gf_grid_scroll_to (GfGrid *self, GfGridCell cell)
{
  double top = (double) cell.position * self->row_height;

  if (cell.position != GF_GRID_NONE)
    gtk_adjustment_clamp_page (self->down, top, top + self->row_height);
  if (cell.column != GF_GRID_NONE)
    {
      const GfGridColumn *column = gf_grid_get_column (self, cell.column);

      gtk_adjustment_clamp_page (self->across, column->x, column->x + column->width);
    }
}

static void
configure (GtkAdjustment *adjustment, double whole, double page, double step)
{
  page = MAX (page, 1);
  gtk_adjustment_configure (adjustment, gtk_adjustment_get_value (adjustment), 0, MAX (whole, page),
                            step, 0.9 * page, page);
}

double
gf_grid_get_length (GfGrid *self, GtkOrientation orientation)
{
  const GfGridColumn *last;

  if (self->columns->len == 0)
    return 0;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    return self->header_height + (double) self->n_rows * self->row_height;
  last = gf_grid_get_column (self, (int) self->columns->len - 1);
  return self->gutter + last->x + last->width + GF_GRID_PADDING;
}

void
gf_grid_allocate_sheet (GfGrid *self, int width, int height)
{
  configure (self->across, gf_grid_get_length (self, GTK_ORIENTATION_HORIZONTAL) - self->gutter,
             width - self->gutter, 6 * self->digit_width);
  configure (self->down, gf_grid_get_length (self, GTK_ORIENTATION_VERTICAL) - self->header_height,
             height - self->header_height, self->row_height);
  if (self->revealing && self->columns->len > 0)
    gf_grid_scroll_to (self, (GfGridCell){ GF_GRID_NONE, self->cursor.column });
  self->revealing = FALSE;
  if (self->seeking)
    gf_grid_seek_selection (self);

  if (self->editor != NULL)
    {
      GdkRectangle bounds = gf_grid_get_bounds (self, self->edited);
      GtkRequisition least;

      gtk_widget_get_preferred_size (self->editor, &least, NULL);
      bounds.width = MAX (bounds.width, least.width);
      bounds.height = MAX (bounds.height, least.height);
      gtk_widget_size_allocate (self->editor, &bounds, -1);
    }
}
