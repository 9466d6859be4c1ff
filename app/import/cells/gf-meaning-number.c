/* Numbers as people and spreadsheets write them: "−1 234,5 €", "(12%)", "<0.05". */
#include "import/cells/gf-meaning.h"
#include "import/cells/gf-plain-number.h"

#include <math.h>

/* The digits and marks of a number, in ASCII. */
typedef struct
{
  char text[GF_PLAIN_MOST_BYTES];
  gsize length;
  gsize n_before_exponent;
} Body;

static inline gboolean
take (const char **at, const char *word)
{
  if (**at != *word || !g_str_has_prefix (*at, word))
    return FALSE;
  *at += strlen (word);
  *at += **at == ' ';
  return TRUE;
}

static gboolean
take_minus (const char **at)
{
  return take (at, "-") || take (at, "−") || take (at, "–") || take (at, "‐") || take (at, "‑")
         || take (at, "－");
}

static void
take_bound (const char **at, GfMeaning *meaning)
{
  if (take (at, "<=") || take (at, "<") || take (at, "≤") || take (at, "＜"))
    meaning->written |= GF_WRITTEN_BELOW;
  else if (!take (at, ">=") && !take (at, ">") && !take (at, "≥") && !take (at, "＞"))
    return;
  meaning->kind = GF_KIND_CENSORED;
}

static void
take_unit (const char **at, GfMeaning *meaning)
{
  static const char *const names[] = { "EUR", "USD", "GBP", "CHF", "JPY", "CAD", "AUD", "US$",
                                       "R$",  "A$",  "C$",  "kr.", "kr",  "zł",  "Kč" };
  gunichar symbol = g_utf8_get_char (*at);

  if (symbol == 0 || g_ascii_isdigit (**at) || meaning->currency != 0
      || (meaning->written & GF_WRITTEN_PERCENT) != 0)
    return;

  if (take (at, "%") || take (at, "％"))
    meaning->written |= GF_WRITTEN_PERCENT;
  else if (g_unichar_type (symbol) == G_UNICODE_CURRENCY_SYMBOL)
    {
      meaning->currency = symbol;
      *at = g_utf8_next_char (*at);
      *at += **at == ' ';
    }
  else
    for (gsize i = 0; i < G_N_ELEMENTS (names) && meaning->currency == 0; i++)
      if (take (at, names[i]))
        meaning->currency = i + 1;
}

/* The ASCII digit or mark that a character stands for, or 0. */
static char
simplify (const char *at)
{
  gunichar character;

  if ((guchar) *at < 0x80)
    return g_ascii_isdigit (*at) || *at == '.' || *at == ',' || *at == '\'' || *at == ' ' ? *at : 0;

  character = g_utf8_get_char (at);
  if (g_unichar_isdigit (character))
    return (char) ('0' + g_unichar_digit_value (character));
  switch (character)
    {
    case 0x2019: /* The Swiss apostrophe. */
      return '\'';
    case 0xff0e:
      return '.';
    case 0xff0c:
      return ',';
    default:
      return 0;
    }
}

static gboolean
take_body (const char **at, Body *body)
{
  const gsize room = sizeof body->text - 16;
  const char *p = *at;

  for (body->length = 0; simplify (p) != 0 && body->length < room; p = g_utf8_next_char (p))
    body->text[body->length++] = simplify (p);
  if (body->length == 0)
    return FALSE;

  if (body->text[body->length - 1] == ' ')
    body->length--;
  body->n_before_exponent = body->length;
  if ((*p == 'e' || *p == 'E') && p[-1] != ' ')
    {
      const char *digits = p + 1;
      gboolean negative = take_minus (&digits);

      digits += !negative && *digits == '+';
      if (g_ascii_isdigit (*digits))
        {
          body->text[body->length++] = 'e';
          body->text[body->length++] = negative ? '-' : '+';
          for (p = digits; g_ascii_isdigit (*p) && p < digits + 5; p++)
            body->text[body->length++] = *p;
          p += *p == ' ';
        }
    }
  *at = p;
  return TRUE;
}

