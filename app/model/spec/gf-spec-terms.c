/* Expands the right-hand sides of model text into terms, by Wilkinson and Rogers' rules (1973). */
#include "base/gf-limits.h"
#include "model/spec/gf-spec-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* Products may repeat terms without adding any, so the work needs a bound of its own. */
#define MOST_STEPS (500 * GF_MAX_COEFFICIENTS)

/* Distinct terms in the order they came. A term is a GBytes of rising variable numbers. */
typedef struct
{
  GQueue order;
  GHashTable *links; /* From a term, which it owns, to its link in the order. */
} Terms;

typedef struct
{
  GfSpecParser *parser;
  GPtrArray *variables;
  GHashTable *numbers; /* From a variable's text to its position, plus 1. */
  GHashTable *special; /* The nodes that are an intercept, an offset or a grouping. */
  GStrv not_in_dot;
  guint n_steps;
} Expander;

static Terms *expand (Expander *self, const GfSyntax *node);
static gboolean read_grouping (Expander *self, const GfFormula *within, const GfSyntax *node);

static Terms *
terms_new (void)
{
  Terms *self = g_new0 (Terms, 1);

  self->links =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  return self;
}

static void
terms_free (Terms *self)
{
  g_queue_clear (&self->order);
  g_hash_table_unref (self->links);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Terms, terms_free)

static gboolean
add_term (Expander *self, Terms *terms, GBytes *term)
{
  if (!g_hash_table_contains (terms->links, term))
    {
      g_queue_push_tail (&terms->order, term);
      g_hash_table_insert (terms->links, g_bytes_ref (term), terms->order.tail);
    }
  if (terms->order.length > GF_MAX_COEFFICIENTS || ++self->n_steps > MOST_STEPS)
    return gf_spec_refuse_size (self->parser->error);
  return TRUE;
}

static gboolean
add_all (Expander *self, Terms *terms, const Terms *more)
{
  for (const GList *link = more->order.head; link != NULL; link = link->next)
    if (!add_term (self, terms, link->data))
      return FALSE;
  return TRUE;
}

static void
remove_all (Terms *terms, const Terms *unwanted)
{
  for (const GList *link = unwanted->order.head; link != NULL; link = link->next)
    {
      GList *found = g_hash_table_lookup (terms->links, link->data);

      if (found != NULL)
        g_queue_delete_link (&terms->order, found);
      g_hash_table_remove (terms->links, link->data);
    }
}

static gboolean
add_variable (Expander *self, Terms *terms, GfVariable *variable)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, variable->text));
  g_autoptr (GBytes) term = NULL;

  if (number == 0)
    {
      g_ptr_array_add (self->variables, gf_variable_ref (variable));
      number = self->variables->len;
      g_hash_table_insert (self->numbers, variable->text, GUINT_TO_POINTER (number));
    }
  term = g_bytes_new (&number, sizeof number);
  return add_term (self, terms, term);
}

static gboolean
add_product (Expander *self, Terms *terms, GBytes *left, GBytes *right)
{
  const guint *a = g_bytes_get_data (left, NULL);
  const guint *b = g_bytes_get_data (right, NULL);
  const guint *a_end = a + g_bytes_get_size (left) / sizeof *a;
  const guint *b_end = b + g_bytes_get_size (right) / sizeof *b;
  guint merged[2 * GF_MAX_NESTING];
  g_autoptr (GBytes) term = NULL;
  gsize n = 0;

  while (a < a_end || b < b_end)
    {
      guint next = b == b_end || (a < a_end && *a < *b) ? *a : *b;

      merged[n++] = next;
      a += a < a_end && *a == next;
      b += b < b_end && *b == next;
    }
  if (n > GF_MAX_NESTING)
    {
      g_set_error (self->parser->error, GF_ERROR, GF_ERROR_LIMIT,
                   _ ("An interaction can have at most %d predictors."), GF_MAX_NESTING);
      return FALSE;
    }
  term = g_bytes_new (merged, n * sizeof *merged);
  return add_term (self, terms, term);
}

/* a:b, or with @crossed, a + b + a:b. */
static Terms *
multiply (Expander *self, const Terms *a, const Terms *b, gboolean crossed)
{
  g_autoptr (Terms) product = terms_new ();

  if (crossed && (!add_all (self, product, a) || !add_all (self, product, b)))
    return NULL;
  for (const GList *left = a->order.head; left != NULL; left = left->next)
    for (const GList *right = b->order.head; right != NULL; right = right->next)
      if (!add_product (self, product, left->data, right->data))
        return NULL;
  return g_steal_pointer (&product);
}

