#include "model/spec/gf-spec-edit.h"

#include "base/gf-format.h"
#include "model/curve/gf-curve-edit.h"
#include "model/family/gf-parameters.h"
#include "model/spec/gf-spec-private.h"

#include <glib/gi18n.h>
#include <math.h>

static const struct
{
  GfVariableKind kind;
  const char *function;
} forms[GF_FORM_OTHER] = {
  [GF_FORM_AS_IS] = { GF_VARIABLE_PLAIN },        [GF_FORM_LOG] = { GF_VARIABLE_PLAIN, "log" },
  [GF_FORM_SQRT] = { GF_VARIABLE_PLAIN, "sqrt" }, [GF_FORM_POLY] = { GF_VARIABLE_POLY },
  [GF_FORM_SPLINE] = { GF_VARIABLE_SPLINE },      [GF_FORM_CATEGORY] = { GF_VARIABLE_FACTOR },
};

/* Returns a variable to stand in for another, or NULL to keep that. */
typedef GfVariable *(*Replacer) (const GfVariable *variable, gconstpointer from, gpointer to);

GfVariable *
gf_variable_new_column (const char *column, GfForm form, guint degree)
{
  g_autoptr (GfExpr) bare = gf_expr_new_column (column);
  g_autoptr (GfExpr) call = NULL;

  g_return_val_if_fail (form < GF_FORM_OTHER, NULL);

  if (forms[form].function != NULL)
    call = gf_expr_new_call (forms[form].function, bare);
  return gf_variable_new (forms[form].kind, call != NULL ? call : bare, MAX (degree, 1), NULL);
}

GfForm
gf_variable_get_form (const GfVariable *self)
{
  for (GfForm form = 0; form < GF_FORM_OTHER; form++)
    {
      const GfSyntax *node = gf_expr_get_syntax (self->expr);

      if (forms[form].function != NULL)
        node = gf_syntax_is_call (node, forms[form].function) ? node->children[0] : NULL;
      if (self->kind == forms[form].kind && node != NULL && node->kind == GF_SYNTAX_NAME)
        return form;
    }
  return GF_FORM_OTHER;
}

const char *
gf_variable_get_column (const GfVariable *self)
{
  const char *const *columns = gf_expr_get_columns (self->expr);

  return columns[0] != NULL && columns[1] == NULL ? columns[0] : NULL;
}

/* Expected shares belong to one response, with no predictors. */
static void
forget_shares (GfSpec *self)
{
  gf_spec_set_number (self, GF_CLAUSE_EXPECT, NULL, NAN);
}

/* What was held of one distribution means nothing for another, or beside predictors. */
static void
release_parameters (GfSpec *self)
{
  for (const GfFamilyParameter *each = self->family->parameters;
       self->curve == NULL && each != NULL && each->id != NULL; each++)
    gf_spec_set_number (self, GF_CLAUSE_HOLD, each->id, NAN);
}

void
gf_spec_set_family (GfSpec *self, const GfFamily *family)
{
  if (family != self->family)
    release_parameters (self);
  if (self->link == self->family->links[0] || !gf_family_lookup_link (family, self->link->id))
    self->link = family->links[0];
  self->family = family;
  if (self->curve != NULL && gf_family_takes_curves (family))
    self->link = &gf_link_identity;

  if (!gf_family_has (family, GF_TRAIT_BINOMIAL))
    gf_spec_set_trials (self, NULL);
  if (!gf_family_has (family, GF_TRAIT_DISPERSION_MODEL))
    g_clear_pointer (&self->parts[GF_PART_DISPERSION], gf_formula_free);
  if (!gf_family_has (family, GF_TRAIT_ZERO_INFLATED))
    g_clear_pointer (&self->parts[GF_PART_ZERO], gf_formula_free);
  if (!gf_family_has (family, GF_TRAIT_ORDERED))
    g_clear_pointer (&self->parts[GF_PART_THRESHOLD], gf_formula_free);
  if (!gf_family_has (family, GF_TRAIT_CATEGORIES))
    forget_shares (self);
}

void
gf_spec_set_link (GfSpec *self, const GfLink *link)
{
  g_return_if_fail (gf_family_lookup_link (self->family, link->id) != NULL);

  self->link = link;
}

