#include "ui/plot/gf-painter.h"
#include "ui/plot/gf-plot-canvas-private.h"
#include "ui/plot/gf-plot-tip.h"

#include <math.h>

/* In ems. */
#define LEAST_WIDTH 17
#define USUAL_WIDTH 32
#define LEAST_SHRINKING 0.5
#define LEAST_HEIGHT 12
#define LOWEST_PANEL 15
#define TALLEST_PANEL 25

#define LEAST_SHARE 1e-6 /* Of an axis, at the deepest zoom. */
#define LONGEST_SIDE 16000
#define SETTLING_MS 250

/* Of a low window, so that the first plot shows whole under a short verdict. */
#define PANEL_SHARE 0.39

G_DEFINE_FINAL_TYPE (GfPlotCanvas, gf_plot_canvas, GTK_TYPE_WIDGET)

static guint zoomed_signal;

typedef struct
{
  GfPlot *plot;
  GfRowSet *selected;
  char *font;
  GfPlotStyle style;
  int width, height;
  GfLayout *layout;
} Picture;

static void
free_picture (gpointer data)
{
  Picture *picture = data;

  g_clear_pointer (&picture->layout, gf_layout_free);
  gf_plot_unref (picture->plot);
  gf_row_set_unref (picture->selected);
  g_free (picture->font);
  g_free (picture);
}

static void
paint_picture (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Picture *picture = data;
  double pixels = picture->style.pixels;
  cairo_surface_t *image = cairo_image_surface_create (
      CAIRO_FORMAT_ARGB32, (int) (picture->width * pixels), (int) (picture->height * pixels));
  cairo_t *cr;

  cairo_surface_set_device_scale (image, pixels, pixels);
  cr = cairo_create (image);
  picture->style.font = picture->font;
  picture->layout = gf_layout_new (picture->plot, &picture->style, picture->width, picture->height);
  gf_layout_paint (picture->layout, cr, picture->selected);
  cairo_destroy (cr);
  g_task_return_pointer (task, gf_painter_take_image (image), g_object_unref);
}

static void
show_picture (GObject *source, GAsyncResult *result, gpointer data)
{
  GdkTexture *texture = g_task_propagate_pointer (G_TASK (result), NULL);
  Picture *picture = g_task_get_task_data (G_TASK (result));
  GfPlotCanvas *self = data;
  GfPick pick;

  /* Cancelled: the canvas may be gone. */
  if (texture == NULL)
    return;

  g_clear_object (&self->painting);
  g_clear_object (&self->texture);
  self->texture = texture;

  /* The current point stays so for as long as it is in sight. */
  pick = self->pick.frame != NULL ? gf_pick_again (picture->layout, &self->pick) : self->pick;
  g_clear_pointer (&self->layout, gf_layout_free);
  self->layout = g_steal_pointer (&picture->layout);
  gf_plot_canvas_set_pick (self, &pick);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The font is lent. */
static GfPlotStyle
get_style (GfPlotCanvas *self)
{
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
  const PangoFontDescription *font = pango_context_get_font_description (context);
  const char *family = pango_font_description_get_family (font);
  double size = pango_units_to_double (pango_font_description_get_size (font));

  if (!pango_font_description_get_size_is_absolute (font))
    size *= MAX (pango_cairo_context_get_resolution (context), 96) / 72;
  return (GfPlotStyle){ .theme = gf_painter_get_theme (),
                        .font = family != NULL ? family : "Sans",
                        .em = MAX (round (size * (self->alone ? 1 : 0.9)), 6),
                        .pixels = gtk_widget_get_scale_factor (GTK_WIDGET (self)),
                        .on_screen = TRUE,
                        .draft = self->settling != 0,
                        .untitled = TRUE,
                        .zoom = self->zoom };
}

/* One picture is painted at a time, so a stream of changes costs no more than can be shown. */
static void
ask_for_picture (GfPlotCanvas *self, int width, int height)
{
  GfPlotStyle style = get_style (self);
  const GfPlotStyle *asked = &self->asked_style;
  g_autoptr (GTask) task = NULL;
  Picture *picture;

  if (self->painting != NULL || MIN (width, height) < 1
      || MAX (width, height) * style.pixels > LONGEST_SIDE
      || (!self->outdated && width == self->asked_width && height == self->asked_height
          && style.theme == asked->theme && style.em == asked->em && style.pixels == asked->pixels))
    return;

  self->outdated = FALSE;
  self->asked_style = style;
  self->asked_width = width;
  self->asked_height = height;
  self->painting = g_cancellable_new ();

  picture = g_new (Picture, 1);
  *picture = (Picture){ gf_plot_ref (self->plot),
                        gf_row_set_ref (gf_selection_get_rows (self->selection)),
                        g_strdup (style.font),
                        style,
                        width,
                        height };
  task = g_task_new (NULL, self->painting, show_picture, self);
  g_task_set_task_data (task, picture, free_picture);
  gf_painter_run (task, paint_picture);
}

static void
snapshot_outline (GtkSnapshot *snapshot, GfBox box, float radius, float width, GdkRGBA colour)
{
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (
      &outline, &GRAPHENE_RECT_INIT (box.x, box.y, box.width, box.height), radius);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ width, width, width, width },
                              (GdkRGBA[]){ colour, colour, colour, colour });
}

