/* Only the cells in sight are formatted and drawn. */
#include "base/gf-format.h"
#include "ui/grid/gf-grid-private.h"
#include "ui/plot/gf-painter.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>

#define SMALL 0.82
#define ARROW 16 /* Pixels set aside for an arrow in the header. */

typedef struct
{
  GfGrid *grid;
  GtkSnapshot *snapshot;
  PangoLayout *plain, *bold, *small;
  int width, height;
  GfGridCell first, last;
  gboolean contrast;
  GdkRGBA ink, accent;
} Painter;

/* Faint things are less so in high contrast. */
static GdkRGBA
fade (const Painter *painter, GdkRGBA colour, double alpha)
{
  colour.alpha = (float) (painter->contrast ? MIN (1.8 * alpha, 1) : alpha);
  return colour;
}

static void
fill (const Painter *painter, GdkRGBA colour, double x, double y, double width, double height)
{
  gtk_snapshot_append_color (painter->snapshot, &colour, &GRAPHENE_RECT_INIT (x, y, width, height));
}

static PangoLayout *
new_layout (GtkWidget *widget, PangoAttribute *attribute)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, NULL);
  PangoAttrList *attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, attribute);
  pango_layout_set_attributes (layout, attributes);
  pango_attr_list_unref (attributes);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  return layout;
}