static void
remove_everywhere (GfSpec *self, const char *column)
{
  for (int part = 0; column != NULL && part < GF_N_PARTS; part++)
    gf_spec_remove_predictor (self, part, column);
}

static void
take_variable (GfVariable **slot, GfVariable *variable)
{
  g_clear_pointer (slot, gf_variable_unref);
  *slot = variable;
}

static void
take_expr (GfExpr **slot, GfExpr *expr)
{
  g_clear_pointer (slot, gf_expr_unref);
  *slot = expr;
}

void
gf_spec_set_response (GfSpec *self, const char *column, GfForm form)
{
  release_parameters (self);
  take_variable (&self->response, column != NULL ? gf_variable_new_column (column, form, 0) : NULL);
  take_expr (&self->failures, NULL);
  forget_shares (self);
  if (self->response != NULL)
    remove_everywhere (self, gf_variable_get_column (self->response));
}

void
gf_spec_set_bounds (GfSpec *self, GfExpr *event, GfExpr *at_most, GfExpr *up_to)
{
  GfExpr **slots[] = { &self->event, &self->at_most, &self->up_to };
  GfExpr *given[] = { event, at_most, up_to };

  for (gsize i = 0; i < G_N_ELEMENTS (slots); i++)
    {
      take_expr (slots[i], given[i] != NULL ? gf_expr_ref (given[i]) : NULL);
      if (given[i] != NULL)
        remove_everywhere (self, gf_expr_get_columns (given[i])[0]);
    }
}

void
gf_spec_set_non_event (GfSpec *self, const char *level)
{
  if (self->response != NULL && self->failures == NULL)
    take_variable (&self->response,
                   gf_variable_new (level != NULL ? GF_VARIABLE_FACTOR : GF_VARIABLE_PLAIN,
                                    self->response->expr, 0, level));
}

void
gf_spec_set_event (GfSpec *self, const GfTable *table, const GfColumn *column, const char *value)
{
  g_autofree char *name = gf_expr_quote_name (gf_column_get_name (column));
  g_autofree char *literal = gf_column_get_type (column) == GF_COLUMN_NUMBER
                                 ? g_strdup (value)
                                 : gf_expr_quote_string (value);
  g_autofree char *text = g_strdup_printf ("%s == %s", name, literal);
  g_autoptr (GfExpr) condition = gf_expr_parse (text, table, NULL);

  g_return_if_fail (condition != NULL);

  gf_spec_set_response (self, gf_column_get_name (column), GF_FORM_AS_IS);
  take_variable (&self->response, gf_variable_new (GF_VARIABLE_PLAIN, condition, 0, NULL));
}

char *
gf_variable_dup_event (const GfVariable *self)
{
  const GfSyntax *node = gf_expr_get_syntax (self->expr), *value;

  if (self->kind != GF_VARIABLE_PLAIN || node->kind != GF_SYNTAX_CHAIN || node->op != GF_OP_EQUAL
      || node->n_children != 2 || node->children[0]->kind != GF_SYNTAX_NAME
      || gf_variable_get_column (self) == NULL)
    return NULL;
  value = node->children[1];
  return value->kind == GF_SYNTAX_STRING ? g_strdup (value->text) : gf_syntax_to_text (value);
}

static void
set_role (GfSpec *self, GfExpr **slot, const char *column)
{
  take_expr (slot, column != NULL ? gf_expr_new_column (column) : NULL);
  if (*slot != NULL)
    remove_everywhere (self, gf_expr_get_column (*slot));
}

void
gf_spec_set_trials (GfSpec *self, const char *column)
{
  set_role (self, &self->trials, column);
  take_expr (&self->failures, NULL);
}

void
gf_spec_set_weights (GfSpec *self, const char *column)
{
  set_role (self, &self->weights, column);
}

void
gf_spec_set_sampling (GfSpec *self, const char *column)
{
  if (self->case_weight == GF_CASE_WEIGHT_RELATIVE)
    self->case_weight = GF_CASE_WEIGHT_NONE;
  set_role (self, &self->sampling, column);
}

