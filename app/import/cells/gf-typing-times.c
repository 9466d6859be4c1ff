/* Turns a column of times of day or durations into numbers, and says in which unit. */
#include "base/gf-format.h"
#include "import/cells/gf-notation.h"
#include "import/cells/gf-tidy.h"
#include "import/cells/gf-typing.h"

#include <glib/gi18n.h>

#define HOUR 3600.0

static const double unit_lengths[] = { HOUR, 60, 1 };
static const char *const unit_symbols[] = { "h", "min", "s" };

typedef struct
{
  gsize n_cells[GF_N_TIMES];
  double longest[GF_N_TIMES];
  gsize n_times, n_numbers;
  guint n_distinct;
  gboolean only_ratios; /* All are like 1:20. */
  gboolean minute_pairs;
} Survey;

static gboolean
survey_times (const GfTyping *self, Survey *survey)
{
  const GfDictionary *texts = &self->cells->texts;

  *survey = (Survey){ .n_numbers = self->cells->n_plain, .only_ratios = TRUE };
  for (guint code = 0; code < texts->n_entries; code++)
    {
      const GfDictionaryEntry *entry = &texts->entries[code];
      double seconds = 0;
      GfTime time;

      survey->n_numbers += self->meanings[code].kind == GF_KIND_NUMBER ? entry->count : 0;
      if (self->meanings[code].kind != GF_KIND_WORD)
        continue;
      time = gf_notation_parse_time (entry->text, &seconds);
      survey->n_cells[time] += entry->count;
      if (time == GF_TIME_NONE && 2 * survey->n_cells[time] > self->cells->n_rows
          && self->choices.type != GF_COLUMN_NUMBER)
        return FALSE;
      if (time == GF_TIME_NONE)
        continue;
      survey->longest[time] = MAX (survey->longest[time], fabs (seconds));
      survey->only_ratios &= time == GF_TIME_PAIR && g_str_has_prefix (entry->text, "1:");
      survey->n_times += entry->count;
      survey->n_distinct++;
    }

  if (survey->n_times == survey->n_cells[GF_TIME_AMOUNT])
    return FALSE;
  if (self->choices.type != GF_COLUMN_NUMBER && self->choices.time_unit == GF_TIME_UNIT_UNKNOWN
      && survey->only_ratios && survey->n_distinct <= GF_MANY_VALUES)
    return FALSE;
  return survey->n_times > survey->n_numbers || survey->n_times == survey->n_cells[GF_TIME_LAP];
}

/* 59:30 beside 1:02:10 is minutes and seconds, but 9:30 beside 10:15:20 is a time of day. */
static gboolean
pairs_are_minutes (const Survey *survey)
{
  if (survey->n_cells[GF_TIME_CLOCK] > 0)
    return FALSE;
  return survey->longest[GF_TIME_PAIR] >= 25 * HOUR || survey->n_cells[GF_TIME_LAP] > 0
         || (survey->n_cells[GF_TIME_FULL] > 0 && survey->longest[GF_TIME_FULL] < 6 * HOUR);
}

static GfTimeUnit
choose_unit (const GfTyping *self, double longest)
{
  if (self->choices.time_unit != GF_TIME_UNIT_UNKNOWN)
    return self->choices.time_unit;
  if (longest >= 3 * HOUR)
    return GF_TIME_UNIT_HOURS;
  return longest >= 3 * 60 ? GF_TIME_UNIT_MINUTES : GF_TIME_UNIT_SECONDS;
}

/* Pairs alone count in the unit of their first part, which is right whichever that is. */
static double
find_longest (const Survey *survey)
{
  double longest = 0;

  if (survey->n_cells[GF_TIME_CLOCK] > 0 || survey->n_cells[GF_TIME_PAIR] == survey->n_times)
    return survey->minute_pairs ? HOUR : 24 * HOUR;
  for (GfTime time = GF_TIME_PAIR; time < GF_N_TIMES; time++)
    longest = MAX (longest,
                   survey->longest[time] / (time == GF_TIME_PAIR && survey->minute_pairs ? 60 : 1));
  return longest;
}