static void
gf_plot_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GfPlotCanvas *self = GF_PLOT_CANVAS (widget);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  const GfBox *band = &self->band;

  if (self->plot != NULL)
    ask_for_picture (self, width, height);
  if (self->texture != NULL)
    gtk_snapshot_append_texture (snapshot, self->texture,
                                 &GRAPHENE_RECT_INIT (0, 0, width, height));

  if (self->drag == GF_DRAG_SELECT)
    {
      GdkRGBA wash = gf_painter_get_rgba (GF_COLOUR_ACCENT, 0.15);

      gtk_snapshot_append_color (snapshot, &wash,
                                 &GRAPHENE_RECT_INIT (band->x, band->y, band->width, band->height));
      snapshot_outline (snapshot, *band, 0, 1, gf_painter_get_rgba (GF_COLOUR_ACCENT, 1));
    }
  else if (self->pick.frame != NULL)
    {
      snapshot_outline (snapshot, (GfBox){ self->pick.x - 8, self->pick.y - 8, 16, 16 }, 8, 2,
                        gf_painter_get_rgba (GF_COLOUR_INK, 0.85));
      gf_plot_tip_snapshot (self->tip, snapshot, &self->pick, width, height);
    }
}

static GtkSizeRequestMode
gf_plot_canvas_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* In whole ems, so that dragging the window's edge seldom changes it. */
static int
get_tallest_panel (GfPlotCanvas *self)
{
  GtkNative *window = gtk_widget_get_native (GTK_WIDGET (self));
  GdkSurface *surface = window != NULL ? gtk_native_get_surface (window) : NULL;

  if (surface == NULL)
    return TALLEST_PANEL;
  return CLAMP ((int) (PANEL_SHARE * gdk_surface_get_height (surface) / get_style (self).em),
                LOWEST_PANEL, TALLEST_PANEL);
}

static void
follow_window_height (GfPlotCanvas *self)
{
  if (self->tallest_panel != get_tallest_panel (self))
    gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
gf_plot_canvas_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (gf_plot_canvas_parent_class)->realize (widget);
  g_signal_connect_swapped (gtk_native_get_surface (gtk_widget_get_native (widget)),
                            "notify::height", G_CALLBACK (follow_window_height), widget);
  follow_window_height (GF_PLOT_CANVAS (widget));
}

static void
gf_plot_canvas_unrealize (GtkWidget *widget)
{
  g_signal_handlers_disconnect_by_data (gtk_native_get_surface (gtk_widget_get_native (widget)),
                                        widget);
  GTK_WIDGET_CLASS (gf_plot_canvas_parent_class)->unrealize (widget);
}

static void
gf_plot_canvas_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  GfPlotCanvas *self = GF_PLOT_CANVAS (widget);
  GfPlotStyle style = get_style (self);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = (int) (LEAST_WIDTH * style.em);
      *natural = (int) (USUAL_WIDTH * style.em);
      return;
    }

  self->tallest_panel = get_tallest_panel (self);
  *minimum = *natural = (int) (LEAST_HEIGHT * style.em);
  if (self->plot != NULL && !self->alone)
    {
      double height = gf_layout_suggest_height (self->plot, &style,
                                                for_size > 0 ? for_size : USUAL_WIDTH * style.em,
                                                self->tallest_panel * style.em);

      if (self->room >= MAX (*minimum, LEAST_SHRINKING * height))
        height = MIN (height, self->room);
      *natural = MAX (*natural, (int) height);
      if (for_size > 0)
        *minimum = *natural;
    }
}

