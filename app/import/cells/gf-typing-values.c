/* Makes a column of numbers or dates, and accounts for every cell that is not simply one. */
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "import/cells/gf-plain-number.h"
#include "import/cells/gf-tidy.h"
#include "import/cells/gf-typing.h"
#include "table/gf-column-private.h"
#include "table/steps/gf-step.h"

#include <glib/gi18n.h>

#define MOST_ROWS 1000

typedef enum
{
  FATE_READ,
  FATE_MARK, /* Says that it is missing, in an unusual way. */
  FATE_UNREADABLE,
  FATE_OTHER_MARK, /* Read with the decimal mark that the column does not use. */
  FATE_FLAGGED,
  FATE_CONVERTED,
  FATE_LEFT_OUT,   /* In another unit, and not converted. */
  FATE_OTHER_UNIT, /* Waits for a decision, as do the next two. */
  FATE_CENSORED,
  FATE_AMBIGUOUS,
  FATE_REPLACED, /* Censored, and decided. */
  N_FATES,
} Fate;

typedef struct
{
  double value;
  guint8 fate;
  guint8 seen;
} Outcome;

/* The cells with one fate: their first rows, and their first distinct texts. */
typedef struct
{
  gsize n_cells, n_texts;
  GArray *rows;
  const char *texts[GF_MOST_LISTED];
} Group;

typedef struct
{
  GfTyping *typing;
  GfColumnType type;
  GfWay way;
  Group groups[N_FATES];
  char *refusal;

  gsize n_read, n_percent;
  gunichar currency;
  gboolean mixed_currencies;
  gint8 *bounds; /* NULL until a cell is kept as a bound. */
} Work;

static void
note_style (Work *work, const GfMeaning *meaning, const GfDictionaryEntry *entry)
{
  gboolean matters = !(meaning->readings[0] == meaning->readings[1]);
  GfStyle *styles = &work->typing->styles;

  work->n_read += entry->count;
  if ((meaning->written & GF_WRITTEN_PERCENT) != 0)
    work->n_percent += entry->count;
  if ((meaning->written & GF_WRITTEN_SHORT_YEAR) != 0)
    *styles |= GF_STYLE_SHORT_YEAR;
  if ((meaning->written & GF_WRITTEN_MULTIPLIER) != 0)
    *styles |= GF_STYLE_MULTIPLIERS;
  if ((meaning->written & GF_WRITTEN_DASH) != 0)
    *styles |= GF_STYLE_DASH;
  if (meaning->currency != 0)
    {
      work->mixed_currencies |= work->currency != 0 && work->currency != meaning->currency;
      work->currency = meaning->currency;
    }

  if (!matters || work->way == GF_WAY_UNKNOWN)
    return;
  if (work->type == GF_COLUMN_DATE)
    *styles |= work->way == GF_WAY_DAY_FIRST ? GF_STYLE_DAY_FIRST : GF_STYLE_MONTH_FIRST;
  else if (fabs (meaning->readings[work->way]) > fabs (meaning->readings[1 - work->way]))
    *styles |= GF_STYLE_THOUSANDS;
  else if (work->way == GF_WAY_COMMA && strchr (entry->text, ',') != NULL)
    *styles |= GF_STYLE_DECIMAL_COMMA;
}

static Outcome
read_value (const Work *work, const GfMeaning *meaning)
{
  const double *readings = meaning->readings;
  double value = gf_meaning_get_value (meaning, work->way);

  if (work->way == GF_WAY_UNKNOWN)
    return readings[0] < readings[1] || readings[0] > readings[1] ? (Outcome){ NAN, FATE_AMBIGUOUS }
                                                                  : (Outcome){ value, FATE_READ };
  if (!isnan (readings[work->way]))
    return (Outcome){ value, FATE_READ };
  if (work->type == GF_COLUMN_NUMBER && work->typing->choices.decimal == GF_WAY_UNKNOWN)
    return (Outcome){ value, FATE_OTHER_MARK };
  return (Outcome){ NAN, FATE_UNREADABLE };
}

