/* Reads model text: the family, the response, and each variable. */
#include "base/gf-limits.h"
#include "model/curve/gf-curve-text.h"
#include "model/spec/gf-spec-clauses.h"
#include "model/spec/gf-spec-serial.h"

#include <glib/gi18n.h>
#include <math.h>

/* family: or family(link): and, as R writes it, family(link = "name"): */
#define FAMILY_PATTERN                                                                             \
  "^ *([a-z][a-z0-9_. -]*?) *(?:\\( *(?:link *= *)?\"?([a-z0-9_-]*)\"? *\\) *)?:"
#define LONGEST_FAMILY 200

gboolean
gf_spec_parser_refuse (GfSpecParser *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (self->error,
                     g_error_new_valist (GF_ERROR, GF_ERROR_SYNTAX, format, arguments));
  va_end (arguments);
  return FALSE;
}

static gboolean
set_family (GfSpecParser *self, const char *family_id, const char *link_id)
{
  g_autoptr (GString) known = g_string_new (NULL);
  const GfFamily *family = gf_family_lookup (family_id);

  if (family == NULL)
    {
      for (const GfFamily *const *each = gf_family_list (); *each != NULL; each++)
        g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "", (*each)->id);
      /* Translators: what was typed, and a list. */
      return gf_spec_parser_refuse (self, _ ("There is no family “%s”. The families are: %s."),
                                    family_id, known->str);
    }
  self->spec->family = family;
  self->spec->link = *link_id == '\0' ? family->links[0] : gf_family_lookup_link (family, link_id);
  if (self->spec->link != NULL)
    return TRUE;

  for (const GfLink *const *link = family->links; *link != NULL; link++)
    g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "", (*link)->id);
  /* Translators: a family, what was typed, and a list. */
  return gf_spec_parser_refuse (self, _ ("The %s family has no link “%s”. Its links are: %s."),
                                family->id, link_id, known->str);
}

