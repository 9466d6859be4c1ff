#include "base/gf-format.h"
#include "table/expr/gf-program-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEVELS_LISTED 8

struct _GfExpr
{
  GfSyntax *tree;
  GfExprType type;
  char *text;
  GPtrArray *columns; /* Lent by the tree, and ended by NULL. */
  GfProgram *scalar;  /* For one number at a time. */
};

static void
collect_columns (const GfSyntax *node, GHashTable *seen, GPtrArray *columns)
{
  if (node->kind == GF_SYNTAX_NAME && g_hash_table_add (seen, node->text))
    g_ptr_array_add (columns, node->text);
  for (guint i = 0; i < node->n_children; i++)
    collect_columns (node->children[i], seen, columns);
}

/* Takes a tree that has been checked. */
static GfExpr *
expr_new (GfSyntax *tree, GfExprType type)
{
  GfExpr *self = g_atomic_rc_box_new0 (GfExpr);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  self->tree = tree;
  self->type = type;
  self->text = gf_syntax_to_text (tree);
  self->columns = g_ptr_array_new ();
  collect_columns (tree, seen, self->columns);
  g_ptr_array_add (self->columns, NULL);
  self->scalar = gf_program_new (tree, NULL, FALSE, NULL);
  return self;
}

GfExpr *
gf_expr_new_from_syntax (const GfSyntax *syntax, const GfTable *table, GError **error)
{
  g_autoptr (GfSyntax) tree = NULL;
  g_autoptr (GfProgram) program = NULL;

  while (syntax->kind == GF_SYNTAX_BRACKETS
         || (gf_syntax_is_call (syntax, "I") && syntax->n_children == 1
             && syntax->children[0]->keyword == NULL))
    syntax = syntax->children[0];
  tree = gf_syntax_copy (syntax);
  program = gf_program_new (tree, table, TRUE, error);
  return program != NULL ? expr_new (g_steal_pointer (&tree), program->type) : NULL;
}

GfExpr *
gf_expr_parse (const char *text, const GfTable *table, GError **error)
{
  g_autoptr (GfSyntax) syntax = gf_syntax_parse (text, error);

  return syntax != NULL ? gf_expr_new_from_syntax (syntax, table, error) : NULL;
}

GfExpr *
gf_expr_parse_filter (const char *text, const GfTable *table, GError **error)
{
  g_autoptr (GfExpr) self = gf_expr_parse (text, table, error);

  if (self == NULL || self->type == GF_EXPR_CONDITION)
    return g_steal_pointer (&self);
  g_set_error (error, GF_ERROR, GF_ERROR_SYNTAX,
               _ ("“%s” is not a condition. Compare it with something, as in age >= 20 or "
                  "smoke == \"yes\"."),
               self->text);
  return NULL;
}

GfExpr *
gf_expr_new_column (const char *name)
{
  return expr_new (gf_syntax_new (GF_SYNTAX_NAME, name), GF_EXPR_NUMBER);
}

GfExpr *
gf_expr_new_call (const char *function, const GfExpr *argument)
{
  GfSyntax *tree = gf_syntax_new (GF_SYNTAX_CALL, function);

  gf_syntax_add (tree, gf_syntax_copy (argument->tree));
  return expr_new (tree, GF_EXPR_NUMBER);
}

static void
rename_column (GfSyntax *node, const char *from, const char *to)
{
  if (node->kind == GF_SYNTAX_NAME && g_str_equal (node->text, from))
    {
      g_free (node->text);
      node->text = g_strdup (to);
    }
  for (guint i = 0; i < node->n_children; i++)
    rename_column (node->children[i], from, to);
}

GfExpr *
gf_expr_new_renamed (const GfExpr *self, const char *from, const char *to)
{
  GfSyntax *tree = gf_syntax_copy (self->tree);

  rename_column (tree, from, to);
  return expr_new (tree, self->type);
}

static gboolean
is_column (const GfSyntax *node, const char *column)
{
  node = gf_syntax_unwrap (node);
  return node->kind == GF_SYNTAX_NAME && g_str_equal (node->text, column);
}

static void
relabel (GfSyntax *node, gboolean compared, const char *column, const char *from, const char *to)
{
  if (compared && node->kind == GF_SYNTAX_STRING && g_str_equal (node->text, from))
    {
      g_free (node->text);
      node->text = g_strdup (to);
    }
  if (node->kind == GF_SYNTAX_CHAIN)
    compared = is_column (node->children[0], column) || is_column (node->children[1], column);
  for (guint i = 0; i < node->n_children; i++)
    relabel (node->children[i], compared, column, from, to);
}

GfExpr *
gf_expr_new_relabelled (const GfExpr *self, const char *column, const char *from, const char *to)
{
  GfSyntax *tree = gf_syntax_copy (self->tree);

  relabel (tree, FALSE, column, from, to);
  return expr_new (tree, self->type);
}