void
gf_plot_canvas_set_room (GfPlotCanvas *self, int room)
{
  if (room == self->room)
    return;
  self->room = room;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
repaint (GfPlotCanvas *self)
{
  self->outdated = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
show_selection (GfPlotCanvas *self)
{
  if (self->plot != NULL && gf_plot_has_rows (self->plot))
    repaint (self);
}

static void
stop_painting (GfPlotCanvas *self)
{
  g_clear_handle_id (&self->settling, g_source_remove);
  g_cancellable_cancel (self->painting);
  g_clear_object (&self->painting);
}

static void
gf_plot_canvas_dispose (GObject *object)
{
  GfPlotCanvas *self = GF_PLOT_CANVAS (object);

  stop_painting (self);
  self->pick.frame = NULL;
  g_clear_pointer (&self->layout, gf_layout_free);
  g_clear_pointer (&self->plot, gf_plot_unref);
  g_clear_object (&self->texture);
  g_clear_object (&self->tip);
  g_clear_object (&self->engine);
  g_clear_object (&self->selection);
  G_OBJECT_CLASS (gf_plot_canvas_parent_class)->dispose (object);
}

static void
gf_plot_canvas_class_init (GfPlotCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_plot_canvas_dispose;
  widget_class->snapshot = gf_plot_canvas_snapshot;
  widget_class->get_request_mode = gf_plot_canvas_get_request_mode;
  widget_class->measure = gf_plot_canvas_measure;
  widget_class->realize = gf_plot_canvas_realize;
  widget_class->unrealize = gf_plot_canvas_unrealize;
  gtk_widget_class_set_css_name (widget_class, "plot");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  zoomed_signal = g_signal_new ("zoomed", GF_TYPE_PLOT_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_activate_signal (widget_class, g_signal_new ("activate", GF_TYPE_PLOT_CANVAS,
                                                                    G_SIGNAL_RUN_LAST, 0, NULL,
                                                                    NULL, NULL, G_TYPE_NONE, 0));
}

static void
gf_plot_canvas_init (GfPlotCanvas *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gf_painter_follow_theme (GTK_WIDGET (self));
  gf_plot_canvas_add_controllers (self);
}

GtkWidget *
gf_plot_canvas_new (GfEngine *engine, GfSelection *selection, gboolean alone)
{
  GfPlotCanvas *self = g_object_new (GF_TYPE_PLOT_CANVAS, NULL);

  self->engine = g_object_ref (engine);
  self->selection = g_object_ref (selection);
  self->alone = alone;
  g_signal_connect_object (selection, "changed", G_CALLBACK (show_selection), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
describe (GfPlotCanvas *self)
{
  const char *text =
      self->tip != NULL ? pango_layout_get_text (self->tip) : gf_plot_get_description (self->plot);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text != NULL ? text : "", -1);
}

void
gf_plot_canvas_set_plot (GfPlotCanvas *self, GfPlot *plot)
{
  const char *title = gf_plot_get_title (plot);

  if (plot == self->plot)
    return;
  stop_painting (self);
  gf_plot_canvas_set_pick (self, NULL);
  g_clear_pointer (&self->layout, gf_layout_free);
  g_clear_pointer (&self->plot, gf_plot_unref);
  self->plot = gf_plot_ref (plot);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title != NULL ? title : "", -1);
  describe (self);
  gf_plot_canvas_reset_zoom (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
gf_plot_canvas_set_pick (GfPlotCanvas *self, const GfPick *pick)
{
  GfPick old = self->pick;

  self->pick = pick != NULL && pick->frame != NULL ? *pick : (GfPick){ .row = GF_NO_ROW };
  if (old.layer == self->pick.layer && old.index == self->pick.index && old.x == self->pick.x)
    return;
  g_clear_object (&self->tip);
  if (self->pick.frame != NULL)
    self->tip =
        gf_plot_tip_new (GTK_WIDGET (self), &self->pick, gf_engine_get_table (self->engine));
  describe (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
set_zoom (GfPlotCanvas *self, GfZoom zoom)
{
  self->zoom = zoom;
  repaint (self);
  g_signal_emit (self, zoomed_signal, 0);
}

static void
settle (gpointer data)
{
  GF_PLOT_CANVAS (data)->settling = 0;
  repaint (data);
}

void
gf_plot_canvas_move (GfPlotCanvas *self, double x, double y, double factor, double dx, double dy)
{
  const GfFrame *frame = self->layout != NULL ? gf_layout_find_frame (self->layout, x, y) : NULL;
  GfZoom zoom = self->zoom;

  if (frame == NULL)
    return;
  for (GfDirection d = GF_X; d <= GF_Y; d++)
    {
      const GfRuler *ruler = &frame->rulers[d];
      double length = ruler->end - ruler->start;
      double at = CLAMP (((d == GF_X ? x : y) - ruler->start) / length, 0, 1);
      double shown = 1 - zoom.before[d] - zoom.after[d];
      double wanted = CLAMP (shown / factor, LEAST_SHARE, 1);
      double before =
          zoom.before[d] + at * (shown - wanted) - (d == GF_X ? dx : dy) / length * wanted;

      if (wanted > 0.999)
        wanted = 1;
      zoom.before[d] = CLAMP (before, 0, 1 - wanted);
      zoom.after[d] = 1 - wanted - zoom.before[d];
    }
  g_clear_handle_id (&self->settling, g_source_remove);
  self->settling = g_timeout_add_once (SETTLING_MS, settle, self);
  set_zoom (self, zoom);
}

void
gf_plot_canvas_zoom (GfPlotCanvas *self, double factor)
{
  const GfFrame *frame = self->layout != NULL ? gf_layout_find_frame (self->layout, 0, 0) : NULL;

  if (self->pick.frame != NULL)
    gf_plot_canvas_move (self, self->pick.x, self->pick.y, factor, 0, 0);
  else if (frame != NULL)
    gf_plot_canvas_move (self, frame->box.x + frame->box.width / 2,
                         frame->box.y + frame->box.height / 2, factor, 0, 0);
}

void
gf_plot_canvas_reset_zoom (GfPlotCanvas *self)
{
  set_zoom (self, (GfZoom){ 0 });
}

gboolean
gf_plot_canvas_is_zoomed (GfPlotCanvas *self)
{
  return self->zoom.before[GF_X] + self->zoom.after[GF_X] > 0;
}
