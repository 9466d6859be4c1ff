#include "import/cells/gf-typing.h"

#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "import/cells/gf-tidy.h"
#include "table/gf-value-set.h"

#include <glib/gi18n.h>

typedef struct
{
  gsize n_cells[GF_N_KINDS];
  gsize number_ways[2], date_ways[2]; /* Cells that can be read in only this way. */
  gsize n_identifiers;
} Tally;

void
gf_typing_init (GfTyping *self, GfCells *cells, const GfReading *reading, GfWay file_decimal)
{
  *self = (GfTyping){ .cells = cells, .file_decimal = file_decimal };
  self->findings = gf_findings_new ();
  self->first_rules = gf_reading_has_first_rules (reading);
  gf_choices_init (&self->choices, reading->options, cells->name);
}

void
gf_typing_clear (GfTyping *self)
{
  gf_choices_clear (&self->choices);
  g_clear_pointer (&self->column, gf_column_unref);
  g_clear_pointer (&self->findings, g_ptr_array_unref);
}

GfFinding *
gf_typing_report (GfTyping *self, GfFinding *finding)
{
  gf_finding_add_column (finding, self->cells->name);
  g_ptr_array_add (self->findings, finding);
  return finding;
}

double
gf_typing_read_code (const char *code)
{
  GfMeaning meaning = gf_meaning_of (g_utf8_validate (code, -1, NULL) ? code : "");

  return meaning.kind == GF_KIND_NUMBER ? gf_meaning_get_value (&meaning, GF_WAY_POINT)
                                        : (double) NAN;
}

/* 20230203 is a date only where the user says that the column holds dates. */
static GfMeaning
read_text (const GfTyping *self, const char *text)
{
  char dashed[sizeof "2023-02-03"];

  if (self->choices.type != GF_COLUMN_DATE || strspn (text, G_CSET_DIGITS) != 8 || text[8] != '\0')
    return gf_meaning_of (text);
  g_snprintf (dashed, sizeof dashed, "%.4s-%.2s-%.2s", text, text + 4, text + 6);
  return gf_meaning_of (dashed);
}

static void
read_texts (GfTyping *self)
{
  const GfDictionary *texts = &self->cells->texts;

  for (guint code = 0; code < texts->n_entries; code++)
    {
      const GfDictionaryEntry *entry = &texts->entries[code];
      gboolean unused =
          entry->count == 0
          || g_strv_contains ((const char *const *) self->choices.missing, entry->text);

      self->meanings[code] = read_text (self, unused ? "" : entry->text);
    }
}

static void
count_kinds (const GfTyping *self, Tally *tally)
{
  const GfDictionary *texts = &self->cells->texts;

  tally->n_cells[self->cells->dates ? GF_KIND_DATE : GF_KIND_NUMBER] = self->cells->n_plain;
  for (guint code = 0; code < texts->n_entries; code++)
    {
      const GfMeaning *meaning = &self->meanings[code];
      gsize count = texts->entries[code].count;
      GfWay way = gf_meaning_get_way (meaning);

      tally->n_cells[meaning->kind] += count;
      if (way != GF_WAY_UNKNOWN)
        (meaning->kind == GF_KIND_DATE ? tally->date_ways : tally->number_ways)[way] += count;
      if ((meaning->written & GF_WRITTEN_IDENTIFIER) != 0)
        tally->n_identifiers += count;
    }
}

static double
get_number (const GfTyping *self, gsize row)
{
  gint32 code = gf_cells_get_code (self->cells, row);

  if (code == GF_NO_LEVEL)
    return self->cells->numbers != NULL ? self->cells->numbers[row] : (double) NAN;
  return gf_meaning_get_value (&self->meanings[code], self->file_decimal);
}

