/* .xlsx and .ods files are zip archives. An .xls file is one of Microsoft's compound files, and so
 * is an .xlsx file that has a password. */
#include "import/formats/gf-workbook-formats.h"

#include <glib/gi18n.h>

#define ZIP_FLAGS 6
#define ZIP_ENCRYPTED 1

static gboolean
recognise_zip (const guchar *start, gsize length)
{
  return length > ZIP_FLAGS && memcmp (start, "PK\3\4", 4) == 0;
}

static gboolean
recognise_workbook (const guchar *start, gsize length)
{
  return recognise_zip (start, length)
         || (length >= 8 && memcmp (start, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 8) == 0);
}

static GfTable *
read_container (GfReading *reading, GsfInfile *container, gboolean zip, GError **error)
{
  g_auto (GfWorkbook) book = { NULL };
  GError *cause = NULL;
  GfTable *table;

  gf_workbook_init (&book, reading);
  table = zip ? gf_xlsx_read (&book, container, &cause) : gf_xls_read (&book, container, &cause);
  if (zip && table == NULL && cause == NULL)
    table = gf_ods_read (&book, container, &cause);

  if (cause != NULL)
    g_propagate_error (error, cause);
  else if (table == NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_READ,
                 _ ("“%s” is an archive or a document, but not an .xlsx, .xls or .ods workbook. If "
                    "it holds a table, unpack it first or save it in one of those formats."),
                 gf_source_get_name (reading->source));
  return table;
}

static GfTable *
read_workbook (GfReading *reading, GError **error)
{
  g_autoptr (GBytes) bytes = gf_source_dup_bytes (reading->source, reading->progress, error);
  g_autoptr (GObject) input = NULL;
  g_autoptr (GObject) container = NULL;
  g_autoptr (GError) cause = NULL;
  const guchar *start;
  gsize size;
  gboolean zip;

  if (bytes == NULL)
    return NULL;

  start = g_bytes_get_data (bytes, &size);
  zip = recognise_zip (start, size);
  if (zip && (start[ZIP_FLAGS] & ZIP_ENCRYPTED) != 0)
    {
      gf_reading_refuse_password (reading, error);
      return NULL;
    }

  input = G_OBJECT (gsf_input_memory_new (start, (gsf_off_t) size, FALSE));
  container = G_OBJECT (zip ? gsf_infile_zip_new (GSF_INPUT (input), &cause)
                            : gsf_infile_msole_new (GSF_INPUT (input), &cause));
  if (container != NULL)
    return read_container (reading, GSF_INFILE (container), zip, error);

  gf_reading_refuse_damaged (reading, cause != NULL ? cause->message : "libgsf", error);
  return NULL;
}

const GfFormat gf_import_workbook = {
  .id = "workbook",
  .title = N_ ("Excel or OpenDocument workbook"),
  .suffixes = (const char *const[]){ "xlsx", "xlsm", "xls", "ods", NULL },
  .recognise = recognise_workbook,
  .read = read_workbook,
};
