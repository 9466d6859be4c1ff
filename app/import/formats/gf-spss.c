#include "import/formats/gf-stats-file.h"

#include <glib/gi18n.h>

#define FROM_1582 (-141428) /* 14 October. */
#define DATES "(DATETIME|[AEJS]?DATE|MOYR|QYR|WKYR|YMDHMS)"

static const GfDateFormat dates[] = {
  { DATES, GF_DAY, FROM_1582 },
  { "[DM]?TIME", GF_DAY, FROM_1582, .time = TRUE },
  { NULL },
};

static const GfDateFormat first_dates[] = { { DATES, GF_DAY, FROM_1582 }, { NULL } };

static gboolean
is_encrypted (const guchar *start, gsize length)
{
  return gf_has_signature (start, length, 8, "ENCRYPTEDSAV");
}

static gboolean
recognise_spss (const guchar *start, gsize length)
{
  return gf_has_signature (start, length, 0, "$FL2") || gf_has_signature (start, length, 0, "$FL3")
         || is_encrypted (start, length);
}

static GfTable *
read_spss (GfReading *reading, GError **error)
{
  static const GfStatsFormat format = { readstat_parse_sav, dates, first_dates };
  guchar start[GF_SIGNATURE_BYTES];
  gsize length = MIN (sizeof start, gf_source_get_size (reading->source));

  if (!gf_source_read (reading->source, 0, start, length, error)
      || (is_encrypted (start, length) && !gf_reading_refuse_password (reading, error)))
    return NULL;
  return gf_stats_file_read (reading, NULL, &format, error);
}

const GfFormat gf_import_spss = {
  .id = "spss",
  .title = N_ ("SPSS data"),
  .suffixes = (const char *const[]){ "sav", "zsav", NULL },
  .typed = TRUE,
  .recognise = recognise_spss,
  .read = read_spss,
};

/* A portable file is text: a banner, the table of its characters, and then its signature. */
static gboolean
recognise_portable (const guchar *start, gsize length)
{
  return memmem (start, length, "0123456789ABCDEFGHIJ", 20) != NULL
         && memmem (start, length, "SPSSPORT", 8) != NULL;
}

static GfTable *
read_portable (GfReading *reading, GError **error)
{
  static const GfStatsFormat format = { readstat_parse_por, dates, first_dates };

  return gf_stats_file_read (reading, NULL, &format, error);
}

const GfFormat gf_import_spss_portable = {
  .id = "spss-portable",
  .title = N_ ("SPSS portable file"),
  .suffixes = (const char *const[]){ "por", NULL },
  .typed = TRUE,
  .recognise = recognise_portable,
  .read = read_portable,
};