static Terms *
refuse_arithmetic (Expander *self, const GfSyntax *node)
{
  g_autofree char *text = gf_syntax_to_text (node);

  gf_spec_parser_refuse (self->parser,
                         _ ("Among predictors, arithmetic and conditions go inside I(), as in "
                            "I(%s). If that is the name of a column, put it in backticks."),
                         text);
  return NULL;
}

/* (a + b + c)^2. In R, x^2 is quietly just x, which nobody means. */
static Terms *
expand_power (Expander *self, const GfSyntax *node)
{
  const GfSyntax *power = node->children[1];
  g_autoptr (Terms) base = expand (self, node->children[0]);
  g_autoptr (Terms) result = terms_new ();

  if (base == NULL || !add_all (self, result, base))
    return NULL;
  if (base->order.length < 2 || power->kind != GF_SYNTAX_NUMBER || !(power->number >= 1)
      || power->number != floor (power->number))
    return refuse_arithmetic (self, node);

  for (guint k = 1; result != NULL && k < fmin (power->number, base->order.length); k++)
    {
      g_autoptr (Terms) lower = g_steal_pointer (&result);

      result = multiply (self, lower, base, FALSE);
    }
  return g_steal_pointer (&result);
}

static Terms *
expand_chain (Expander *self, const GfSyntax *node)
{
  g_autoptr (Terms) result = expand (self, node->children[0]);

  for (guint i = 1; result != NULL && i < node->n_children; i++)
    {
      GfOp op = node->children[i]->join;
      g_autoptr (Terms) next = NULL;

      if (op != GF_OP_PLUS && op != GF_OP_MINUS && op != GF_OP_TIMES && op != GF_OP_COLON)
        return refuse_arithmetic (self, node);
      next = expand (self, node->children[i]);
      if (next == NULL || (op == GF_OP_PLUS && !add_all (self, result, next)))
        return NULL;
      if (op == GF_OP_MINUS)
        remove_all (result, next);
      else if (op != GF_OP_PLUS)
        {
          g_autoptr (Terms) left = g_steal_pointer (&result);

          result = multiply (self, left, next, op == GF_OP_TIMES);
        }
    }
  return g_steal_pointer (&result);
}