void
gf_spec_set_freq (GfSpec *self, const char *column)
{
  if (self->case_weight == GF_CASE_WEIGHT_FREQUENCY)
    self->case_weight = GF_CASE_WEIGHT_NONE;
  set_role (self, &self->freq, column);
}

void
gf_spec_set_offset (GfSpec *self, const char *column, GfForm form)
{
  GPtrArray *offsets = self->parts[GF_PART_MEAN]->offsets;
  g_autoptr (GfVariable) offset = column != NULL ? gf_variable_new_column (column, form, 0) : NULL;

  g_ptr_array_set_size (offsets, 0);
  if (offset != NULL)
    g_ptr_array_add (offsets, gf_expr_ref (offset->expr));
}

static GfFormula *
ensure_part (GfSpec *self, GfPart part)
{
  if (self->parts[part] == NULL)
    self->parts[part] = gf_formula_new ();
  return self->parts[part];
}

static void
tidy_part (GfSpec *self, GfPart part)
{
  GfFormula *formula = self->parts[part], *freed = self->parts[GF_PART_THRESHOLD];

  gf_formula_tidy (formula);
  if (part == GF_PART_MEAN && freed != NULL)
    {
      for (guint t = freed->terms->len; t-- > 0;)
        if (gf_formula_find_term (formula, freed->terms->pdata[t]) < 0)
          g_ptr_array_remove_index (freed->terms, t);
      tidy_part (self, GF_PART_THRESHOLD);
    }
  gf_spec_tidy_curve (self);
  if (part != GF_PART_MEAN && formula->intercept && formula->terms->len == 0
      && formula->offsets->len == 0)
    g_clear_pointer (&self->parts[part], gf_formula_free);
}

void
gf_spec_set_intercept (GfSpec *self, GfPart part, gboolean intercept)
{
  ensure_part (self, part)->intercept = intercept;
  tidy_part (self, part);
}

GfVariable *
gf_spec_find_predictor (const GfSpec *self, GfPart part, const char *column)
{
  for (guint t = 0; self->parts[part] != NULL && t < self->parts[part]->terms->len; t++)
    {
      const GfTerm *term = self->parts[part]->terms->pdata[t];

      for (guint i = 0; i < term->variables->len; i++)
        if (g_strcmp0 (gf_variable_get_column (term->variables->pdata[i]), column) == 0)
          return term->variables->pdata[i];
    }
  return NULL;
}

void
gf_spec_add_predictor (GfSpec *self, GfPart part, const char *column)
{
  g_autoptr (GfVariable) fresh = gf_variable_new_column (column, GF_FORM_AS_IS, 0);
  GfVariable *variable = gf_spec_find_predictor (self, part, column);

  for (int other = 0; variable == NULL && other < GF_N_PARTS; other++)
    variable = gf_spec_find_predictor (self, other, column);
  gf_spec_add_term (self, part, variable != NULL ? &variable : &fresh, 1);
}

gboolean
gf_term_reads (const GfTerm *self, const char *column)
{
  for (guint i = 0; i < self->variables->len; i++)
    if (g_strv_contains (gf_expr_get_columns (((GfVariable *) self->variables->pdata[i])->expr),
                         column))
      return TRUE;
  return FALSE;
}

void
gf_spec_remove_predictor (GfSpec *self, GfPart part, const char *column)
{
  g_autofree char *name = g_strdup (column); /* The caller's may belong to a term that goes. */

  if (self->parts[part] == NULL)
    return;
  for (guint t = self->parts[part]->terms->len; t-- > 0;)
    if (gf_term_reads (self->parts[part]->terms->pdata[t], name))
      g_ptr_array_remove_index (self->parts[part]->terms, t);
  if (part == GF_PART_MEAN)
    gf_spec_remove_slopes (self, NULL, name);
  tidy_part (self, part);
}

/* A slope that varies between groups follows a transform, but does not become a curve or a
 * category, whose many effects few groups could bear. */