static void
report_unit (GfTyping *self, const char *text, double value)
{
  const char *name = self->cells->name;
  g_autofree char *quoted = text != NULL ? gf_tidy_quote (text) : NULL;
  g_autofree char *unit = NULL, *example = NULL;
  int decimals = 0;

  while (decimals < 3 && fabs (remainder (value * pow (10, decimals), 1)) > 1e-6)
    decimals++;
  self->unit = unit_symbols[self->settled.time_unit];
  if (self->settled.time_unit == GF_TIME_UNIT_HOURS)
    unit = g_strdup_printf (_ ("The times in “%s” count in hours."), name);
  else if (self->settled.time_unit == GF_TIME_UNIT_MINUTES)
    unit = g_strdup_printf (_ ("The times in “%s” count in minutes."), name);
  else
    unit = g_strdup_printf (_ ("The times in “%s” count in seconds."), name);
  if (text != NULL)
    /* Translators: a cell such as “1:30”, and the number that it is read as. */
    example = g_strdup_printf (_ ("For example, %s is %s."), quoted,
                               gf_format_fixed (value, decimals).text);
  gf_typing_report (self, gf_finding_new (GF_FINDING_TIMES, GF_SEVERITY_NOTE, "%s%s%s", unit,
                                          text != NULL ? " " : "", text != NULL ? example : ""));
}

static void
report_example (GfTyping *self)
{
  for (gsize row = 0; row < self->cells->n_rows; row++)
    {
      gint32 code = gf_cells_get_code (self->cells, row);

      if (code != GF_NO_LEVEL && self->meanings[code].kind == GF_KIND_NUMBER
          && self->meanings[code].readings[0] != 0)
        {
          report_unit (self, self->cells->texts.entries[code].text,
                       self->meanings[code].readings[0]);
          return;
        }
    }
  report_unit (self, NULL, 0);
}

GfRevision
gf_typing_read_times (GfTyping *self)
{
  const GfDictionary *texts = &self->cells->texts;
  Survey survey;

  if (!survey_times (self, &survey))
    return GF_REVISION_NONE;
  if (self->cells->n_plain > 0)
    return GF_REVISION_REREAD;

  survey.minute_pairs = self->choices.time_pairs != GF_TIME_UNIT_UNKNOWN
                            ? self->choices.time_pairs == GF_TIME_UNIT_MINUTES
                            : pairs_are_minutes (&survey);
  self->settled.time_pairs = survey.minute_pairs ? GF_TIME_UNIT_MINUTES : GF_TIME_UNIT_HOURS;
  self->settled.time_unit = choose_unit (self, find_longest (&survey));
  for (guint code = 0; code < texts->n_entries; code++)
    {
      GfMeaning *meaning = &self->meanings[code];
      double seconds = gf_meaning_get_value (meaning, self->file_decimal);
      GfTime time = GF_TIME_NONE;

      /* Beside 1:02.3, a time under a minute is written 58.3. Other plain numbers have no unit. */
      if (meaning->kind == GF_KIND_WORD)
        time = gf_notation_parse_time (texts->entries[code].text, &seconds);
      else if (meaning->kind != GF_KIND_NUMBER && meaning->kind != GF_KIND_CENSORED)
        continue;
      else if (meaning->kind == GF_KIND_NUMBER && survey.n_cells[GF_TIME_LAP] > 0 && seconds >= 0
               && seconds < 60)
        time = GF_TIME_LAP;

      seconds /= time == GF_TIME_PAIR && survey.minute_pairs ? 60 : 1;
      seconds /= unit_lengths[self->settled.time_unit];
      *meaning = time != GF_TIME_NONE
                     ? (GfMeaning){ .readings = { seconds, seconds }, .kind = GF_KIND_NUMBER }
                     : (GfMeaning){ .readings = { NAN, NAN }, .kind = GF_KIND_WORD };
    }
  report_example (self);
  return GF_REVISION_DONE;
}

void
gf_typing_scale_seconds (GfTyping *self)
{
  GfCells *cells = self->cells;
  double longest = 0;

  for (gsize row = 0; row < cells->n_rows; row++)
    longest = fmax (longest, fabs (cells->numbers[row]));
  self->settled.time_unit = choose_unit (self, longest);
  for (gsize row = 0; row < cells->n_rows; row++)
    if (!isnan (cells->numbers[row]))
      cells->numbers[row] /= unit_lengths[self->settled.time_unit];
  cells->range[0] = cells->range[1] = NAN;
  report_unit (self, NULL, 0);
}