GfExpr *
gf_expr_ref (GfExpr *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
expr_clear (gpointer data)
{
  GfExpr *self = data;

  g_clear_pointer (&self->scalar, gf_program_free);
  g_ptr_array_unref (self->columns);
  g_free (self->text);
  gf_syntax_free (self->tree);
}

void
gf_expr_unref (GfExpr *self)
{
  g_atomic_rc_box_release_full (self, expr_clear);
}

const char *
gf_expr_get_text (const GfExpr *self)
{
  return self->text;
}

const GfSyntax *
gf_expr_get_syntax (const GfExpr *self)
{
  return self->tree;
}

GfExprType
gf_expr_get_type (const GfExpr *self)
{
  return self->type;
}

const char *
gf_expr_get_column (const GfExpr *self)
{
  return self->tree->kind == GF_SYNTAX_NAME ? self->tree->text : NULL;
}

const char *const *
gf_expr_get_columns (const GfExpr *self)
{
  return (const char *const *) self->columns->pdata;
}

static gboolean
tests_for_missing (const GfSyntax *node, const char *column)
{
  if (gf_syntax_is_call (node, gf_operation_is_missing.name))
    return is_column (node->children[0], column);
  for (guint i = 0; i < node->n_children; i++)
    if (tests_for_missing (node->children[i], column))
      return TRUE;
  return FALSE;
}

gboolean
gf_expr_allows_missing (const GfExpr *self, const char *column)
{
  return tests_for_missing (self->tree, column);
}

GfColumn *
gf_expr_evaluate (const GfExpr *self, const GfTable *table, GfProgress *progress, GError **error)
{
  g_autoptr (GfProgram) program = gf_program_new (self->tree, table, FALSE, error);
  g_autoptr (GBytes) values = NULL;
  g_autofree char *label = NULL;

  if (program == NULL)
    return NULL;
  for (guint i = 0; i < program->steps->len; i++)
    {
      const GfColumn *column = g_array_index (program->steps, GfInstruction, i).column;

      if (column != NULL && !gf_column_check_usable (column, error))
        return NULL;
    }
  if (self->tree->kind == GF_SYNTAX_NAME)
    return gf_column_ref (g_array_index (program->steps, GfInstruction, 0).column);

  values = gf_program_run (program, gf_table_get_n_rows (table), progress, error);
  if (values == NULL)
    return NULL;
  label = gf_syntax_to_label (self->tree);
  return gf_column_new_numbers (
      label, program->type == GF_EXPR_DATE ? GF_COLUMN_DATE : GF_COLUMN_NUMBER, values);
}

double
gf_expr_apply (const GfExpr *self, double x, double *slope)
{
  g_return_val_if_fail (self->scalar != NULL, NAN);

  return gf_program_apply (self->scalar, x, slope);
}

double
gf_expr_invert (const GfExpr *self, double value)
{
  g_return_val_if_fail (self->scalar != NULL, NAN);

  return gf_program_invert (self->scalar, value);
}

static char *
fold_label (const char *label)
{
  g_autofree char *normal = g_utf8_normalize (label, -1, G_NORMALIZE_NFC);

  return g_utf8_casefold (normal, -1);
}

static void
refuse_level (const GfColumn *column, const char *label, GError **error)
{
  guint n_levels = gf_column_get_n_levels (column);
  g_autoptr (GPtrArray) levels = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (guint i = 0; i < MIN (n_levels, LEVELS_LISTED); i++)
    g_ptr_array_add (levels, g_strdup_printf (_ ("“%s”"), gf_column_get_level (column, i)));
  list = gf_format_list ((const char *const *) levels->pdata, n_levels, LEVELS_LISTED);
  /* Translators: a column, what was typed, and a list of levels. */
  g_set_error (error, GF_ERROR, GF_ERROR_MODEL, _ ("“%s” has no category “%s”. It has %s."),
               gf_column_get_name (column), label, list);
}

gint32
gf_expr_find_level (const GfColumn *column, const char *label, GError **error)
{
  guint n_levels = gf_column_get_n_levels (column);
  g_autofree char *wanted = fold_label (label);
  guint n_alike = 0;
  guint alike = 0;

  for (guint i = 0; i < n_levels; i++)
    if (g_str_equal (label, gf_column_get_level (column, i)))
      return (gint32) i;

  for (guint i = 0; i < n_levels; i++)
    {
      g_autofree char *folded = fold_label (gf_column_get_level (column, i));

      if (g_str_equal (folded, wanted))
        {
          alike = i;
          n_alike++;
        }
    }
  if (n_alike == 1)
    return (gint32) alike;
  if (gf_column_check_usable (column, error))
    refuse_level (column, label, error);
  return GF_NO_LEVEL;
}

char *
gf_expr_quote_name (const char *name)
{
  return gf_syntax_to_text (&(GfSyntax){ .kind = GF_SYNTAX_NAME, .text = (char *) name });
}

char *
gf_expr_quote_string (const char *text)
{
  return gf_syntax_to_text (&(GfSyntax){ .kind = GF_SYNTAX_STRING, .text = (char *) text });
}