static GfTerm *
replace_in_term (const GfTerm *term, gboolean is_random, Replacer replace, gconstpointer from,
                 gpointer to)
{
  g_autoptr (GPtrArray) variables =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gf_variable_unref);

  for (guint i = 0; i < term->variables->len; i++)
    {
      GfVariable *other = replace (term->variables->pdata[i], from, to);

      if (is_random && other != NULL && other->kind != GF_VARIABLE_PLAIN
          && other->kind != ((GfVariable *) term->variables->pdata[i])->kind)
        g_clear_pointer (&other, gf_variable_unref);

      g_ptr_array_add (variables,
                       other != NULL ? other : gf_variable_ref (term->variables->pdata[i]));
    }
  return gf_term_new ((GfVariable *const *) variables->pdata, variables->len);
}

static void
replace_in_formula (GfFormula *formula, gboolean is_random, Replacer replace, gconstpointer from,
                    gpointer to)
{
  for (guint t = 0; t < formula->terms->len; t++)
    {
      GfTerm *term = formula->terms->pdata[t];

      formula->terms->pdata[t] = replace_in_term (term, is_random, replace, from, to);
      gf_term_unref (term);
    }
  gf_formula_tidy (formula);
}

static void
replace_in_terms (GfSpec *self, Replacer replace, gconstpointer from, gpointer to)
{
  /* Keeps alive whatever the caller borrowed from the spec. */
  G_GNUC_UNUSED g_autoptr (GfSpec) before = gf_spec_copy (self);

  for (int part = 0; part < GF_N_PARTS; part++)
    if (self->parts[part] != NULL)
      replace_in_formula (self->parts[part], FALSE, replace, from, to);
  for (guint t = 0; t < self->random->len; t++)
    replace_in_formula (((GfRandomTerm *) self->random->pdata[t])->effects, TRUE, replace, from,
                        to);
  gf_spec_tidy_curve (self);
}

static GfVariable *
replace_column (const GfVariable *variable, gconstpointer column, gpointer to)
{
  return g_strcmp0 (gf_variable_get_column (variable), column) == 0 ? gf_variable_ref (to) : NULL;
}

void
gf_spec_set_form (GfSpec *self, const char *column, GfForm form, guint degree)
{
  g_autoptr (GfVariable) variable = gf_variable_new_column (column, form, degree);

  replace_in_terms (self, replace_column, column, variable);
}

void
gf_spec_set_reference (GfSpec *self, const char *column, const char *level)
{
  g_autoptr (GfExpr) expr = gf_expr_new_column (column);
  g_autoptr (GfVariable) variable = gf_variable_new (GF_VARIABLE_FACTOR, expr, 0, level);

  replace_in_terms (self, replace_column, column, variable);
}

static GfVariable *
replace_equal (const GfVariable *variable, gconstpointer text, gpointer to)
{
  return g_str_equal (variable->text, text) ? gf_variable_ref (to) : NULL;
}

void
gf_spec_replace_variable (GfSpec *self, const GfVariable *from, GfVariable *to)
{
  replace_in_terms (self, replace_equal, from->text, to);
}

void
gf_spec_add_term (GfSpec *self, GfPart part, GfVariable *const *variables, guint n_variables)
{
  g_return_if_fail (n_variables > 0);

  forget_shares (self);
  if (part == GF_PART_THRESHOLD)
    gf_spec_add_term (self, GF_PART_MEAN, variables, n_variables);
  release_parameters (self);
  g_ptr_array_add (ensure_part (self, part)->terms, gf_term_new (variables, n_variables));
  tidy_part (self, part);
}

void
gf_spec_drop_term (GfSpec *self, GfPart part, guint position)
{
  g_return_if_fail (self->parts[part] != NULL && position < self->parts[part]->terms->len);

  g_ptr_array_remove_index (self->parts[part]->terms, position);
  tidy_part (self, part);
}

void
gf_spec_clear_terms (GfSpec *self)
{
  g_ptr_array_set_size (self->parts[GF_PART_MEAN]->terms, 0);
  self->parts[GF_PART_MEAN]->intercept = TRUE;
  forget_shares (self);
  gf_spec_tidy_curve (self);
  for (int part = GF_PART_MEAN + 1; part < GF_N_PARTS; part++)
    g_clear_pointer (&self->parts[part], gf_formula_free);
}

