/* Painting away from the main thread. */
#pragma once

#include "plot/gf-palette.h"

#include <gtk/gtk.h>

/* Like g_task_run_in_thread (), but on threads that live on and so keep their fonts loaded. The
 * task may be released there, so it must have no source object; a cancelled one is skipped. */
void gf_painter_run (GTask *task, GTaskThreadFunc func);

/* Takes over an ARGB32 @image. */
GdkTexture *gf_painter_take_image (cairo_surface_t *image);

/* The desktop's present style. For the main thread. */
GfTheme gf_painter_get_theme (void);

/* Redraws @widget whenever that changes. */
void gf_painter_follow_theme (GtkWidget *widget);

GdkRGBA gf_painter_get_rgba (GfColour colour, double alpha);
