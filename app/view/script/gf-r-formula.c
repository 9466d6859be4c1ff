/* A model's expressions and terms in R's words. The grammar is R's already. */
#include "base/gf-format.h"
#include "model/spec/gf-random-term.h"
#include "view/script/gf-script-private.h"

typedef struct
{
  GfRData *data;
  const GfExpr *expr;
} Writing;

static gboolean
is_category (const GfRData *data, const char *column)
{
  return column != NULL
         && gf_column_get_type (gf_r_data_lookup (data, column)) == GF_COLUMN_CATEGORY;
}

static gboolean
is_label (const Writing *writing, const char *text)
{
  for (const char *const *name = gf_expr_get_columns (writing->expr); *name != NULL; name++)
    if (is_category (writing->data, *name)
        && gf_expr_find_level (gf_r_data_lookup (writing->data, *name), text, NULL) != GF_NO_LEVEL)
      return TRUE;
  return FALSE;
}

static void
write_date (const char *text, GString *out)
{
  g_string_append (out, "as.numeric(as.Date(");
  gf_r_write_string (text, out);
  g_string_append (out, "))");
}

static gboolean
write_leaf (const GfSyntax *node, GString *out, gconstpointer data)
{
  const Writing *writing = data;

  if (node->kind == GF_SYNTAX_STRING)
    (is_label (writing, node->text) ? gf_r_write_string : write_date) (node->text, out);
  else if (node->kind != GF_SYNTAX_NAME)
    return FALSE;
  /* R will not compare two factors whose levels differ. */
  else if (gf_expr_get_columns (writing->expr)[1] != NULL
           && is_category (writing->data, node->text))
    g_string_append_printf (out, "as.character(%s)",
                            gf_r_data_get_name (writing->data, node->text));
  else
    g_string_append (out, gf_r_data_get_name (writing->data, node->text));
  return TRUE;
}

char *
gf_r_dup_expr (GfRData *data, const GfExpr *expr)
{
  /* R would take a condition for a factor. */
  gboolean is_condition = gf_expr_get_type (expr) == GF_EXPR_CONDITION;
  GString *out = g_string_new (is_condition ? "as.numeric(" : NULL);

  gf_syntax_write (gf_expr_get_syntax (expr), out, write_leaf, &(Writing){ data, expr });
  return g_string_free (g_string_append (out, is_condition ? ")" : ""), FALSE);
}

/* One of the values of @expr, given as Goodfit labels it. */
static char *
dup_value (const GfRData *data, const GfExpr *expr, const char *label)
{
  GString *out = g_string_new (NULL);

  if (is_category (data, gf_expr_get_column (expr)))
    gf_r_write_string (label, out);
  else if (gf_expr_get_type (expr) == GF_EXPR_DATE)
    write_date (label, out);
  else
    g_string_append (out, gf_format_exact (g_strtod (label, NULL)).text);
  return g_string_free (out, FALSE);
}

static gboolean
needs_protection (const GfExpr *expr)
{
  GfSyntaxKind kind = gf_expr_get_syntax (expr)->kind;

  return kind != GF_SYNTAX_NAME && kind != GF_SYNTAX_CALL
         && gf_expr_get_type (expr) != GF_EXPR_CONDITION;
}

void
gf_r_write_variable (GfRData *data, const GfVariable *variable, GString *out)
{
  g_autofree char *inner = gf_r_dup_expr (data, variable->expr);
  g_autofree char *reference =
      variable->reference != NULL ? dup_value (data, variable->expr, variable->reference) : NULL;

  if (variable->kind == GF_VARIABLE_POLY)
    g_string_append_printf (out, "poly(%s, %u, raw = TRUE)", inner, variable->degree);
  else if (variable->kind == GF_VARIABLE_SPLINE)
    g_string_append_printf (out, "splines::ns(%s, %u)", inner, variable->degree);
  else if (reference != NULL && is_category (data, gf_expr_get_column (variable->expr)))
    g_string_append_printf (out, "relevel(%s, %s)", inner, reference);
  else if (reference != NULL)
    g_string_append_printf (out, "relevel(factor(%s), as.character(%s))", inner, reference);
  else if (variable->kind == GF_VARIABLE_FACTOR)
    g_string_append_printf (out, "factor(%s)", inner);
  else
    g_string_append_printf (out, needs_protection (variable->expr) ? "I(%s)" : "%s", inner);
}

