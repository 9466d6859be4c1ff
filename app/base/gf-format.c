#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

#define MINUS "\u2212"
#define MOST_ROWS 8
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

GfText
gf_format_exact (double value)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  GfText out;

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (out.text, sizeof out.text, formats[i], value), NULL)
        == value)
      break;
  return out;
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