static gboolean
add_other_columns (Expander *self, Terms *terms)
{
  const GfTable *table = self->parser->table;

  if (table == NULL)
    return gf_spec_parser_refuse (self->parser, _ ("The dot needs a table to take columns from."));
  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      const char *name = gf_column_get_name (gf_table_get_column (table, i));
      g_autoptr (GfExpr) expr = NULL;
      g_autoptr (GfVariable) variable = NULL;

      if (g_strv_contains ((const char *const *) self->not_in_dot, name))
        continue;
      expr = gf_expr_new_column (name);
      variable = gf_variable_new (GF_VARIABLE_PLAIN, expr, 0, NULL);
      if (!add_variable (self, terms, variable))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_leaf (Expander *self, Terms *terms, const GfSyntax *node)
{
  g_autoptr (GfVariable) variable = NULL;

  if (g_hash_table_contains (self->special, node))
    return TRUE;
  if (node->kind == GF_SYNTAX_DOT)
    return add_other_columns (self, terms);
  if (gf_syntax_is_call (node, "offset") || gf_syntax_is_chain (node, GF_OP_OR))
    return gf_spec_parser_refuse (self->parser,
                                  _ ("An offset or a grouping is added on its own, as in "
                                     "“x + offset(log(time))” or “x + (1 | subject)”."));
  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    if (gf_syntax_is_call (node, gf_attachments[i].keyword))
      return gf_spec_parser_refuse (self->parser,
                                    /* Translators: the name of a function, twice. */
                                    _ ("%s() goes after the response, as in “y | %s(n) ~ x”."),
                                    node->text, node->text);
  variable = gf_spec_parser_read_variable (self->parser, node);
  return variable != NULL && add_variable (self, terms, variable);
}

static Terms *
expand (Expander *self, const GfSyntax *node)
{
  g_autoptr (Terms) terms = NULL;

  node = gf_syntax_unwrap (node);
  if (gf_syntax_is_chain (node, GF_OP_POWER))
    return expand_power (self, node);
  if (node->kind == GF_SYNTAX_CHAIN && node->op != GF_OP_OR)
    return expand_chain (self, node);
  if (node->kind == GF_SYNTAX_PREFIX && node->op == GF_OP_PLUS)
    return expand (self, node->children[0]);
  if (node->kind == GF_SYNTAX_PREFIX && !g_hash_table_contains (self->special, node))
    return refuse_arithmetic (self, node);
  terms = terms_new ();
  return add_leaf (self, terms, node) ? g_steal_pointer (&terms) : NULL;
}

static gboolean
read_offset (GfSpecParser *parser, GfFormula *formula, const GfSyntax *call)
{
  g_autoptr (GfExpr) offset = gf_spec_parser_read_argument (parser, call);

  if (offset == NULL)
    return FALSE;
  for (guint i = 0; i < formula->offsets->len; i++)
    if (g_str_equal (gf_expr_get_text (formula->offsets->pdata[i]), gf_expr_get_text (offset)))
      return TRUE;
  g_ptr_array_add (formula->offsets, g_steal_pointer (&offset));
  return TRUE;
}

/* Takes from a sum whatever is not a term. The dot must know of these before it is expanded. */
static gboolean
read_specials (Expander *self, GfFormula *formula, const GfSyntax *given, gboolean added)
{
  const GfSyntax *node = gf_syntax_unwrap (given);
  gboolean is_minus = node->kind == GF_SYNTAX_PREFIX && node->op == GF_OP_MINUS;
  const GfSyntax *bare = is_minus ? node->children[0] : node;

  if (gf_syntax_is_chain (node, GF_OP_PLUS))
    {
      for (guint i = 0; i < node->n_children; i++)
        if (!read_specials (self, formula, node->children[i],
                            added != (node->children[i]->join == GF_OP_MINUS)))
          return FALSE;
      return TRUE;
    }

  if (bare->kind == GF_SYNTAX_NUMBER && (bare->number == 0 || bare->number == 1))
    formula->intercept = (bare->number == 1) == (added != is_minus);
  else if (added && gf_syntax_is_call (node, "offset"))
    {
      if (!read_offset (self->parser, formula, node))
        return FALSE;
    }
  else if (!added || node == given || !gf_syntax_is_chain (node, GF_OP_OR))
    return TRUE;
  else if (!read_grouping (self, formula, node))
    return FALSE;
  g_hash_table_add (self->special, (gpointer) node);
  return TRUE;
}

static gboolean
fill_formula (Expander *self, GfFormula *formula, const GfSyntax *side)
{
  g_autoptr (Terms) terms = expand (self, side);

  if (terms == NULL)
    return FALSE;
  for (const GList *link = terms->order.head; link != NULL; link = link->next)
    {
      const guint *numbers = g_bytes_get_data (link->data, NULL);
      guint n = g_bytes_get_size (link->data) / sizeof *numbers;
      GfVariable *variables[GF_MAX_NESTING];

      for (guint i = 0; i < n; i++)
        variables[i] = self->variables->pdata[numbers[i] - 1];
      g_ptr_array_add (formula->terms, gf_term_new (variables, n));
    }
  gf_formula_sort (formula);
  return TRUE;
}

static gboolean
read_grouping (Expander *self, const GfFormula *within, const GfSyntax *node)
{
  g_auto (GStrv) not_in_dot = gf_spec_list_columns (self->parser->spec);
  GfFormula *effects;
  gboolean done;

  if (within != self->parser->spec->parts[GF_PART_MEAN])
    return gf_spec_parser_refuse (self->parser, _ ("A grouping belongs with the predictors of the "
                                                   "mean, before any semicolon."));
  effects = gf_formula_new ();
  self->not_in_dot = not_in_dot;
  g_hash_table_remove_all (self->numbers);
  done = read_specials (self, effects, node->children[0], TRUE)
         && fill_formula (self, effects, node->children[0])
         && gf_spec_parser_read_grouping (self->parser, node, effects);
  self->not_in_dot = NULL;
  gf_formula_free (effects);
  return done;
}

gboolean
gf_spec_parser_read_terms (GfSpecParser *self, const GfSyntax *const *sides)
{
  g_autoptr (GPtrArray) variables =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gf_variable_unref);
  g_autoptr (GHashTable) numbers = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) special = g_hash_table_new (NULL, NULL);
  g_auto (GStrv) not_in_dot = NULL;
  Expander expander = { self, variables, numbers, special };

  for (int part = 0; part < GF_N_PARTS; part++)
    if (sides[part] != NULL)
      {
        if (self->spec->parts[part] == NULL)
          self->spec->parts[part] = gf_formula_new ();
        if (!read_specials (&expander, self->spec->parts[part], sides[part], TRUE))
          return FALSE;
      }

  expander.not_in_dot = not_in_dot = gf_spec_list_columns (self->spec);
  for (int part = 0; part < GF_N_PARTS; part++)
    {
      g_hash_table_remove_all (numbers);
      if (sides[part] != NULL && !fill_formula (&expander, self->spec->parts[part], sides[part]))
        return FALSE;
    }
  return TRUE;
}
