/* Decides, from the whole column, whether cells such as 52.5 kg, 12.5 p, $1.01M and ** are values,
 * and revises their meanings. */
#include "import/cells/gf-notation.h"
#include "import/cells/gf-tidy.h"
#include "import/cells/gf-typing.h"
#include "import/cells/gf-unit.h"
#include "table/gf-value-set.h"

#include <glib/gi18n.h>

#define MOST_SUFFIXES 32

typedef struct
{
  const char *text;
  const GfUnit *unit;
  gsize n_cells;
} Suffix;

typedef struct
{
  GfTyping *typing;
  gboolean asked; /* The user has said that the column holds numbers. */

  gsize n_cells[GF_N_FORMS], n_bare, n_joined;
  Suffix suffixes[MOST_SUFFIXES]; /* Of letters, multipliers and units. */
  guint n_suffixes;
  gboolean money;

  /* Over the bare numbers and those before a suffix. */
  guint n_distinct; /* Counted to just past GF_MANY_VALUES. */
  gboolean fractions;
} Survey;

/* What the letters after the numbers of a column are. */
typedef enum
{
  ROLE_NONE,
  ROLE_FLAGS,
  ROLE_MULTIPLIERS,
  ROLE_UNITS,
} Role;

static GfNotation
get_notation (const GfTyping *self, guint code)
{
  if (self->meanings[code].kind != GF_KIND_WORD)
    return (GfNotation){ .form = GF_FORM_WORD, .suffix = "" };
  return gf_notation_of (self->cells->texts.entries[code].text);
}

static gboolean
has_letters (GfForm form)
{
  return form == GF_FORM_LETTERS || form == GF_FORM_MULTIPLIER || form == GF_FORM_UNIT;
}

/* Spellings of one unit, and a word and its plural, are one suffix. NULL if there are too many. */
static Suffix *
find_suffix (Survey *survey, const char *text)
{
  gsize length = strlen (text);
  const GfUnit *unit;

  for (guint i = 0; i < survey->n_suffixes; i++)
    if (g_str_equal (survey->suffixes[i].text, text))
      return &survey->suffixes[i];

  unit = gf_unit_find (text, length);
  for (Suffix *suffix = survey->suffixes; suffix < survey->suffixes + survey->n_suffixes; suffix++)
    {
      gsize other = strlen (suffix->text), shared = MIN (length, other);

      if (unit != NULL ? unit == suffix->unit
                       : shared > 3 && g_ascii_strncasecmp (text, suffix->text, shared) == 0
                             && strspn (length > other ? text + shared : suffix->text + shared, "s")
                                    == MAX (length, other) - shared)
        {
          suffix->text = strcmp (text, suffix->text) < 0 ? text : suffix->text;
          return suffix;
        }
    }
  if (survey->n_suffixes == MOST_SUFFIXES)
    return NULL;
  survey->suffixes[survey->n_suffixes] = (Suffix){ text, unit, 0 };
  return &survey->suffixes[survey->n_suffixes++];
}

static void
note_value (Survey *survey, GfValueSet *set, double value)
{
  if (isnan (value))
    return;
  survey->fractions |= value > floor (value);
  if (set->size <= GF_MANY_VALUES)
    gf_value_set_add (set, value, NULL);
}

/* Returns FALSE where there is nothing to revise. */
static gboolean
survey_cells (Survey *survey)
{
  const GfTyping *self = survey->typing;
  const GfCells *cells = self->cells;
  g_autoptr (GfValueSet) set = gf_value_set_new ();
  gboolean any = FALSE;

  survey->n_bare = cells->n_plain;
  for (guint code = 0; code < cells->texts.n_entries; code++)
    {
      const GfMeaning *meaning = &self->meanings[code];
      GfNotation notation = get_notation (self, code);
      gsize count = cells->texts.entries[code].count;
      Suffix *suffix;

      if (meaning->kind == GF_KIND_NUMBER || meaning->kind == GF_KIND_CENSORED)
        {
          survey->n_bare += count;
          note_value (survey, set, gf_meaning_get_value (meaning, self->file_decimal));
        }
      if (meaning->kind != GF_KIND_WORD)
        continue;

      survey->n_cells[notation.form] += count;
      if (2 * survey->n_cells[GF_FORM_WORD] > cells->n_rows && !survey->asked)
        return FALSE;
      any |= notation.form != GF_FORM_WORD;
      if (notation.form > GF_FORM_SYMBOL)
        note_value (survey, set, gf_meaning_get_value (&notation.number, self->file_decimal));
      if (!has_letters (notation.form))
        continue;
      if ((suffix = find_suffix (survey, notation.suffix)) == NULL)
        return FALSE;
      suffix->n_cells += count;
      survey->n_joined += notation.joined ? count : 0;
      survey->money |= notation.number.currency != 0;
    }

  for (gsize row = 0; row < cells->n_rows && any && cells->numbers != NULL; row++)
    note_value (survey, set, cells->numbers[row]);
  survey->n_distinct = set->size;
  return any;
}

