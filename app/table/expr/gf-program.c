/* Checks an expression against a table, and lays out the steps that compute it. */
#include "table/expr/gf-program-private.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  GfProgram *program;
  const GfTable *table;
  gboolean respell;
  guint height;
  GError **error;
} Compiler;

/* A value that the steps so far leave on the stack. */
typedef struct
{
  GfExprType type;
  const GfSyntax *node;
  GfColumn *column;     /* If it is nothing but a column. */
  gboolean is_constant; /* It reads no column. */
} Operand;

static gboolean compile (Compiler *self, GfSyntax *node, Operand *out);

G_GNUC_PRINTF (2, 3)
static gboolean
refuse (Compiler *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (self->error,
                     g_error_new_valist (GF_ERROR, GF_ERROR_SYNTAX, format, arguments));
  va_end (arguments);
  return FALSE;
}

static void
emit (Compiler *self, GfInstruction step)
{
  if (step.kind == GF_INSTRUCTION_APPLY)
    self->height -= step.operation->n_arguments - 1;
  else if (step.values == NULL)
    self->height++;
  self->program->height = MAX (self->program->height, self->height);
  g_array_append_val (self->program->steps, step);
}

static void
emit_operation (Compiler *self, const GfOperation *operation)
{
  emit (self, (GfInstruction){ .kind = GF_INSTRUCTION_APPLY, .operation = operation });
}

static void
emit_constant (Compiler *self, double value)
{
  emit (self, (GfInstruction){ .kind = GF_INSTRUCTION_CONSTANT, .constant = value });
}

static void
rewrite (GfSyntax *node, GfSyntaxKind kind, const char *text)
{
  g_free (node->text);
  node->text = g_strdup (text);
  node->kind = kind;
}

static gboolean
check_number (Compiler *self, const Operand *operand)
{
  if (operand->type != GF_EXPR_CATEGORY)
    return TRUE;
  return gf_column_check_usable (operand->column, self->error)
         && refuse (self,
                    _ ("“%s” holds categories, so it cannot be used as a number. Compare it with "
                       "a category using == or !=, or change the column’s type."),
                    gf_column_get_name (operand->column));
}

static gboolean
check_condition (Compiler *self, const Operand *operand)
{
  g_autofree char *label = NULL;

  /* Columns of 0 and 1 are common, and without a table a column could be one. */
  if (operand->type == GF_EXPR_CONDITION
      || (operand->type == GF_EXPR_NUMBER && !operand->is_constant))
    return TRUE;
  label = gf_syntax_to_label (operand->node);
  return refuse (self,
                 _ ("“%s” is not a condition. Compare it with something, as in age >= 20 or "
                    "smoke == \"yes\"."),
                 label);
}

static gboolean
read_date (Compiler *self, const GfSyntax *node, double *days)
{
  g_autofree char *midnight = g_strconcat (node->text, "T00:00:00Z", NULL);
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (midnight, NULL);

  if (date == NULL)
    return refuse (self, _ ("“%s” is not a date. Write the year first, as in \"2024-01-31\"."),
                   node->text);
  *days = (double) g_date_time_to_unix (date) / (24 * 60 * 60);
  return TRUE;
}

static gboolean
read_label (Compiler *self, GfSyntax *node, const GfColumn *column, double *code)
{
  g_autofree char *label =
      node->kind == GF_SYNTAX_STRING ? g_strdup (node->text) : gf_syntax_to_label (node);
  gint32 found = gf_expr_find_level (column, label, self->respell ? self->error : NULL);

  *code = found;
  if (self->respell && found != GF_NO_LEVEL && node->n_children == 0)
    rewrite (node, GF_SYNTAX_STRING, gf_column_get_level (column, found));
  return found != GF_NO_LEVEL || !self->respell;
}

static gboolean
is_literal (const GfSyntax *node)
{
  if (node->kind == GF_SYNTAX_PREFIX && node->op == GF_OP_MINUS)
    return node->children[0]->kind == GF_SYNTAX_NUMBER;
  return node->kind == GF_SYNTAX_STRING || node->kind == GF_SYNTAX_NUMBER;
}

