#include "import/cells/gf-notation.h"

#include "import/cells/gf-unit.h"

#define LONGEST_CELL 64
#define LONGEST_UNIT 20
#define MOST_FLAGS 3
#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z

double
gf_notation_get_multiplier (const char *text, gsize length)
{
  static const struct
  {
    const char *name;
    double factor;
  } words[] = {
    { "k", 1e3 },        { "thousand", 1e3 }, { "tsd", 1e3 },       { "m", 1e6 },
    { "mn", 1e6 },       { "mio", 1e6 },      { "million", 1e6 },   { "millionen", 1e6 },
    { "millones", 1e6 }, { "b", 1e9 },        { "bn", 1e9 },        { "mrd", 1e9 },
    { "billion", 1e9 },  { "tn", 1e12 },      { "trillion", 1e12 },
  };

  length -= length > 1 && text[length - 1] == '.';
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (strlen (words[i].name) == length && g_ascii_strncasecmp (words[i].name, text, length) == 0)
      return words[i].factor;
  return length == 1 && *text == 'T' ? 1e12 : 0;
}

static gboolean
is_flags (const char *text)
{
  gsize length = strspn (text, LETTERS);

  return length > 0 && length <= MOST_FLAGS && text[length] == '\0';
}

static gboolean
is_bracketed_flags (const char *text)
{
  gsize length;

  if (*text != '(' && *text != '[')
    return FALSE;
  length = strspn (text + 1, LETTERS);
  return length > 0 && length <= MOST_FLAGS
         && g_str_equal (text + 1 + length, *text == '(' ? ")" : "]");
}

static gboolean
is_made_of (const char *text, const char *characters)
{
  for (; *text != '\0'; text = g_utf8_next_char (text))
    if (g_utf8_strchr (characters, -1, g_utf8_get_char (text)) == NULL)
      return FALSE;
  return TRUE;
}

/* Not the plus signs of a graded result, nor the signs of units. */
static gboolean
is_symbol (const char *text)
{
  return is_made_of (text, "*†‡§:.-–—_/\\?!~·•…× ()[]") || is_bracketed_flags (text)
         || (g_str_has_prefix (text, ": ") && is_flags (text + 2));
}

static gboolean
is_accounting_zero (const char *text)
{
  const char *dash = strchr (text, '-');
  char copy[LONGEST_CELL];
  GfMeaning meaning;

  if (dash == NULL || strpbrk (text, G_CSET_DIGITS) != NULL)
    return FALSE;
  g_strlcpy (copy, text, sizeof copy);
  copy[dash - text] = '0';
  return gf_meaning_parse_number (copy, &meaning) && meaning.currency != 0;
}

static gboolean
is_footnote (const GfNotation *self)
{
  const char *suffix = self->suffix;

  if (*suffix == '[')
    return g_str_has_suffix (suffix, "]");
  if (g_str_has_prefix (suffix, "±") || g_str_has_prefix (suffix, "+/-")
      || is_bracketed_flags (suffix))
    return TRUE;
  /* 10³ is a power. */
  return is_made_of (suffix, self->number.readings[0] == 10 ? "*†‡§" : "*†‡§⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾ᵃᵇᶜᵈᵉᵖʳ");
}

static gboolean
is_like_unit (const char *suffix)
{
  gunichar first = g_utf8_get_char (suffix);

  if (strlen (suffix) > LONGEST_UNIT)
    return FALSE;
  /* A digit after the first letters is an exponent, or shows a range or a code. */
  for (const char *at = suffix; *at != '\0'; at++)
    if (g_ascii_isdigit (*at) && (at == suffix || strchr (" /", at[-1]) != NULL))
      return FALSE;
  return g_unichar_isalpha (first) || g_utf8_strchr ("°℃℉‰/\"", -1, first) != NULL;
}

static GfForm
classify_suffix (const GfNotation *self)
{
  const char *suffix = self->suffix;
  gsize length = strlen (suffix);
  gboolean is_unit = gf_unit_find (suffix, length) != NULL;

  if (g_str_equal (suffix, "-"))
    return GF_FORM_DASH;
  if (is_footnote (self))
    return GF_FORM_FOOTNOTE;
  /* Apart from money, a lone letter after a space is a flag or a unit. */
  if (gf_notation_get_multiplier (suffix, length) > 0
      && (self->number.currency != 0 || length > 1 || suffix[-1] != ' '
          || strchr ("kKM", *suffix) != NULL))
    return GF_FORM_MULTIPLIER;
  /* Eurostat's d is for "definition differs", and its s for an estimate. */
  if (is_flags (suffix) && (!is_unit || g_str_equal (suffix, "d") || g_str_equal (suffix, "s")))
    return GF_FORM_LETTERS;
  return is_like_unit (suffix) ? GF_FORM_UNIT : GF_FORM_WORD;
}

GfNotation
gf_notation_of (const char *text)
{
  GfNotation self = { .form = GF_FORM_WORD, .suffix = "" };
  const char *rest;

  if (g_ascii_islower (*text) || strnlen (text, LONGEST_CELL) == LONGEST_CELL)
    return self;
  if ((rest = gf_meaning_take_number (text, &self.number)) != NULL && *rest != '\0')
    {
      self.suffix = rest;
      self.joined = rest == text + strspn (text, G_CSET_DIGITS);
      self.form = classify_suffix (&self);
    }
  else if (is_accounting_zero (text))
    {
      self.form = GF_FORM_ZERO;
      self.number = (GfMeaning){ .kind = GF_KIND_NUMBER };
    }
  else if (!g_ascii_isalnum (*text) && is_symbol (text))
    self.form = GF_FORM_SYMBOL;
  return self;
}
