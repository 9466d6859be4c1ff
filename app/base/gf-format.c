#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

#define MINUS "\u2212"
#define MOST_ROWS 8
#define MOST_DIGITS 10
#define JULIAN_1970 719163

/* Swaps printf's hyphens for minus signs, and drops the sign of a rounded zero. */
static GfText
typeset (const char *plain)
{
  GfText out = { "" };
  gsize length = 0;

  if (plain[0] == '-' && strpbrk (plain, "123456789") == NULL)
    plain++;
  for (; *plain != '\0' && length + sizeof MINUS < sizeof out.text; plain++)
    if (*plain == '-')
      length = g_strlcat (out.text, MINUS, sizeof out.text);
    else
      out.text[length++] = *plain;
  return out;
}

static GfText
format_not_finite (double value)
{
  if (isnan (value))
    return (GfText){ "\u2014" };
  return value > 0 ? (GfText){ "\u221e" } : (GfText){ MINUS "\u221e" };
}

GfText
gf_format_fixed (double value, int decimals)
{
  GfText plain;

  if (!isfinite (value))
    return format_not_finite (value);
  if (fabs (value) < 1e15)
    g_snprintf (plain.text, sizeof plain.text, "%.*f", CLAMP (decimals, 0, 25), value);
  else
    g_snprintf (plain.text, sizeof plain.text, "%g", value);
  return typeset (plain.text);
}

GfText
gf_format_number (double value, int digits)
{
  GfText plain;
  int exponent;

  if (!isfinite (value) || value == 0)
    return gf_format_fixed (value, 0);

  /* The exponent after rounding, so that 9.9996 becomes 10.00 and not 10.000. */
  g_snprintf (plain.text, sizeof plain.text, "%.*e", digits - 1, value);
  exponent = (int) g_ascii_strtoll (strchr (plain.text, 'e') + 1, NULL, 10);
  if (exponent < -4 || exponent > 8)
    return typeset (plain.text);
  return gf_format_fixed (value, digits - 1 - exponent);
}

int
gf_format_widen_digits (int digits, double value, double width)
{
  double needed = floor (log10 (fabs (value))) - floor (log10 (width)) + 2;

  /* An interval narrower than that is rounding error, as in a perfect fit. */
  return needed > digits && needed <= MOST_DIGITS ? (int) needed : digits;
}

GfText
gf_format_count (double count)
{
  GfText plain;

  if (!(fabs (count) < 1e15))
    return gf_format_fixed (count, 0);
  g_snprintf (plain.text, sizeof plain.text, "%'.0f", count);
  return typeset (plain.text);
}

GfText
gf_format_percent (double share)
{
  double percent = 100 * share;
  gboolean whole = fabs (percent - round (percent)) < 1e-9;
  gboolean near_an_end = fabs (percent) < 10 || (percent > 99 && percent < 100);
  GfText out;

  /* Translators: a percentage; %s is the number. */
  g_snprintf (out.text, sizeof out.text, _ ("%s%%"),
              gf_format_fixed (percent, near_an_end && !whole).text);
  return out;
}

GfText
gf_format_p (double p)
{
  GfText out;

  if (!(p < 0.001))
    return gf_format_fixed (p, 3);
  g_snprintf (out.text, sizeof out.text, "<\u00a0%.3f", 0.001);
  return out;
}

GfText
gf_format_p_clause (double p)
{
  GfText out;

  g_snprintf (out.text, sizeof out.text, "p\u00a0%s%s", p < 0.001 ? "" : "=\u00a0",
              gf_format_p (p).text);
  return out;
}

GfText
gf_format_date (double days)
{
  GDate date = { 0 };
  GfText out;

  if (!(days > -JULIAN_1970 && days < 3e6))
    return gf_format_fixed (days, 0);
  g_date_set_julian (&date, (guint32) floor (days + JULIAN_1970));
  g_snprintf (out.text, sizeof out.text, "%04d-%02d-%02d", g_date_get_year (&date),
              g_date_get_month (&date), g_date_get_day (&date));
  return out;
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 Wide;

/* The shortest of 15 to 17 digits that reads back as @size, from 1e-11 to 1e15, padded to 17
 * digits; or 0 where a tie or a power of two makes that hard to tell. With size = m 2^e, the number
 * size 10^k = m 5^k 2^(e + k) is exact in 128 bits, and the gap between doubles is 5^k. */
static guint64
find_digits (double size, int exponent)
{
  int e, k = 16 - exponent;
  guint64 m = (guint64) ldexp (frexp (size, &e), 53), gap = 1;
  int shift = 53 - e - k;
  Wide exact;

  if (k > 27 || shift < 1 || m == (guint64) 1 << 52)
    return 0;
  for (int i = 0; i < k; i++)
    gap *= 5;
  exact = (Wide) m * gap;

  for (guint64 unit = 100; unit > 0; unit /= 10)
    {
      guint64 digits = (guint64) (exact >> shift) / unit * unit;
      Wide below = exact - ((Wide) digits << shift), above = ((Wide) unit << shift) - below;

      if (below == above || digits < G_GUINT64_CONSTANT (10000000000000000))
        return 0;
      if (2 * MIN (below, above) < gap)
        return digits + (above < below ? unit : 0);
    }
  return 0;
}

/* The text of "%g" at a tenth of the cost, which counts when a million rows are written. */
static gboolean
format_quickly (double value, char *out)
{
  double size = fabs (value);
  int exponent = size >= 1e-11 && size < 1e15 ? (int) floor (log10 (size)) : G_MININT;
  guint64 number = exponent != G_MININT ? find_digits (size, exponent) : 0;
  int point = exponent < -4 ? 0 : exponent; /* The last digit before the point. */
  int n_digits = 17;
  char digits[17];

  if (number == 0 || number >= G_GUINT64_CONSTANT (100000000000000000))
    return FALSE;
  for (int i = 17; i-- > 0; number /= 10)
    digits[i] = (char) ('0' + number % 10);
  while (n_digits > point + 1 && digits[n_digits - 1] == '0')
    n_digits--;

  if (value < 0)
    *out++ = '-';
  for (int i = MIN (point, 0); i < n_digits; i++)
    {
      if (i == point + 1)
        *out++ = '.';
      *out++ = (char) (i >= 0 ? digits[i] : '0');
    }
  if (exponent < -4)
    g_snprintf (out, sizeof "e-00", "e-%02d", -exponent);
  else
    *out = '\0';
  return TRUE;
}
#else
#define format_quickly(value, out) FALSE
#endif

GfText
gf_format_exact (double value)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  GfText out;

  if (format_quickly (value, out.text))
    return out;
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (out.text, sizeof out.text, formats[i], value), NULL)
        == value)
      break;
  return out;
}