static int
compare_suffixes (const void *left, const void *right)
{
  const Suffix *a = left, *b = right;

  return a->n_cells != b->n_cells ? (a->n_cells < b->n_cells ? 1 : -1) : strcmp (a->text, b->text);
}

static gsize
count_lettered (const Survey *survey)
{
  return survey->n_cells[GF_FORM_LETTERS] + survey->n_cells[GF_FORM_MULTIPLIER]
         + survey->n_cells[GF_FORM_UNIT];
}

/* A few values that come again and again, such as doses, are the labels of groups. */
static gboolean
is_measurement (const Survey *survey)
{
  return survey->asked || survey->n_distinct > GF_MANY_VALUES
         || 2 * survey->n_distinct > count_lettered (survey) + survey->n_bare;
}

static gboolean
has_multipliers (const Survey *survey)
{
  gboolean sure = survey->money;

  if (survey->n_cells[GF_FORM_MULTIPLIER] == 0
      || 3 * survey->n_cells[GF_FORM_MULTIPLIER] < 2 * count_lettered (survey))
    return FALSE;
  /* On every cell, K is kelvins, M molar and m metres; and B among bare numbers is a flag. */
  for (guint i = 0; i < survey->n_suffixes; i++)
    {
      const char *text = survey->suffixes[i].text;

      if (gf_notation_get_multiplier (text, strlen (text)) == 0)
        continue;
      sure |= text[1] != '\0' || *text == 'k'
              || (*text == 'K' && survey->n_bare + survey->n_suffixes > 1)
              || (*text == 'M' && survey->fractions && survey->n_bare + survey->n_suffixes > 1);
    }
  return sure;
}

static gboolean
has_units (const Survey *survey)
{
  const Suffix *first = survey->suffixes;
  gsize n_known = 0;

  if (count_lettered (survey) <= survey->n_bare && !survey->asked)
    return FALSE;
  if (survey->n_suffixes == 1)
    return first->unit != NULL || survey->asked
           || (survey->n_joined < first->n_cells
               && (survey->n_cells[GF_FORM_LETTERS] == 0
                   || (survey->n_bare == 0
                       && (first->text[1] != '\0' || g_ascii_isupper (*first->text)))));

  for (guint i = 0; i < survey->n_suffixes; i++)
    if (first[i].unit != NULL || strchr (first[i].text, '/') != NULL)
      n_known += first[i].n_cells;
  return 4 * n_known >= 3 * count_lettered (survey) && survey->n_cells[GF_FORM_UNIT] > 0;
}

static Role
choose_role (const Survey *survey)
{
  if (survey->n_suffixes == 0)
    return ROLE_NONE;
  if (has_multipliers (survey))
    return is_measurement (survey) ? ROLE_MULTIPLIERS : ROLE_NONE;
  if (has_units (survey))
    return is_measurement (survey) ? ROLE_UNITS : ROLE_NONE;
  /* 12a and 12b are codes, unless they are rare among many numbers. */
  if (survey->n_bare == 0 ? (!survey->fractions && survey->n_suffixes > 1) || survey->n_joined > 0
                          : 3 * survey->n_joined > survey->n_bare)
    return ROLE_NONE;
  return is_measurement (survey) ? ROLE_FLAGS : ROLE_NONE;
}

static gboolean
has_suffix (const Survey *survey, const char *text)
{
  for (guint i = 0; i < survey->n_suffixes; i++)
    if (g_ascii_strcasecmp (survey->suffixes[i].text, text) == 0)
      return TRUE;
  return FALSE;
}