char *
gf_r_dup_terms (GfRData *data, const GfFormula *formula)
{
  GString *out = g_string_new (formula != NULL && !formula->intercept ? "0" : NULL);

  for (guint t = 0; formula != NULL && t < formula->terms->len; t++)
    {
      const GfTerm *term = formula->terms->pdata[t];

      for (guint i = 0; i < term->variables->len; i++)
        gf_r_write_variable (data, term->variables->pdata[i],
                             g_string_append (out, i > 0          ? ":"
                                                   : out->len > 0 ? " + "
                                                                  : ""));
    }
  if (out->len == 0)
    g_string_append_c (out, '1');
  for (guint i = 0; formula != NULL && i < formula->offsets->len; i++)
    {
      g_autofree char *offset = gf_r_dup_expr (data, formula->offsets->pdata[i]);

      g_string_append_printf (out, " + offset(%s)", offset);
    }
  return g_string_free (out, FALSE);
}

static void
write_levels (const GfRData *data, const GfFit *fit, const char *y, GString *out)
{
  const GfResponse *response = gf_fit_get_response (fit);

  g_string_append_printf (out, "factor(%s, c(", y);
  for (guint k = 0; k < response->n_levels; k++)
    {
      g_autofree char *value =
          dup_value (data, gf_fit_get_spec (fit)->response->expr, response->levels[k]);

      g_string_append_printf (out, "%s%s", k > 0 ? ", " : "", value);
    }
  g_string_append (out, "))");
}

static void
write_response (GfRData *data, const GfFit *fit, GString *out)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfResponse *response = gf_fit_get_response (fit);
  const GfExpr *expr = spec->response->expr;
  const GfExpr *other = spec->trials != NULL ? spec->trials : spec->failures;
  g_autofree char *y = gf_r_dup_expr (data, expr);
  g_autofree char *size = other != NULL ? gf_r_dup_expr (data, other) : NULL;
  g_autofree char *event = response->event != NULL ? dup_value (data, expr, response->event) : NULL;

  if (response->levels != NULL)
    write_levels (data, fit, y, out);
  else if (spec->failures != NULL)
    g_string_append_printf (out, "cbind(%s, %s)", y, size);
  else if (spec->trials != NULL)
    g_string_append_printf (
        out, needs_protection (expr) ? "cbind(%s, %s - (%s))" : "cbind(%s, %s - %s)", y, size, y);
  else if (event != NULL && !(g_str_equal (event, "1") && g_str_equal (response->non_event, "0")))
    g_string_append_printf (out, "as.numeric(%s == %s)", y, event);
  else
    g_string_append_printf (out, needs_protection (expr) ? "I(%s)" : "%s", y);
}

char *
gf_r_dup_formula (GfRData *data, const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  GString *out = g_string_new (NULL);
  g_autofree char *terms = NULL;

  write_response (data, fit, out);
  terms = spec->curve != NULL ? gf_r_dup_curve (data, fit)
                              : gf_r_dup_terms (data, spec->parts[GF_PART_MEAN]);
  g_string_append_printf (out, " ~ %s", terms);
  for (guint t = 0; t < spec->random->len; t++)
    {
      const GfRandomTerm *term = spec->random->pdata[t];
      g_autofree char *effects = gf_r_dup_terms (data, term->effects);

      g_string_append_printf (out, " + (%s %s ", effects, term->correlated ? "|" : "||");
      for (guint i = 0; i < term->factors->len; i++)
        g_string_append_printf (
            out, "%s%s", i > 0 ? ":" : "",
            gf_r_data_get_name (data, gf_expr_get_column (term->factors->pdata[i])));
      g_string_append_c (out, ')');
    }
  return g_string_free (out, FALSE);
}
