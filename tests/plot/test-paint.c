#include "gf-samples.h"
#include "gf-test.h"
#include "plot/gf-pick.h"
#include "plot/gf-plot-export.h"

#include <glib/gstdio.h>
#include <math.h>
#include <tiffio.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define WIDTH 500
#define HEIGHT 320

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)

static const GfPlotStyle screen = { .font = "Sans", .em = 12, .pixels = 1, .on_screen = TRUE };

static cairo_surface_t *
paint (const GfLayout *layout, const GfRowSet *selected)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (image);

  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_paint (cr);
  gf_layout_paint (layout, cr, selected);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
  cairo_surface_flush (image);
  return image;
}

static GfRgb
get_pixel (cairo_surface_t *image, double x, double y)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (image);
  guint32 pixel = pixels[(int) y * cairo_image_surface_get_width (image) + (int) x];

  return (GfRgb){ (pixel >> 16 & 0xff) / 255.0, (pixel >> 8 & 0xff) / 255.0,
                  (pixel & 0xff) / 255.0 };
}

static GfRgb
get_pixel_at (cairo_surface_t *image, const GfLayout *layout, double x, double y)
{
  const GfFrame *frame = gf_layout_find_frame (layout, 0, 0);

  return get_pixel (image, gf_ruler_place (&frame->rulers[GF_X], x),
                    gf_ruler_place (&frame->rulers[GF_Y], y));
}

static GfOptions *
new_options (const char *const *pairs)
{
  GfOptions *options = NULL;

  for (; *pairs != NULL; pairs += 2)
    {
      g_autoptr (GfOptions) old = options;

      options = gf_options_with (old, pairs[0], pairs[1]);
    }
  return options;
}

/* Left to itself, Cairo draws this line the opposite way. */
static void
test_far_line (void)
{
  g_autoptr (GfPlot) plot = gf_plot_new ("far", NULL, NULL);
  g_autoptr (GfLayout) layout = NULL;
  g_autoptr (cairo_surface_t) image = NULL;

  gf_plot_set_axis (plot, GF_X, &(GfAxis){ .from = -1, .to = 1, .fixed = TRUE });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ .from = -1, .to = 1, .fixed = TRUE });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_INK, NULL, 2, (double[]){ 0, 1e7 },
                                (double[]){ 0, 5e6 } });
  layout = gf_layout_new (plot, &screen, WIDTH, HEIGHT);
  image = paint (layout, NULL);
  g_assert_cmpfloat (get_pixel_at (image, layout, 0.8, 0.4).red, <, 0.5);
  g_assert_cmpfloat (get_pixel_at (image, layout, 0.8, 0.8).red, >, 0.9);
  g_assert_cmpfloat (get_pixel_at (image, layout, -0.8, -0.4).red, >, 0.9);
}

static void
test_million_points (void)
{
  const gsize n = 1000000;
  g_autoptr (GfPlot) plot = gf_sample_cloud_new (n, 3);
  g_autoptr (GfLayout) layout = gf_layout_new (plot, &screen, WIDTH, HEIGHT);
  GfPick outlier = gf_pick_next (layout, &(GfPick){ 0 }, GF_Y, FALSE);
  g_autoptr (GfRowSet) selected = gf_row_set_new ();
  g_autoptr (cairo_surface_t) plain = paint (layout, NULL), marked = NULL;
  g_autoptr (GBytes) svg = gf_plot_format_svg.write (plot, NULL, NULL);
  g_autoptr (GBytes) pdf = gf_plot_format_pdf.write (plot, NULL, NULL);

  g_assert_cmpuint (outlier.row, ==, n - 1);
  g_assert_cmpfloat (get_pixel (plain, outlier.x, outlier.y).red, <, 0.5);
  g_assert_cmpfloat (get_pixel (plain, outlier.x + 1, outlier.y + 1).red, <, 0.5);

  gf_row_set_add (selected, outlier.row);
  marked = paint (layout, selected);
  g_assert_cmpfloat (get_pixel (marked, outlier.x, outlier.y).blue, ==,
                     gf_palette_get (GF_COLOUR_SELECTED, GF_THEME_LIGHT).blue);

  g_assert_cmpuint (g_bytes_get_size (svg), <, 1000000);
  g_assert_cmpuint (g_bytes_get_size (pdf), <, 1000000);
}

