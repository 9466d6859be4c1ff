#include "model/curve/gf-curve-edit.h"

#include "model/spec/gf-spec-private.h"

#include <math.h>

gboolean
gf_family_takes_curves (const GfFamily *family)
{
  return gf_family_lookup_link (family, gf_link_identity.id) != NULL;
}

/* The variable of a main effect of the mean, or NULL for an interaction. */
static GfVariable *
get_main_effect (const GfSpec *self, guint t)
{
  const GfTerm *term = self->parts[GF_PART_MEAN]->terms->pdata[t];

  return term->variables->len == 1 ? term->variables->pdata[0] : NULL;
}

static int
find_term (const GfSpec *self, const char *text, gboolean is_input)
{
  for (guint t = 0; t < self->parts[GF_PART_MEAN]->terms->len; t++)
    {
      const GfVariable *variable = get_main_effect (self, t);

      if (variable != NULL && variable->degree == 0
          && (is_input ? variable->kind == GF_VARIABLE_PLAIN
                             && g_str_equal (gf_expr_get_text (variable->expr), text)
                       : g_strcmp0 (gf_expr_get_column (variable->expr), text) == 0))
        return (int) t;
    }
  return -1;
}

GfVariable *
gf_spec_get_parameter_group (const GfSpec *self, guint parameter)
{
  const char *column = self->curve->groups[parameter];
  int t = column != NULL ? find_term (self, column, FALSE) : -1;

  return t >= 0 ? get_main_effect (self, t) : NULL;
}

static void
add_term (GfSpec *self, GfVariable *variable)
{
  g_ptr_array_add (self->parts[GF_PART_MEAN]->terms, gf_term_new (&variable, 1));
  gf_formula_tidy (self->parts[GF_PART_MEAN]);
}

/* Drops the numbers of the parameters that @next, a curve or NULL, does not have. */
static void
forget_numbers (GfSpec *self, const GfCurve *next)
{
  for (guint k = 0; self->curve != NULL && k < self->curve->n_parameters; k++)
    if (next == NULL || gf_curve_find_parameter (next, self->curve->parameters[k]) < 0)
      {
        gf_spec_set_number (self, GF_CLAUSE_HOLD, self->curve->parameters[k], NAN);
        gf_spec_set_number (self, GF_CLAUSE_START, self->curve->parameters[k], NAN);
      }
}

static gboolean
shares_shape (const GfCurve *curve)
{
  for (guint k = 0; curve->named != NULL && k < curve->n_parameters; k++)
    if (gf_curve_describe (curve, k)->role == GF_ROLE_EXPONENT && curve->groups[k] == NULL)
      return TRUE;
  return FALSE;
}

void
gf_spec_take_curve (GfSpec *self, GfCurve *curve)
{
  GfCurve *old = self->curve;

  forget_numbers (self, curve);
  self->curve = NULL;
  for (guint k = 0; old != NULL && k < curve->n_parameters; k++)
    {
      int was = gf_curve_find_parameter (old, curve->parameters[k]);

      if (was >= 0 || !shares_shape (old) || curve->named == NULL
          || gf_curve_describe (curve, k)->role != GF_ROLE_EXPONENT)
        curve->groups[k] = g_strdup (was >= 0 ? old->groups[was] : gf_curve_get_group (old));
    }
  for (guint pass = 0; pass < 2; pass++)
    {
      const GPtrArray *inputs = pass == 0 && old != NULL ? old->inputs : curve->inputs;

      for (guint k = 0; k < inputs->len; k++)
        gf_spec_remove_predictor (self, GF_PART_MEAN, gf_expr_get_columns (inputs->pdata[k])[0]);
    }
  for (guint k = 0; k < curve->inputs->len; k++)
    {
      g_autoptr (GfVariable) input =
          gf_variable_new (GF_VARIABLE_PLAIN, curve->inputs->pdata[k], 0, NULL);

      add_term (self, input);
    }
  g_clear_pointer (&old, gf_curve_free);
  self->curve = curve;
  if (self->link == self->family->links[0] && gf_family_takes_curves (self->family))
    self->link = &gf_link_identity;
}

void
gf_spec_choose_curve (GfSpec *self, GfCurve *curve, const GfTable *table)
{
  gboolean is_share = gf_family_has (self->family, GF_TRAIT_BINOMIAL);

  self->link = self->family->links[0];
  self->parts[GF_PART_MEAN]->intercept = TRUE;
  gf_spec_take_curve (self, curve);
  for (guint bound = 0; is_share && curve->named != NULL && bound <= 1; bound++)
    {
      int k = gf_curve_find_parameter (curve, bound ? "top" : "bottom");

      if (k >= 0)
        gf_spec_hold_parameter (self, k, bound);
    }
  gf_spec_separate_curves (self, table);
}

GfExpr *
gf_curve_input_new (const char *column, gboolean holds_logarithms)
{
  g_autofree char *name = gf_expr_quote_name (column);
  g_autofree char *text = g_strconcat (holds_logarithms ? "10^" : "", name, NULL);

  return gf_expr_parse (text, NULL, NULL);
}