/* Appends the @length bytes of digits, a decimal mark and more digits at @text. */
static void
append_decimal (GString *out, const char *text, gsize length, gsize n_whole)
{
  /* Fewer digits than these could match a float by chance. */
  const gsize least_digits = 11;
  gsize n_digits = length - strspn (text, "0.,");
  char digits[G_ASCII_DTOSTR_BUF_SIZE], format[8];
  double value, rounding = pow (10, -(double) (length - n_whole - 1));

  if (length < sizeof digits && n_digits > least_digits && n_digits <= length)
    {
      g_strlcpy (digits, text, length + 1);
      digits[n_whole] = '.';
      value = g_ascii_strtod (digits, NULL);
      for (int decimals = 1;
           fabs ((double) (float) value - value) <= rounding / 2 && decimals + n_whole + 1 < length;
           decimals++)
        {
          g_snprintf (format, sizeof format, "%%.%df", decimals);
          if ((float) g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, format, value), NULL)
              != (float) value)
            continue;
          digits[n_whole] = text[n_whole];
          g_string_append (out, digits);
          return;
        }
    }
  g_string_append_len (out, text, (gssize) length);
}

char *
gf_format_tidy_singles (const char *text)
{
  static const char figures[] = "0123456789";
  GString *out = g_string_new (NULL);

  while (*text != '\0')
    {
      gsize n_whole = strspn (text, figures), length = MAX (n_whole, 1);

      if (n_whole > 0 && (text[n_whole] == '.' || text[n_whole] == ','))
        {
          length += 1 + strspn (text + n_whole + 1, figures);
          append_decimal (out, text, length, n_whole);
        }
      else
        g_string_append_len (out, text, (gssize) length);
      text += length;
    }
  return g_string_free (out, FALSE);
}

char *
gf_format_printable (const char *text, gsize most)
{
  GString *out = g_string_new (NULL);

  for (; *text != '\0' && most-- > 0; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);
      gboolean noncharacter = (c & 0xfffe) == 0xfffe || (c >= 0xfdd0 && c <= 0xfdef);

      g_string_append_unichar (out, noncharacter ? 0xfffd : c);
    }
  return g_string_free (g_string_append (out, *text != '\0' ? "…" : ""), FALSE);
}

char *
gf_format_list (const char *const *items, gsize n_items, gsize most)
{
  gsize n_leading = n_items > most ? most : n_items - 1;
  g_autoptr (GString) leading = NULL;

  if (n_items < 2)
    return g_strdup (n_items == 1 ? items[0] : "");

  leading = g_string_new (items[0]);
  for (gsize i = 1; i < n_leading; i++)
    g_string_append_printf (leading, ", %s", items[i]);

  if (n_items > most)
    /* Translators: a shortened list, as in "a, b and 5 more". */
    return g_strdup_printf (ngettext ("%s and %s more", "%s and %s more", n_items - most),
                            leading->str, gf_format_count (n_items - most).text);
  /* Translators: the end of a list, as in "a, b and c". */
  return g_strdup_printf (_ ("%s and %s"), leading->str, items[n_items - 1]);
}

char *
gf_format_rows (const guint32 *rows, gsize n_rows)
{
  GfText numbers[MOST_ROWS];
  const char *items[MOST_ROWS];
  g_autofree char *list = NULL;

  for (gsize i = 0; i < MIN (n_rows, MOST_ROWS); i++)
    {
      numbers[i] = gf_format_fixed (rows[i] + 1.0, 0);
      items[i] = numbers[i].text;
    }
  list = gf_format_list (items, n_rows, MOST_ROWS);
  /* Translators: %s is a list of row numbers; the phrase goes inside a sentence. */
  return g_strdup_printf (ngettext ("row %s", "rows %s", n_rows), list);
}