/* Whether the whole part is digits alone, or is grouped by one mark in threes or the Indian way. */
static gboolean
is_well_grouped (const char *text, gsize length)
{
  gsize first = 0, size = 0;

  while (first < length && g_ascii_isdigit (text[first]))
    first++;
  if (first == length)
    return TRUE;
  if (first == 0 || first > 3 || text[0] == '0')
    return FALSE;

  for (gsize i = first + 1; i < length; i++)
    if (g_ascii_isdigit (text[i]))
      size++;
    else if (text[i] == text[first] && (size == 3 || (size == 2 && first < 3 && text[i] == ',')))
      size = 0;
    else
      return FALSE;
  return size == 3;
}

static double
read_body (const Body *body, char mark)
{
  const char *found = memchr (body->text, mark, body->n_before_exponent);
  gsize n_whole = found != NULL ? (gsize) (found - body->text) : body->n_before_exponent;
  char plain[GF_PLAIN_MOST_BYTES];
  gsize length = 0;

  if (!is_well_grouped (body->text, n_whole))
    return NAN;

  for (gsize i = 0; i < n_whole; i++)
    if (g_ascii_isdigit (body->text[i]) && (length > 0 || body->text[i] != '0' || i + 1 == n_whole))
      plain[length++] = body->text[i];
  /* Nobody groups the digits of a number that has an exponent. */
  if (body->length > body->n_before_exponent && length < n_whole && body->text[0] != '0')
    return NAN;

  /* With a mark, a long whole number is not taken for an identifier. */
  if (found == NULL)
    plain[length++] = mark;
  memcpy (plain + length, body->text + n_whole, body->length - n_whole);
  return gf_plain_number_parse (plain, length + body->length - n_whole, mark);
}

static gboolean
is_identifier (const char *text)
{
  gsize length;

  text += *text == '-' || *text == '+';
  length = strspn (text, G_CSET_DIGITS);
  return length > 1 && text[length] == '\0' && isnan (gf_plain_number_parse (text, length, 0));
}

static inline const char *
take_number (const char *text, gboolean whole_text, GfMeaning *meaning)
{
  GfMeaning found = { .kind = GF_KIND_NUMBER };
  const char *at = text + (*text == '\''); /* A spreadsheet's sign for "keep this as text". */
  gboolean bracketed, negative;
  Body body;

  take_bound (&at, &found);
  take_unit (&at, &found);
  bracketed = take (&at, "("); /* An accountant's minus. */
  negative = bracketed || take_minus (&at);
  if (!negative)
    take (&at, "+");
  take_unit (&at, &found);
  negative = negative || (found.currency != 0 && take_minus (&at));
  if (!take_body (&at, &body))
    return NULL;
  /* Ledgers write 12.50-, but 2- may be a grade. */
  if (!negative
      && (memchr (body.text, '.', body.length) != NULL
          || memchr (body.text, ',', body.length) != NULL))
    negative = take_minus (&at);
  take_unit (&at, &found);
  if (found.kind == GF_KIND_NUMBER && take (&at, "+"))
    found.kind = GF_KIND_CENSORED;
  if ((bracketed && !take (&at, ")")) || (whole_text && *at != '\0'))
    return NULL;

  found.readings[GF_WAY_POINT] = (negative ? -1 : 1) * read_body (&body, '.');
  found.readings[GF_WAY_COMMA] = (negative ? -1 : 1) * read_body (&body, ',');
  if (isnan (gf_meaning_get_value (&found, GF_WAY_POINT)))
    return NULL;
  if (is_identifier (text + (*text == '\'')))
    found.written |= GF_WRITTEN_IDENTIFIER;
  *meaning = found;
  return at;
}

gboolean
gf_meaning_parse_number (const char *text, GfMeaning *meaning)
{
  return take_number (text, TRUE, meaning) != NULL;
}

const char *
gf_meaning_take_number (const char *text, GfMeaning *meaning)
{
  return take_number (text, FALSE, meaning);
}
