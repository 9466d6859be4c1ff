#include "model/curve/gf-curve.h"

#include <glib/gi18n.h>

#define MOST_PARAMETERS 40
#define LONGEST_FORMULA 4000

static GfCurve *
curve_new (const GfNamedCurve *named, GfExpr *formula, GPtrArray *inputs, GPtrArray *names)
{
  GfCurve *self = g_new (GfCurve, 1);

  *self = (GfCurve){ named,
                     gf_expr_ref (formula),
                     g_ptr_array_copy (inputs, (GCopyFunc) (GCallback) gf_expr_ref, NULL),
                     names->len,
                     g_new0 (char *, names->len + 1),
                     g_new0 (char *, names->len + 1) };
  for (guint k = 0; k < names->len; k++)
    self->parameters[k] = g_strdup (names->pdata[k]);
  return self;
}

static GPtrArray *
inputs_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) gf_expr_unref);
}

GfCurve *
gf_curve_new_named (const GfNamedCurve *named, GfExpr *input)
{
  g_autoptr (GfExpr) formula = gf_expr_parse (named->formula, NULL, NULL);
  g_autoptr (GPtrArray) inputs = inputs_new (), names = g_ptr_array_new ();

  g_ptr_array_add (inputs, gf_expr_ref (input));
  for (const GfCurveParameter *parameter = named->parameters; parameter->id != NULL; parameter++)
    g_ptr_array_add (names, (gpointer) parameter->id);
  return curve_new (named, formula, inputs, names);
}

/* A comparison with text, or with a list, can only be about columns. */
static gboolean
is_about_labels (const GfSyntax *node, const GfTable *table)
{
  for (guint i = 0; node->kind == GF_SYNTAX_CHAIN && i < node->n_children; i++)
    {
      const GfSyntax *child = node->children[i];
      const GfColumn *column = child->kind == GF_SYNTAX_NAME && table != NULL
                                   ? gf_table_lookup (table, child->text)
                                   : NULL;

      if (child->join == GF_OP_IN
          || (gf_syntax_is_chain (node, GF_OP_EQUAL)
              && (child->kind == GF_SYNTAX_STRING
                  || (column != NULL && gf_column_get_type (column) == GF_COLUMN_CATEGORY))))
        return TRUE;
    }
  return FALSE;
}

static gboolean
add_input (GfSyntax *node, const GfTable *table, GPtrArray *inputs, GError **error)
{
  g_autoptr (GfExpr) input = gf_expr_new_from_syntax (node, table, error);
  GfSyntax *spelt, typed = *node;

  if (input == NULL)
    return FALSE;
  if (gf_expr_get_type (input) == GF_EXPR_CATEGORY)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                   /* Translators: a column, twice. */
                   _ ("“%s” holds categories, so it cannot be a number in the formula. To give "
                      "each level its own value of a parameter, add “; parameter ~ %s”."),
                   node->text, gf_expr_get_text (input));
      return FALSE;
    }

  /* The formula takes the table's spelling, by which the input is found in it. */
  spelt = gf_syntax_copy (gf_expr_get_syntax (input));
  spelt->join = typed.join;
  *node = *spelt;
  *spelt = typed;
  gf_syntax_free (spelt);
  for (guint k = 0; k < inputs->len; k++)
    if (g_str_equal (gf_expr_get_text (inputs->pdata[k]), gf_expr_get_text (input)))
      return TRUE;
  g_ptr_array_add (inputs, g_steal_pointer (&input));
  return TRUE;
}

static gboolean
sort_names (GfSyntax *node, const GfTable *table, GPtrArray *inputs, GPtrArray *names,
            GError **error)
{
  gboolean is_name = node->kind == GF_SYNTAX_NAME;

  if (is_name && g_str_equal (node->text, "pi") && !(table && gf_table_lookup (table, "pi")))
    return TRUE;
  if (is_about_labels (node, table)
      || (is_name && (table == NULL || gf_table_lookup (table, node->text) != NULL)))
    return add_input (node, table, inputs, error);
  if (is_name && !g_ptr_array_find_with_equal_func (names, node->text, g_str_equal, NULL))
    g_ptr_array_add (names, node->text);
  for (guint i = 0; i < node->n_children; i++)
    if (!sort_names (node->children[i], table, inputs, names, error))
      return FALSE;
  return TRUE;
}

GfCurve *
gf_curve_new_typed (const GfSyntax *formula, const GfTable *table, GError **error)
{
  g_autoptr (GfExpr) checked = gf_expr_new_from_syntax (formula, NULL, error), spelt = NULL;
  g_autoptr (GfSyntax) tree = checked ? gf_syntax_copy (gf_expr_get_syntax (checked)) : NULL;
  g_autoptr (GPtrArray) inputs = inputs_new (), names = g_ptr_array_new ();

  if (tree == NULL || !sort_names (tree, table, inputs, names, error))
    return NULL;
  if (names->len > MOST_PARAMETERS || strlen (gf_expr_get_text (checked)) > LONGEST_FORMULA)
    g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                 _ ("The formula of a curve can have at most %d parameters and %d characters."),
                 MOST_PARAMETERS, LONGEST_FORMULA);
  else if (inputs->len == 0)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                         _ ("The formula reads no column. Spell a column exactly as the table "
                            "does, capitals included: any other name is a parameter."));
  else if ((spelt = gf_expr_new_from_syntax (tree, NULL, error)) != NULL)
    return curve_new (NULL, spelt, inputs, names);
  return NULL;
}

