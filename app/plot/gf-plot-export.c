#include "plot/gf-plot-export.h"

#include "plot/gf-figure.h"
#include "plot/gf-tiff.h"

#include <cairo-pdf.h>
#include <cairo-ps.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <math.h>
#include <zlib.h>

#define FONT "Liberation Sans, Arial, Helvetica, Sans"
#define POINTS_PER_INCH 72.0
#define CM_PER_INCH 2.54
#define USUAL_WIDTH (GF_PLOT_USUAL_CM / CM_PER_INCH * POINTS_PER_INCH)
#define MARGIN 0.5 /* In ems. */
#define MOST_PIXELS 100000000
#define LONGEST_SIDE 32000
#define THUMBNAIL_EMS 6.5 /* In the height of a small one. */

/* In points. Text is smaller where plots stand side by side, but no smaller than journals allow. */
#define USUAL_FONT_SIZE 10
#define LEAST_FONT_SIZE 7
#define NARROWEST_PLOT 27 /* In ems. */

/* For dense points within a vector file: pixels to the point, and the size to stay under. */
#define IMAGE_PIXELS 2.5
#define MOST_IMAGE_PIXELS 1e6
#define MOST_VECTOR_BYTES 950000

static const GfChoice units[] = {
  { "cm", N_ ("Centimetres") },
  { "in", N_ ("Inches") },
  { NULL },
};

const GfParam gf_param_plot_unit = {
  .id = "plot-unit",
  .title = N_ ("Unit"),
  .help = N_ ("The unit of a plot’s width and height"),
  .type = GF_PARAM_CHOICE,
  .fallback = "cm",
  .choices = units,
};

const GfParam gf_param_plot_width = {
  .id = "plot-width",
  .title = N_ ("Width"),
  .help = N_ ("The width of an exported plot; 16 cm unless given"),
  .type = GF_PARAM_NUMBER,
  .minimum = 1,
  .maximum = 150,
  .step = 0.5,
};

const GfParam gf_param_plot_height = {
  .id = "plot-height",
  .title = N_ ("Height"),
  .help = N_ ("The height of an exported plot; it suits the width unless given"),
  .type = GF_PARAM_NUMBER,
  .minimum = 1,
  .maximum = 150,
  .step = 0.5,
};

const GfParam gf_param_plot_resolution = {
  .id = "plot-resolution",
  .title = N_ ("Dots per inch"),
  .help = N_ ("The resolution of a plot exported as PNG or TIFF"),
  .type = GF_PARAM_INTEGER,
  .fallback = "300",
  .minimum = 50,
  .maximum = 1200,
  .step = 50,
};

const GfParam gf_param_plot_font_size = {
  .id = "plot-font-size",
  .title = N_ ("Font size"),
  .help = N_ ("The size of the text in an exported plot, in points"),
  .type = GF_PARAM_NUMBER,
  .minimum = 4,
  .maximum = 48,
  .step = 1,
};