/* The number that a literal stands for beside @other. */
static gboolean
read_literal (Compiler *self, GfSyntax *node, const Operand *other, double *value)
{
  g_autofree char *label = NULL;

  *value = node->kind == GF_SYNTAX_PREFIX ? -node->children[0]->number : node->number;
  if (node->kind == GF_SYNTAX_NUMBER && isnan (node->number))
    return refuse (self, _ ("Nothing compares with NA. To find missing cells, use is.na(column)."));
  if (other->type == GF_EXPR_CATEGORY)
    return read_label (self, node, other->column, value);
  if (node->kind != GF_SYNTAX_STRING || self->table == NULL)
    return TRUE;
  if (other->type == GF_EXPR_DATE)
    return read_date (self, node, value);
  label = gf_syntax_to_label (other->node);
  /* Translators: a column, and what was typed. */
  return refuse (self, _ ("“%s” is a number, so it cannot be compared with the text “%s”."), label,
                 node->text);
}

/* Turns the codes of @from into those that the same labels have in @to. */
static void
emit_recoding (Compiler *self, const GfColumn *from, const GfColumn *to)
{
  g_autoptr (GHashTable) codes = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *values = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = 0; i < gf_column_get_n_levels (to); i++)
    g_hash_table_insert (codes, (char *) gf_column_get_level (to, i), GUINT_TO_POINTER (i + 1));
  for (guint i = 0; i < gf_column_get_n_levels (from); i++)
    {
      gpointer found = g_hash_table_lookup (codes, gf_column_get_level (from, i));
      double code = GPOINTER_TO_UINT (found) - 1.0;

      g_array_append_val (values, code);
    }
  emit (self, (GfInstruction){ .kind = GF_INSTRUCTION_RECODE, .values = values });
}

/* Compiles what stands opposite @left in a comparison. */
static gboolean
compile_opposite (Compiler *self, GfSyntax *node, const Operand *left)
{
  Operand right = { .type = GF_EXPR_NUMBER, .is_constant = node->kind != GF_SYNTAX_STRING };
  double value = 0;

  if (left->type == GF_EXPR_CATEGORY && node->kind == GF_SYNTAX_NAME
      && gf_table_find (self->table, node->text, NULL) == NULL)
    return refuse (self,
                   /* Translators: what was typed, twice. */
                   _ ("There is no column “%s”. If it is a category, put it in quotation marks: "
                      "\"%s\"."),
                   node->text, node->text);

  if (is_literal (node))
    {
      if (!read_literal (self, node, left, &value))
        return FALSE;
      emit_constant (self, value);
    }
  else
    {
      if (!compile (self, node, &right))
        return FALSE;
      if (left->type == GF_EXPR_CATEGORY && right.type == GF_EXPR_CATEGORY)
        emit_recoding (self, right.column, left->column);
      else if (!check_number (self, left) || !check_number (self, &right))
        return FALSE;
    }

  /* Without its quotation marks, 2024-01-31 would be a subtraction. */
  if (left->type == GF_EXPR_DATE && right.type == GF_EXPR_NUMBER && right.is_constant)
    return refuse (self, _ ("Put a date in quotation marks, year first, as in \"2024-01-31\"."));
  return TRUE;
}

static gboolean
compile_comparison (Compiler *self, GfSyntax *node, Operand *out)
{
  static const GfOp mirrored[GF_N_OPS] = {
    [GF_OP_EQUAL] = GF_OP_EQUAL, [GF_OP_UNEQUAL] = GF_OP_UNEQUAL,  [GF_OP_LESS] = GF_OP_MORE,
    [GF_OP_MORE] = GF_OP_LESS,   [GF_OP_AT_MOST] = GF_OP_AT_LEAST, [GF_OP_AT_LEAST] = GF_OP_AT_MOST,
  };
  gboolean swap = is_literal (node->children[0]);
  Operand left;

  if (node->n_children > 2)
    return refuse (self, _ ("Make one comparison at a time and join them with &, as in "
                            "age > 20 & age < 30."));
  if (!compile (self, node->children[swap], &left)
      || (node->op != GF_OP_EQUAL && node->op != GF_OP_UNEQUAL && !check_number (self, &left))
      || !compile_opposite (self, node->children[!swap], &left))
    return FALSE;

  emit_operation (self, gf_operation_for_op (swap ? mirrored[node->op] : node->op));
  out->type = GF_EXPR_CONDITION;
  return TRUE;
}

