/* What the grid says: in cells, in tooltips, in its footer and to assistive technology. */
#include "base/gf-format.h"
#include "ui/grid/gf-grid-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_TEXT 300
#define MOST_LEVELS 8

char *
gf_grid_dup_text (const GfGridColumn *column, guint32 row)
{
  const double *numbers = gf_column_get_numbers (column->column);
  char *text;

  /* Computed values have more digits than anyone reads. */
  if (column->extra && numbers != NULL && !isnan (numbers[row]))
    return g_strdup (fabs (numbers[row]) < 1e9 ? gf_format_fixed (numbers[row], 4).text
                                               : gf_format_number (numbers[row], 5).text);
  text = gf_column_dup_text (column->column, row);
  if (text != NULL && strlen (text) > LONGEST_TEXT)
    *g_utf8_find_prev_char (text, text + LONGEST_TEXT) = '\0';
  return text;
}

static const char *
get_type_name (const GfGridColumn *column)
{
  GfColumnType type = gf_column_get_type (column->column);

  if (column->extra)
    return C_ ("column type", "From the model");
  if (type == GF_COLUMN_CATEGORY)
    return C_ ("column type", "Category");
  return type == GF_COLUMN_DATE ? C_ ("column type", "Date") : C_ ("column type", "Number");
}

char *
gf_grid_dup_subtitle (const GfGridColumn *column)
{
  const char *unit = gf_column_get_unit (column->column);

  if (gf_column_get_label (column->column) != NULL)
    return gf_column_dup_title (column->column);
  return unit != NULL ? g_strdup_printf ("%s (%s)", get_type_name (column), unit)
                      : g_strdup (get_type_name (column));
}

char *
gf_grid_dup_missing (const GfGridColumn *column)
{
  gsize n = column->extra ? 0 : gf_column_get_n_missing (column->column);

  if (n == 0)
    return NULL;
  /* Translators: how many of a column's cells are empty; keep it short. */
  return g_strdup_printf (ngettext ("%s missing", "%s missing", n), gf_format_count (n).text);
}

static void
append_summary (GString *text, const GfColumn *column, const GfColumnSummary *summary)
{
  guint n_levels = gf_column_get_n_levels (column);

  if (summary->level_counts != NULL)
    {
      for (guint i = 0; i < MIN (n_levels, MOST_LEVELS); i++)
        g_string_append_printf (text, "\n%s: %s", gf_column_get_level (column, i),
                                gf_format_count (summary->level_counts[i]).text);
      if (n_levels > MOST_LEVELS)
        g_string_append (text, "\n…");
    }
  else if (!isnan (summary->min))
    {
      g_string_append_c (text, '\n');
      if (gf_column_get_type (column) == GF_COLUMN_DATE)
        g_string_append_printf (text, _ ("From %s to %s"), gf_format_date (summary->min).text,
                                gf_format_date (summary->max).text);
      else
        g_string_append_printf (text, _ ("From %s to %s, with a mean of %s"),
                                gf_format_number (summary->min, summary->whole ? 1 : 4).text,
                                gf_format_number (summary->max, summary->whole ? 1 : 4).text,
                                gf_format_number (summary->mean, 4).text);
    }
}

static char *
describe_column (const GfGridColumn *column)
{
  const GfColumnSummary *summary = gf_column_peek_summary (column->column);
  g_autofree char *missing = gf_grid_dup_missing (column);
  g_autofree char *title = gf_column_dup_title (column->column);
  GString *text = g_string_new (gf_column_get_name (column->column));

  if (gf_column_get_label (column->column) != NULL)
    g_string_append_printf (text, "\n%s", title);
  else
    g_string_assign (text, title);
  g_string_append_printf (text, "\n%s", get_type_name (column));
  if (missing != NULL)
    g_string_append_printf (text, ", %s", missing);
  if (summary != NULL)
    append_summary (text, column->column, summary);
  return g_string_free (text, FALSE);
}

char *
gf_grid_dup_tooltip (GfGrid *self, GfGridCell cell)
{
  guint32 row;

  if (cell.position == GF_GRID_NONE)
    return cell.column != GF_GRID_NONE ? describe_column (gf_grid_get_column (self, cell.column))
                                       : NULL;
  row = gf_grid_get_row (self, cell.position);
  if (gf_row_set_contains (self->excluded, row))
    return g_strdup (_ ("This row is excluded from every model."));
  if (gf_row_set_contains (self->filtered, row))
    return g_strdup (_ ("The filter leaves this row out."));
  return NULL;
}

static char *
describe_cursor (GfGrid *self)
{
  const GfGridColumn *column = gf_grid_get_column (self, self->cursor.column);
  const char *name = gf_column_get_name (column->column);
  guint32 row = gf_grid_get_row (self, self->cursor.position);
  GfText number = gf_format_fixed (row + 1.0, 0);
  g_autofree char *text = gf_grid_dup_text (&(GfGridColumn){ column->column }, row);
  const char *value = text != NULL ? text : _ ("missing");

  if (gf_row_set_contains (self->excluded, row))
    /* Translators: a row's number, a column's name and the value in that cell. */
    return g_strdup_printf (_ ("Row %s (excluded), %s: %s"), number.text, name, value);
  if (gf_row_set_contains (self->filtered, row))
    /* Translators: a row's number, a column's name and the value in that cell. */
    return g_strdup_printf (_ ("Row %s (filtered out), %s: %s"), number.text, name, value);
  /* Translators: a row's number, a column's name and the value in that cell. */
  return g_strdup_printf (_ ("Row %s, %s: %s"), number.text, name, value);
}

static char *
describe_order (GfGrid *self)
{
  if (self->sorting != NULL)
    return g_strdup (_ ("Sorting…"));
  if (self->sorted_by == NULL)
    return g_strdup ("");
  return g_strdup_printf (self->descending ? _ ("Sorted by “%s”, descending")
                                           : _ ("Sorted by “%s”, ascending"),
                          gf_column_get_name (self->sorted_by));
}

void
gf_grid_update_status (GfGrid *self)
{
  g_autofree char *status = gf_grid_is_empty (self) ? g_strdup ("") : describe_cursor (self);
  g_autofree char *order = describe_order (self);

  gtk_label_set_text (GTK_LABEL (self->status), status);
  gtk_label_set_text (GTK_LABEL (self->order_label), order);
  gtk_widget_set_visible (self->spinner, self->sorting != NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->sheet), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  status, -1);
  gtk_widget_queue_draw (self->sheet);
}