const GfParam gf_param_plot_greyscale = {
  .id = "plot-greyscale",
  .title = N_ ("Greyscale"),
  .help = N_ ("Export plots without colour"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

const GfParam *const gf_plot_params[] = {
  &gf_param_plot_unit,
  &gf_param_plot_width,
  &gf_param_plot_height,
  &gf_param_plot_resolution,
  &gf_param_plot_font_size,
  &gf_param_plot_greyscale,
  NULL,
};

double
gf_plot_get_unit (const GfOptions *options)
{
  gboolean inches = g_str_equal (gf_options_get_text (options, &gf_param_plot_unit), "in");

  return inches ? POINTS_PER_INCH : POINTS_PER_INCH / CM_PER_INCH;
}

static double
get_width (const GfOptions *options)
{
  double width = gf_plot_get_unit (options) * gf_options_get_number (options, &gf_param_plot_width);

  return isnan (width) ? USUAL_WIDTH : width;
}

double
gf_plot_get_font_size (const GfPlot *plot, const GfOptions *options)
{
  double size = gf_options_get_number (options, &gf_param_plot_font_size);

  if (!isnan (size))
    return size;
  if (plot == NULL || gf_figure_get_plots (plot) == NULL)
    return USUAL_FONT_SIZE;
  size = floor (get_width (options) / gf_figure_get_n_columns (plot, options) / NARROWEST_PLOT);
  return CLAMP (size, LEAST_FONT_SIZE, USUAL_FONT_SIZE);
}

static GfPlotStyle
get_style (const GfPlot *plot, const GfOptions *options, double pixels)
{
  return (GfPlotStyle){
    .theme =
        gf_options_get_flag (options, &gf_param_plot_greyscale) ? GF_THEME_GREY : GF_THEME_LIGHT,
    .font = FONT,
    .em = gf_plot_get_font_size (plot, options),
    .pixels = pixels,
  };
}

void
gf_plot_get_size (GfPlot *plot, const GfOptions *options, double *width, double *height)
{
  GfPlotStyle style = get_style (plot, options, 1);

  *width = get_width (options);
  *height = gf_plot_get_unit (options) * gf_options_get_number (options, &gf_param_plot_height);
  if (isnan (*height))
    *height = gf_figure_suggest_height (plot, options, &style, *width);
}

static double
get_image_pixels (double width, double height)
{
  return MIN (IMAGE_PIXELS, sqrt (MOST_IMAGE_PIXELS / (width * height)));
}

void
gf_plot_paint (GfPlot *plot, cairo_t *cr, double width, double height, const GfOptions *options)
{
  GfPlotStyle style = get_style (plot, options, get_image_pixels (width, height));

  gf_figure_paint (plot, options, &style, cr, (GfBox){ 0, 0, width, height });
}

void
gf_plot_paint_thumbnail (GfPlot *plot, cairo_t *cr, double width, double height, double pixels,
                         GfTheme theme)
{
  GfPlotStyle style = { theme, FONT, MIN (height / THUMBNAIL_EMS, USUAL_FONT_SIZE), pixels,
                        .thumbnail = TRUE };

  gf_figure_paint (plot, NULL, &style, cr, (GfBox){ 0, 0, width, height });
}

/* On white, with a margin. */
static void
paint_sheet (GfPlot *plot, cairo_surface_t *surface, const GfOptions *options, double pixels)
{
  GfPlotStyle style = get_style (plot, options, pixels);
  double margin = MARGIN * style.em;
  cairo_t *cr = cairo_create (surface);
  double width, height;

  gf_plot_get_size (plot, options, &width, &height);
  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_paint (cr);
  /* PostScript has no transparency, for which Cairo would turn the drawing into an image. */
  if (cairo_surface_get_type (surface) == CAIRO_SURFACE_TYPE_PS)
    style.theme |= GF_THEME_OPAQUE;
  gf_figure_paint (plot, options, &style, cr,
                   (GfBox){ margin, margin, width - 2 * margin, height - 2 * margin });
  cairo_destroy (cr);
}

cairo_surface_t *
gf_plot_render (GfPlot *plot, const GfOptions *options, double pixels)
{
  cairo_surface_t *image;
  double width, height;

  gf_plot_get_size (plot, options, &width, &height);
  image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) MAX (round (width * pixels), 1),
                                      (int) MAX (round (height * pixels), 1));
  cairo_surface_set_device_scale (image, pixels, pixels);
  paint_sheet (plot, image, options, pixels);
  cairo_surface_flush (image);
  return image;
}

static cairo_status_t
append_bytes (void *array, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (array, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static GBytes *
finish (GByteArray *array, cairo_status_t status, GError **error)
{
  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes (array);
  g_set_error (error, GF_ERROR, GF_ERROR_WRITE, _ ("The plot could not be drawn: %s."),
               cairo_status_to_string (status));
  g_byte_array_unref (array);
  return NULL;
}

/* Cairo leaves out the pHYs chunk, without which a word processor cannot know the size. */
static void
insert_resolution (GByteArray *png, double dots_per_inch)
{
  const guint header_end = 33;
  guint32 dots_per_metre = GUINT32_TO_BE ((guint32) round (dots_per_inch * 100 / CM_PER_INCH));
  guint8 chunk[21] = { 0, 0, 0, 9, 'p', 'H', 'Y', 's', [16] = 1 };
  guint32 check;

  memcpy (chunk + 8, &dots_per_metre, sizeof dots_per_metre);
  memcpy (chunk + 12, &dots_per_metre, sizeof dots_per_metre);
  check = GUINT32_TO_BE ((guint32) crc32 (0, chunk + 4, 13));
  memcpy (chunk + 17, &check, sizeof check);

  g_byte_array_set_size (png, png->len + sizeof chunk);
  memmove (png->data + header_end + sizeof chunk, png->data + header_end,
           png->len - sizeof chunk - header_end);
  memcpy (png->data + header_end, chunk, sizeof chunk);
}

static cairo_surface_t *
render_for_file (GfPlot *plot, const GfOptions *options, GError **error)
{
  double pixels = gf_options_get_number (options, &gf_param_plot_resolution) / POINTS_PER_INCH;
  double width, height;

  gf_plot_get_size (plot, options, &width, &height);
  if (width * height * pixels * pixels > MOST_PIXELS || MAX (width, height) * pixels > LONGEST_SIDE)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                   _ ("An image of %s by %s pixels is too large. Lower the size or the resolution, "
                      "or export as PDF."),
                   gf_format_count (width * pixels).text, gf_format_count (height * pixels).text);
      return NULL;
    }
  return gf_plot_render (plot, options, pixels);
}

