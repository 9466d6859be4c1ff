/* Dates: 2023-02-03T10:15Z, 03/02/2023, 3 Feb 2023, "Friday, February 3rd, 2023 9:30 PM". */
#include "import/cells/gf-meaning.h"

#include <math.h>

#define JULIAN_1970 719163
#define MINUTES_A_DAY 1440.0
#define LONGEST_DATE 64

/* English, German, Spanish and French. A name may be cut down to three letters. */
static const char *const month_names[12][5] = {
  { "january", "januar", "enero", "janvier" },
  { "february", "februar", "febrero", "février" },
  { "march", "märz", "marzo", "mars", "mrz" },
  { "april", "abril", "avril" },
  { "may", "mai", "mayo" },
  { "june", "juni", "junio", "juin" },
  { "july", "juli", "julio", "juillet" },
  { "august", "agosto", "août" },
  { "september", "septiembre", "septembre" },
  { "october", "oktober", "octubre", "octobre" },
  { "november", "noviembre", "novembre" },
  { "december", "dezember", "diciembre", "décembre" },
};

static const char *const weekday_names[] = {
  "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
};

typedef struct
{
  int value;
  int n_digits; /* 0 for the name of a month. */
} Part;

static gsize
measure_word (const char *at)
{
  gsize length = 0;

  while (g_ascii_isalpha (at[length]) || (guchar) at[length] >= 0x80)
    length++;
  return length;
}

static gboolean
abbreviates (const char *word, gsize length, const char *name)
{
  return name != NULL && length >= 3 && (*word | 0x20) == *name
         && g_ascii_strncasecmp (word, name, length) == 0;
}

static gboolean
take_word (const char **at, const char *word)
{
  if ((**at | 0x20) != (*word | 0x20) || g_ascii_strncasecmp (*at, word, strlen (word)) != 0)
    return FALSE;
  *at += strlen (word);
  return TRUE;
}

static gboolean
take_digits (const char **at, int most, Part *part)
{
  *part = (Part){ 0, 0 };
  for (; g_ascii_isdigit (**at) && part->n_digits < most; (*at)++, part->n_digits++)
    part->value = 10 * part->value + (**at - '0');
  return part->n_digits > 0;
}

static gboolean
take_part (const char **at, Part *part)
{
  gsize length = measure_word (*at);

  if (length == 0)
    {
      if (!take_digits (at, 4, part) || g_ascii_isdigit (**at))
        return FALSE;
      if (part->n_digits <= 2 && measure_word (*at) == 2)
        return take_word (at, "st") || take_word (at, "nd") || take_word (at, "rd")
               || take_word (at, "th");
      return part->n_digits != 3;
    }

  for (int month = 0; month < 12 && length >= 3; month++)
    for (gsize i = 0; i < G_N_ELEMENTS (month_names[0]); i++)
      if (abbreviates (*at, length, month_names[month][i]))
        {
          *part = (Part){ month + 1, 0 };
          *at += length;
          return TRUE;
        }
  return FALSE;
}

/* Moves past what stands between two parts, and returns its first character. */
static char
take_joint (const char **at)
{
  char joint = **at;

  if (joint == '\0' || strchr ("-/., ", joint) == NULL)
    return 0;
  (*at)++;
  *at += **at == ' ';
  take_word (at, "de ");
  return joint;
}

static void
skip_weekday (const char **at)
{
  gsize length = measure_word (*at);

  for (gsize i = 0; i < G_N_ELEMENTS (weekday_names); i++)
    if (abbreviates (*at, length, weekday_names[i]))
      {
        *at += length;
        take_joint (at);
        return;
      }
}

/* The minutes by which a zone is ahead of UTC. */
static int
take_zone (const char **at)
{
  Part hours, minutes;
  const char *p;
  int sign;

  if (!take_word (at, "Z") && !take_word (at, "UTC"))
    take_word (at, "GMT");
  if (**at != '+' && **at != '-')
    return 0;

  sign = **at == '-' ? -1 : 1;
  p = *at + 1;
  if (!take_digits (&p, 2, &hours))
    return 0;
  p += *p == ':';
  take_digits (&p, 2, &minutes);
  *at = p;
  return sign * (60 * hours.value + minutes.value);
}