/* In 12o and 3l, the letter was meant for a digit; and 207a beside 207b is a name. */
static gboolean
is_flagged (Survey *survey, const GfNotation *notation)
{
  if ((notation->form != GF_FORM_LETTERS && g_ascii_strcasecmp (notation->suffix, "b") != 0)
      || (notation->suffix[-1] != ' ' && strpbrk (notation->suffix, "oOlI") != NULL))
    return FALSE;
  return !notation->joined
         || (survey->n_distinct > GF_MANY_VALUES
             && find_suffix (survey, notation->suffix)->n_cells > 1
             && (survey->fractions || !has_suffix (survey, "a")));
}

static void
read_unit (Survey *survey, GfNotation *notation)
{
  const Suffix *suffix = find_suffix (survey, notation->suffix), *usual = survey->suffixes;
  GfMeaning *number = &notation->number;

  if (suffix == usual)
    return;
  number->written |= GF_WRITTEN_OTHER_UNIT;
  for (int way = 0; way < 2; way++)
    number->readings[way] = gf_unit_convert (number->readings[way], suffix->unit, usual->unit);
}

/* Whether the cell is a value, which is then left in @notation. */
static gboolean
read_notation (Survey *survey, Role role, GfNotation *notation)
{
  GfMeaning *number = &notation->number;

  if (notation->form == GF_FORM_ZERO)
    number->written |= GF_WRITTEN_DASH;
  else if (notation->form == GF_FORM_FOOTNOTE
           || (role == ROLE_FLAGS && is_flagged (survey, notation)))
    number->written |= GF_WRITTEN_FLAG;
  else if (role == ROLE_UNITS && has_letters (notation->form))
    read_unit (survey, notation);
  else if (role == ROLE_MULTIPLIERS && notation->form == GF_FORM_MULTIPLIER)
    {
      double factor = gf_notation_get_multiplier (notation->suffix, strlen (notation->suffix));

      number->written |= GF_WRITTEN_MULTIPLIER;
      for (int way = 0; way < 2; way++)
        number->readings[way] = gf_unit_round (factor * number->readings[way]);
      return !isinf (number->readings[0]) && !isinf (number->readings[1]);
    }
  else
    return FALSE;
  return TRUE;
}

static void
report_unit (const Survey *survey, Role role)
{
  GfTyping *self = survey->typing;
  g_autofree char *unit = gf_tidy_quote (survey->suffixes[0].text);
  const char *name = self->cells->name;

  if (role != ROLE_UNITS)
    gf_choices_set_fix (
        gf_typing_report (self, gf_finding_new ("number-format", GF_SEVERITY_NOTE,
                                                /* Translators: a column, and a unit. */
                                                _ ("“%s” is read as categories, since it has only "
                                                   "a few different amounts in %s."),
                                                name, unit)),
        _ ("Read as Numbers"), GF_WORDS ("type", name, "number"));
  else if (survey->n_bare > 0)
    gf_typing_report (self, gf_finding_new ("number-format", GF_SEVERITY_CAUTION,
                                            /* Translators: a column, and a unit. */
                                            _ ("“%s” is read as numbers in %s. Some cells name no "
                                               "unit, so check that all are on one scale."),
                                            name, unit));
  else
    gf_typing_report (self, gf_finding_new ("number-format", GF_SEVERITY_NOTE,
                                            /* Translators: a column, and a unit. */
                                            _ ("“%s” is read as numbers in %s."), name, unit));
}

void
gf_typing_read_notations (GfTyping *self)
{
  Survey survey = { .typing = self, .asked = self->choices.type == GF_COLUMN_NUMBER };
  Role role;

  if (!survey_cells (&survey))
    return;
  qsort (survey.suffixes, survey.n_suffixes, sizeof (Suffix), compare_suffixes);
  role = choose_role (&survey);
  if (role == ROLE_UNITS)
    self->unit = survey.suffixes[0].text;
  if (role == ROLE_UNITS
      || (role == ROLE_NONE && survey.n_suffixes == 1 && survey.suffixes[0].unit != NULL
          && survey.n_bare + survey.n_cells[GF_FORM_WORD] == 0 && survey.n_distinct > 2))
    report_unit (&survey, role);

  for (guint code = 0; code < self->cells->texts.n_entries; code++)
    {
      GfNotation notation = get_notation (self, code);

      /* Beside a single number, as in 0, *, **, the symbols are the rest of a scale. */
      if (notation.form == GF_FORM_SYMBOL && survey.n_distinct != 1)
        self->meanings[code].kind = GF_KIND_FILLER;
      else if (read_notation (&survey, role, &notation))
        self->meanings[code] = notation.number;
    }
}
