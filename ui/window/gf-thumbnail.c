#include "ui/window/gf-thumbnail.h"

#include "import/gf-import.h"
#include "plot/gf-palette.h"

#include <adwaita.h>
#include <math.h>

#define MOST_DOTS 200
#define MARGIN 9.0

typedef struct
{
  GfColour colour;
  gsize n_dots;
  double at[2][MOST_DOTS]; /* Across and up, from 0 to 1. */
} Dots;

static void
place_dots (Dots *dots, double *at, const char *text, const GfTable *table)
{
  g_autoptr (GfExpr) expr = gf_expr_parse (text, table, NULL);
  g_autoptr (GfColumn) column = gf_expr_evaluate (expr, table, NULL, NULL);
  const GfColumnSummary *summary = gf_column_get_summary (column);
  const double *numbers = gf_column_get_numbers (column);
  gsize n_rows = gf_table_get_n_rows (table);

  dots->n_dots = MIN (n_rows, MOST_DOTS);
  for (gsize i = 0; i < dots->n_dots; i++)
    {
      gsize row = i * n_rows / dots->n_dots;

      /* Steps of the golden ratio spread a category's dots evenly. */
      if (numbers == NULL)
        at[i] = (gf_column_get_codes (column)[row] + 0.25 + fmod (0.618 * (double) i, 1) / 2)
                / gf_column_get_n_levels (column);
      else
        at[i] = (numbers[row] - summary->min) / (summary->max - summary->min);
    }
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Dots *dots = data;
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  GfRgb rgb = gf_palette_get (dots->colour, dark ? GF_THEME_DARK : GF_THEME_LIGHT);

  cairo_set_source_rgba (cr, rgb.red, rgb.green, rgb.blue, 0.1);
  cairo_paint (cr);
  cairo_set_source_rgba (cr, rgb.red, rgb.green, rgb.blue, dots->n_dots < 50 ? 0.9 : 0.6);
  for (gsize i = 0; i < dots->n_dots; i++)
    {
      cairo_arc (cr, 1.5 * MARGIN + dots->at[0][i] * (width - 3 * MARGIN),
                 height - MARGIN - dots->at[1][i] * (height - 2 * MARGIN),
                 dots->n_dots < 50 ? 2.5 : 2, 0, 2 * G_PI);
      cairo_fill (cr);
    }
}

GtkWidget *
gf_thumbnail_new (const GfExample *example)
{
  g_autoptr (GfRecipe) recipe = gf_example_dup_recipe (example);
  g_autoptr (GfTable) table = gf_import_read (recipe->source, NULL, NULL, NULL, NULL);
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", 72, "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  Dots *dots = g_new0 (Dots, 1);

  dots->colour = gf_colour_series ((guint) (example - gf_examples));
  place_dots (dots, dots->at[0], example->x, table);
  place_dots (dots, dots->at[1], example->y, table);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, dots, g_free);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), area, G_CONNECT_SWAPPED);
  return area;
}