/* Returns the text after any family, or NULL. */
static const char *
read_family (GfSpecParser *self, const char *text)
{
  g_autoptr (GRegex) pattern = g_regex_new (FAMILY_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autofree char *start = g_ascii_strdown (text, (gssize) strnlen (text, LONGEST_FAMILY));
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *family = NULL;
  g_autofree char *link = NULL;
  int end = 0;

  if (!g_regex_match (pattern, start, 0, &match))
    return text;
  family = g_match_info_fetch (match, 1);
  link = g_match_info_fetch (match, 2);
  g_match_info_fetch_pos (match, 0, NULL, &end);
  return set_family (self, family, link != NULL ? link : "") ? text + end : NULL;
}

static GfExpr *
read_expr (GfSpecParser *self, const GfSyntax *node)
{
  g_autoptr (GfExpr) expr = gf_expr_new_from_syntax (node, self->table, self->error);

  if (expr == NULL || gf_expr_get_columns (expr)[0] != NULL)
    return g_steal_pointer (&expr);
  gf_spec_parser_refuse (self,
                         /* Translators: what was typed, twice. */
                         _ ("%s is the same in every row. If it is the name of a column, put it "
                            "in backticks: `%s`."),
                         gf_expr_get_text (expr), gf_expr_get_text (expr));
  return NULL;
}

GfExpr *
gf_spec_parser_read_number (GfSpecParser *self, const GfSyntax *node, const char *function)
{
  g_autoptr (GfExpr) expr = read_expr (self, node);
  const char *name;

  if (expr == NULL || gf_expr_get_type (expr) != GF_EXPR_CATEGORY)
    return g_steal_pointer (&expr);
  name = gf_expr_get_column (expr);
  if (gf_column_check_usable (gf_table_lookup (self->table, name), self->error))
    /* Translators: a function, and a column. */
    gf_spec_parser_refuse (self, _ ("%s() needs numbers, but “%s” holds categories."), function,
                           name);
  return NULL;
}

GfExpr *
gf_spec_parser_read_argument (GfSpecParser *self, const GfSyntax *call)
{
  if (call->n_children == 1 && call->children[0]->keyword == NULL)
    return gf_spec_parser_read_number (self, call->children[0], call->text);
  gf_spec_parser_refuse (self, _ ("%s() takes one column."), call->text);
  return NULL;
}

static char *
read_reference (GfSpecParser *self, const GfExpr *expr, const GfSyntax *node)
{
  g_autofree char *label =
      node->kind == GF_SYNTAX_STRING ? g_strdup (node->text) : gf_syntax_to_label (node);
  const GfColumn *column;
  gint32 code;

  /* The levels of a number are only known once its rows are. */
  if (gf_expr_get_type (expr) != GF_EXPR_CATEGORY)
    return g_steal_pointer (&label);
  column = gf_table_lookup (self->table, gf_expr_get_column (expr));
  code = gf_expr_find_level (column, label, self->error);
  return code != GF_NO_LEVEL ? g_strdup (gf_column_get_level (column, code)) : NULL;
}

static GfVariable *
read_factor (GfSpecParser *self, const GfSyntax *call)
{
  g_autoptr (GfExpr) expr = NULL;
  g_autofree char *reference = NULL;

  if (call->children[0]->keyword != NULL || call->n_children > 2
      || (call->n_children == 2 && g_strcmp0 (call->children[1]->keyword, "ref") != 0))
    {
      gf_spec_parser_refuse (self, _ ("Write factor(column), or factor(column, ref=\"level\") to "
                                      "choose the reference level."));
      return NULL;
    }
  expr = read_expr (self, call->children[0]);
  if (expr == NULL
      || (call->n_children == 2 && !(reference = read_reference (self, expr, call->children[1]))))
    return NULL;
  return gf_variable_new (GF_VARIABLE_FACTOR, expr, 0, reference);
}

static GfVariable *
read_basis (GfSpecParser *self, const GfSyntax *call, GfVariableKind kind)
{
  const GfSyntax *last = call->children[call->n_children - 1];
  const char *keyword = kind == GF_VARIABLE_POLY ? "degree" : "df";
  guint n_arguments = call->n_children;
  const GfSyntax *size;
  g_autoptr (GfExpr) expr = NULL;

  /* R's way of asking for the plain powers, which are what poly () means here. */
  if (kind == GF_VARIABLE_POLY && g_strcmp0 (last->keyword, "raw") == 0 && last->number == 1)
    n_arguments--;
  size = n_arguments == 2 ? call->children[1] : NULL;
  if (size == NULL || call->children[0]->keyword != NULL || size->kind != GF_SYNTAX_NUMBER
      || !(size->number >= 1) || size->number != floor (size->number)
      || (size->keyword != NULL && !g_str_equal (size->keyword, keyword)))
    {
      gf_spec_parser_refuse (self,
                             /* Translators: the name of a function, twice. */
                             _ ("%s() takes a column and a whole number from 1 up, as in "
                                "%s(age, 3)."),
                             call->text, call->text);
      return NULL;
    }
  if (size->number > GF_MAX_COEFFICIENTS)
    {
      gf_spec_refuse_size (self->error);
      return NULL;
    }
  expr = gf_spec_parser_read_number (self, call->children[0], call->text);
  return expr != NULL ? gf_variable_new (kind, expr, (guint) size->number, NULL) : NULL;
}

GfVariable *
gf_spec_parser_read_variable (GfSpecParser *self, const GfSyntax *node)
{
  g_autoptr (GfExpr) expr = NULL;

  if (!gf_spec_parser_bar_curve (self, node))
    return NULL;
  if (gf_syntax_is_call (node, "factor") || gf_syntax_is_call (node, "as.factor"))
    return read_factor (self, node);
  if (gf_syntax_is_call (node, "poly"))
    return read_basis (self, node, GF_VARIABLE_POLY);
  if (gf_syntax_is_call (node, "ns"))
    return read_basis (self, node, GF_VARIABLE_SPLINE);
  expr = read_expr (self, node);
  return expr != NULL ? gf_variable_new (GF_VARIABLE_PLAIN, expr, 0, NULL) : NULL;
}

static gboolean
read_successes_and_failures (GfSpecParser *self, const GfSyntax *call)
{
  g_autoptr (GfExpr) successes = NULL;

  if (call->n_children != 2)
    return gf_spec_parser_refuse (self, _ ("cbind() takes two columns: successes and failures."));
  successes = gf_spec_parser_read_number (self, call->children[0], call->text);
  if (successes == NULL)
    return FALSE;
  self->spec->response = gf_variable_new (GF_VARIABLE_PLAIN, successes, 0, NULL);
  self->spec->failures = gf_spec_parser_read_number (self, call->children[1], call->text);
  return self->spec->failures != NULL;
}

static gboolean
read_response (GfSpecParser *self, const GfSyntax *node)
{
  if (node->kind == GF_SYNTAX_BLANK)
    return TRUE;
  if (gf_syntax_is_call (node, "cbind"))
    return read_successes_and_failures (self, node);
  if (gf_syntax_is_call (node, "poly") || gf_syntax_is_call (node, "ns"))
    return gf_spec_parser_refuse (self, _ ("%s() is for predictors, not for the response."),
                                  node->text);
  self->spec->response = gf_spec_parser_read_variable (self, node);
  return self->spec->response != NULL;
}

static gboolean
read_role (GfSpecParser *self, const GfSyntax *node)
{
  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    if (gf_syntax_is_call (node, gf_attachments[i].keyword) && node->join != GF_OP_MINUS)
      {
        if (GF_SPEC_ATTACHMENT (self->spec, i) != NULL)
          return gf_spec_parser_refuse (self, _ ("%s() is given twice."), node->text);
        GF_SPEC_ATTACHMENT (self->spec, i) = gf_spec_parser_read_argument (self, node);
        return GF_SPEC_ATTACHMENT (self->spec, i) != NULL;
      }
  return gf_spec_parser_refuse (
      self, _ ("After the response and a bar come trials(column), "
               "weights(column), sampling(column), freq(column), event(condition), "
               "at_most(condition) or up_to(column), joined by +."));
}

static gboolean
read_left_side (GfSpecParser *self, const GfSyntax *node)
{
  if (!gf_syntax_is_chain (node, GF_OP_OR))
    return read_response (self, node);
  if (!read_response (self, node->children[0]))
    return FALSE;
  for (guint i = 1; i < node->n_children; i++)
    {
      const GfSyntax *roles = node->children[i];
      gboolean is_sum = gf_syntax_is_chain (roles, GF_OP_PLUS);

      for (guint k = 0; k < (is_sum ? roles->n_children : 1); k++)
        if (!read_role (self, is_sum ? roles->children[k] : roles))
          return FALSE;
    }
  return TRUE;
}

/* Files the right-hand side of a `dispersion ~` or `zero ~` under its part. */
static gboolean
read_further_part (GfSpecParser *self, const GfSyntax *node, const GfSyntax **sides)
{
  if (gf_syntax_is_call (node, "errors"))
    return gf_spec_read_serial (self->spec, node, self->table, self->error);
  for (int part = GF_PART_MEAN + 1; part < GF_N_WRITTEN_PARTS; part++)
    if (gf_syntax_is_chain (node, GF_OP_TILDE) && node->n_children == 2
        && node->children[0]->kind == GF_SYNTAX_NAME
        && g_ascii_strcasecmp (node->children[0]->text, gf_parts[part].id) == 0)
      {
        if (sides[part] != NULL)
          return gf_spec_parser_refuse (self, _ ("“%s ~” is given twice."), gf_parts[part].id);
        sides[part] = node->children[1];
        return TRUE;
      }
  if (self->spec->curve != NULL)
    return gf_spec_parser_read_curve_groups (self, node);
  return gf_spec_parser_refuse (
      self, _ ("After a semicolon comes a clause such as “dispersion ~ predictors”, “zero ~ "
               "predictors” or “errors ar1(time)”."));
}

/* The table's weights apply, unless the text gives others of their kind, or gives their column
 * another role. */
static void
take_case_weight (GfSpec *spec, const GfTable *table)
{
  const GfColumn *column = table != NULL ? gf_table_get_case_weight (table) : NULL;
  GfExpr **slot;

  if (column == NULL)
    return;
  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    if (GF_SPEC_ATTACHMENT (spec, i) != NULL
        && g_strv_contains (gf_expr_get_columns (GF_SPEC_ATTACHMENT (spec, i)),
                            gf_column_get_name (column)))
      return;

  slot = gf_column_get_case_weight (column) == GF_CASE_WEIGHT_FREQUENCY ? &spec->freq
                                                                        : &spec->sampling;
  if (*slot != NULL)
    return;
  *slot = gf_expr_new_column (gf_column_get_name (column));
  spec->case_weight = gf_column_get_case_weight (column);
}

static gboolean
read_model (GfSpecParser *self, const GfSyntax *tree)
{
  gboolean has_parts = gf_syntax_is_chain (tree, GF_OP_SEMICOLON);
  const GfSyntax *mean = has_parts ? tree->children[0] : tree;
  const GfSyntax *sides[GF_N_PARTS] = { NULL };
  g_autoptr (GfSyntax) beside_curve = NULL;

  if (!gf_syntax_is_chain (mean, GF_OP_TILDE) || mean->n_children != 2)
    return gf_spec_parser_refuse (self, _ ("A model is a response, one ~ and the predictors, as in "
                                           "“weight ~ age + height”."));
  if (!gf_spec_parser_read_curve (self, mean->children[1], &beside_curve))
    return FALSE;
  sides[GF_PART_MEAN] = beside_curve != NULL ? beside_curve : mean->children[1];
  for (guint i = 1; has_parts && i < tree->n_children; i++)
    {
      gboolean is_clause;

      if (!gf_spec_parser_read_clause (self, tree->children[i], &is_clause)
          || (!is_clause && !read_further_part (self, tree->children[i], sides)))
        return FALSE;
    }
  if (!read_left_side (self, mean->children[0]))
    return FALSE;
  take_case_weight (self->spec, self->table);
  return gf_spec_parser_read_terms (self, sides);
}

GfSpec *
gf_spec_parse_draft (const char *text, const GfTable *table, GError **error)
{
  g_autoptr (GfSpec) spec = gf_spec_new_draft ();
  GfSpecParser parser = { spec, table, error };
  const char *rest = read_family (&parser, text);
  g_autoptr (GfSyntax) tree = rest != NULL ? gf_syntax_parse (rest, error) : NULL;

  return tree != NULL && read_model (&parser, tree) ? g_steal_pointer (&spec) : NULL;
}

GfSpec *
gf_spec_parse (const char *text, const GfTable *table, GError **error)
{
  g_autoptr (GfSpec) spec = gf_spec_parse_draft (text, table, error);

  return spec != NULL && gf_spec_check (spec, error) ? g_steal_pointer (&spec) : NULL;
}
