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

/* NULL unless the variable is a column, and no more. */
static const GfColumn *
get_plain_column (const GfFit *fit, const GfVariable *variable)
{
  const char *name = variable->degree == 0 ? gf_expr_get_column (variable->expr) : NULL;

  return name != NULL ? gf_table_lookup (gf_sample_get_table (gf_fit_get_sample (fit)), name)
                      : NULL;
}

const char *
gf_name_variable (const GfFit *fit, const GfVariable *variable)
{
  const GfColumn *column = get_plain_column (fit, variable);

  return column != NULL ? gf_name_column (column) : variable->label;
}

char *
gf_name_dup_axis (const GfFit *fit, const GfVariable *variable)
{
  const GfColumn *column = get_plain_column (fit, variable);

  return column != NULL ? gf_column_dup_title (column) : g_strdup (variable->label);
}

char *
gf_name_dup_term (const GfFit *fit, const GfTerm *term)
{
  GString *name = g_string_new (NULL);

  for (guint v = 0; v < term->variables->len; v++)
    g_string_append_printf (name, "%s%s", v > 0 ? " × " : "",
                            gf_name_variable (fit, term->variables->pdata[v]));
  return g_string_free (name, FALSE);
}

/* Writes the variable that @name begins with, and any level after it. Returns the rest of @name, or
 * NULL if it is not of that form. */
static const char *
write_factor (GString *out, const char *name, const GfFit *fit, const GfVariable *variable,
              const GfVariable *next)
{
  const GfColumn *column = get_plain_column (fit, variable);
  g_autofree char *joint = next != NULL ? g_strconcat (":", next->label, NULL) : NULL;
  g_autofree char *suffix = NULL, *words = NULL;
  const char *end;

  if (!g_str_has_prefix (name, variable->label))
    return NULL;
  name += strlen (variable->label);
  if ((end = joint != NULL ? strstr (name, joint) : strchr (name, '\0')) == NULL)
    return NULL;
  suffix = g_strndup (name, end - name);
  if (column != NULL && *suffix == '[' && end[-1] == ']')
    {
      suffix[end - name - 1] = '\0';
      words = gf_name_dup_level (column, suffix + 1);
    }
  else
    words = g_strconcat (column != NULL ? gf_name_column (column) : variable->label, suffix, NULL);
  g_string_append_printf (out, "%s%s", words, next != NULL ? " × " : "");
  return end + (next != NULL);
}

char *
gf_name_dup_coefficient (const GfFit *fit, GfPart part, const GfCoefficient *coefficient)
{
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[part];
  const char *rest = gf_coefficient_get_column (coefficient);
  g_autoptr (GString) out = g_string_new_len (coefficient->name, rest - coefficient->name);
  const GPtrArray *variables =
      formula != NULL && (guint) coefficient->term < formula->terms->len
          ? ((GfTerm *) formula->terms->pdata[coefficient->term])->variables
          : NULL;
  gboolean is_labelled = FALSE;

  if (g_str_equal (coefficient->name, "(Intercept)"))
    /* Translators: the constant term, in a table of coefficients. */
    return g_strdup (_ ("(Intercept)"));
  for (guint v = 0; variables != NULL && rest != NULL && v < variables->len; v++)
    {
      const GfColumn *column = get_plain_column (fit, variables->pdata[v]);

      is_labelled |= column != NULL && gf_column_get_label (column) != NULL;
      rest = write_factor (out, rest, fit, variables->pdata[v],
                           v + 1 < variables->len ? variables->pdata[v + 1] : NULL);
    }
  return g_strdup (is_labelled && rest != NULL ? out->str : coefficient->name);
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
