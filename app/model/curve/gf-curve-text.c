#include "model/curve/gf-curve-text.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean
is_curve (const GfSyntax *node)
{
  return node->kind == GF_SYNTAX_CALL
         && (g_str_equal (node->text, "curve") || gf_named_curve_lookup (node->text) != NULL);
}

static const char *
explain_whole_mean (void)
{
  return _ ("A curve gives the whole mean, so no other term, offset or grouping can go with it. "
            "Untick the other predictors, or write them into a typed formula. One category can "
            "give each group its own curve, as in “hill(dose); ec50 ~ drug”.");
}

gboolean
gf_spec_parser_bar_curve (GfSpecParser *self, const GfSyntax *node)
{
  return !is_curve (node) || gf_spec_parser_refuse (self, "%s", explain_whole_mean ());
}

static gboolean
read_call (GfSpecParser *self, const GfSyntax *call)
{
  const GfNamedCurve *named = gf_named_curve_lookup (call->text);
  g_autoptr (GfExpr) input = NULL;
  GfCurve *curve = NULL;

  if (named != NULL && (input = gf_spec_parser_read_argument (self, call)) != NULL)
    curve = gf_curve_new_named (named, input);
  else if (named == NULL && call->n_children == 1 && call->children[0]->keyword == NULL)
    curve = gf_curve_new_typed (call->children[0], self->table, self->error);
  else if (named == NULL)
    gf_spec_parser_refuse (self, _ ("curve() takes one formula, as in curve(a * x / (b + x))."));
  if (curve != NULL)
    gf_spec_take_curve (self->spec, curve);
  return curve != NULL;
}

gboolean
gf_spec_parser_read_curve (GfSpecParser *self, const GfSyntax *side, GfSyntax **rest)
{
  gboolean is_sum = gf_syntax_is_chain (side, GF_OP_PLUS);

  for (guint i = 0; i < (is_sum ? side->n_children : 1); i++)
    {
      const GfSyntax *node = is_sum ? side->children[i] : side;
      GfSyntax *one;

      if (!is_curve (node) || node->join == GF_OP_MINUS)
        continue;
      one = *rest = gf_syntax_new (GF_SYNTAX_NUMBER, NULL);
      one->number = 1;
      if (is_sum)
        {
          *rest = gf_syntax_copy (side);
          one->join = node->join;
          gf_syntax_free ((*rest)->children[i]);
          (*rest)->children[i] = one;
        }
      return read_call (self, node);
    }
  return TRUE;
}

static gboolean
refuse_name (const GfCurve *curve, const char *name, GError **error)
{
  g_autofree char *list = gf_format_list ((const char *const *) curve->parameters,
                                          curve->n_parameters, curve->n_parameters);

  /* Translators: what was typed, and a list. */
  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               _ ("The curve has no parameter “%s”. Its parameters are %s."), name, list);
  return FALSE;
}

static gboolean
read_separate (GfSpecParser *self, const GfSyntax *node, GfVariable *group)
{
  g_autofree char *name = gf_syntax_to_label (node);
  int k = node->join != GF_OP_MINUS ? gf_curve_find_parameter (self->spec->curve, name) : -1;

  if (k < 0 && self->table == NULL && node->kind == GF_SYNTAX_NAME)
    k = gf_spec_make_parameter (self->spec, name);
  if (k < 0)
    return refuse_name (self->spec->curve, name, self->error);
  if (self->spec->curve->groups[k] != NULL)
    return gf_spec_parser_refuse (self, _ ("“%s ~” is given twice."), name);
  gf_spec_separate_parameter (self->spec, k, group);
  return TRUE;
}

gboolean
gf_spec_parser_read_curve_groups (GfSpecParser *self, const GfSyntax *clause)
{
  gboolean is_formula = gf_syntax_is_chain (clause, GF_OP_TILDE) && clause->n_children == 2;
  const GfSyntax *names = is_formula ? clause->children[0] : NULL;
  gboolean is_sum = is_formula && gf_syntax_is_chain (names, GF_OP_PLUS);
  g_autoptr (GfVariable) group = NULL;

  if (is_formula && !(group = gf_spec_parser_read_variable (self, clause->children[1])))
    return FALSE;
  if (group == NULL || group->degree > 0 || gf_expr_get_column (group->expr) == NULL)
    return gf_spec_parser_refuse (self,
                                  _ ("After a curve, each semicolon is followed by parameters "
                                     "and one column of groups, as in “ec50 + slope ~ drug”, "
                                     "by “hold”, by “start” or by “dispersion ~”."));
  if (group->kind == GF_VARIABLE_PLAIN && gf_expr_get_type (group->expr) != GF_EXPR_CATEGORY)
    {
      g_autoptr (GfVariable) number = group;

      group = gf_variable_new (GF_VARIABLE_FACTOR, number->expr, 0, NULL);
    }
  for (guint i = 0; i < (is_sum ? names->n_children : 1); i++)
    if (!read_separate (self, is_sum ? names->children[i] : names, group))
      return FALSE;
  return TRUE;
}

