/* The cells whose meaning depends on the others in their column. */
#include "import/cells/gf-notation.h"
#include "import/cells/gf-typing.h"

#include <glib/gi18n.h>

#define N_SAMPLES 64
#define MOST_CODES 2
#define MOST_DIGITS 1e15

/* The number before a final minus, or one of no kind. */
static GfMeaning
read_before_dash (const GfTyping *self, guint code)
{
  const char *text = self->cells->texts.entries[code].text;
  GfMeaning meaning = self->meanings[code];

  if ((meaning.kind != GF_KIND_NUMBER && meaning.kind != GF_KIND_WORD)
      || !g_str_has_suffix (text, "-"))
    return (GfMeaning){ .kind = GF_KIND_BLANK };
  if (meaning.kind == GF_KIND_WORD)
    {
      GfNotation notation = gf_notation_of (text);

      return notation.form == GF_FORM_DASH ? notation.number : (GfMeaning){ .kind = GF_KIND_BLANK };
    }
  meaning.readings[0] *= -1;
  meaning.readings[1] *= -1;
  return meaning;
}

/* A ledger's 12.50- is negative. A census's 2,500- is "2,500 or less": nothing lies below it, and
 * it is a whole number or stands beside a limit such as 250,000+. */
static void
read_lower_limits (GfTyping *self)
{
  const GfCells *cells = self->cells;
  double highest = -HUGE_VAL, least = HUGE_VAL;
  gboolean whole = TRUE, topped = FALSE;

  for (guint code = 0; code < cells->texts.n_entries; code++)
    {
      GfMeaning limit = read_before_dash (self, code);

      if (limit.kind == GF_KIND_NUMBER)
        {
          double value = gf_meaning_get_value (&limit, self->file_decimal);

          highest = MAX (highest, value);
          whole &= value == floor (value) && fmax (limit.readings[0], limit.readings[1]) >= 100
                   && !isnan (limit.readings[0] + limit.readings[1]);
        }
      else if (self->meanings[code].kind == GF_KIND_NUMBER)
        least = MIN (least, gf_meaning_get_value (&self->meanings[code], self->file_decimal));
      topped |= self->meanings[code].kind == GF_KIND_CENSORED;
    }
  if (isinf (highest) || (!whole && !topped))
    return;

  for (gsize row = 0; row < cells->n_rows && cells->numbers != NULL; row++)
    least = fmin (least, cells->numbers[row]);
  for (guint code = 0; code < cells->texts.n_entries && highest <= least && !isinf (least); code++)
    {
      GfMeaning limit = read_before_dash (self, code);

      if (limit.kind != GF_KIND_NUMBER)
        continue;
      limit.kind = GF_KIND_CENSORED;
      limit.written |= GF_WRITTEN_BELOW;
      self->meanings[code] = limit;
    }
}

/* One or two numbers among dates, such as -99 and 0, stand for no date however often they come. */
static void
read_codes_among_dates (GfTyping *self)
{
  guint n_entries = self->cells->texts.n_entries, n_numbers = 0, n_dates = 0;

  for (guint code = 0; code < n_entries; code++)
    {
      n_numbers += self->meanings[code].kind == GF_KIND_NUMBER;
      n_dates += self->meanings[code].kind == GF_KIND_DATE;
    }
  for (guint code = 0; code < n_entries && n_numbers <= MOST_CODES && n_dates > n_numbers; code++)
    if (self->meanings[code].kind == GF_KIND_NUMBER && self->cells->texts.entries[code].count > 1)
      self->meanings[code] = (GfMeaning){ .readings = { NAN, NAN }, .kind = GF_KIND_FILLER };
}

/* Whether all other labels are two capitals, and quoted as the NA at @na is: R writes a missing
 * value bare among quoted labels. Genotypes, and a yes and a no, are not such codes. */
