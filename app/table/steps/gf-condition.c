#include "table/steps/gf-condition.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>

static const struct
{
  GfOp op;
  const char *sign;
  const char *titles[3]; /* By GfColumnType. */
} relations[GF_N_RELATIONS] = {
  /* Translators: these stand between a column and a value: "age is at least 20". */
  [GF_RELATION_IS] = { GF_OP_EQUAL, "==", { N_ ("is"), N_ ("is"), N_ ("is") } },
  [GF_RELATION_IS_NOT] = { GF_OP_UNEQUAL, "!=", { N_ ("is not"), N_ ("is not"), N_ ("is not") } },
  [GF_RELATION_AT_LEAST] = { GF_OP_AT_LEAST, ">=", { N_ ("is at least"), N_ ("is on or after") } },
  [GF_RELATION_AT_MOST] = { GF_OP_AT_MOST, "<=", { N_ ("is at most"), N_ ("is on or before") } },
  [GF_RELATION_MORE] = { GF_OP_MORE, ">", { N_ ("is more than"), N_ ("is after") } },
  [GF_RELATION_LESS] = { GF_OP_LESS, "<", { N_ ("is less than"), N_ ("is before") } },
  [GF_RELATION_AMONG] = { GF_OP_IN, "%in%", { [GF_COLUMN_CATEGORY] = N_ ("is one of") } },
  [GF_RELATION_NOT_AMONG] = { GF_OP_IN, "%in%", { [GF_COLUMN_CATEGORY] = N_ ("is none of") } },
  [GF_RELATION_MISSING] = { GF_OP_NONE,
                            NULL,
                            { N_ ("is missing"), N_ ("is missing"), N_ ("is missing") } },
  [GF_RELATION_NOT_MISSING] = { GF_OP_NONE,
                                NULL,
                                { N_ ("is not missing"), N_ ("is not missing"),
                                  N_ ("is not missing") } },
};

GfCondition *
gf_condition_new (void)
{
  GfCondition *self = g_new0 (GfCondition, 1);

  self->values = g_ptr_array_new_with_free_func (g_free);
  return self;
}

static void
free_condition (gpointer self)
{
  g_ptr_array_unref (((GfCondition *) self)->values);
  g_free (self);
}

GPtrArray *
gf_conditions_new (void)
{
  return g_ptr_array_new_with_free_func (free_condition);
}

const char *
gf_relation_get_title (GfRelation relation, GfColumnType type)
{
  const char *title = relations[relation].titles[type];

  return title != NULL ? _ (title) : NULL;
}

static void
write_condition (const GfCondition *self, GString *out)
{
  g_autofree char *name = gf_expr_quote_name (gf_column_get_name (self->column));
  gboolean is_list = relations[self->relation].op == GF_OP_IN;
  gboolean negated = self->relation == GF_RELATION_NOT_AMONG;

  if (relations[self->relation].sign == NULL)
    {
      g_string_append_printf (out, "%sis.na(%s)", self->relation == GF_RELATION_MISSING ? "" : "!",
                              name);
      return;
    }

  g_string_append_printf (out, "%s%s %s %s", negated ? "!(" : "", name,
                          relations[self->relation].sign, is_list ? "c(" : "");
  for (guint i = 0; i < (is_list ? self->values->len : 1); i++)
    {
      g_autofree char *quoted = gf_column_get_type (self->column) != GF_COLUMN_NUMBER
                                    ? gf_expr_quote_string (self->values->pdata[i])
                                    : g_strdup (self->values->pdata[i]);

      g_string_append_printf (out, "%s%s", i > 0 ? ", " : "", quoted);
    }
  g_string_append (out, negated ? "))" : is_list ? ")" : "");
}

char *
gf_conditions_to_text (const GPtrArray *conditions, gboolean any)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < conditions->len; i++)
    {
      const GfCondition *condition = conditions->pdata[i];

      if (condition->column == NULL
          || (condition->values->len == 0 && relations[condition->relation].sign != NULL))
        continue;
      if (text->len > 0)
        g_string_append (text, any ? " | " : " & ");
      write_condition (condition, text);
    }
  return g_string_free (text, FALSE);
}

