#include "import/cells/gf-meaning.h"

#include <math.h>

#define LONGEST_MARK 16

/* In these spellings only: Na is an element, and Nan and Null are names. */
static const char *const missing_marks[] = {
  "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", ".", "<NA>", "\\N", "NaT", NULL,
};

/* Spreadsheet errors, as English, German, French and Spanish programs write them. */
static const char *const error_marks[] = {
  "#N/A",   "#NA",      "#DIV/0!",   "#NULL!",   "#NUM!", "#REF!",    "#VALUE!",
  "#NAME?", "#SPILL!",  "#CALC!",    "#ERROR!",  "#NV",   "#WERT!",   "#BEZUG!",
  "#ZAHL!", "#VALEUR!", "#NOM?",     "#NOMBRE!", "#N/D",  "#¡DIV/0!", "#¡VALOR!",
  "#¡REF!", "#¡NUM!",   "#¿NOMBRE?", NULL,
};

/* In any letter case. */
static const char *const fillers[] = {
  "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "unknown",
  "-",  "--",  "---",  "–",   "—",   "−",    "?",    "..",   "...", "…",       NULL,
};

static gboolean
is_error_mark (const char *text)
{
  /* A column too narrow for its number shows as a run of hashes. */
  if (text[0] == '#')
    return g_strv_contains (error_marks, text)
           || (g_str_has_prefix (text, "###") && text[strspn (text, "#")] == '\0');
  return g_str_has_prefix (text, "Err:5") && strlen (text) == strlen ("Err:502");
}

static GfKind
classify_word (const char *text)
{
  if (strnlen (text, LONGEST_MARK) == LONGEST_MARK)
    return GF_KIND_WORD;
  if (is_error_mark (text))
    return GF_KIND_MISSING;
  for (const char *const *mark = missing_marks; *mark != NULL; mark++)
    if (**mark == *text && g_str_equal (*mark, text))
      return GF_KIND_MISSING;
  for (const char *const *mark = fillers; *mark != NULL; mark++)
    if ((**mark | 0x20) == (*text | 0x20) && g_ascii_strcasecmp (*mark, text) == 0)
      return GF_KIND_FILLER;
  return GF_KIND_WORD;
}

/* No month or currency begins as S0042 does, and a column may have millions of such cells. */
static gboolean
is_like_code (const char *text)
{
  return g_ascii_isalpha (text[0]) && g_ascii_isdigit (text[1 + (g_ascii_isupper (text[1]) != 0)]);
}

GfMeaning
gf_meaning_of (const char *text)
{
  GfMeaning meaning = { .readings = { NAN, NAN }, .kind = GF_KIND_BLANK };

  if (*text == '\0')
    return meaning;
  if (is_like_code (text)
      || (!gf_meaning_parse_number (text, &meaning) && !gf_meaning_parse_date (text, &meaning)))
    meaning.kind = classify_word (text);
  return meaning;
}

GfWay
gf_meaning_get_way (const GfMeaning *self)
{
  if (!isnan (self->readings[0]) == !isnan (self->readings[1]))
    return GF_WAY_UNKNOWN;
  return isnan (self->readings[0]) ? GF_WAY_COMMA : GF_WAY_POINT;
}

double
gf_meaning_get_value (const GfMeaning *self, GfWay way)
{
  int preferred = MAX (way, 0);

  return self->readings[isnan (self->readings[preferred]) ? 1 - preferred : preferred];
}