/* The formula of @named, with names for its parameters that no column has. */
static GfCurve *
spell_out (const GfNamedCurve *named, GfExpr *input, const GfTable *table)
{
  g_autoptr (GfCurve) curve = gf_curve_new_named (named, input);
  g_autofree char *x = g_strdup_printf (gf_expr_get_column (input) != NULL ? "%s" : "(%s)",
                                        gf_expr_get_text (input));
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GfSyntax) formula = NULL;
  g_autofree char *text = NULL;

  for (guint k = 0; k < curve->n_parameters; k++)
    {
      GString *name = g_string_new (curve->parameters[k]);

      while (gf_table_lookup (table, name->str) != NULL)
        g_string_append_c (name, '_');
      g_ptr_array_add (names, g_string_free (name, FALSE));
    }
  text = gf_curve_dup_formula (curve, (const char *const *) names->pdata, (const char *[]){ x });
  formula = gf_syntax_parse (text, NULL);
  return formula != NULL ? gf_curve_new_typed (formula, table, NULL) : NULL;
}

void
gf_spec_choose_curve_along (GfSpec *self, const GfNamedCurve *named, const char *column,
                            const GfTable *table)
{
  static const GfNamedCurve line = { .formula = "a + b * x", .parameters = { { "a" }, { "b" } } };
  const GfVariable *present = gf_spec_find_predictor (self, GF_PART_MEAN, column);
  gboolean is_along = self->curve && present && gf_curve_has_input (self->curve, present);
  const GfNamedCurve *old = is_along ? self->curve->named : NULL;
  g_autoptr (GfExpr) input = old != NULL && (named == NULL || named->log_axis)
                                 ? gf_expr_ref (present->expr)
                                 : gf_expr_new_column (column);
  GfCurve *curve;

  if (is_along && named == old)
    return;
  curve = named != NULL ? gf_curve_new_named (named, input)
                        : spell_out (old != NULL ? old : &line, input, table);
  if (curve != NULL)
    gf_spec_choose_curve (self, curve, table);
}

void
gf_spec_hold_parameter (GfSpec *self, guint parameter, double value)
{
  if (!isnan (value))
    gf_spec_separate_parameter (self, parameter, NULL);
  gf_spec_set_number (self, GF_CLAUSE_HOLD, self->curve->parameters[parameter], value);
}

void
gf_spec_set_curve_groups (GfSpec *self, const GfColumn *column)
{
  const GfCurve *curve = self->curve;
  gboolean had_groups = gf_curve_get_group (curve) != NULL;
  g_autoptr (GfVariable) group = NULL;

  if (column != NULL)
    group = gf_variable_new_column (
        gf_column_get_name (column),
        gf_column_get_type (column) == GF_COLUMN_CATEGORY ? GF_FORM_AS_IS : GF_FORM_CATEGORY, 0);
  if (column != NULL && g_strcmp0 (gf_curve_get_group (curve), gf_column_get_name (column)) != 0
      && find_term (self, gf_column_get_name (column), FALSE) >= 0)
    gf_spec_remove_predictor (self, GF_PART_MEAN, gf_column_get_name (column));
  for (guint k = 0; self->curve != NULL && k < curve->n_parameters; k++)
    if (had_groups ? curve->groups[k] != NULL
                   : isnan (gf_spec_lookup_number (self, GF_CLAUSE_HOLD, curve->parameters[k])))
      gf_spec_separate_parameter (self, k, group);
}

void
gf_spec_separate_parameter (GfSpec *self, guint parameter, GfVariable *group)
{
  GfCurve *curve = self->curve;
  const char *column = group != NULL ? gf_expr_get_column (group->expr) : NULL;
  g_autofree char *was = curve->groups[parameter];
  int t = was != NULL ? find_term (self, was, FALSE) : -1;

  curve->groups[parameter] = g_strdup (column);
  if (t >= 0 && !gf_curve_reads (curve, get_main_effect (self, t)))
    g_ptr_array_remove_index (self->parts[GF_PART_MEAN]->terms, t);
  if (column != NULL && find_term (self, column, FALSE) < 0)
    add_term (self, group);
}

void
gf_spec_separate_curves (GfSpec *self, const GfTable *table)
{
  for (guint t = 0; self->curve != NULL && gf_curve_get_group (self->curve) == NULL
                    && t < self->parts[GF_PART_MEAN]->terms->len;
       t++)
    {
      GfVariable *variable = get_main_effect (self, t);
      const char *name = variable != NULL ? gf_expr_get_column (variable->expr) : NULL;
      const GfColumn *column = name != NULL ? gf_table_lookup (table, name) : NULL;

      if (column == NULL
          || (variable->kind != GF_VARIABLE_FACTOR
              && gf_column_get_type (column) != GF_COLUMN_CATEGORY))
        continue;
      for (guint k = 0; k < self->curve->n_parameters; k++)
        if (isnan (gf_spec_lookup_number (self, GF_CLAUSE_HOLD, self->curve->parameters[k])))
          gf_spec_separate_parameter (self, k, variable);
    }
}

double
gf_round_roughly (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.2g", value), NULL);
}