static void
test_every_sample (void)
{
  g_autoptr (GPtrArray) plots = gf_samples_new ();
  g_autoptr (GfOptions) grey = new_options ((const char *[]){ "plot-greyscale", "true", NULL });

  for (guint i = 0; i < plots->len; i++)
    {
      g_autoptr (GBytes) svg = gf_plot_format_svg.write (plots->pdata[i], NULL, NULL);
      g_autoptr (GBytes) pdf = gf_plot_format_pdf.write (plots->pdata[i], NULL, NULL);
      g_autoptr (cairo_surface_t) image = gf_plot_render (plots->pdata[i], grey, 0.5);
      int n_inked = 0;

      g_assert_cmpmem (g_bytes_get_data (svg, NULL), 5, "<?xml", 5);
      g_assert_cmpmem (g_bytes_get_data (pdf, NULL), 5, "%PDF-", 5);
      for (int y = 0; y < cairo_image_surface_get_height (image); y++)
        for (int x = 0; x < cairo_image_surface_get_width (image); x++)
          {
            GfRgb rgb = get_pixel (image, x, y);

            g_assert_true (rgb.red == rgb.green && rgb.green == rgb.blue);
            n_inked += rgb.red < 0.7;
          }
      g_assert_cmpint (n_inked, >, 100);
    }
}

static cairo_status_t
read_stream (void *stream, unsigned char *data, unsigned int length)
{
  return g_input_stream_read (stream, data, length, NULL, NULL) == length ? CAIRO_STATUS_SUCCESS
                                                                          : CAIRO_STATUS_READ_ERROR;
}

static void
test_png_size (void)
{
  /* 100 dots to the inch are 3,937 to the metre; the check sum is Python's zlib.crc32. */
  static const char chunk[] = "pHYs\0\0\x0f\x61\0\0\x0f\x61\x01\xa8\x3f\xa7\x69";
  g_autoptr (GfPlot) plot = gf_sample_cloud_new (20, 0);
  g_autoptr (GfOptions) options = new_options ((const char *[]){
      "plot-unit", "in", "plot-width", "4", "plot-height", "2.5", "plot-resolution", "100", NULL });
  g_autoptr (GBytes) png = gf_plot_format_png.write (plot, options, NULL);
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (png);
  g_autoptr (cairo_surface_t) image =
      cairo_image_surface_create_from_png_stream (read_stream, stream);

  g_assert_cmpint (cairo_image_surface_get_width (image), ==, 400);
  g_assert_cmpint (cairo_image_surface_get_height (image), ==, 250);
  g_assert_nonnull (memmem (g_bytes_get_data (png, NULL), 100, chunk, sizeof chunk - 1));
}

/* A line that is added after a point does not cover it. */
static void
test_points_over_curves (void)
{
  g_autoptr (GfPlot) plot = gf_plot_new ("over", NULL, NULL);
  g_autoptr (GBytes) middle = g_bytes_new (&(double){ 0.5 }, sizeof (double));
  g_autoptr (GfLayout) layout = NULL;
  g_autoptr (cairo_surface_t) image = NULL;
  GfRgb rgb;

  gf_plot_add_points (plot, &(GfPoints){ { middle }, { middle }, .colour = GF_COLOUR_WARNING });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, GF_COLOUR_ACCENT, NULL, 2, (double[]){ 0, 1 },
                                (double[]){ 0, 1 }, .look = GF_LOOK_STRONG });
  layout = gf_layout_new (plot, &screen, WIDTH, HEIGHT);
  image = paint (layout, NULL);
  rgb = get_pixel_at (image, layout, 0.5, 0.5);
  g_assert_cmpfloat (rgb.red, >, rgb.blue);
}

static void
test_tiff (void)
{
  g_autoptr (GfPlot) plot = gf_sample_mosaic_new ();
  g_autoptr (GfOptions) options = new_options ((const char *[]){
      "plot-unit", "in", "plot-width", "4", "plot-height", "2.5", "plot-resolution", "100", NULL });
  g_autoptr (GBytes) bytes = gf_plot_format_tiff.write (plot, options, NULL);
  g_autoptr (cairo_surface_t) image = gf_plot_render (plot, options, 100 / 72.0);
  g_autofree guint32 *pixels = g_new (guint32, (gsize) 400 * 250);
  g_autofree char *path = NULL;
  float resolution;
  TIFF *tiff;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_file_set_contents (path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes),
                       NULL);
  tiff = TIFFOpen (path, "r");
  g_assert_true (TIFFGetField (tiff, TIFFTAG_XRESOLUTION, &resolution) && resolution == 100);
  g_assert_true (TIFFReadRGBAImageOriented (tiff, 400, 250, pixels, ORIENTATION_TOPLEFT, TRUE));
  for (int y = 0; y < 250; y++)
    for (int x = 0; x < 400; x++)
      g_assert_true (TIFFGetR (pixels[y * 400 + x]) / 255.0 == get_pixel (image, x, y).red
                     && TIFFGetB (pixels[y * 400 + x]) / 255.0 == get_pixel (image, x, y).blue);
  TIFFClose (tiff);
  g_unlink (path);
}