static gboolean
has_fractions (const GfTyping *self)
{
  for (gsize row = 0; row < self->cells->n_rows; row++)
    {
      double value = get_number (self, row);

      if (value > floor (value))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_many_values (const GfTyping *self)
{
  g_autoptr (GfValueSet) set = gf_value_set_new ();

  for (gsize row = 0; row < self->cells->n_rows && set->size <= GF_MANY_VALUES; row++)
    if (!isnan (get_number (self, row)))
      gf_value_set_add (set, get_number (self, row), NULL);
  return set->size > GF_MANY_VALUES;
}

/* Whether most of the @n_others are labels such as 207a and 207b, which recur as no slip does. */
static gboolean
are_labels (const GfTyping *self, gsize n_others)
{
  const GfDictionary *texts = &self->cells->texts;
  gsize n_labels = 0, n_cells = 0;

  for (guint code = 0; code < texts->n_entries; code++)
    if (self->meanings[code].kind == GF_KIND_WORD && texts->entries[code].count > 1
        && strpbrk (texts->entries[code].text, G_CSET_DIGITS) != NULL
        && strspn (texts->entries[code].text, G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z)
               == strlen (texts->entries[code].text))
      {
        n_labels++;
        n_cells += texts->entries[code].count;
      }
  return n_labels > 1 && 2 * n_cells > n_others && !has_fractions (self);
}

/* Whether the cells that are no values are few enough to be slips. Among a few codes, as in 1, 2,
 * 3, 3a, a word is more likely to be one more code. */
static gboolean
are_few (const GfTyping *self, gsize n_others, gsize n_values)
{
  if (n_others * 19 <= n_values)
    return TRUE;
  return n_others * 3 <= n_values
         && (n_others <= 2 || has_fractions (self) || has_many_values (self));
}

/* The first few distinct cells that are neither missing nor of the @wanted kind, with their rows.
 */
static char *
list_others (const GfTyping *self, GfKind wanted, GArray *rows)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();

  for (guint32 row = 0; row < self->cells->n_rows && texts->len < GF_MOST_LISTED; row++)
    {
      gint32 code = gf_cells_get_code (self->cells, row);
      GfKind kind = code != GF_NO_LEVEL ? self->meanings[code].kind : GF_KIND_BLANK;
      const char *text = gf_cells_get_text (self->cells, row);

      if (kind <= GF_KIND_FILLER || kind == wanted
          || (kind == GF_KIND_CENSORED && wanted == GF_KIND_NUMBER)
          || g_ptr_array_find_with_equal_func (texts, text, g_str_equal, NULL))
        continue;
      g_ptr_array_add (texts, (char *) text);
      g_array_append_val (rows, row);
    }
  return gf_tidy_list ((const char *const *) texts->pdata, texts->len);
}

static void
explain_categories (GfTyping *self, gsize n_others, gboolean dates)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree char *examples = list_others (self, dates ? GF_KIND_DATE : GF_KIND_NUMBER, rows);
  GfFinding *finding = gf_finding_new (
      "mixed-cells", GF_SEVERITY_CAUTION,
      /* Translators: a column's name, a count, then a cell in quotation marks. */
      dates ? _ ("“%s” is read as categories, because many of its cells (%s) are not dates, such "
                 "as %s.")
            /* Translators: a column, a count, and examples. */
            : _ ("“%s” is read as categories, because many of its cells (%s) are not numbers, "
                 "such as %s."),
      self->cells->name, gf_format_count ((double) n_others).text, examples);

  g_array_append_vals (finding->rows, rows->data, rows->len);
  gf_choices_set_fix (gf_typing_report (self, finding),
                      dates ? _ ("Read as Dates") : _ ("Read as Numbers"),
                      GF_WORDS ("type", self->cells->name, dates ? "date" : "number"));
}