GfFormula *
gf_spec_dup_beside_curve (const GfSpec *self)
{
  GfFormula *formula = gf_formula_copy (self->parts[GF_PART_MEAN]);

  for (guint t = formula->terms->len; t-- > 0;)
    {
      const GPtrArray *variables = ((const GfTerm *) formula->terms->pdata[t])->variables;

      if (variables->len == 1 && gf_curve_reads (self->curve, variables->pdata[0]))
        g_ptr_array_remove_index (formula->terms, t);
    }
  return formula;
}

void
gf_spec_write_curve_groups (const GfSpec *self, GString *out)
{
  const GfCurve *curve = self->curve;

  for (guint k = 0; curve != NULL && k < curve->n_parameters; k++)
    {
      const GfVariable *group = gf_spec_get_parameter_group (self, k);
      gboolean is_first = group != NULL;

      for (guint j = 0; j < k; j++)
        is_first &= g_strcmp0 (curve->groups[j], curve->groups[k]) != 0;
      for (guint j = k; is_first && j < curve->n_parameters; j++)
        if (g_strcmp0 (curve->groups[j], curve->groups[k]) == 0)
          {
            g_autofree char *name = gf_expr_quote_name (curve->parameters[j]);

            g_string_append_printf (out, "%s%s", j == k ? "; " : " + ", name);
          }
      if (is_first)
        g_string_append_printf (
            out, " ~ %s", group->reference != NULL ? group->text : gf_expr_get_text (group->expr));
    }
}

char *
gf_spec_dup_curve_label (const GfSpec *self)
{
  g_autofree char *call = gf_curve_dup_call (self->curve, TRUE);
  const GArray *held = self->clauses[GF_CLAUSE_HOLD];
  GString *label = g_string_new (call);

  gf_spec_write_curve_groups (self, label);
  for (guint i = 0; held != NULL && i < held->len; i++)
    g_string_append_printf (label, "; %s = %s", g_array_index (held, GfNamedNumber, i).name,
                            gf_format_exact (g_array_index (held, GfNamedNumber, i).value).text);
  return g_string_free (label, FALSE);
}

static gboolean
check_numbers (const GfSpec *self, GfClause clause, GError **error)
{
  const GArray *numbers = self->clauses[clause];

  for (guint i = 0; numbers != NULL && i < numbers->len; i++)
    {
      const GfNamedNumber *number = &g_array_index (numbers, GfNamedNumber, i);
      int k = gf_curve_find_parameter (self->curve, number->name);

      if (k < 0)
        return refuse_name (self->curve, number->name, error);
      if (self->curve->named != NULL && gf_curve_describe (self->curve, k)->positive
          && !(number->value > 0))
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL, _ ("“%s” must be above 0."), number->name);
      else if (clause == GF_CLAUSE_HOLD && self->curve->groups[k] != NULL)
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                     _ ("“%s” cannot be both held and separate for each group."), number->name);
      else
        continue;
      return FALSE;
    }
  return TRUE;
}

gboolean
gf_spec_check_curve (const GfSpec *self, GError **error)
{
  const GArray *held = self->clauses[GF_CLAUSE_HOLD];
  const char *refusal = NULL;
  GfFormula *rest;

  if (self->curve == NULL)
    return TRUE;
  if (!check_numbers (self, GF_CLAUSE_HOLD, error) || !check_numbers (self, GF_CLAUSE_START, error))
    return FALSE;

  rest = gf_spec_dup_beside_curve (self);
  if (rest->terms->len > 0 || rest->offsets->len > 0 || !rest->intercept || self->random->len > 0)
    refusal = explain_whole_mean ();
  else if (self->serial || self->sampling != NULL)
    refusal = _ ("A curve cannot have serially correlated errors or survey weights.");
  else if (!gf_family_takes_curves (self->family))
    refusal = _ ("This family cannot have a curve for its mean. Choose one that has the identity "
                 "link, such as Gaussian, gamma, binomial or Poisson.");
  else if (!self->link->is_identity)
    refusal = _ ("A curve gives the mean itself, so it takes no other link than the identity.");
  else if (self->curve->n_parameters == (held != NULL ? held->len : 0))
    refusal = _ ("The curve has no parameter left to estimate. Those are the names in it that are "
                 "neither columns nor held.");
  gf_formula_free (rest);
  if (refusal != NULL)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL, refusal);
  return refusal == NULL;
}
