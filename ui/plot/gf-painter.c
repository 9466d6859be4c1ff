#include "ui/plot/gf-painter.h"

#include <adwaita.h>

#define N_THREADS 2

typedef struct
{
  GTask *task;
  GTaskThreadFunc func;
} Order;

static void
carry_out (gpointer data, gpointer unused)
{
  g_autofree Order *order = data;
  g_autoptr (GTask) task = order->task;

  if (!g_task_return_error_if_cancelled (task))
    order->func (task, NULL, g_task_get_task_data (task), g_task_get_cancellable (task));
}

static gpointer
create_pool (gpointer unused)
{
  return g_thread_pool_new (carry_out, NULL, N_THREADS, TRUE, NULL);
}

void
gf_painter_run (GTask *task, GTaskThreadFunc func)
{
  static GOnce pool = G_ONCE_INIT;
  Order order = { g_object_ref (task), func };

  g_thread_pool_push (g_once (&pool, create_pool, NULL), g_memdup2 (&order, sizeof order), NULL);
}

GdkTexture *
gf_painter_take_image (cairo_surface_t *image)
{
  int height = cairo_image_surface_get_height (image);
  gsize stride = cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) bytes = NULL;

  cairo_surface_flush (image);
  bytes = g_bytes_new_with_free_func (cairo_image_surface_get_data (image), height * stride,
                                      (GDestroyNotify) cairo_surface_destroy, image);
  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT,
                                 bytes, stride);
}

GfTheme
gf_painter_get_theme (void)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();

  return (adw_style_manager_get_dark (manager) ? GF_THEME_DARK : GF_THEME_LIGHT)
         | (adw_style_manager_get_high_contrast (manager) ? GF_THEME_CONTRAST : GF_THEME_LIGHT);
}

void
gf_painter_follow_theme (GtkWidget *widget)
{
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}

GdkRGBA
gf_painter_get_rgba (GfColour colour, double alpha)
{
  GfRgb rgb = gf_palette_get (colour, gf_painter_get_theme ());

  return (GdkRGBA){ (float) rgb.red, (float) rgb.green, (float) rgb.blue, (float) alpha };
}