/* The time of day, in days; NAN unless that is all there is. */
static double
read_time (const char *at)
{
  Part hours, minutes, whole = { 0 };
  double seconds, unit = 1;
  gboolean afternoon;

  if (*at == '\0')
    return 0;
  if ((!take_word (&at, "T") && take_joint (&at) == 0) || !take_digits (&at, 2, &hours)
      || !take_word (&at, ":") || !take_digits (&at, 2, &minutes)
      || (take_word (&at, ":") && !take_digits (&at, 2, &whole)))
    return NAN;

  seconds = whole.value;
  if (*at == '.' || *at == ',')
    for (at++; g_ascii_isdigit (*at); at++)
      seconds += (*at - '0') * (unit /= 10);
  at += *at == ' ';
  if ((afternoon = take_word (&at, "PM")) || take_word (&at, "AM"))
    hours.value = hours.value % 12 + (afternoon ? 12 : 0);
  at += *at == ' ';
  if (hours.value > 24 || minutes.value > 59 || seconds >= 61)
    return NAN;

  minutes.value += 60 * hours.value - take_zone (&at);
  return *at == '\0' ? (minutes.value + seconds / 60) / MINUTES_A_DAY : (double) NAN;
}

static double
count_days (Part year, Part month, Part day)
{
  GDate date = { 0 };

  /* Two digits are read as POSIX reads them: 1969 to 2068. */
  if (year.n_digits == 2)
    year.value += year.value < 69 ? 2000 : 1900;
  if (year.n_digits < 2 || month.n_digits > 2 || day.n_digits == 0 || day.n_digits > 2
      || month.value > 12 || !g_date_valid_dmy (day.value, month.value, year.value))
    return NAN;
  g_date_set_dmy (&date, day.value, month.value, year.value);
  return (double) g_date_get_julian (&date) - JULIAN_1970;
}

static gboolean
read_parts (const Part parts[3], const char joints[2], GfMeaning *meaning)
{
  double *readings = meaning->readings;
  gboolean named = parts[0].n_digits == 0 || parts[1].n_digits == 0;

  if (!named && (joints[0] != joints[1] || joints[0] == 0 || strchr ("-/.", joints[0]) == NULL))
    return FALSE;
  if (parts[0].n_digits == 4)
    {
      readings[0] = readings[1] = count_days (parts[0], parts[1], parts[2]);
      return TRUE;
    }

  /* 1.2.10 is the number of a version or a section. */
  if (!named && joints[0] == '.' && parts[0].n_digits + parts[1].n_digits + parts[2].n_digits < 6)
    return FALSE;
  readings[GF_WAY_DAY_FIRST] = count_days (parts[2], parts[1], parts[0]);
  readings[GF_WAY_MONTH_FIRST] = count_days (parts[2], parts[0], parts[1]);
  if (named)
    readings[0] = readings[1] = gf_meaning_get_value (meaning, GF_WAY_DAY_FIRST);
  if (parts[2].n_digits == 2)
    meaning->written |= GF_WRITTEN_SHORT_YEAR;
  return TRUE;
}

gboolean
gf_meaning_parse_date (const char *text, GfMeaning *meaning)
{
  GfMeaning found = { .kind = GF_KIND_DATE };
  const char *at = text;
  char joints[2];
  Part parts[3];
  double time;

  if (strnlen (text, LONGEST_DATE) == LONGEST_DATE)
    return FALSE;

  skip_weekday (&at);
  for (int i = 0; i < 3; i++)
    {
      if (!take_part (&at, &parts[i]))
        return FALSE;
      if (i < 2)
        joints[i] = take_joint (&at);
    }
  if (!read_parts (parts, joints, &found))
    return FALSE;

  time = read_time (at);
  found.readings[0] += time;
  found.readings[1] += time;
  if (isnan (gf_meaning_get_value (&found, GF_WAY_DAY_FIRST)))
    return FALSE;
  *meaning = found;
  return TRUE;
}
