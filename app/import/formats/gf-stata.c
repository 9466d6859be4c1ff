#include "import/formats/gf-stats-file.h"

#include <glib/gi18n.h>

#define MILLISECONDS (1000 * GF_DAY)
#define TIME_ALONE "[^CcYyJjNnDdWwq]+$"

/* Letters after %tc say which parts are shown. %tC differs from it in counting leap seconds. */
static const GfDateFormat dates[] = {
  { "%-?t?d", 1, GF_FROM_1960 },
  { "%-?tc" TIME_ALONE, MILLISECONDS, GF_FROM_1960, .time = TRUE },
  { "%-?tC" TIME_ALONE, MILLISECONDS, GF_FROM_1960, .time = TRUE, .leap_seconds = TRUE },
  { "%-?tc", MILLISECONDS, GF_FROM_1960 },
  { "%-?tC", MILLISECONDS, GF_FROM_1960, .leap_seconds = TRUE },
  { NULL },
};

static const GfDateFormat first_dates[] = {
  { "%(-?t)?d", 1, GF_FROM_1960 },
  { "%-?t[cC]", MILLISECONDS, GF_FROM_1960 },
  { NULL },
};

/* Up to Stata 12, a file begins with its version, its byte order and a 1. */
static gboolean
recognise_stata (const guchar *start, gsize length)
{
  return gf_has_signature (start, length, 0, "<stata_dta>")
         || (length > 4 && start[0] >= 104 && start[0] <= 115 && (start[1] == 1 || start[1] == 2)
             && start[2] == 1);
}

static GfTable *
read_stata (GfReading *reading, GError **error)
{
  static const GfStatsFormat format = { readstat_parse_dta, dates, first_dates };

  return gf_stats_file_read (reading, NULL, &format, error);
}

const GfFormat gf_import_stata = {
  .id = "stata",
  .title = N_ ("Stata data"),
  .suffixes = (const char *const[]){ "dta", NULL },
  .typed = TRUE,
  .recognise = recognise_stata,
  .read = read_stata,
};
