#include "model/spec/gf-random-term.h"

#include "base/gf-format.h"
#include "model/spec/gf-spec-edit.h"
#include "model/spec/gf-spec-private.h"

#include <glib/gi18n.h>

static GPtrArray *
copy_factors (const GPtrArray *factors)
{
  GPtrArray *copy = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_expr_unref);

  for (guint i = 0; factors != NULL && i < factors->len; i++)
    g_ptr_array_add (copy, gf_expr_ref (factors->pdata[i]));
  return copy;
}

static GfRandomTerm *
new_term (const GPtrArray *factors, const GfFormula *effects, gboolean correlated)
{
  GfRandomTerm *self = g_new (GfRandomTerm, 1);

  *self =
      (GfRandomTerm){ copy_factors (factors),
                      effects != NULL ? gf_formula_copy (effects) : gf_formula_new (), correlated };
  return self;
}

GfRandomTerm *
gf_random_term_copy (const GfRandomTerm *self)
{
  return new_term (self->factors, self->effects, self->correlated);
}

void
gf_random_term_free (GfRandomTerm *self)
{
  g_ptr_array_unref (self->factors);
  gf_formula_free (self->effects);
  g_free (self);
}

static const char *
get_factor (const GfRandomTerm *self, guint index)
{
  return gf_expr_get_column (self->factors->pdata[index]);
}

static gboolean
has_factor (const GfRandomTerm *self, const char *column)
{
  for (guint i = 0; i < self->factors->len; i++)
    if (g_str_equal (get_factor (self, i), column))
      return TRUE;
  return FALSE;
}

static void
add_factor (GfRandomTerm *self, const char *column)
{
  if (!has_factor (self, column))
    g_ptr_array_add (self->factors, gf_expr_new_column (column));
}

const char *
gf_random_term_get_column (const GfRandomTerm *self)
{
  return get_factor (self, self->factors->len - 1);
}

gboolean
gf_random_term_can_vary (const GfRandomTerm *self, const GfTerm *slope)
{
  for (guint i = 0; i < self->factors->len; i++)
    if (gf_term_reads (slope, get_factor (self, i)))
      return FALSE;
  return TRUE;
}

void
gf_random_term_set_slope (GfRandomTerm *self, const GfTerm *slope, gboolean varies)
{
  GPtrArray *slopes = self->effects->terms;
  int position = gf_formula_find_term (self->effects, slope);

  if (varies)
    g_ptr_array_add (
        slopes, gf_term_new ((GfVariable *const *) slope->variables->pdata, slope->variables->len));
  else if (position >= 0)
    g_ptr_array_remove_index (slopes, (guint) position);
  gf_formula_tidy (self->effects);
  if (self->effects->terms->len == 0)
    self->effects->intercept = self->correlated = TRUE;
}

static void
write_grouping (const GfRandomTerm *self, gboolean for_people, GString *out)
{
  for (guint i = 0; i < self->factors->len; i++)
    g_string_append_printf (out, "%s%s", i > 0 ? ":" : "",
                            for_people ? get_factor (self, i)
                                       : gf_expr_get_text (self->factors->pdata[i]));
}

char *
gf_random_term_dup_grouping (const GfRandomTerm *self)
{
  GString *out = g_string_new (NULL);

  write_grouping (self, TRUE, out);
  return g_string_free (out, FALSE);
}

gboolean
gf_random_term_shares_grouping (const GfRandomTerm *self, const GfRandomTerm *other)
{
  for (guint i = 0; i < self->factors->len; i++)
    if (!has_factor (other, get_factor (self, i)))
      return FALSE;
  return self->factors->len == other->factors->len;
}

static void
write_effects (const GfFormula *effects, gboolean for_people, GString *out)
{
  if (!effects->intercept || effects->terms->len == 0)
    g_string_append_c (out, effects->intercept ? '1' : '0');
  for (guint t = 0; t < effects->terms->len; t++)
    {
      const GfTerm *term = effects->terms->pdata[t];

      if (t > 0 || !effects->intercept)
        g_string_append (out, " + ");
      if (for_people)
        g_string_append (out, term->label);
      for (guint i = 0; !for_people && i < term->variables->len; i++)
        g_string_append_printf (out, "%s%s", i > 0 ? ":" : "",
                                ((GfVariable *) term->variables->pdata[i])->text);
    }
}

void
gf_spec_write_random (const GfSpec *self, gboolean for_people, GString *out)
{
  for (guint t = 0; t < self->random->len; t++)
    {
      const GfRandomTerm *term = self->random->pdata[t];

      g_string_append (out, " + (");
      write_effects (term->effects, for_people, out);
      g_string_append (out, term->correlated || term->effects->terms->len == 0 ? " | " : " || ");
      write_grouping (term, for_people, out);
      g_string_append_c (out, ')');
    }
}

