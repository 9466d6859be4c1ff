#include "ui/sidebar/gf-curve-gallery.h"

#include "model/curve/gf-curve.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_COLUMNS 3
#define N_POINTS 41
#define INSET 4.0

static void
draw_sketch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer named)
{
  double y[N_POINTS], least = HUGE_VAL, most = -HUGE_VAL;
  GdkRGBA colour;

  gf_named_curve_sketch (named, y, N_POINTS);
  for (guint i = 0; i < N_POINTS; i++)
    {
      least = fmin (least, y[i]);
      most = fmax (most, y[i]);
    }
  gtk_style_context_get_color (gtk_widget_get_style_context (GTK_WIDGET (area)), &colour);
  gdk_cairo_set_source_rgba (cr, &(GdkRGBA){ colour.red, colour.green, colour.blue, 0.35f });
  cairo_set_line_width (cr, 1);
  cairo_move_to (cr, 0.5, 0);
  cairo_line_to (cr, 0.5, height - 0.5);
  cairo_line_to (cr, width, height - 0.5);
  cairo_stroke (cr);

  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_set_line_width (cr, 2);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  for (guint i = 0; i < N_POINTS; i++)
    cairo_line_to (cr, INSET + (width - 2 * INSET) * i / (N_POINTS - 1),
                   INSET + (height - 2 * INSET) * (most - y[i]) / (most - least));
  cairo_stroke (cr);
}

static GtkWidget *
tile_new (GfPicker *picker, const GfNamedCurve *named)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  GtkWidget *sketch =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", 64, "content-height", 36, "halign",
                    GTK_ALIGN_CENTER, "css-classes", (const char *[]){ "accent", NULL }, NULL);
  GtkWidget *button = gf_picker_button_new (picker, named->id, _ (named->title), _ (named->suits));

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (sketch), draw_sketch, (gpointer) named, NULL);
  gtk_box_append (GTK_BOX (box), sketch);
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", _ (named->title), "wrap", TRUE, "justify",
                                GTK_JUSTIFY_CENTER, "max-width-chars", 15, "css-classes",
                                (const char *[]){ "caption", NULL }, NULL));
  gtk_button_set_child (GTK_BUTTON (button), box);
  gtk_widget_set_tooltip_text (button, _ (named->suits));
  return button;
}

GtkWidget *
gf_curve_gallery_new (GfPicker *picker)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);
  const char *help = _ ("Any arithmetic; names that are not columns are estimated");
  GtkWidget *typed = gf_picker_button_new (picker, GF_CURVE_TYPED_ID, _ ("Type a Formula"), help);
  int n = 0;

  gtk_grid_attach (grid,
                   g_object_new (GTK_TYPE_LABEL, "label", _ ("Or a curve with named parameters"),
                                 "margin-top", 6, "margin-bottom", 6, "css-classes",
                                 (const char *[]){ "caption-heading", "dim-label", NULL }, NULL),
                   0, 0, N_COLUMNS, 1);
  for (const GfNamedCurve *const *named = gf_named_curve_list (); *named != NULL; named++, n++)
    gtk_grid_attach (grid, tile_new (picker, *named), n % N_COLUMNS, 1 + n / N_COLUMNS, 1, 1);
  gtk_button_set_label (GTK_BUTTON (typed), _ ("Type a Formula"));
  gtk_widget_set_tooltip_text (typed, help);
  gtk_grid_attach (grid, typed, 0, 2 + (n - 1) / N_COLUMNS, N_COLUMNS, 1);
  return GTK_WIDGET (grid);
}