double
gf_spec_suggest_held_value (const GfSpec *self, guint parameter, const GfTable *table)
{
  const GfCurveParameter *own = gf_curve_describe (self->curve, parameter);
  GfParameterRole role = own != NULL ? own->role : GF_ROLE_UNKNOWN;
  const GfExpr *like = role == GF_ROLE_LEVEL && self->response != NULL
                           ? self->response->expr
                           : self->curve->inputs->pdata[0];
  const GfColumn *column =
      gf_expr_get_column (like) != NULL ? gf_table_lookup (table, gf_expr_get_column (like)) : NULL;
  const GfColumnSummary *summary = column != NULL ? gf_column_peek_summary (column) : NULL;

  if (own != NULL && own->usual != NULL)
    return g_ascii_strtod (own->usual, NULL);
  if (role == GF_ROLE_UNKNOWN || role == GF_ROLE_EXPONENT || summary == NULL
      || !(summary->max > summary->min)
      || (role == GF_ROLE_LEVEL && gf_family_has (self->family, GF_TRAIT_BINOMIAL)))
    return 1;
  if (role == GF_ROLE_LEVEL || role == GF_ROLE_PLACE)
    return gf_round_roughly (role == GF_ROLE_LEVEL ? summary->max
                                                   : (summary->min + summary->max) / 2);
  return gf_round_roughly (pow ((summary->max - summary->min) / 4, role == GF_ROLE_RATE ? -1 : 1));
}

int
gf_spec_make_parameter (GfSpec *self, const char *name)
{
  GfCurve *curve = self->curve;

  for (guint k = 0; curve->named == NULL && k < curve->inputs->len; k++)
    if (g_strcmp0 (gf_expr_get_column (curve->inputs->pdata[k]), name) == 0)
      {
        guint n = curve->n_parameters++;

        g_ptr_array_remove_index (self->parts[GF_PART_MEAN]->terms, find_term (self, name, FALSE));
        g_ptr_array_remove_index (curve->inputs, k);
        curve->parameters = g_renew (char *, curve->parameters, n + 2);
        curve->groups = g_renew (char *, curve->groups, n + 2);
        curve->parameters[n] = g_strdup (name);
        curve->parameters[n + 1] = curve->groups[n] = NULL;
        return (int) n;
      }
  return -1;
}

static void
drop_curve (GfSpec *self)
{
  forget_numbers (self, NULL);
  g_clear_pointer (&self->curve, gf_curve_free);
  self->link = self->family->links[0];
}

void
gf_spec_tidy_curve (GfSpec *self)
{
  GfCurve *curve = self->curve;

  for (guint k = 0; curve != NULL && k < curve->n_parameters; k++)
    if (gf_spec_get_parameter_group (self, k) == NULL)
      g_clear_pointer (&curve->groups[k], g_free);
  for (guint k = 0; self->curve != NULL && k < curve->inputs->len; k++)
    if (find_term (self, gf_expr_get_text (curve->inputs->pdata[k]), TRUE) < 0)
      drop_curve (self);
}

void
gf_spec_drop_curve_along (GfSpec *self, const char *column)
{
  if (self->curve != NULL && find_term (self, column, FALSE) >= 0
      && gf_curve_has_input (self->curve, get_main_effect (self, find_term (self, column, FALSE))))
    drop_curve (self);
}

static void
rename_in_expr (GfExpr **slot, const char *column, const char *from, const char *to)
{
  g_autoptr (GfExpr) old = *slot;

  *slot = column == NULL ? gf_expr_new_renamed (old, from, to)
                         : gf_expr_new_relabelled (old, column, from, to);
}

/* In a typed formula, a parameter with the name of a column would become that column. */
static void
make_way (GfSpec *self, const char *name)
{
  int k = gf_curve_find_parameter (self->curve, name);
  char *other;

  if (k < 0)
    return;
  make_way (self, other = g_strconcat (name, "_", NULL));
  for (GfClause clause = GF_CLAUSE_HOLD; clause <= GF_CLAUSE_START; clause++)
    {
      gf_spec_set_number (self, clause, other, gf_spec_lookup_number (self, clause, name));
      gf_spec_set_number (self, clause, name, NAN);
    }
  rename_in_expr (&self->curve->formula, NULL, name, other);
  g_free (self->curve->parameters[k]);
  self->curve->parameters[k] = other;
}

void
gf_spec_rename_in_curve (GfSpec *self, const char *column, const char *from, const char *to)
{
  GfCurve *curve = self->curve;

  if (curve == NULL)
    return;
  if (curve->named == NULL && column == NULL)
    make_way (self, to);
  if (curve->named == NULL)
    rename_in_expr (&curve->formula, column, from, to);
  for (guint k = 0; k < curve->inputs->len; k++)
    rename_in_expr ((GfExpr **) &curve->inputs->pdata[k], column, from, to);
  for (guint k = 0; column == NULL && k < curve->n_parameters; k++)
    if (g_strcmp0 (curve->groups[k], from) == 0)
      {
        g_free (curve->groups[k]);
        curve->groups[k] = g_strdup (to);
      }
}