static Outcome
read_censored (const Work *work, const GfMeaning *meaning)
{
  GfCensored choice = work->typing->choices.censored;
  Outcome limit = read_value (work, meaning);

  if (choice != GF_CENSORED_BOUNDS && choice != GF_CENSORED_LIMIT && choice != GF_CENSORED_HALF)
    return (Outcome){ NAN, choice == GF_CENSORED_MISSING ? FATE_REPLACED : FATE_CENSORED };
  if (isnan (limit.value))
    return limit;

  /* Half of the limit stands for “less than”, between 0 and the limit; it cannot stand for more. */
  if (choice == GF_CENSORED_HALF && (meaning->written & GF_WRITTEN_BELOW) != 0 && limit.value > 0)
    limit.value /= 2;
  return (Outcome){ limit.value, FATE_REPLACED };
}

static Outcome
read_entry (Work *work, guint code)
{
  const GfMeaning *meaning = &work->typing->meanings[code];
  const GfDictionaryEntry *entry = &work->typing->cells->texts.entries[code];
  GfKind wanted = work->type == GF_COLUMN_DATE ? GF_KIND_DATE : GF_KIND_NUMBER;
  gboolean other_unit = (meaning->written & GF_WRITTEN_OTHER_UNIT) != 0;
  GfUnits units = work->typing->choices.units;
  Outcome outcome;

  if (meaning->kind == GF_KIND_BLANK || g_str_equal (entry->text, "NA"))
    return (Outcome){ NAN, FATE_READ };
  if (meaning->kind == GF_KIND_MISSING || meaning->kind == GF_KIND_FILLER)
    return (Outcome){ NAN, FATE_MARK };
  if (other_unit
      && (units != GF_UNITS_CONVERT || isnan (gf_meaning_get_value (meaning, work->way))))
    return (Outcome){ NAN, units == GF_UNITS_UNDECIDED ? FATE_OTHER_UNIT : FATE_LEFT_OUT };
  if (meaning->kind == GF_KIND_CENSORED && wanted == GF_KIND_NUMBER)
    return read_censored (work, meaning);
  if (meaning->kind != wanted)
    return (Outcome){ NAN, FATE_UNREADABLE };

  note_style (work, meaning, entry);
  outcome = read_value (work, meaning);
  if (outcome.fate == FATE_READ && (other_unit || (meaning->written & GF_WRITTEN_FLAG) != 0))
    outcome.fate = other_unit ? FATE_CONVERTED : FATE_FLAGGED;
  return outcome;
}

static void
add_to_group (Group *group, guint32 row, const char *text, Outcome *outcome)
{
  if (group->rows == NULL)
    group->rows = g_array_new (FALSE, FALSE, sizeof row);
  if (group->n_cells++ < MOST_ROWS)
    g_array_append_val (group->rows, row);
  if (outcome->seen)
    return;

  outcome->seen = TRUE;
  for (gsize i = 0; i < MIN (group->n_texts, GF_MOST_LISTED); i++)
    if (g_str_equal (group->texts[i], text))
      return;
  if (group->n_texts++ < GF_MOST_LISTED)
    group->texts[group->n_texts - 1] = text;
}

static void
keep_bound (Work *work, gsize row, const GfMeaning *meaning)
{
  if (work->bounds == NULL)
    work->bounds = g_new0 (gint8, work->typing->cells->n_rows);
  work->bounds[row] = meaning->written & GF_WRITTEN_BELOW ? GF_CELL_AT_MOST : GF_CELL_ABOVE;
}

