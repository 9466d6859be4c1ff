/* Spots values such as 9999 and -99, which surveys and instruments write where they have none. */
#include "base/gf-format.h"
#include "import/cells/gf-typing.h"

#include <glib/gi18n.h>

#define MOST_CODES 8
#define MOST_ROWS 1000

/* Nines, perhaps with a last 7 or 8, or eights or sevens, in two or more digits; also 999.9, and
 * below zero a single digit. Any other digit must come four times. */
static gboolean
looks_like_code (double value)
{
  GfText text = gf_format_exact (fabs (value));
  char digit[] = { text.text[0], '.', '\0' };
  gsize length = strlen (text.text), n_same = strspn (text.text, digit);

  if (digit[0] < '7')
    return n_same == length && value == floor (value) && length >= 4 && length <= 12;
  if (fabs (value) < (value < 0 ? 7 : 77) || length > 12)
    return FALSE;
  if (digit[0] != '9')
    return n_same == length && value == floor (value) && (value < 0 || length > 2);
  return n_same == length
         || (n_same == length - 1 && value == floor (value) && text.text[n_same] >= '7');
}

/* The range of the values short of @code, as seen from its side: @sign times each is largest. */
static void
find_rest (const double *values, gsize n_rows, double code, double sign, double rest[2])
{
  rest[0] = HUGE_VAL;
  rest[1] = -HUGE_VAL;
  for (gsize row = 0; row < n_rows; row++)
    if (sign * values[row] < sign * code)
      {
        rest[0] = MIN (rest[0], sign * values[row]);
        rest[1] = MAX (rest[1], sign * values[row]);
      }
}

static gboolean
stands_apart (double code, double sign, const double rest[2])
{
  double gap = sign * code - rest[1], spread = rest[1] - rest[0];

  if (!(spread > 0))
    return FALSE;
  /* A lone negative among values that never are needs no gap; a long code is rarely chance. */
  if (sign < 0 && rest[1] <= 0)
    return TRUE;
  if (gf_format_exact (fabs (code)).text[0] < '7')
    return gap > 3 * spread;
  return gap > (fabs (code) > 900 ? spread / 4 : spread);
}

static void
report_code (GfTyping *self, const double *values, double code)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  const char *name = self->cells->name;
  GfText exact = gf_format_exact (code);
  const char *point = strchr (exact.text, '.');
  GfText shown = gf_format_fixed (code, point != NULL ? (int) strlen (point + 1) : 0);
  g_autofree char *label = NULL, *list = NULL;
  GfFinding *finding;
  gsize count = 0;

  for (guint32 row = 0; row < self->cells->n_rows; row++)
    if (values[row] == code && count++ < MOST_ROWS)
      g_array_append_val (rows, row);

  list = gf_format_rows ((const guint32 *) rows->data, count);
  finding = gf_finding_new ("missing-code", GF_SEVERITY_CAUTION,
                            /* Translators: a column, a number, then “row 3” or “rows 3 and 7”. */
                            _ ("In “%s”, %s stands apart from the other values and looks like a "
                               "code for a missing value (%s). For now it counts as a number."),
                            name, shown.text, list);
  finding->strength = (double) count;
  g_array_append_vals (finding->rows, rows->data, rows->len);
  /* Translators: a button; %s is a number such as 9999. */
  label = g_strdup_printf (_ ("Treat %s as Missing"), shown.text);
  gf_choices_set_fix (gf_typing_report (self, finding), label,
                      GF_WORDS ("missing", name, exact.text));
}

/* Codes come in runs, such as 997, 998 and 999, so the gap may lie behind several. */
static void
flag_end (GfTyping *self, const double *values, double end, double sign)
{
  double codes[MOST_CODES], rest[2];
  int n_flagged = 0;

  for (int i = 0; i < MOST_CODES && sign * end > 0 && looks_like_code (end); i++)
    {
      codes[i] = end;
      find_rest (values, self->cells->n_rows, end, sign, rest);
      if (stands_apart (end, sign, rest))
        n_flagged = i + 1;
      end = sign * rest[1];
    }
  for (int i = 0; i < n_flagged; i++)
    report_code (self, values, codes[i]);
}

void
gf_typing_flag_missing_codes (GfTyping *self, const double *values, const double range[2])
{
  if (range[0] < range[1])
    {
      flag_end (self, values, range[1], 1);
      flag_end (self, values, range[0], -1);
    }
}