static gboolean
compile_membership (Compiler *self, GfSyntax *list, Operand *left)
{
  gboolean is_list = gf_syntax_is_call (list, "c");
  g_autoptr (GArray) values = g_array_new (FALSE, TRUE, sizeof (double));

  g_array_set_size (values, is_list ? list->n_children : 1);
  for (guint i = 0; i < values->len; i++)
    {
      GfSyntax *item = is_list ? list->children[i] : list;

      if (!is_literal (item))
        return refuse (self,
                       _ ("After %s comes a list of numbers or categories, as in "
                          "c(1, 2) or c(\"a\", \"b\")."),
                       "%in%");
      if (!read_literal (self, item, left, &g_array_index (values, double, i)))
        return FALSE;
    }
  g_array_sort (values, gf_program_compare_values);
  emit (self, (GfInstruction){ .kind = GF_INSTRUCTION_FIND, .values = g_steal_pointer (&values) });
  left->type = GF_EXPR_CONDITION;
  return TRUE;
}

/* Applies the operator before @node to what is on the stack and to @node. */
static gboolean
compile_link (Compiler *self, GfSyntax *node, Operand *left)
{
  GfOp op = node->join;
  gboolean is_logical = op == GF_OP_AND || op == GF_OP_OR;
  gboolean (*check) (Compiler *, const Operand *) = is_logical ? check_condition : check_number;
  gboolean was_date = left->type == GF_EXPR_DATE;
  Operand right;

  if (op == GF_OP_IN)
    return compile_membership (self, node, left);
  if (gf_operation_for_op (op) == NULL)
    return refuse (self, _ ("The signs ~ : and ; belong in model text, not in arithmetic."));
  if (!check (self, left) || !compile (self, node, &right) || !check (self, &right))
    return FALSE;

  emit_operation (self, gf_operation_for_op (op));
  left->is_constant &= right.is_constant;
  left->type = is_logical ? GF_EXPR_CONDITION : GF_EXPR_NUMBER;
  if (was_date != (right.type == GF_EXPR_DATE)
      && (op == GF_OP_PLUS || (op == GF_OP_MINUS && was_date)))
    left->type = GF_EXPR_DATE;
  return TRUE;
}

static gboolean
compile_chain (Compiler *self, GfSyntax *node, Operand *out)
{
  if (gf_syntax_is_chain (node, GF_OP_EQUAL))
    return compile_comparison (self, node, out);
  if (!compile (self, node->children[0], out))
    return FALSE;
  for (guint i = 1; i < node->n_children; i++)
    if (!compile_link (self, node->children[i], out))
      return FALSE;
  return TRUE;
}

static gboolean
compile_prefix (Compiler *self, GfSyntax *node, Operand *out)
{
  gboolean is_not = node->op == GF_OP_NOT;

  if (!compile (self, node->children[0], out)
      || !(is_not ? check_condition (self, out) : check_number (self, out)))
    return FALSE;
  if (node->op != GF_OP_PLUS)
    emit_operation (self, is_not ? gf_operation_for_op (GF_OP_NOT) : &gf_operation_negate);
  out->type = is_not ? GF_EXPR_CONDITION : GF_EXPR_NUMBER;
  return TRUE;
}