/* Gives every cell with a text its value, and returns how many cells have one. */
static gsize
fill_values (Work *work, Outcome *outcomes, double *values)
{
  const GfCells *cells = work->typing->cells;
  gsize n_present = cells->n_plain;

  for (guint code = 0; code < cells->texts.n_entries; code++)
    outcomes[code] = read_entry (work, code);
  if (cells->texts.n_entries == 0 && cells->numbers != NULL)
    return n_present;

  for (gsize row = 0; row < cells->n_rows; row++)
    {
      gint32 code = gf_cells_get_code (cells, row);

      if (code != GF_NO_LEVEL)
        {
          Outcome *outcome = &outcomes[code];

          values[row] = outcome->value;
          n_present += !isnan (outcome->value);
          if (outcome->fate == FATE_REPLACED
              && work->typing->choices.censored == GF_CENSORED_BOUNDS)
            keep_bound (work, row, &work->typing->meanings[code]);
          if (outcome->fate != FATE_READ)
            add_to_group (&work->groups[outcome->fate], row, cells->texts.entries[code].text,
                          outcome);
        }
      else if (cells->numbers == NULL)
        values[row] = NAN;
    }
  return n_present;
}

/* Returns how many values were missing codes. */
static gsize
blank_declared (const GfTyping *typing, double *values)
{
  gsize count = 0;

  for (GStrv code = typing->choices.missing; *code != NULL; code++)
    {
      double declared = gf_typing_read_code (*code);

      for (gsize row = 0; row < typing->cells->n_rows && !isnan (declared); row++)
        if (values[row] == declared)
          {
            values[row] = NAN;
            count++;
          }
    }
  return count;
}

/* Each takes the column's name, a list of cells and their rows. */
static const char *
get_sentence (const Work *work, Fate fate)
{
  gboolean dates = work->type == GF_COLUMN_DATE;

  switch (fate)
    {
    case FATE_MARK:
      /* Translators: here and below, a column's name, a list of cells, then “row 3” or “rows 3 and
       * 7”. */
      return _ ("In “%s”, cells that say %s count as missing (%s).");
    case FATE_UNREADABLE:
      /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
      return dates ? _ ("In “%s”, cells that are not dates count as missing: %s (%s).")
                   /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7".
                    */
                   : _ ("In “%s”, cells that are not numbers count as missing: %s (%s).");
    case FATE_OTHER_MARK:
      /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
      return _ ("“%s” mixes decimal points and decimal commas. Both are read as decimal marks; "
                "check %s (%s).");
    case FATE_FLAGGED:
      /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
      return _ ("In “%s”, flags and footnote marks after the numbers are left out: %s (%s).");
    case FATE_CONVERTED:
      /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
      return _ ("In “%s”, cells in other units are converted, as you chose: %s (%s).");
    case FATE_LEFT_OUT:
      /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
      return _ ("In “%s”, cells in other units that are not converted count as missing: %s (%s).");
    case FATE_OTHER_UNIT:
      /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
      return _ ("“%s” has cells in another unit than the rest: %s (%s). Choose what to do with "
                "them.");
    case FATE_CENSORED:
      /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
      return _ ("“%s” has cells that give only a limit: %s (%s). Leaving them out would bias a "
                "fit. For a response, keep them as bounds; for a predictor, choose what they stand "
                "for.");
    case FATE_AMBIGUOUS:
      /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
      return dates ? _ ("The dates in “%s” can be read with the day first or with the month "
                        "first: %s (%s). Choose which is meant.")
                   /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7".
                    */
                   : _ ("The numbers in “%s” can be read with a decimal point or with a decimal "
                        "comma: %s (%s). Choose which is meant.");
    default:
      break;
    }

  if (work->typing->choices.censored == GF_CENSORED_BOUNDS)
    /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
    return _ ("In “%s”, cells that give only a limit are kept as bounds, as you chose: %s (%s).");
  if (work->typing->choices.censored == GF_CENSORED_MISSING)
    /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
    return _ ("In “%s”, cells that give only a limit count as missing, as you chose: %s (%s).");
  if (work->typing->choices.censored == GF_CENSORED_HALF)
    /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
    return _ ("In “%s”, cells below a limit count as half of it, and any above a limit as the "
              "limit, as you chose: %s (%s).");
  /* Translators: a column, examples of its cells, and rows such as "rows 3 and 7". */
  return _ ("In “%s”, cells that give only a limit count as that limit, as you chose: %s (%s).");
}

