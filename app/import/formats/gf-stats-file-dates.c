#include "import/formats/gf-stats-file.h"

/* Times that are all this many days long have dates in them, which their format hides. */
#define LONGEST_TIME 3650

const GfDateFormat *
gf_date_format_find (const GfDateFormat *dates, const char *format)
{
  for (; format != NULL && dates->pattern != NULL; dates++)
    if (g_regex_match_simple (dates->pattern, format, G_REGEX_ANCHORED | G_REGEX_RAW, 0))
      return dates;
  return NULL;
}

/* Days from 1970 on a clock that counts leap seconds, as days on one that does not. */
static double
remove_leap_seconds (double days)
{
  /* The days before which one was inserted, as the IERS lists them: 1972-07-01 to 2017-01-01. */
  static const int leaps[] = { 912,  1096, 1461,  1826,  2191,  2557,  2922,  3287,  3652,
                               4199, 4564, 4929,  5660,  6574,  7305,  7670,  8217,  8582,
                               8947, 9496, 10043, 10592, 13149, 14245, 15522, 16617, 17167 };
  guint count = 0;

  while (count < G_N_ELEMENTS (leaps) && days >= leaps[count] + count / GF_DAY)
    count++;
  return days - count / GF_DAY;
}

static gboolean
hides_dates (const GfDateFormat *self, const GfCells *cells)
{
  for (gsize row = 0; row < cells->n_rows; row++)
    if (fabs (cells->numbers[row]) < LONGEST_TIME * self->per_day)
      return FALSE;
  return cells->n_plain > 0;
}

void
gf_date_format_convert (const GfDateFormat *self, GfCells *cells)
{
  cells->seconds = self->time && !hides_dates (self, cells);
  cells->dates = !cells->seconds;
  for (double *value = cells->numbers; value < cells->numbers + cells->n_rows; value++)
    if (cells->seconds)
      *value /= self->per_day / GF_DAY;
    else if (self->leap_seconds)
      *value = remove_leap_seconds (*value / self->per_day + self->epoch);
    else
      *value = *value / self->per_day + self->epoch;
}