static gboolean
is_among_codes (const GfTyping *self, guint na)
{
  const GfDictionary *texts = &self->cells->texts;
  gboolean any = FALSE;

  for (guint code = 0; code < texts->n_entries; code++)
    {
      const GfDictionaryEntry *entry = &texts->entries[code];

      if (self->meanings[code].kind <= GF_KIND_FILLER)
        continue;
      if (strspn (entry->text, G_CSET_A_2_Z) != 2 || entry->text[2] != '\0'
          || (entry->length > 3 && texts->entries[na].length == 2))
        return FALSE;
      any |= strspn (entry->text, "ABCGT") < 2
             && !g_strv_contains (GF_WORDS ("NO", "SI", "JA", "OK"), entry->text);
    }
  return any;
}

static void
read_na (GfTyping *self, gboolean has_values)
{
  const GfDictionary *texts = &self->cells->texts;
  const char *name = self->cells->name;
  gboolean any = FALSE;

  for (guint code = 0; code < texts->n_entries && !has_values && !self->cells->ordered; code++)
    if (self->meanings[code].kind == GF_KIND_MISSING
        && g_str_equal (texts->entries[code].text, "NA")
        && (self->cells->typed || is_among_codes (self, code)))
      {
        self->meanings[code].kind = GF_KIND_FILLER;
        any = TRUE;
      }
  if (any)
    gf_choices_set_fix (
        gf_typing_report (self, gf_finding_new ("na-label", GF_SEVERITY_NOTE,
                                                _ ("In “%s”, NA is a label like the others, and "
                                                   "not a missing value."),
                                                name)),
        _ ("Treat as Missing"), GF_WORDS ("missing", name, "NA"));
}

/* A column may have millions of different names, and a few rows show that they are no values. */
static gboolean
is_surely_words (const GfTyping *self)
{
  const GfCells *cells = self->cells;
  guint n_words = 0;
  double seconds;

  if (cells->texts.n_entries < 2 * N_SAMPLES || self->choices.type == GF_COLUMN_NUMBER)
    return FALSE;
  for (gsize i = 0; i < N_SAMPLES; i++)
    {
      gint32 code = gf_cells_get_code (cells, i * cells->n_rows / N_SAMPLES);

      n_words +=
          code != GF_NO_LEVEL && self->meanings[code].kind == GF_KIND_WORD
          && gf_notation_of (cells->texts.entries[code].text).form == GF_FORM_WORD
          && gf_notation_parse_time (cells->texts.entries[code].text, &seconds) == GF_TIME_NONE;
    }
  return 4 * n_words > 3 * N_SAMPLES;
}

gboolean
gf_typing_revise (GfTyping *self)
{
  const GfCells *cells = self->cells;
  gsize n_cells[GF_N_KINDS] = { [GF_KIND_NUMBER] = cells->n_plain };
  GfRevision times = GF_REVISION_NONE;

  for (guint code = 0; code < cells->texts.n_entries; code++)
    {
      GfMeaning *meaning = &self->meanings[code];

      n_cells[meaning->kind] += cells->texts.entries[code].count;
      if (cells->padded && fabs (meaning->readings[0]) < MOST_DIGITS)
        meaning->written &= ~GF_WRITTEN_IDENTIFIER;
    }
  if (self->choices.type != GF_COLUMN_CATEGORY && !cells->ordered && cells->texts.n_entries > 0
      && cells->n_rows > 0 && !is_surely_words (self))
    {
      if (n_cells[GF_KIND_DATE] > 0 && 9 * n_cells[GF_KIND_DATE] > n_cells[GF_KIND_NUMBER])
        {
          if (cells->n_plain > 0 && !cells->dates)
            return FALSE;
          read_codes_among_dates (self);
        }
      if (n_cells[GF_KIND_NUMBER] > 0)
        read_lower_limits (self);
      if (n_cells[GF_KIND_WORD] > 0 && (times = gf_typing_read_times (self)) == GF_REVISION_REREAD)
        return FALSE;
      if (n_cells[GF_KIND_WORD] > 0)
        gf_typing_read_notations (self);
    }
  if (n_cells[GF_KIND_MISSING] > 0)
    read_na (self, times == GF_REVISION_DONE
                       || n_cells[GF_KIND_NUMBER] + n_cells[GF_KIND_DATE] > n_cells[GF_KIND_WORD]);
  return TRUE;
}
