#include "import/cells/gf-meaning.h"
#include "import/cells/gf-tidy.h"
#include "import/gf-reading.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <math.h>

/* Text comes last, since it takes nearly anything. */
const GfFormat *const gf_import_formats[] = {
  &gf_import_workbook, &gf_import_spss, &gf_import_spss_portable,
  &gf_import_stata,    &gf_import_sas,  &gf_import_sas_transport,
  &gf_import_gzip,     &gf_import_text, NULL,
};

void
gf_import_info_clear (GfImportInfo *self)
{
  self->format = NULL;
  g_clear_pointer (&self->settings, gf_options_unref);
  g_clear_pointer (&self->sheets, g_strfreev);
}

static gboolean
check_options (const GfOptions *options, GError **error)
{
  for (const GfParam *const *param = gf_import_params; *param != NULL; param++)
    {
      const char *value = gf_options_lookup (options, (*param)->id);

      if (value != NULL && !gf_param_check (*param, value, error))
        return FALSE;
    }
  return gf_choices_check (options, error);
}

const GfFormat *
gf_import_recognise (const guchar *start, gsize length)
{
  const GfFormat *const *format = gf_import_formats;

  while (*format != NULL && !(*format)->recognise (start, length))
    format++;
  return *format;
}

static const GfFormat *
find_format (const GfSource *source, GError **error)
{
  guchar start[GF_SIGNATURE_BYTES];
  const GfFormat *format;
  gsize length = MIN (sizeof start, gf_source_get_size (source));

  if (!gf_source_read (source, 0, start, length, error))
    return NULL;
  if ((format = gf_import_recognise (start, length)) != NULL)
    return format;

  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               _ ("“%s” is a binary file, not a table that Goodfit can read. Save the data as CSV "
                  "text, as an .xlsx or .ods workbook, or as an SPSS, Stata or SAS file."),
               gf_source_get_name (source));
  return NULL;
}

/* “Data [2]” is the second table of the sheet “Data”, and no sheet's own name has brackets. */
static GfOptions *
take_table_number (const GfOptions *options, guint *table)
{
  const char *sheet = gf_options_lookup (options, gf_param_sheet.id);
  const char *bracket = sheet != NULL ? g_strrstr (sheet, " [") : NULL;
  g_autofree char *name = NULL;
  guint64 number;
  char *end;

  if (bracket == NULL || (number = g_ascii_strtoull (bracket + 2, &end, 10)) == 0
      || number > G_MAXINT || !g_str_equal (end, "]"))
    return NULL;
  *table = (guint) number - 1;
  name = g_strndup (sheet, bracket - sheet);
  return gf_options_with (options, gf_param_sheet.id, name);
}

static GfTable *
read_source (GfSource *source, const GfOptions *options, gboolean preview, GfImportInfo *info,
             GfProgress *progress, GError **error)
{
  g_auto (GfImportInfo) unwanted = { NULL };
  g_autoptr (GPtrArray) findings = gf_findings_new ();
  GfReading reading = {
    source, options, preview, progress, info != NULL ? info : &unwanted, findings,
  };
  g_autoptr (GfOptions) of_sheet = take_table_number (options, &reading.table);

  reading.options = of_sheet != NULL ? of_sheet : options;
  *reading.info = (GfImportInfo){ NULL };
  if (!check_options (options, error)
      || (reading.info->format = find_format (source, error)) == NULL)
    return NULL;
  return reading.info->format->read (&reading, error);
}

GfTable *
gf_import_read (GfSource *source, const GfOptions *options, GfImportInfo *info,
                GfProgress *progress, GError **error)
{
  return read_source (source, options, FALSE, info, progress, error);
}

GfTable *
gf_import_preview (GfSource *source, const GfOptions *options, GfImportInfo *info,
                   GfProgress *progress, GError **error)
{
  return read_source (source, options, TRUE, info, progress, error);
}

double
gf_import_parse_cell (const char *text, GfColumnType type)
{
  g_autofree char *tidy = g_utf8_make_valid (text, -1);
  GfMeaning meaning;

  gf_tidy_spaces (tidy);
  meaning = gf_meaning_of (tidy);
  if (meaning.kind != (type == GF_COLUMN_DATE ? GF_KIND_DATE : GF_KIND_NUMBER)
      || (type == GF_COLUMN_DATE && fabs (meaning.readings[0] - meaning.readings[1]) > 0))
    return NAN;
  return gf_meaning_get_value (&meaning,
                               *nl_langinfo (RADIXCHAR) == ',' ? GF_WAY_COMMA : GF_WAY_POINT);
}