/* Returns the width of the text, cut to @room. */
static int
typeset (PangoLayout *layout, const char *text, int room)
{
  int width;

  pango_layout_set_width (layout, MAX (room, 1) * PANGO_SCALE);
  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static void
show (const Painter *painter, PangoLayout *layout, int x, int y, GdkRGBA colour)
{
  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (painter->snapshot, &GRAPHENE_POINT_INIT (x, y));
  gtk_snapshot_append_layout (painter->snapshot, layout, &colour);
  gtk_snapshot_restore (painter->snapshot);
}

/* The room that a number leaves for the decimals that others in its column have. */
static int
get_indent (const Painter *painter, const GfGridColumn *column, const char *text)
{
  const char *point = strstr (text, localeconv ()->decimal_point);
  int lacking = column->decimals - (point != NULL ? (int) strlen (point + 1) : 0);

  if (lacking <= 0)
    return 0;
  return lacking * painter->grid->digit_width + (point == NULL ? painter->grid->point_width : 0);
}

static void
paint_cell (const Painter *painter, GfGridCell cell, double alpha)
{
  const GfGridColumn *column = gf_grid_get_column (painter->grid, cell.column);
  GdkRectangle box = gf_grid_get_bounds (painter->grid, cell);
  gboolean numbers = gf_column_get_type (column->column) == GF_COLUMN_NUMBER;
  g_autofree char *text = gf_grid_dup_text (column, gf_grid_get_row (painter->grid, cell.position));
  int room = box.width - 2 * GF_GRID_PADDING, spare;

  /* An exponent matters more than the last digits. */
  pango_layout_set_ellipsize (painter->plain, numbers && text != NULL && strchr (text, 'e')
                                                  ? PANGO_ELLIPSIZE_MIDDLE
                                                  : PANGO_ELLIPSIZE_END);
  spare = room - typeset (painter->plain, text != NULL ? text : "—", room);
  if (numbers && text != NULL)
    spare = MAX (spare - get_indent (painter, column, text), 0);
  show (painter, painter->plain, box.x + GF_GRID_PADDING + (numbers ? spare : 0),
        box.y + (box.height - painter->grid->line_height) / 2,
        fade (painter, painter->ink, text != NULL ? alpha : 0.28));
}

static void
paint_row (const Painter *painter, gssize position, int right)
{
  GfGrid *grid = painter->grid;
  guint32 row = gf_grid_get_row (grid, position);
  GdkRectangle box = gf_grid_get_bounds (grid, (GfGridCell){ position, GF_GRID_NONE });
  gboolean excluded = gf_row_set_contains (grid->excluded, row);
  gboolean unused = excluded || gf_row_set_contains (grid->filtered, row);

  if (gf_row_set_contains (gf_selection_get_rows (grid->selection), row))
    fill (painter, fade (painter, painter->accent, 0.15), 0, box.y, right, box.height);
  fill (painter, fade (painter, painter->ink, 0.06), 0, box.y + box.height - 1, right, 1);
  for (int i = painter->first.column; i <= painter->last.column; i++)
    paint_cell (painter, (GfGridCell){ position, i }, unused ? 0.34 : 0.95);
  if (excluded)
    fill (painter, gf_painter_get_rgba (GF_COLOUR_WARNING, 0.7), 0,
          box.y + floor (box.height / 2.0), right, 1);
}

static void
paint_cursor (const Painter *painter)
{
  GfGrid *grid = painter->grid;
  GdkRectangle cursor = gf_grid_get_bounds (grid, grid->cursor);
  GdkRectangle block = gf_grid_get_bounds (grid, grid->anchor);
  gboolean focused = gtk_widget_is_focus (grid->sheet);
  GdkRGBA colour = painter->accent;
  GskRoundedRect outline;

  gdk_rectangle_union (&cursor, &block, &block);
  if (grid->ranged)
    fill (painter, fade (painter, painter->accent, 0.13), block.x, block.y, block.width,
          block.height);
  if (!focused)
    return;
  gsk_rounded_rect_init_from_rect (
      &outline, &GRAPHENE_RECT_INIT (cursor.x, cursor.y, cursor.width, cursor.height), 3);
  gtk_snapshot_append_border (painter->snapshot, &outline, (float[]){ 2, 2, 2, 2 },
                              (GdkRGBA[]){ colour, colour, colour, colour });
}

static void
paint_number (const Painter *painter, gssize position)
{
  GfGrid *grid = painter->grid;
  guint32 row = gf_grid_get_row (grid, position);
  GdkRectangle box = gf_grid_get_bounds (grid, (GfGridCell){ position, GF_GRID_NONE });
  int width = typeset (painter->plain, gf_format_fixed (row + 1.0, 0).text, box.width);
  GdkRGBA colour = fade (painter, painter->ink, 0.55);

  if (gf_row_set_contains (gf_selection_get_rows (grid->selection), row))
    {
      fill (painter, fade (painter, painter->accent, 0.15), 0, box.y, box.width, box.height);
      fill (painter, painter->accent, 0, box.y, 3, box.height);
      colour = painter->accent;
    }
  if (gf_row_set_contains (grid->excluded, row))
    colour = gf_painter_get_rgba (GF_COLOUR_WARNING, 1);
  show (painter, painter->plain, box.width - GF_GRID_PADDING - width,
        box.y + (box.height - grid->line_height) / 2, colour);
}

static void
paint_bars (const Painter *painter, const guint32 *counts, guint n, GdkRectangle box,
            GdkRGBA colour)
{
  double step = MIN ((double) (box.width + 1) / n, 22);
  guint32 most = 1;

  for (guint i = 0; i < n; i++)
    most = MAX (most, counts[i]);
  for (guint i = 0; i < n; i++)
    {
      double height = ceil ((double) box.height * counts[i] / most);
      double left = round (i * step), right = round ((i + 1) * step) - (step >= 5);

      if (height > 0)
        fill (painter, colour, box.x + left, box.y + box.height - height, right - left, height);
    }
}

static void
paint_histogram (const Painter *painter, const GfColumn *column, GdkRectangle box)
{
  const GfColumnSummary *summary = gf_column_peek_summary (column);
  guint n_levels = gf_column_get_n_levels (column);
  g_autofree char *text = NULL;

  if (summary == NULL)
    return;
  if (summary->level_counts == NULL)
    paint_bars (painter, summary->bins, summary->n_bins, box,
                fade (painter, gf_painter_get_rgba (GF_COLOUR_ACCENT, 1), 0.55));
  else if (n_levels <= GF_SUMMARY_BINS)
    paint_bars (painter, summary->level_counts, n_levels, box,
                fade (painter, gf_painter_get_rgba (gf_colour_series (2), 1), 0.6));
  else
    {
      text = g_strdup_printf (ngettext ("%s label", "%s labels", summary->n_distinct),
                              gf_format_count ((double) summary->n_distinct).text);
      typeset (painter->small, text, box.width);
      show (painter, painter->small, box.x, box.y + 2, fade (painter, painter->ink, 0.6));
    }
}

/* A chevron about (x, y) that points down if @down; with @shaft, an arrow. */
static void
paint_arrow (const Painter *painter, double x, double y, gboolean down, gboolean shaft,
             GdkRGBA colour)
{
  cairo_t *cr =
      gtk_snapshot_append_cairo (painter->snapshot, &GRAPHENE_RECT_INIT (x - 8, y - 8, 16, 16));
  double way = down ? 1 : -1, tip = y + way * (shaft ? 5 : 2);

  cairo_move_to (cr, x - 3.5, tip - way * 3.5);
  cairo_line_to (cr, x, tip);
  cairo_line_to (cr, x + 3.5, tip - way * 3.5);
  if (shaft)
    {
      cairo_move_to (cr, x, tip);
      cairo_line_to (cr, x, y - way * 5);
    }
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_set_line_width (cr, 1.7);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
paint_heading (const Painter *painter, int index)
{
  GfGrid *grid = painter->grid;
  const GfGridColumn *column = gf_grid_get_column (grid, index);
  GdkRectangle box = gf_grid_get_bounds (grid, (GfGridCell){ GF_GRID_NONE, index });
  g_autofree char *missing = gf_grid_dup_missing (column);
  g_autofree char *subtitle = gf_grid_dup_subtitle (column);
  gboolean sorted = column->column == grid->sorted_by;
  int x = box.x + GF_GRID_PADDING, room = box.width - 2 * GF_GRID_PADDING, y = 5, width;
  double middle = y + grid->line_height / 2.0;

  width =
      typeset (painter->bold, gf_column_get_name (column->column), room - ARROW * (1 + sorted) + 4);
  show (painter, painter->bold, x, y, sorted ? painter->accent : painter->ink);
  if (sorted)
    paint_arrow (painter, x + width + 8, middle, grid->descending, TRUE, painter->accent);
  paint_arrow (painter, x + room - 4, middle, TRUE, FALSE, fade (painter, painter->ink, 0.5));

  y += grid->line_height;
  width = missing != NULL ? typeset (painter->small, missing, room) : 0;
  if (missing != NULL)
    show (painter, painter->small, x + room - width, y, gf_painter_get_rgba (GF_COLOUR_WARNING, 1));
  if (typeset (painter->small, subtitle, room - width - 4) < room - width)
    show (painter, painter->small, x, y, fade (painter, painter->ink, 0.62));

  y += (int) (SMALL * grid->line_height) + 4;
  paint_histogram (painter, column->column, (GdkRectangle){ x, y, room, box.height - y - 6 });
}

static void
clip (const Painter *painter, int x, int y)
{
  gtk_snapshot_push_clip (painter->snapshot, &GRAPHENE_RECT_INIT (x, y, MAX (painter->width - x, 0),
                                                                  MAX (painter->height - y, 0)));
}

/* Returns the right edge of the last. */
static int
paint_columns (const Painter *painter)
{
  GfGrid *grid = painter->grid;
  double bottom = fmin (painter->height, gf_grid_get_length (grid, GTK_ORIENTATION_VERTICAL));
  GdkRectangle box = { 0 };

  clip (painter, grid->gutter, 0);
  for (int i = painter->first.column; i <= painter->last.column; i++)
    {
      box = gf_grid_get_bounds (grid, (GfGridCell){ GF_GRID_NONE, i });
      if (gf_grid_get_column (grid, i)->extra)
        fill (painter, fade (painter, painter->accent, 0.055), box.x, 0, box.width, bottom);
      fill (painter, fade (painter, painter->ink, 0.09), box.x + box.width - 1, 0, 1, bottom);
      paint_heading (painter, i);
    }
  gtk_snapshot_pop (painter->snapshot);
  return MIN (box.x + box.width, painter->width);
}

static void
paint_table (const Painter *painter)
{
  GfGrid *grid = painter->grid;
  GdkRGBA shade = fade (painter, painter->ink, 0.035), line = fade (painter, painter->ink, 0.16);
  int right;

  fill (painter, shade, 0, 0, painter->width, grid->header_height);
  fill (painter, shade, 0, grid->header_height, grid->gutter, painter->height);
  fill (painter, line, 0, grid->header_height - 1, painter->width, 1);
  fill (painter, line, grid->gutter - 1, 0, 1, painter->height);
  right = paint_columns (painter);
  if (grid->n_rows == 0)
    return;

  clip (painter, 0, grid->header_height);
  for (gssize i = painter->first.position; i <= painter->last.position; i++)
    paint_number (painter, i);
  gtk_snapshot_pop (painter->snapshot);

  clip (painter, grid->gutter, grid->header_height);
  for (gssize i = painter->first.position; i <= painter->last.position; i++)
    paint_row (painter, i, right);
  paint_cursor (painter);
  if (grid->editor != NULL)
    gtk_widget_snapshot_child (grid->sheet, grid->editor, painter->snapshot);
  gtk_snapshot_pop (painter->snapshot);
}

void
gf_grid_paint (GfGrid *self, GtkSnapshot *snapshot)
{
  g_autoptr (PangoLayout) plain = new_layout (self->sheet, pango_attr_font_features_new ("tnum"));
  g_autoptr (PangoLayout) bold =
      new_layout (self->sheet, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  g_autoptr (PangoLayout) small = new_layout (self->sheet, pango_attr_scale_new (SMALL));
  Painter painter = { self,
                      snapshot,
                      plain,
                      bold,
                      small,
                      gtk_widget_get_width (self->sheet),
                      gtk_widget_get_height (self->sheet) };

  if (self->columns->len == 0 || painter.width <= self->gutter
      || painter.height <= self->header_height)
    return;
  painter.first = gf_grid_find_cell (self, self->gutter, self->header_height);
  painter.last = gf_grid_find_cell (self, painter.width, painter.height);
  painter.contrast = (gf_painter_get_theme () & GF_THEME_CONTRAST) != 0;
  painter.ink = gf_painter_get_rgba (GF_COLOUR_INK, 1);
  gtk_style_context_lookup_color (gtk_widget_get_style_context (self->sheet), "accent_color",
                                  &painter.accent);
  paint_table (&painter);
  gf_grid_summarise (self, painter.first.column, painter.last.column);
}