static void
set_refusal (Work *work, Fate fate, const GfFinding *finding)
{
  g_autofree char *step = gf_step_new ("censored", work->typing->cells->name, "bounds", NULL);
  g_autofree char *remedy = NULL;

  if (fate == FATE_CENSORED)
    /* Translators: keep the option and the words in brackets as they are. */
    remedy =
        g_strdup_printf (_ ("The choices are bounds, the limit, half of it, missing or categories: "
                            "in the bar above the data, or with --step \"%s\" (or limit, half, "
                            "missing, categories)."),
                         step);
  else if (fate == FATE_OTHER_UNIT)
    {
      g_autofree char *units = gf_step_new ("units", work->typing->cells->name, NULL);
      g_autofree char *option = g_strdup_printf ("--step \"%s convert|missing|categories\"", units);

      remedy = g_strdup_printf (_ ("Do so in the bar above the data, or with %s."), option);
    }
  else
    /* Translators: %s is a command-line option. */
    remedy = g_strdup_printf (_ ("Do so in the bar above the data, or with %s."),
                              work->type == GF_COLUMN_DATE ? "--date-order day-first|month-first"
                                                           : "--decimal point|comma");
  g_free (work->refusal);
  work->refusal = g_strjoin (" ", finding->text, remedy, NULL);
}

static void
report_group (Work *work, Fate fate)
{
  static const struct
  {
    const char *code;
    GfSeverity severity;
  } kinds[N_FATES] = {
    [FATE_MARK] = { "unreadable-cells", GF_SEVERITY_NOTE },
    [FATE_UNREADABLE] = { "unreadable-cells", GF_SEVERITY_CAUTION },
    [FATE_OTHER_MARK] = { "number-format", GF_SEVERITY_CAUTION },
    [FATE_FLAGGED] = { "number-format", GF_SEVERITY_NOTE },
    [FATE_CONVERTED] = { GF_FINDING_UNITS, GF_SEVERITY_NOTE },
    [FATE_LEFT_OUT] = { GF_FINDING_UNITS, GF_SEVERITY_CAUTION },
    [FATE_OTHER_UNIT] = { GF_FINDING_UNITS, GF_SEVERITY_PROBLEM },
    [FATE_CENSORED] = { GF_FINDING_CENSORED, GF_SEVERITY_PROBLEM },
    [FATE_AMBIGUOUS] = { GF_FINDING_DECIMAL, GF_SEVERITY_PROBLEM },
    [FATE_REPLACED] = { GF_FINDING_CENSORED, GF_SEVERITY_NOTE },
  };
  const Group *group = &work->groups[fate];
  const char *name = work->typing->cells->name;
  g_autofree char *texts = gf_tidy_list (group->texts, group->n_texts);
  g_autofree char *rows = gf_format_rows ((const guint32 *) group->rows->data, group->n_cells);
  gboolean order = fate == FATE_AMBIGUOUS && work->type == GF_COLUMN_DATE;
  GfFinding *finding;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  finding = gf_finding_new (order ? GF_FINDING_DATE_ORDER : kinds[fate].code, kinds[fate].severity,
                            get_sentence (work, fate), name, texts, rows);
#pragma GCC diagnostic pop
  finding->strength = (double) group->n_cells;
  g_array_append_vals (finding->rows, group->rows->data, group->rows->len);
  gf_typing_report (work->typing, finding);

  if (fate == FATE_UNREADABLE || fate == FATE_FLAGGED)
    gf_choices_set_fix (finding, _ ("Read as Categories"), GF_WORDS ("type", name, "category"));
  if (finding->severity == GF_SEVERITY_PROBLEM)
    set_refusal (work, fate, finding);
}