static gboolean
read_column (GfCondition *self, const GfSyntax *node, const GfTable *table)
{
  self->column = node->kind == GF_SYNTAX_NAME ? gf_table_lookup (table, node->text) : NULL;
  return self->column != NULL;
}

static gboolean
read_value (GfCondition *self, const GfSyntax *node)
{
  gboolean negative = node->kind == GF_SYNTAX_PREFIX && node->op == GF_OP_MINUS;
  const GfSyntax *size = negative ? node->children[0] : node;
  gboolean numeric = gf_column_get_type (self->column) == GF_COLUMN_NUMBER;

  if (!numeric && node->kind == GF_SYNTAX_STRING)
    g_ptr_array_add (self->values, g_strdup (node->text));
  else if (numeric && size->kind == GF_SYNTAX_NUMBER && size->text == NULL)
    g_ptr_array_add (self->values,
                     g_strdup (gf_format_exact (negative ? -size->number : size->number).text));
  else
    return FALSE;
  return TRUE;
}

static gboolean
read_comparison (GfCondition *self, const GfSyntax *node, gboolean negated, const GfTable *table)
{
  const GfSyntax *right;

  if (node->kind != GF_SYNTAX_CHAIN || node->n_children != 2
      || !read_column (self, node->children[0], table))
    return FALSE;

  right = node->children[1];
  if (node->op == GF_OP_IN)
    {
      self->relation = negated ? GF_RELATION_NOT_AMONG : GF_RELATION_AMONG;
      for (guint i = 0; gf_syntax_is_call (right, "c") && i < right->n_children; i++)
        if (!read_value (self, right->children[i]))
          return FALSE;
      return self->values->len > 0;
    }

  for (self->relation = 0; self->relation < GF_RELATION_AMONG; self->relation++)
    if (relations[self->relation].op == node->op)
      return !negated && read_value (self, right);
  return FALSE;
}

static gboolean
read_condition (GfCondition *self, const GfSyntax *syntax, const GfTable *table)
{
  const GfSyntax *node = gf_syntax_unwrap (syntax);
  gboolean negated = node->kind == GF_SYNTAX_PREFIX && node->op == GF_OP_NOT;

  if (negated)
    node = gf_syntax_unwrap (node->children[0]);

  if (gf_syntax_is_call (node, "is.na") && node->n_children == 1)
    {
      self->relation = negated ? GF_RELATION_NOT_MISSING : GF_RELATION_MISSING;
      return read_column (self, node->children[0], table);
    }
  return read_comparison (self, node, negated, table)
         && gf_relation_get_title (self->relation, gf_column_get_type (self->column)) != NULL;
}

GPtrArray *
gf_conditions_from_filter (const GfExpr *filter, const GfTable *table, gboolean *any)
{
  g_autoptr (GPtrArray) conditions = gf_conditions_new ();
  const GfSyntax *root = gf_syntax_unwrap (gf_expr_get_syntax (filter));
  gboolean several;

  *any = gf_syntax_is_chain (root, GF_OP_OR);
  several = *any || gf_syntax_is_chain (root, GF_OP_AND);
  for (guint i = 0; i < (several ? root->n_children : 1); i++)
    {
      g_ptr_array_add (conditions, gf_condition_new ());
      if (!read_condition (conditions->pdata[i], several ? root->children[i] : root, table))
        return NULL;
    }
  return g_steal_pointer (&conditions);
}

GfRowSet *
gf_filter_list_left_out (const GfExpr *filter, const GfTable *table, GfProgress *progress,
                         GError **error)
{
  g_autoptr (GfColumn) column = gf_expr_evaluate (filter, table, progress, error);
  const double *passes;
  GfRowSet *rows;

  if (column == NULL)
    return NULL;

  rows = gf_row_set_new ();
  passes = gf_column_get_numbers (column);
  for (gsize row = 0, n_rows = gf_column_get_n_rows (column); row < n_rows; row++)
    if (passes[row] != 1)
      gf_row_set_add (rows, (guint32) row);
  return rows;
}