static gboolean
compile_call (Compiler *self, GfSyntax *node, Operand *out)
{
  const GfOperation *operation = gf_operation_for_name (node->text);
  Operand argument = { 0 };

  if (operation == NULL)
    {
      g_autofree char *names = gf_operation_list_names ();

      return refuse (self,
                     /* Translators: what was typed, and a list. */
                     _ ("“%s” is not a function that can be used here; those that can are %s. A "
                        "column with brackets in its name goes in backticks, as in `time (s)`."),
                     node->text, names);
    }
  if (node->n_children != operation->n_arguments)
    return refuse (self,
                   /* Translators: a function, and a count. */
                   ngettext ("%s() takes %u value.", "%s() takes %u values, with commas between.",
                             operation->n_arguments),
                   node->text, operation->n_arguments);

  out->is_constant = TRUE;
  for (guint i = 0; i < node->n_children; i++)
    {
      if (node->children[i]->keyword != NULL)
        /* Translators: a function, and a column. */
        return refuse (self, _ ("Inside %s(), write == to compare “%s” with something."),
                       node->text, node->children[i]->keyword);
      if (!compile (self, node->children[i], &argument)
          || (operation != &gf_operation_is_missing && !check_number (self, &argument)))
        return FALSE;
      out->is_constant &= argument.is_constant;
    }
  emit_operation (self, operation);
  if (operation == &gf_operation_is_missing)
    out->type = GF_EXPR_CONDITION;
  else if (gf_syntax_is_call (node, "I"))
    out->type = argument.type;
  return TRUE;
}

static gboolean
compile_name (Compiler *self, GfSyntax *node, Operand *out)
{
  if (self->table != NULL)
    {
      out->column = gf_table_find (self->table, node->text, self->error);
      if (out->column == NULL)
        return FALSE;
      if (self->respell)
        rewrite (node, GF_SYNTAX_NAME, gf_column_get_name (out->column));
      if (gf_column_get_type (out->column) != GF_COLUMN_NUMBER)
        out->type =
            gf_column_get_type (out->column) == GF_COLUMN_DATE ? GF_EXPR_DATE : GF_EXPR_CATEGORY;
    }
  emit (self, (GfInstruction){ .kind = GF_INSTRUCTION_COLUMN, .column = out->column });
  return TRUE;
}

/* Outside a comparison, the only text with a value is a date. */
static gboolean
compile_literal (Compiler *self, const GfSyntax *node, Operand *out)
{
  double value = node->number;

  if (node->kind == GF_SYNTAX_STRING && !g_ascii_isdigit (node->text[0]))
    return refuse (self,
                   _ ("The text “%s” can only be compared with a column of categories. The name "
                      "of a column goes in backticks, not in quotation marks."),
                   node->text);
  if (node->kind == GF_SYNTAX_STRING && !read_date (self, node, &value))
    return FALSE;

  if (node->kind == GF_SYNTAX_STRING)
    out->type = GF_EXPR_DATE;
  else if (node->text != NULL && !isnan (value))
    out->type = GF_EXPR_CONDITION;
  out->is_constant = TRUE;
  emit_constant (self, value);
  return TRUE;
}

static gboolean
compile (Compiler *self, GfSyntax *node, Operand *out)
{
  *out = (Operand){ .type = GF_EXPR_NUMBER, .node = node };
  switch (node->kind)
    {
    case GF_SYNTAX_NUMBER:
    case GF_SYNTAX_STRING:
      return compile_literal (self, node, out);
    case GF_SYNTAX_NAME:
      return compile_name (self, node, out);
    case GF_SYNTAX_CALL:
      return compile_call (self, node, out);
    case GF_SYNTAX_BRACKETS:
      return compile (self, node->children[0], out);
    case GF_SYNTAX_PREFIX:
    case GF_SYNTAX_CHAIN:
      if (!(node->kind == GF_SYNTAX_CHAIN ? compile_chain : compile_prefix) (self, node, out))
        return FALSE;
      out->node = node;
      out->column = NULL;
      return TRUE;
    default:
      return refuse (self, _ ("Put a column or a number in place of “%s”."), node->text);
    }
}

static void
clear_step (gpointer step)
{
  g_clear_pointer (&((GfInstruction *) step)->values, g_array_unref);
}

GfProgram *
gf_program_new (GfSyntax *tree, const GfTable *table, gboolean respell, GError **error)
{
  g_autoptr (GfProgram) self = g_new0 (GfProgram, 1);
  Compiler compiler = { .program = self, .table = table, .respell = respell, .error = error };
  Operand result;

  self->steps = g_array_new (FALSE, FALSE, sizeof (GfInstruction));
  g_array_set_clear_func (self->steps, clear_step);
  if (!compile (&compiler, tree, &result))
    return NULL;
  self->type = result.type;
  return g_steal_pointer (&self);
}

void
gf_program_free (GfProgram *self)
{
  g_array_unref (self->steps);
  g_free (self);
}