static GfColumnType
choose_type (GfTyping *self, const Tally *tally)
{
  const gsize *n = tally->n_cells;
  gsize n_numbers = n[GF_KIND_NUMBER] > 0 ? n[GF_KIND_NUMBER] + n[GF_KIND_CENSORED] : 0;
  gsize n_filled = n[GF_KIND_NUMBER] + n[GF_KIND_CENSORED] + n[GF_KIND_DATE] + n[GF_KIND_WORD];
  gboolean dates = n[GF_KIND_DATE] > n_numbers;
  gsize n_values = dates ? n[GF_KIND_DATE] : n_numbers;

  if (self->choices.type != GF_ANY_TYPE)
    return self->choices.type;
  if (self->cells->dates && !self->cells->ordered)
    return GF_COLUMN_DATE;
  if (self->cells->ordered || (n_values == 0 && n_filled + n[GF_KIND_FILLER] > 0))
    return GF_COLUMN_CATEGORY;
  if (!are_few (self, n_filled - n_values, n_values)
      || (!dates && !self->first_rules && are_labels (self, n_filled - n_values)))
    {
      /* What was said of its units no longer holds. */
      if (n_values > 0 && tally->n_cells[GF_KIND_NUMBER] > self->cells->n_plain)
        g_ptr_array_set_size (self->findings, 0);
      if (2 * n_values > n_filled && self->cells->codes != NULL)
        explain_categories (self, n_filled - n_values, dates);
      return GF_COLUMN_CATEGORY;
    }
  if (!dates && tally->n_identifiers > 0 && !has_fractions (self))
    {
      self->styles |= GF_STYLE_IDENTIFIERS;
      return GF_COLUMN_CATEGORY;
    }
  return dates ? GF_COLUMN_DATE : GF_COLUMN_NUMBER;
}

static GfWay
choose_decimal (const GfTyping *self, const gsize votes[2])
{
  if (self->choices.decimal != GF_WAY_UNKNOWN)
    return self->choices.decimal;
  if (votes[GF_WAY_POINT] != votes[GF_WAY_COMMA])
    return votes[GF_WAY_POINT] > votes[GF_WAY_COMMA] ? GF_WAY_POINT : GF_WAY_COMMA;
  if (self->cells->n_plain > 0 && self->cells->mark != 0)
    return self->cells->mark == '.' ? GF_WAY_POINT : GF_WAY_COMMA;
  return self->file_decimal;
}

/* One slip does not settle the order of a column in which other dates contradict it. */
static GfWay
choose_date_order (const GfTyping *self, const gsize votes[2])
{
  if (self->choices.date_order != GF_WAY_UNKNOWN)
    return self->choices.date_order;
  if (votes[GF_WAY_DAY_FIRST] > 9 * votes[GF_WAY_MONTH_FIRST])
    return GF_WAY_DAY_FIRST;
  return votes[GF_WAY_MONTH_FIRST] > 9 * votes[GF_WAY_DAY_FIRST] ? GF_WAY_MONTH_FIRST
                                                                 : GF_WAY_UNKNOWN;
}

static gboolean
make_column (GfTyping *self, GError **error)
{
  const GfCells *cells = self->cells;
  Tally tally = { 0 };
  GfColumnType type;

  read_texts (self);
  if (cells->seconds && cells->numbers != NULL && !self->first_rules)
    gf_typing_scale_seconds (self);
  if (!self->first_rules && !gf_typing_revise (self))
    return TRUE;
  count_kinds (self, &tally);
  type = choose_type (self, &tally);
  if (type == GF_COLUMN_CATEGORY)
    return cells->codes == NULL || gf_typing_make_levels (self, error);
  if (type == GF_COLUMN_DATE)
    return gf_typing_make_values (self, type, choose_date_order (self, tally.date_ways), error);

  /* Beside 1.234.567, the 1.234 that was taken as plain may have been a thousand and more. */
  if (cells->n_plain > 0 && cells->mark != 0 && self->choices.decimal == GF_WAY_UNKNOWN
      && tally.number_ways[cells->mark == '.' ? GF_WAY_COMMA : GF_WAY_POINT] > 0)
    return TRUE;
  return gf_typing_make_values (self, type, choose_decimal (self, tally.number_ways), error);
}

gboolean
gf_typing_run (GfTyping *self, GError **error)
{
  gboolean done;

  g_ptr_array_set_size (self->findings, 0);
  self->styles = 0;
  self->unit = NULL;
  self->settled.decimal = self->settled.date_order = GF_WAY_UNKNOWN;
  self->settled.time_unit = self->settled.time_pairs = GF_TIME_UNIT_UNKNOWN;
  self->meanings = gf_memory_new (GfMeaning, self->cells->texts.n_entries, error);
  done = self->meanings != NULL && make_column (self, error);
  g_clear_pointer (&self->meanings, g_free);
  if (self->column != NULL)
    gf_cells_reset (self->cells, NULL, FALSE);
  return done;
}