/* Cairo 1.16 leaks a little for each font that it embeds in PostScript. */
static GBytes *
write_eps (GfPlot *plot)
{
  GBytes *eps;

#ifdef __SANITIZE_ADDRESS__
  __lsan_disable ();
#endif
  eps = gf_plot_format_eps.write (plot, NULL, NULL);
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable ();
#endif
  return eps;
}

/* Cairo names each part that it had to turn into an image. */
static void
test_eps_is_drawn (void)
{
  g_autoptr (GPtrArray) plots = gf_samples_new ();

  for (guint i = 0; i < plots->len; i++)
    {
      g_autoptr (GBytes) eps = write_eps (plots->pdata[i]);

      g_assert_cmpmem (g_bytes_get_data (eps, NULL), 23, "%!PS-Adobe-3.0 EPSF-3.0", 23);
      g_assert_null (memmem (g_bytes_get_data (eps, NULL), g_bytes_get_size (eps), "Fallback", 8));
    }
}

static void
test_thumbnail (void)
{
  g_autoptr (GfPlot) plot = gf_sample_mosaic_new ();
  g_autoptr (cairo_surface_t) image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 60, 30);
  cairo_t *cr = cairo_create (image);

  gf_plot_paint_thumbnail (plot, cr, 60, 30, 1, GF_THEME_LIGHT);
  cairo_destroy (cr);
  /* The tiles fill it: blue at the foot and orange at the top. */
  g_assert_cmpfloat (get_pixel (image, 52, 24).blue, >, get_pixel (image, 52, 24).red + 0.3);
  g_assert_cmpfloat (get_pixel (image, 7, 7).red, >, get_pixel (image, 7, 7).blue + 0.3);
}

static void
test_refusals (void)
{
  g_autoptr (GfPlot) plot = gf_sample_cloud_new (20, 0);
  g_autoptr (GfOptions) huge =
      new_options ((const char *[]){ "plot-width", "150", "plot-resolution", "1200", NULL });
  g_autoptr (GError) too_large = NULL, unknown = NULL;

  g_assert_null (gf_plot_format_png.write (plot, huge, &too_large));
  g_assert_error (too_large, GF_ERROR, GF_ERROR_LIMIT);
  g_assert_true (gf_plot_format_for_path ("a.b/Plot.SVG", NULL) == &gf_plot_format_svg);
  g_assert_null (gf_plot_format_for_path ("a.png/plot.jpg", &unknown));
  g_assert_error (unknown, GF_ERROR, GF_ERROR_USAGE);
}

/* As WCAG 2.1 defines them. */
static double
get_luminance (GfRgb rgb)
{
  const double channels[] = { rgb.red, rgb.green, rgb.blue },
               weights[] = { 0.2126, 0.7152, 0.0722 };
  double sum = 0;

  for (int i = 0; i < 3; i++)
    sum +=
        weights[i]
        * (channels[i] <= 0.04045 ? channels[i] / 12.92 : pow ((channels[i] + 0.055) / 1.055, 2.4));
  return sum;
}

static double
get_contrast (GfRgb a, GfRgb b)
{
  double ratio = (get_luminance (a) + 0.05) / (get_luminance (b) + 0.05);

  return MAX (ratio, 1 / ratio);
}

static void
test_contrast (void)
{
  for (guint theme = 0; theme <= (GF_THEME_DARK | GF_THEME_CONTRAST); theme++)
    for (guint i = 0; i < GF_N_SERIES; i++)
      {
        GfRgb rgb = gf_palette_get (gf_colour_series (i), theme);

        g_assert_cmpfloat (get_contrast (rgb, gf_palette_get_paper (theme)), >=, 3);
        g_assert_cmpfloat (get_contrast (rgb, gf_palette_get_text_on (rgb)), >=, 3.5);
      }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/paint/far-line", test_far_line);
  g_test_add_func ("/paint/million-points", test_million_points);
  g_test_add_func ("/paint/every-sample", test_every_sample);
  g_test_add_func ("/paint/png-size", test_png_size);
  g_test_add_func ("/paint/points-over-curves", test_points_over_curves);
  g_test_add_func ("/paint/tiff", test_tiff);
  g_test_add_func ("/paint/eps-is-drawn", test_eps_is_drawn);
  g_test_add_func ("/paint/thumbnail", test_thumbnail);
  g_test_add_func ("/paint/refusals", test_refusals);
  g_test_add_func ("/paint/contrast", test_contrast);
  return g_test_run ();
}
