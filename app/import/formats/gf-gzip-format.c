#include "base/gf-spool.h"
#include "import/text/gf-text-table.h"

#include <glib/gi18n.h>

#define PIECE ((gsize) 256 << 10)

/* An archive that has given this much is looked at before any more of it is unpacked. */
#define TRIAL_BYTES (16 * GF_PREVIEW_BYTES)

typedef struct
{
  GfReading *reading;
  GConverter *inflater;
  gsize offset, start, end; /* In the source, and of what is left in the input. */
  gboolean between;         /* A member has ended, and no other has begun. */
  char input[PIECE], output[PIECE];
} Stream;

static gboolean
recognise_gzip (const guchar *start, gsize length)
{
  return length >= 3 && memcmp (start, "\x1f\x8b\x08", 3) == 0;
}

/* Unpacks the next piece, which may be empty. Members that follow each other are one text, and
 * zeros after one are padding, such as tapes and block devices add. */
static gboolean
inflate_piece (Stream *stream, gsize *length, gboolean *finished, GError **error)
{
  GfReading *reading = stream->reading;
  gsize size = gf_source_get_size (reading->source), n_read;
  g_autoptr (GError) cause = NULL;
  GConverterResult result;

  if (stream->start == stream->end)
    {
      stream->start = 0;
      stream->end = MIN (PIECE, size - stream->offset);
      if (!gf_source_read (reading->source, stream->offset, stream->input, stream->end, error))
        return FALSE;
      stream->offset += stream->end;
      gf_progress_set_fraction (reading->progress, (double) stream->offset / (double) size);
    }

  while (stream->between && stream->start < stream->end && stream->input[stream->start] == '\0')
    stream->start++;
  if (stream->between && stream->start == stream->end)
    {
      *length = 0;
      *finished = stream->offset == size;
      return TRUE;
    }

  result = g_converter_convert (stream->inflater, stream->input + stream->start,
                                stream->end - stream->start, stream->output, PIECE,
                                G_CONVERTER_NO_FLAGS, &n_read, length, &cause);
  if (result == G_CONVERTER_ERROR)
    return gf_reading_refuse_damaged (reading, cause->message, error);

  stream->start += n_read;
  stream->between = result == G_CONVERTER_FINISHED;
  *finished = stream->between && stream->start == stream->end && stream->offset == size;
  if (stream->between)
    g_converter_reset (stream->inflater);
  return TRUE;
}

/* About the first @most bytes of the text; @finished says whether that is all. */
static GfSource *
unpack (GfReading *reading, gsize most, gboolean *finished, GError **error)
{
  g_autoptr (GZlibDecompressor) inflater = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GfSpool) spool = gf_spool_new ();
  g_autofree Stream *stream = g_new0 (Stream, 1);
  gsize length;

  stream->reading = reading;
  stream->inflater = G_CONVERTER (inflater);
  for (*finished = FALSE; !*finished && gf_spool_get_size (spool) < most;)
    if (!inflate_piece (stream, &length, finished, error)
        || !gf_reading_check_unpacked (reading, gf_spool_get_size (spool) + length, error)
        || !gf_spool_write (spool, stream->output, length, error))
      return NULL;
  return gf_spool_finish (spool, reading->source, error);
}

/* Whether the beginning of the text is that of a table. */
static gboolean
try_beginning (const GfReading *reading, GfSource *text, GError **error)
{
  g_autoptr (GfTable) table =
      gf_import_preview (text, reading->options, NULL, reading->progress, error);

  return table != NULL;
}

static GfTable *
read_gzip (GfReading *reading, GError **error)
{
  gboolean finished;
  g_autoptr (GfSource) text = unpack (reading, TRIAL_BYTES, &finished, error);
  guchar start[GF_SIGNATURE_BYTES];
  gsize length = text != NULL ? MIN (sizeof start, gf_source_get_size (text)) : 0;

  if (text == NULL || !gf_source_read (text, 0, start, length, error))
    return NULL;
  if (gf_import_recognise (start, length) != &gf_import_text)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_READ,
                   _ ("“%s” holds something other than a text table. Unpack it first."),
                   gf_source_get_name (reading->source));
      return NULL;
    }

  if (!finished && !reading->preview)
    {
      if (!try_beginning (reading, text, error))
        return NULL;
      g_clear_pointer (&text, gf_source_unref);
      text = unpack (reading, G_MAXSIZE, &finished, error);
    }
  return text != NULL ? gf_text_table_read (reading, text, GF_CHUNK_SIZE, error) : NULL;
}

const GfFormat gf_import_gzip = {
  .id = "gzip",
  .title = N_ ("Compressed text table"),
  .suffixes = (const char *const[]){ "gz", NULL },
  .recognise = recognise_gzip,
  .read = read_gzip,
};