/* Of a column, or of a level if @column is given. */
typedef struct
{
  const char *column, *from, *to;
} Renaming;

static GfExpr *
rename_in_expr (const GfExpr *expr, const Renaming *renaming)
{
  if (renaming->column == NULL)
    return gf_expr_new_renamed (expr, renaming->from, renaming->to);
  return gf_expr_new_relabelled (expr, renaming->column, renaming->from, renaming->to);
}

static GfVariable *
rename_in_variable (const GfVariable *variable, gconstpointer data, gpointer unused)
{
  const Renaming *renaming = data;
  g_autoptr (GfExpr) expr = rename_in_expr (variable->expr, renaming);
  const char *reference = variable->reference;

  if (renaming->column != NULL && g_strcmp0 (gf_expr_get_column (expr), renaming->column) == 0
      && g_strcmp0 (reference, renaming->from) == 0)
    reference = renaming->to;
  return gf_variable_new (variable->kind, expr, variable->degree, reference);
}

static void
rename_in_slot (GfExpr **slot, const Renaming *renaming)
{
  if (*slot != NULL)
    take_expr (slot, rename_in_expr (*slot, renaming));
}

static void
rename_everywhere (GfSpec *self, const Renaming *renaming)
{
  gf_spec_rename_in_curve (self, renaming->column, renaming->from, renaming->to);
  replace_in_terms (self, rename_in_variable, renaming, NULL);
  if (self->response != NULL)
    take_variable (&self->response, rename_in_variable (self->response, renaming, NULL));
  rename_in_slot (&self->failures, renaming);
  rename_in_slot (&self->time, renaming);
  rename_in_slot (&self->series, renaming);
  for (guint t = 0; t < self->random->len; t++)
    {
      GPtrArray *factors = ((GfRandomTerm *) self->random->pdata[t])->factors;

      for (guint i = 0; i < factors->len; i++)
        rename_in_slot ((GfExpr **) &factors->pdata[i], renaming);
    }
  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    rename_in_slot (&GF_SPEC_ATTACHMENT (self, i), renaming);
  for (int part = 0; part < GF_N_PARTS; part++)
    for (guint i = 0; self->parts[part] != NULL && i < self->parts[part]->offsets->len; i++)
      rename_in_slot ((GfExpr **) &self->parts[part]->offsets->pdata[i], renaming);
}

void
gf_spec_rename_column (GfSpec *self, const char *from, const char *to)
{
  rename_everywhere (self, &(Renaming){ NULL, from, to });
}

void
gf_spec_rename_level (GfSpec *self, const char *column, const char *from, const char *to)
{
  double share = gf_spec_lookup_number (self, GF_CLAUSE_EXPECT, from);

  /* Levels that merge pool their shares. */
  if (!isnan (share) && self->response != NULL
      && g_strcmp0 (gf_expr_get_column (self->response->expr), column) == 0)
    {
      gf_spec_set_number (self, GF_CLAUSE_EXPECT, from, NAN);
      gf_spec_set_number (self, GF_CLAUSE_EXPECT, to,
                          share + fmax (gf_spec_lookup_number (self, GF_CLAUSE_EXPECT, to), 0));
    }
  rename_everywhere (self, &(Renaming){ column, from, to });
}

char *
gf_spec_dup_label (const GfSpec *self)
{
  const GArray *held = self->clauses[GF_CLAUSE_HOLD];
  const GPtrArray *terms = self->parts[GF_PART_MEAN]->terms;
  GString *label;

  if (self->curve != NULL)
    return gf_spec_dup_curve_label (self);
  label = g_string_new (terms->len == 0 && held == NULL ? _ ("no predictors") : NULL);
  for (guint i = 0; terms->len == 0 && held != NULL && i < held->len; i++)
    g_string_append_printf (label, "%s%s = %s", i > 0 ? ", " : "",
                            g_array_index (held, GfNamedNumber, i).name,
                            gf_format_exact (g_array_index (held, GfNamedNumber, i).value).text);
  for (guint t = 0; t < terms->len; t++)
    g_string_append_printf (label, "%s%s", t > 0 ? " + " : "", ((GfTerm *) terms->pdata[t])->label);
  return g_string_free (label, FALSE);
}