static void
report_units (Work *work, const double *values)
{
  GfTyping *typing = work->typing;
  gboolean plain_commas = typing->cells->n_plain > 0 && typing->cells->mark == ',';

  if (work->n_percent > 0)
    typing->styles |= GF_STYLE_PERCENT;
  for (gsize row = 0; row < typing->cells->n_rows && plain_commas
                      && (typing->styles & GF_STYLE_DECIMAL_COMMA) == 0;
       row++)
    if (values[row] > floor (values[row]))
      typing->styles |= GF_STYLE_DECIMAL_COMMA;

  if (work->n_percent > 0 && work->n_percent < work->n_read + typing->cells->n_plain)
    gf_typing_report (typing,
                      gf_finding_new ("number-format", GF_SEVERITY_CAUTION,
                                      _ ("Only some cells of “%s” have a percent sign. The signs "
                                         "are left out, so check that all are on one scale."),
                                      typing->cells->name));
  if (work->mixed_currencies)
    gf_typing_report (typing, gf_finding_new ("number-format", GF_SEVERITY_CAUTION,
                                              _ ("“%s” has amounts in more than one currency. The "
                                                 "signs are left out, and nothing is converted."),
                                              typing->cells->name));
}

static void
finish_column (Work *work, GBytes *bytes, gsize n_present)
{
  GfTyping *typing = work->typing;
  GfCells *cells = typing->cells;
  double *values = (double *) g_bytes_get_data (bytes, NULL);
  g_autoptr (GfColumn) column = gf_column_new_numbers (cells->name, work->type, bytes);

  for (Fate fate = FATE_MARK; fate < N_FATES; fate++)
    if (work->groups[fate].rows != NULL)
      {
        report_group (work, fate);
        g_array_unref (work->groups[fate].rows);
      }

  if (work->type == GF_COLUMN_NUMBER)
    {
      gsize n_declared = blank_declared (typing, values);

      if (n_declared > 0 || n_present != cells->n_plain || isnan (cells->range[0]))
        {
          cells->range[0] = HUGE_VAL;
          cells->range[1] = -HUGE_VAL;
          gf_plain_number_widen_range (values, cells->n_rows, cells->range);
        }
      n_present -= n_declared;
      report_units (work, values);
      gf_typing_flag_missing_codes (typing, values, cells->range);
    }

  gf_column_set_n_missing (column, cells->n_rows - n_present);
  if (typing->unit != NULL && work->type == GF_COLUMN_NUMBER)
    {
      g_autoptr (GfColumn) bare = column;

      column = gf_column_new_labelled (bare, NULL, typing->unit);
    }
  if (work->bounds != NULL)
    {
      g_autoptr (GBytes) bounds = g_bytes_new_take (work->bounds, cells->n_rows);
      g_autoptr (GfColumn) bare = column;

      column = gf_column_new_bounded (bare, bounds);
    }
  if ((typing->styles & (GF_STYLE_DAY_FIRST | GF_STYLE_MONTH_FIRST)) != 0)
    typing->settled.date_order = work->way;
  else if (work->type == GF_COLUMN_NUMBER && work->way != typing->file_decimal
           && (typing->styles & (GF_STYLE_DECIMAL_COMMA | GF_STYLE_THOUSANDS)) != 0)
    typing->settled.decimal = work->way;
  typing->column = work->refusal != NULL ? gf_column_new_undecided (column, work->refusal)
                                         : gf_column_ref (column);
  g_free (work->refusal);
}

gboolean
gf_typing_make_values (GfTyping *self, GfColumnType type, GfWay way, GError **error)
{
  const GfCells *cells = self->cells;
  g_autofree Outcome *outcomes = gf_memory_new (Outcome, cells->texts.n_entries, error);
  Work work = { .typing = self, .type = type, .way = way };
  gsize size = cells->n_rows * sizeof (double);
  g_autoptr (GBytes) bytes = NULL;
  double *values = cells->numbers;

  if (outcomes == NULL)
    return FALSE;
  if (values != NULL)
    bytes = g_bytes_new_from_bytes (cells->storage, 0, size);
  else if ((values = gf_memory_new (double, cells->n_rows, error)) != NULL)
    bytes = g_bytes_new_take (values, size);
  else
    return FALSE;

  finish_column (&work, bytes, fill_values (&work, outcomes, values));
  return TRUE;
}