char *
gf_spec_dup_groupings (const GfSpec *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint t = 0; t < self->random->len; t++)
    {
      g_autofree char *name = gf_random_term_dup_grouping (self->random->pdata[t]);

      if (!g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
        g_ptr_array_add (names, g_steal_pointer (&name));
    }
  return names->len > 0 ? gf_format_list ((const char *const *) names->pdata, names->len, 4) : NULL;
}

gboolean
gf_spec_has_one_intercept (const GfSpec *self)
{
  return self->random->len == 1
         && ((GfRandomTerm *) self->random->pdata[0])->effects->terms->len == 0;
}

static gboolean
is_named (const GfRandomTerm *self, const char *grouping)
{
  return grouping == NULL || g_str_equal (gf_random_term_get_column (self), grouping);
}

GfRandomTerm *
gf_spec_find_grouping (const GfSpec *self, const char *column)
{
  for (guint t = 0; t < self->random->len; t++)
    if (is_named (self->random->pdata[t], column))
      return self->random->pdata[t];
  return NULL;
}

void
gf_spec_nest_grouping (GfSpec *self, const char *column, const char *outer)
{
  const GfRandomTerm *around = outer != NULL ? gf_spec_find_grouping (self, outer) : NULL;
  g_autoptr (GfRandomTerm) nested = new_term (NULL, NULL, TRUE);

  for (guint i = 0; around != NULL && i < around->factors->len; i++)
    if (!g_str_equal (get_factor (around, i), column))
      add_factor (nested, get_factor (around, i));
  add_factor (nested, column);
  for (guint t = 0; t < self->random->len; t++)
    {
      GfRandomTerm *term = self->random->pdata[t];

      if (is_named (term, gf_random_term_get_column (nested)))
        {
          g_ptr_array_unref (term->factors);
          term->factors = copy_factors (nested->factors);
        }
    }
  if (gf_spec_find_grouping (self, gf_random_term_get_column (nested)) == NULL)
    g_ptr_array_add (self->random, g_steal_pointer (&nested));
}

void
gf_spec_add_grouping (GfSpec *self, const char *column)
{
  g_autofree char *name = g_strdup (column); /* The caller's may belong to a term that goes. */

  for (int part = 0; part < GF_N_PARTS; part++)
    gf_spec_remove_predictor (self, part, name);
  if (gf_spec_find_grouping (self, name) == NULL)
    gf_spec_nest_grouping (self, name, NULL);
}

const GfRandomTerm *
gf_spec_get_outer_grouping (const GfSpec *self, guint position)
{
  while (position > 0 && position < self->random->len
         && gf_random_term_shares_grouping (self->random->pdata[position],
                                            self->random->pdata[position - 1]))
    position--;
  return position > 0 ? self->random->pdata[position - 1] : NULL;
}

/* If @term is nested in @old, nests it in @outer instead, or for NULL in nothing. */
static void
follow_outer (GfRandomTerm *term, const GfRandomTerm *old, const GfRandomTerm *outer)
{
  g_autoptr (GfRandomTerm) given = gf_random_term_copy (term);
  guint n_shared = 0;

  for (guint i = 0; i < given->factors->len; i++)
    n_shared += has_factor (old, get_factor (given, i));
  if (n_shared == 0 || n_shared < old->factors->len || n_shared == given->factors->len)
    return;
  g_ptr_array_unref (term->factors);
  term->factors = copy_factors (outer != NULL ? outer->factors : NULL);
  for (guint i = 0; i < given->factors->len; i++)
    if (!has_factor (old, get_factor (given, i)))
      add_factor (term, get_factor (given, i));
}

void
gf_spec_set_grouping (GfSpec *self, guint position, const char *column, gboolean nested)
{
  const GfRandomTerm *outer = nested ? gf_spec_get_outer_grouping (self, position) : NULL;
  g_autofree char *name = g_strdup (column);
  g_autoptr (GfRandomTerm) old = NULL;
  GfRandomTerm *term;

  if (position == self->random->len)
    g_ptr_array_add (self->random, new_term (NULL, NULL, TRUE));
  old = gf_random_term_copy (term = self->random->pdata[position]);
  if (name != NULL)
    {
      g_ptr_array_unref (term->factors);
      term->factors = copy_factors (outer != NULL ? outer->factors : NULL);
      add_factor (term, name);
    }
  for (guint t = position + 1; t < self->random->len; t++)
    follow_outer (self->random->pdata[t], old, name != NULL ? term : NULL);
  if (name == NULL)
    g_ptr_array_remove_index (self->random, position);
  for (int part = 0; name != NULL && outer == NULL && part < GF_N_PARTS; part++)
    gf_spec_remove_predictor (self, part, name);
}