GfCurve *
gf_curve_copy (const GfCurve *self)
{
  GfCurve *copy = curve_new (self->named, self->formula, self->inputs,
                             &(GPtrArray){ (gpointer *) self->parameters, self->n_parameters });

  for (guint k = 0; k < self->n_parameters; k++)
    copy->groups[k] = g_strdup (self->groups[k]);
  return copy;
}

void
gf_named_curve_sketch (const GfNamedCurve *named, double *y, guint n)
{
  g_autoptr (GfExpr) input = gf_expr_new_column ("x");
  g_autoptr (GfCurve) curve = gf_curve_new_named (named, input);
  g_autoptr (GfTape) tape = gf_curve_new_tape (curve);
  double leaves[GF_MOST_NAMED_PARAMETERS + 1];

  for (guint k = 0; k < curve->n_parameters; k++)
    leaves[k] = named->parameters[k].example;
  for (guint i = 0; i < n; i++)
    {
      leaves[curve->n_parameters] = 10.0 * i / (n - 1);
      y[i] = gf_tape_apply (tape, leaves, NULL);
    }
}

void
gf_curve_free (GfCurve *self)
{
  for (guint k = 0; k < self->n_parameters; k++)
    g_free (self->groups[k]);
  g_free (self->groups);
  g_strfreev (self->parameters);
  g_ptr_array_unref (self->inputs);
  gf_expr_unref (self->formula);
  g_free (self);
}

int
gf_curve_find_parameter (const GfCurve *self, const char *name)
{
  int k = (int) self->n_parameters - 1;

  while (k >= 0 && !g_str_equal (self->parameters[k], name))
    k--;
  return k;
}

const GfCurveParameter *
gf_curve_describe (const GfCurve *self, guint parameter)
{
  return self->named != NULL ? &self->named->parameters[parameter] : NULL;
}

const char *
gf_curve_get_group (const GfCurve *self)
{
  for (guint k = 0; k < self->n_parameters; k++)
    if (self->groups[k] != NULL)
      return self->groups[k];
  return NULL;
}

gboolean
gf_curve_has_input (const GfCurve *self, const GfVariable *variable)
{
  for (guint k = 0; variable->kind == GF_VARIABLE_PLAIN && k < self->inputs->len; k++)
    if (g_str_equal (gf_expr_get_text (self->inputs->pdata[k]), gf_expr_get_text (variable->expr)))
      return TRUE;
  return FALSE;
}

gboolean
gf_curve_reads (const GfCurve *self, const GfVariable *variable)
{
  const char *column = variable->degree == 0 ? gf_expr_get_column (variable->expr) : NULL;

  for (guint k = 0; column != NULL && k < self->n_parameters; k++)
    if (g_strcmp0 (self->groups[k], column) == 0)
      return TRUE;
  return gf_curve_has_input (self, variable);
}

char *
gf_curve_dup_call (const GfCurve *self, gboolean for_people)
{
  const GfSyntax *inner =
      gf_expr_get_syntax (self->named != NULL ? self->inputs->pdata[0] : self->formula);
  g_autofree char *text = for_people ? gf_syntax_to_label (inner) : gf_syntax_to_text (inner);

  return g_strdup_printf ("%s(%s)", self->named != NULL ? self->named->id : "curve", text);
}

/* The input as the formula writes it. */
static const char *
get_placeholder (const GfCurve *self, guint input)
{
  return self->named != NULL ? "x" : gf_expr_get_text (self->inputs->pdata[input]);
}

typedef struct
{
  const GfCurve *curve;
  const char *const *parameters, *const *inputs;
} Substitution;

static gboolean
write_substitute (const GfSyntax *node, GString *out, gconstpointer data)
{
  const Substitution *self = data;
  g_autofree char *text = gf_syntax_to_text (node);
  int k = node->kind == GF_SYNTAX_NAME ? gf_curve_find_parameter (self->curve, node->text) : -1;
  const char *substitute = k >= 0 ? self->parameters[k] : NULL;

  for (guint input = 0; input < self->curve->inputs->len; input++)
    if (g_str_equal (text, get_placeholder (self->curve, input)))
      substitute = self->inputs[input];
  if (substitute != NULL)
    g_string_append (out, substitute);
  return substitute != NULL;
}

char *
gf_curve_dup_formula (const GfCurve *self, const char *const *parameters, const char *const *inputs)
{
  GString *out = g_string_new (NULL);

  gf_syntax_write (gf_expr_get_syntax (self->formula), out, write_substitute,
                   &(Substitution){ self, parameters, inputs });
  return g_string_free (out, FALSE);
}

GfTape *
gf_curve_new_tape (const GfCurve *self)
{
  g_autofree const char **inputs = g_new0 (const char *, self->inputs->len + 1);

  for (guint k = 0; k < self->inputs->len; k++)
    inputs[k] = get_placeholder (self, k);
  return gf_tape_new (gf_expr_get_syntax (self->formula), (const char *const *) self->parameters,
                      inputs);
}
