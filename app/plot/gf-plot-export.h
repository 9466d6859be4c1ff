/* Plots as files, and on pages. They are light whatever the theme. Safe on any thread. */
#pragma once

#include "base/gf-options.h"
#include "plot/gf-plot-settings.h"

#include <cairo.h>

#define GF_PLOT_USUAL_CM 16 /* The width, unless one is given. */

/* All are optional. Width and height are in the unit; without a height, the plot chooses one.
 * Wherever these options are taken, so are the plot's settings. */
extern const GfParam gf_param_plot_unit; /* "cm" or "in" */
extern const GfParam gf_param_plot_width;
extern const GfParam gf_param_plot_height;
extern const GfParam gf_param_plot_resolution; /* Dots per inch. */
extern const GfParam gf_param_plot_font_size;  /* Points. */
extern const GfParam gf_param_plot_greyscale;

/* Those above, ended by NULL. */
extern const GfParam *const gf_plot_params[];

typedef struct
{
  const char *id;    /* Also the extension: "png", "svg" and so on. */
  const char *title; /* Marked with N_ (). */
  const char *mime_type;
  GBytes *(*write) (GfPlot *plot, const GfOptions *options, GError **error);
  gboolean has_pixels;
  const char *alias; /* Another extension, or NULL. */
} GfPlotFormat;

extern const GfPlotFormat gf_plot_format_png;
extern const GfPlotFormat gf_plot_format_tiff;
extern const GfPlotFormat gf_plot_format_svg;
extern const GfPlotFormat gf_plot_format_pdf;
extern const GfPlotFormat gf_plot_format_eps;

/* Those above, ended by NULL. */
extern const GfPlotFormat *const gf_plot_formats[];

/* By the extension of @path, in any letter case; refuses another with GF_ERROR_USAGE. */
const GfPlotFormat *gf_plot_format_for_path (const char *path, GError **error);

/* How many points make one of the chosen unit. */
double gf_plot_get_unit (const GfOptions *options);

/* In points. @plot may be NULL, for any single plot. */
double gf_plot_get_font_size (const GfPlot *plot, const GfOptions *options);

/* The size, in points, that @options give the plot. */
void gf_plot_get_size (GfPlot *plot, const GfOptions *options, double *width, double *height);

/* Paints from the origin of @cr, whose unit is a point. The sizes in @options are not read. */
void gf_plot_paint (GfPlot *plot, cairo_t *cr, double width, double height,
                    const GfOptions *options);

/* A new image of the exported plot, with @pixels pixels to the point. */
cairo_surface_t *gf_plot_render (GfPlot *plot, const GfOptions *options, double pixels);

/* Paints the marks of the first panel alone, without words, to fill @width by @height from the
 * origin of @cr: for a table's cell or a card. @pixels are those in one unit of @cr. */
void gf_plot_paint_thumbnail (GfPlot *plot, cairo_t *cr, double width, double height, double pixels,
                              GfTheme theme);
