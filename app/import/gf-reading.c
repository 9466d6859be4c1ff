#include "import/gf-reading.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"

#include <glib/gi18n.h>

gboolean
gf_reading_has_first_rules (const GfReading *self)
{
  return g_strcmp0 (gf_options_lookup (self->options, GF_IMPORT_RULES), GF_IMPORT_FIRST_RULES) == 0;
}

void
gf_reading_set_used (GfReading *self, const GfParam *param, const char *value)
{
  g_autoptr (GfOptions) old = self->info->settings;

  self->info->settings = gf_options_with (old, param->id, value);
}

GfFinding *
gf_reading_report (GfReading *self, GfFinding *finding)
{
  g_ptr_array_add (self->findings, finding);
  return finding;
}

gboolean
gf_reading_refuse_empty (const GfReading *self, GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_READ, _ ("“%s” is empty: it has no rows of data."),
               gf_source_get_name (self->source));
  return FALSE;
}

gboolean
gf_reading_refuse_damaged (const GfReading *self, const char *cause, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (cause, -1);

  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               /* Translators: a file's name, then a technical reason. */
               _ ("“%s” is damaged or incomplete (%s). Save it again from the program that made "
                  "it."),
               gf_source_get_name (self->source), g_strstrip (valid));
  return FALSE;
}

gboolean
gf_reading_refuse_long_cell (const GfReading *self, gsize line, GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
               /* Translators: a line number, and a file. */
               _ ("Line %s of “%s” has a cell of more than 1 MiB, which is Goodfit’s limit."),
               gf_format_fixed ((double) line, 0).text, gf_source_get_name (self->source));
  return FALSE;
}

gboolean
gf_reading_refuse_encoding (const GfReading *self, GError **error)
{
  const char *encoding = gf_options_get_text (self->options, &gf_param_encoding);

  g_set_error (error, GF_ERROR, GF_ERROR_ENCODING,
               /* Translators: a file's name, then the name of a text encoding. */
               _ ("“%s” is not %s text. If it is a table, choose the encoding that it was saved "
                  "in, such as WINDOWS-1252 or UTF-16, in the import settings (--encoding)."),
               gf_source_get_name (self->source), encoding != NULL ? encoding : "UTF-8");
  return FALSE;
}

gboolean
gf_reading_refuse_password (const GfReading *self, GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_READ,
               _ ("“%s” is protected by a password. Open it in the program that made it, and save "
                  "a copy without the password."),
               gf_source_get_name (self->source));
  return FALSE;
}

gboolean
gf_reading_check_shape (const GfReading *self, gsize n_rows, gsize n_columns, GError **error)
{
  const char *name = gf_source_get_name (self->source);

  if (n_rows > GF_MAX_ROWS)
    g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                 /* Translators: a file, and a number. */
                 _ ("“%s” has more than %s million rows, which is Goodfit’s limit. Open a part of "
                    "it."),
                 name, gf_format_count (GF_MAX_ROWS / 1e6).text);
  else if (n_columns > GF_MAX_COLUMNS)
    g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                 /* Translators: a file, and a number. */
                 _ ("“%s” has more than %s columns, which is Goodfit’s limit. Open a copy with "
                    "only the columns that you need."),
                 name, gf_format_count (GF_MAX_COLUMNS).text);
  return n_rows <= GF_MAX_ROWS && n_columns <= GF_MAX_COLUMNS;
}

gboolean
gf_reading_check_unpacked (const GfReading *self, guint64 size, GError **error)
{
  if (size <= GF_MAX_UNPACKED_BYTES)
    return gf_progress_check (self->progress, error);

  g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
               /* Translators: a file, and a number. */
               _ ("“%s” unpacks to more than %s GiB, which is Goodfit’s limit."),
               gf_source_get_name (self->source),
               gf_format_count (GF_MAX_UNPACKED_BYTES >> 30).text);
  return FALSE;
}