void
gf_spec_add_slope (GfSpec *self, const char *grouping, GfVariable *variable)
{
  GfRandomTerm *term = gf_spec_find_grouping (self, grouping);
  GfTerm *slope;

  g_return_if_fail (term != NULL);

  gf_random_term_set_slope (term, slope = gf_term_new (&variable, 1), TRUE);
  gf_term_unref (slope);
}

void
gf_spec_remove_slopes (GfSpec *self, const char *grouping, const char *column)
{
  g_autofree char *own_grouping = g_strdup (grouping), *own_column = g_strdup (column);

  for (guint t = self->random->len; t-- > 0;)
    {
      GfRandomTerm *term = self->random->pdata[t];
      GPtrArray *slopes = term->effects->terms;

      if (!is_named (term, own_grouping))
        continue;
      for (guint k = slopes->len; k-- > 0;)
        if (gf_term_reads (slopes->pdata[k], own_column))
          g_ptr_array_remove_index (slopes, k);
      term->correlated |= slopes->len == 0;
      if (slopes->len == 0 && !term->effects->intercept)
        g_ptr_array_remove_index (self->random, t);
    }
}

gboolean
gf_spec_has_slope (const GfSpec *self, const char *grouping, const char *column)
{
  for (guint t = 0; t < self->random->len; t++)
    {
      const GfRandomTerm *term = self->random->pdata[t];

      for (guint k = 0; is_named (term, grouping) && k < term->effects->terms->len; k++)
        if (gf_term_reads (term->effects->terms->pdata[k], column))
          return TRUE;
    }
  return FALSE;
}

/* Adds the columns of a or of a:b to the term's factors. */
static gboolean
read_factors (GfSpecParser *parser, const GfSyntax *given, GfRandomTerm *term)
{
  const GfSyntax *node = gf_syntax_unwrap (given);
  g_autoptr (GfExpr) column = NULL;

  if (gf_syntax_is_chain (node, GF_OP_COLON))
    {
      for (guint i = 0; i < node->n_children; i++)
        if (!read_factors (parser, node->children[i], term))
          return FALSE;
      return TRUE;
    }
  if (gf_syntax_is_call (node, "factor") && node->n_children == 1)
    node = node->children[0];
  if (node->kind != GF_SYNTAX_NAME)
    return gf_spec_parser_refuse (parser,
                                  _ ("After the bar comes the column that names the groups, as in "
                                     "(1 | subject), or several, as in (1 | school/class)."));
  if ((column = gf_expr_new_from_syntax (node, parser->table, parser->error)) != NULL)
    add_factor (term, gf_expr_get_column (column));
  return column != NULL;
}

/* Adds a copy of @term, unless it is there already. */
static void
add_term (GfSpec *spec, const GfRandomTerm *term)
{
  g_autoptr (GString) wanted = g_string_new (NULL), present = g_string_new (NULL);

  write_effects (term->effects, FALSE, wanted);
  for (guint t = 0; t < spec->random->len; t++)
    {
      const GfRandomTerm *other = spec->random->pdata[t];

      write_effects (other->effects, FALSE, g_string_truncate (present, 0));
      if (gf_random_term_shares_grouping (term, other) && g_string_equal (wanted, present))
        return;
    }
  g_ptr_array_add (spec->random, gf_random_term_copy (term));
}

gboolean
gf_spec_parser_read_grouping (GfSpecParser *self, const GfSyntax *node, const GfFormula *effects)
{
  const GfSyntax *groups = gf_syntax_unwrap (node->children[1]);
  gboolean is_nested = groups->kind == GF_SYNTAX_CHAIN && groups->op == GF_OP_DIVIDE;
  g_autoptr (GfRandomTerm) term =
      new_term (NULL, effects, !node->children[1]->doubled || effects->terms->len == 0);

  if (node->n_children > 2 || effects->offsets->len > 0
      || (!effects->intercept && effects->terms->len == 0))
    return gf_spec_parser_refuse (self, _ ("Before the one bar comes what varies between the "
                                           "groups, as in (1 | subject) or (time | subject)."));
  for (guint i = 0; i < (is_nested ? groups->n_children : 1); i++)
    {
      gboolean is_inner = is_nested && (i == 0 || groups->children[i]->join == GF_OP_DIVIDE);

      if (!read_factors (self, is_inner ? groups->children[i] : groups, term))
        return FALSE;
      add_term (self->spec, term);
    }
  return TRUE;
}
