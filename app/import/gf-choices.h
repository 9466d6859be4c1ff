/* What the user has decided about one column, out of the import options. */
#pragma once

#include "import/gf-import.h"

/* Numbers and dates can each be written in two ways, which index pairs of readings. */
typedef enum
{
  GF_WAY_UNKNOWN = -1,
  GF_WAY_POINT = 0,
  GF_WAY_COMMA = 1,
  GF_WAY_DAY_FIRST = 0,
  GF_WAY_MONTH_FIRST = 1,
} GfWay;

typedef enum
{
  GF_CENSORED_UNDECIDED = -1,
  GF_CENSORED_BOUNDS,
  GF_CENSORED_LIMIT,
  GF_CENSORED_HALF,
  GF_CENSORED_MISSING,
  GF_CENSORED_CATEGORIES,
} GfCensored;

typedef enum
{
  GF_UNITS_UNDECIDED = -1,
  GF_UNITS_CONVERT,
  GF_UNITS_MISSING,
  GF_UNITS_CATEGORIES,
} GfUnits;

typedef enum
{
  GF_TIME_UNIT_UNKNOWN = -1,
  GF_TIME_UNIT_HOURS,
  GF_TIME_UNIT_MINUTES,
  GF_TIME_UNIT_SECONDS,
} GfTimeUnit;

#define GF_ANY_TYPE (-1)

typedef struct
{
  int type; /* A GfColumnType, or GF_ANY_TYPE. */
  GfWay decimal, date_order;
  GfCensored censored;
  GfUnits units;
  GfTimeUnit time_unit;
  GfTimeUnit time_pairs; /* That of the first part of 3:45. */
  gboolean keep_case;
  GStrv missing;
  GStrv labels; /* Each code, followed by its label. */
} GfChoices;

/* With no @column, the choices for the whole file. */
void gf_choices_init (GfChoices *self, const GfOptions *options, const char *column);
void gf_choices_clear (GfChoices *self);

/* Refuses a decimal mark or an order of dates that is not known. */
gboolean gf_choices_check (const GfOptions *options, GError **error);

/* Replaces @options with a copy that also holds those of the decimal mark, the order of dates and
 * the units of time that @self knows, as choices about @column. */
void gf_choices_record (const GfChoices *self, const char *column, GfOptions **options);

/* Makes a step, from words that are ended by NULL, the fix of a finding. */
void gf_choices_set_fix (GfFinding *finding, const char *label, const char *const *words);

#define GF_WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The codes of findings that ask the user to decide. */
#define GF_FINDING_CENSORED "censored-cells"
#define GF_FINDING_DATE_ORDER "ambiguous-dates"
#define GF_FINDING_DECIMAL "ambiguous-numbers"
#define GF_FINDING_UNITS "mixed-units"
#define GF_FINDING_TIMES "time-unit"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfChoices, gf_choices_clear)
