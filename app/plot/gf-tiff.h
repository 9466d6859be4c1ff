#pragma once

#include <cairo.h>
#include <glib.h>

/* An opaque ARGB32 @image as journals ask for it: flat, 8 bits a channel, compressed with LZW.
 * NULL if memory ran out. */
GBytes *gf_tiff_encode (cairo_surface_t *image, double dots_per_inch, gboolean grey);
