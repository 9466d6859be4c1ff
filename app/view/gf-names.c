#include "view/gf-names.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

#define DIGITS 4

const char *
gf_name_column (const GfColumn *column)
{
  return gf_column_get_label (column) != NULL ? gf_column_get_label (column)
                                              : gf_column_get_name (column);
}

char *
gf_name_dup_level (const GfColumn *column, const char *level)
{
  g_autofree char *tidy = gf_format_tidy_singles (level);

  /* Translators: a column and one of its levels, as in "Race: black". */
  return g_strdup_printf (C_ ("column and level", "%s: %s"), gf_name_column (column), tidy);
}

char *
gf_name_dup_term (const GfFit *fit, const GfTerm *term)
{
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));
  GString *name = g_string_new (NULL);

  for (guint v = 0; v < term->variables->len; v++)
    {
      const GfVariable *variable = term->variables->pdata[v];
      const char *column = gf_expr_get_column (variable->expr);

      g_string_append (name, v > 0 ? " × " : "");
      g_string_append (name, column != NULL && variable->degree == 0
                                 ? gf_name_column (gf_table_lookup (table, column))
                                 : variable->label);
    }
  return g_string_free (name, FALSE);
}

char *
gf_name_dup_with_unit (const GfColumn *column, const char *number)
{
  const char *unit = column != NULL ? gf_column_get_unit (column) : NULL;

  return g_strconcat (number, unit != NULL ? "\u00a0" : NULL, unit, NULL);
}

GfText
gf_name_number (double value)
{
  int digits = 1;

  while (digits < DIGITS && value != 0
         && fabs (remainder (value, pow (10, floor (log10 (fabs (value))) + 1 - digits)))
                > 5e-5 * fabs (value))
    digits++;
  return gf_format_number (value, digits);
}

char *
gf_name_dup_value (const GfColumn *column, double value)
{
  return gf_column_get_type (column) == GF_COLUMN_DATE
             ? g_strdup (gf_format_date (round (value)).text)
             : gf_name_dup_with_unit (column, gf_name_number (value).text);
}

char *
gf_name_dup_amount (const GfColumn *column, double amount)
{
  return gf_column_get_type (column) == GF_COLUMN_DATE ? g_strdup_printf (
             ngettext ("%s day", "%s days", amount == 1 ? 1 : 2), gf_name_number (amount).text)
                                                       : gf_name_dup_value (column, amount);
}
