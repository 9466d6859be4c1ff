#include "plot/gf-tiff.h"

#include <gio/gio.h>
#include <stdio.h>
#include <tiffio.h>

/* libtiff writes to a GMemoryOutputStream through these. */

static tmsize_t
read_nothing (thandle_t stream, void *buffer, tmsize_t size)
{
  return 0;
}

static tmsize_t
write_stream (thandle_t stream, void *buffer, tmsize_t size)
{
  return g_output_stream_write (stream, buffer, size, NULL, NULL);
}

static toff_t
seek_stream (thandle_t stream, toff_t offset, int whence)
{
  GSeekType type = whence == SEEK_SET ? G_SEEK_SET : whence == SEEK_CUR ? G_SEEK_CUR : G_SEEK_END;

  if (!g_seekable_seek (stream, (goffset) offset, type, NULL, NULL))
    return (toff_t) -1;
  return g_seekable_tell (stream);
}

static int
close_stream (thandle_t stream)
{
  return g_output_stream_close (stream, NULL, NULL) ? 0 : -1;
}

static toff_t
get_size (thandle_t stream)
{
  return g_memory_output_stream_get_data_size (stream);
}

static gboolean
write_rows (TIFF *tiff, cairo_surface_t *image, gsize n_channels)
{
  gsize width = cairo_image_surface_get_width (image);
  const guint8 *row = cairo_image_surface_get_data (image);
  g_autofree guint8 *samples = g_malloc (width * n_channels);

  for (int y = 0; y < cairo_image_surface_get_height (image); y++)
    {
      for (gsize x = 0; x < width; x++)
        for (gsize channel = 0; channel < n_channels; channel++)
          samples[x * n_channels + channel] =
              (guint8) (((const guint32 *) row)[x] >> (16 - 8 * channel));
      if (TIFFWriteScanline (tiff, samples, y, 0) < 0)
        return FALSE;
      row += cairo_image_surface_get_stride (image);
    }
  return TIFFFlush (tiff);
}

GBytes *
gf_tiff_encode (cairo_surface_t *image, double dots_per_inch, gboolean grey)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  gboolean written;
  TIFF *tiff;

  if (cairo_surface_status (image) != CAIRO_STATUS_SUCCESS
      || (tiff = TIFFClientOpen ("plot", "wm", stream, read_nothing, write_stream, seek_stream,
                                 close_stream, get_size, NULL, NULL))
             == NULL)
    return NULL;
  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, cairo_image_surface_get_width (image));
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, cairo_image_surface_get_height (image));
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, 8);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, grey ? 1 : 3);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
  TIFFSetField (tiff, TIFFTAG_ROWSPERSTRIP, 64);
  TIFFSetField (tiff, TIFFTAG_XRESOLUTION, dots_per_inch);
  TIFFSetField (tiff, TIFFTAG_YRESOLUTION, dots_per_inch);
  TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  written = write_rows (tiff, image, grey ? 1 : 3);
  TIFFClose (tiff);
  return written ? g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream)) : NULL;
}
