/* Times of day and durations: 9:30 PM, 26:03:45.2, PT1H30M, 1h 30m, "2 days 01:30:00". */
#include "import/cells/gf-notation.h"
#include "import/cells/gf-unit.h"

#include <math.h>

#define MOST_DIGITS 9
#define DAY 86400.0

/* Moves past a number, which may have decimals, and returns its count of whole digits. */
static gsize
take_amount (const char **at, double *amount, gboolean *fraction)
{
  gsize n_digits = strspn (*at, G_CSET_DIGITS);
  double scale = 1;

  if (n_digits == 0 || n_digits > MOST_DIGITS)
    return 0;
  for (*amount = 0; g_ascii_isdigit (**at); ++*at)
    *amount = 10 * *amount + (**at - '0');
  *fraction = (**at == '.' || **at == ',') && g_ascii_isdigit ((*at)[1]);
  for (*at += *fraction; *fraction && g_ascii_isdigit (**at); ++*at)
    if (scale < 1e9)
      {
        *amount = 10 * *amount + (**at - '0');
        scale *= 10;
      }
  *amount /= scale;
  return n_digits;
}

static gboolean
is_any (const char *text, const char *const *words)
{
  for (; *words != NULL; words++)
    if (g_ascii_strcasecmp (text, *words) == 0)
      return TRUE;
  return FALSE;
}

static GfTime
parse_colons (const char *at, double *seconds)
{
  double parts[3] = { 0 };
  gboolean fraction, afternoon;
  int n_parts = 1;

  if (take_amount (&at, &parts[0], &fraction) == 0)
    return GF_TIME_NONE;
  for (; n_parts < 3 && *at == ':' && !fraction; n_parts++)
    {
      at++;
      if (take_amount (&at, &parts[n_parts], &fraction) != 2 || parts[n_parts] >= 60)
        return GF_TIME_NONE;
    }
  at += *at == ' ';
  *seconds = 3600 * parts[0] + 60 * parts[1] + parts[2];
  if (n_parts == 1)
    return GF_TIME_NONE;

  afternoon = is_any (at, GF_WORDS ("pm", "p.m.", "p. m."));
  if ((afternoon || is_any (at, GF_WORDS ("am", "a.m.", "a. m."))) && parts[0] <= 12)
    {
      *seconds += DAY / 2 * (afternoon - (parts[0] == 12));
      return GF_TIME_CLOCK;
    }
  if (is_any (at, GF_WORDS ("h", "uhr", "hrs")))
    return GF_TIME_CLOCK;
  if (*at != '\0' && !(n_parts == 2 && g_str_equal (at, "min")))
    return GF_TIME_NONE;
  if (n_parts == 3 || (!fraction && *at == '\0'))
    return n_parts == 3 ? GF_TIME_FULL : GF_TIME_PAIR;
  *seconds = 60 * parts[0] + parts[1];
  return GF_TIME_LAP;
}

/* ISO 8601, without months and years, which have no fixed length. */
static GfTime
parse_period (const char *at, double *seconds)
{
  static const char letters[] = "DTHMS";
  static const double lengths[] = { DAY, 0, 3600, 60, 1 };
  gboolean timed = FALSE, any = FALSE, fraction;

  *seconds = 0;
  for (int i = 0; letters[i] != '\0' && (i < 2 || timed); i++)
    {
      const char *next = at;
      double amount = 0;

      if ((i == 1 || take_amount (&next, &amount, &fraction) > 0) && *next == letters[i])
        {
          *seconds += amount * lengths[i];
          timed |= i == 1;
          any |= i != 1;
          at = next + 1;
        }
    }
  /* P1D alone may be the code of a plot or a patient. */
  return *at == '\0' && any && timed ? GF_TIME_FULL : GF_TIME_NONE;
}

/* Amounts of ever smaller units, the last of which may be written with colons. */
static GfTime
parse_amounts (const char *at, double *seconds)
{
  double previous = HUGE_VAL, amount, rest;
  gboolean fraction;

  for (*seconds = 0; *at != '\0'; at += strspn (at, ", "))
    {
      const GfUnit *unit;
      gsize length;

      if (previous == DAY && parse_colons (at, &rest) == GF_TIME_FULL)
        {
          *seconds += rest;
          break;
        }
      if (take_amount (&at, &amount, &fraction) == 0)
        return GF_TIME_NONE;
      at += *at == ' ';
      length = strcspn (at, G_CSET_DIGITS ", ");
      unit = length == 1 && *at == 'm' ? gf_unit_find ("min", 3) : gf_unit_find (at, length);
      if (unit == NULL || unit->quantity != GF_QUANTITY_TIME || unit->factor >= previous
          || unit->factor > DAY)
        return GF_TIME_NONE;
      at += length;
      if (*at == '\0' && isinf (previous))
        {
          *seconds = amount * unit->factor;
          return GF_TIME_AMOUNT;
        }
      *seconds += amount * (previous = unit->factor);
    }
  return GF_TIME_FULL;
}

GfTime
gf_notation_parse_time (const char *text, double *seconds)
{
  gboolean negative = *text == '-';
  const char *at = text + negative;
  GfTime time = GF_TIME_NONE;

  if (*at == 'P')
    time = parse_period (at + 1, seconds);
  else if (g_ascii_isdigit (*at))
    time = at[strspn (at, G_CSET_DIGITS)] == ':' ? parse_colons (at, seconds)
                                                 : parse_amounts (at, seconds);
  /* In "-1 days, 23:00:00", the minus belongs to the days alone. */
  if (time == GF_TIME_NONE || (negative && strchr (at, ':') != NULL && strchr (at, 'd') != NULL))
    return GF_TIME_NONE;
  *seconds = negative ? -*seconds : *seconds;
  return time;
}