static GBytes *
write_tiff (GfPlot *plot, const GfOptions *options, GError **error)
{
  cairo_surface_t *image = render_for_file (plot, options, error);
  GBytes *tiff;

  if (image == NULL)
    return NULL;
  tiff = gf_tiff_encode (image, gf_options_get_number (options, &gf_param_plot_resolution),
                         gf_options_get_flag (options, &gf_param_plot_greyscale));
  cairo_surface_destroy (image);
  return tiff != NULL ? tiff : finish (g_byte_array_new (), CAIRO_STATUS_NO_MEMORY, error);
}

static GBytes *
write_png (GfPlot *plot, const GfOptions *options, GError **error)
{
  cairo_surface_t *image = render_for_file (plot, options, error);
  cairo_status_t status;
  GByteArray *array;

  if (image == NULL)
    return NULL;
  array = g_byte_array_new ();
  status = cairo_surface_write_to_png_stream (image, append_bytes, array);
  cairo_surface_destroy (image);
  if (status == CAIRO_STATUS_SUCCESS)
    insert_resolution (array, gf_options_get_number (options, &gf_param_plot_resolution));
  return finish (array, status, error);
}

typedef cairo_surface_t *(*CreateFunc) (cairo_write_func_t write, void *data, double width,
                                        double height);

/* Dense points that do not compress well are painted again, more coarsely. */
static GBytes *
write_vector (GfPlot *plot, const GfOptions *options, CreateFunc create, GError **error)
{
  GByteArray *array = g_byte_array_new ();
  cairo_status_t status = CAIRO_STATUS_SUCCESS;
  double width, height, pixels;
  guint last_size = 0;

  gf_plot_get_size (plot, options, &width, &height);
  pixels = get_image_pixels (width, height);
  for (int i = 0; i < 4; i++)
    {
      cairo_surface_t *surface =
          create (append_bytes, g_byte_array_set_size (array, 0), width, height);

      paint_sheet (plot, surface, options, pixels);
      cairo_surface_finish (surface);
      status = cairo_surface_status (surface);
      cairo_surface_destroy (surface);
      if (array->len <= MOST_VECTOR_BYTES || array->len == last_size)
        break;
      last_size = array->len;
      pixels *= 0.85 * sqrt ((double) MOST_VECTOR_BYTES / array->len);
    }
  return finish (array, status, error);
}

static cairo_surface_t *
create_svg (cairo_write_func_t write, void *data, double width, double height)
{
  cairo_surface_t *surface = cairo_svg_surface_create_for_stream (write, data, width, height);

  /* The default unit differs between versions of Cairo. */
  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PT);
  return surface;
}

static GBytes *
write_svg (GfPlot *plot, const GfOptions *options, GError **error)
{
  return write_vector (plot, options, create_svg, error);
}

static GBytes *
write_pdf (GfPlot *plot, const GfOptions *options, GError **error)
{
  return write_vector (plot, options, cairo_pdf_surface_create_for_stream, error);
}

static cairo_surface_t *
create_eps (cairo_write_func_t write, void *data, double width, double height)
{
  cairo_surface_t *surface = cairo_ps_surface_create_for_stream (write, data, width, height);

  cairo_ps_surface_set_eps (surface, TRUE);
  return surface;
}

static GBytes *
write_eps (GfPlot *plot, const GfOptions *options, GError **error)
{
  return write_vector (plot, options, create_eps, error);
}

const GfPlotFormat gf_plot_format_png = { "png", N_ ("PNG image"), "image/png", write_png, TRUE };
const GfPlotFormat gf_plot_format_tiff = { "tif", N_ ("TIFF image"), "image/tiff", write_tiff, TRUE,
                                           "tiff" };
const GfPlotFormat gf_plot_format_svg = { "svg", N_ ("SVG drawing"), "image/svg+xml", write_svg };
const GfPlotFormat gf_plot_format_pdf = { "pdf", N_ ("PDF document"), "application/pdf",
                                          write_pdf };
const GfPlotFormat gf_plot_format_eps = { "eps", N_ ("EPS drawing"), "image/x-eps", write_eps };

const GfPlotFormat *const gf_plot_formats[] = {
  &gf_plot_format_png, &gf_plot_format_tiff, &gf_plot_format_svg,
  &gf_plot_format_pdf, &gf_plot_format_eps,  NULL,
};

const GfPlotFormat *
gf_plot_format_for_path (const char *path, GError **error)
{
  const char *dot = strrchr (path, '.');
  g_autofree char *name = g_filename_display_basename (path);

  for (const GfPlotFormat *const *format = gf_plot_formats; dot != NULL && *format != NULL;
       format++)
    if (g_ascii_strcasecmp (dot + 1, (*format)->id) == 0
        || ((*format)->alias != NULL && g_ascii_strcasecmp (dot + 1, (*format)->alias) == 0))
      return *format;
  g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
               _ ("“%s” names no format for a plot. End it in .png, .tif, .svg, .pdf or .eps."),
               name);
  return NULL;
}
