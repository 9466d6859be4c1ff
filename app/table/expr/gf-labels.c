#include "table/expr/gf-labels.h"

#include "base/gf-memory.h"
#include "table/expr/gf-program-private.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const GfTable *table;
  GfProgress *progress;
  GPtrArray *levels;
  GHashTable *codes; /* From each level to its code plus one. */
} Labeller;

static gboolean
is_choice (const GfSyntax *node)
{
  return gf_syntax_is_call (node, gf_operation_choose.name) && node->n_children == 3
         && node->children[0]->keyword == NULL && node->children[1]->keyword == NULL
         && node->children[2]->keyword == NULL;
}

static gboolean
gives_labels (const GfSyntax *node, const GfTable *table)
{
  const GfColumn *column;

  node = gf_syntax_unwrap (node);
  if (is_choice (node))
    return gives_labels (node->children[1], table) || gives_labels (node->children[2], table);
  if (node->kind == GF_SYNTAX_STRING)
    return !g_regex_match_simple ("^\\d{4}-\\d\\d-\\d\\d$", node->text, 0, 0);

  column = node->kind == GF_SYNTAX_NAME ? gf_table_find (table, node->text, NULL) : NULL;
  return column != NULL && gf_column_get_type (column) == GF_COLUMN_CATEGORY;
}

static GfColumn *
evaluate (const Labeller *self, const GfSyntax *node, GError **error)
{
  g_autoptr (GfExpr) expr = gf_expr_new_from_syntax (node, self->table, error);

  return expr != NULL ? gf_expr_evaluate (expr, self->table, self->progress, error) : NULL;
}

static gint32
add_level (Labeller *self, const char *label)
{
  if (label[0] != '\0' && !g_hash_table_contains (self->codes, label))
    {
      char *level = g_strdup (label);

      g_ptr_array_add (self->levels, level);
      g_hash_table_insert (self->codes, level, GUINT_TO_POINTER (self->levels->len));
    }
  return (gint32) GPOINTER_TO_UINT (g_hash_table_lookup (self->codes, label)) - 1;
}

static gboolean
fill_from_column (Labeller *self, const GfSyntax *node, gint32 *codes, GError **error)
{
  g_autoptr (GfColumn) values = evaluate (self, node, error);
  g_autoptr (GfColumn) labels = NULL;
  g_autofree gint32 *map = NULL;

  if (values == NULL || (labels = gf_column_new_as_categories (values, error)) == NULL
      || (map = gf_memory_new (gint32, gf_column_get_n_levels (labels) + 1, error)) == NULL)
    return FALSE;

  map[0] = GF_NO_LEVEL;
  for (guint code = 0; code < gf_column_get_n_levels (labels); code++)
    map[code + 1] = add_level (self, gf_column_get_level (labels, code));
  for (gsize row = 0; row < gf_column_get_n_rows (labels); row++)
    codes[row] = map[gf_column_get_codes (labels)[row] + 1];
  return TRUE;
}

static gboolean fill (Labeller *self, const GfSyntax *node, gint32 *codes, GError **error);

static gboolean
fill_from_choice (Labeller *self, const GfSyntax *node, gint32 *codes, GError **error)
{
  gsize n_rows = gf_table_get_n_rows (self->table);
  g_autoptr (GfColumn) condition = evaluate (self, node->children[0], error);
  const double *holds = condition != NULL ? gf_column_get_numbers (condition) : NULL;
  g_autofree gint32 *others = NULL;

  if (condition == NULL)
    return FALSE;
  if (gf_column_get_type (condition) != GF_COLUMN_NUMBER)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_SYNTAX,
                   _ ("“%s” is not a condition. Compare it with something, as in age >= 20 or "
                      "smoke == \"yes\"."),
                   gf_column_get_name (condition));
      return FALSE;
    }
  if (!fill (self, node->children[1], codes, error)
      || (others = gf_memory_new (gint32, n_rows, error)) == NULL
      || !fill (self, node->children[2], others, error))
    return FALSE;

  for (gsize row = 0; row < n_rows; row++)
    codes[row] = isnan (holds[row]) ? GF_NO_LEVEL : holds[row] != 0 ? codes[row] : others[row];
  return TRUE;
}

static gboolean
fill (Labeller *self, const GfSyntax *node, gint32 *codes, GError **error)
{
  gint32 code;

  node = gf_syntax_unwrap (node);
  if (is_choice (node))
    return fill_from_choice (self, node, codes, error);
  if (node->kind != GF_SYNTAX_STRING)
    return fill_from_column (self, node, codes, error);

  code = add_level (self, node->text);
  for (gsize row = 0; row < gf_table_get_n_rows (self->table); row++)
    codes[row] = code;
  return TRUE;
}

GfColumn *
gf_labels_evaluate (const GfSyntax *formula, const GfTable *table, GfProgress *progress,
                    GError **error)
{
  g_autoptr (GPtrArray) levels = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) by_level = g_hash_table_new (g_str_hash, g_str_equal);
  Labeller self = { table, progress, levels, by_level };
  gsize n_rows = gf_table_get_n_rows (table);
  g_autoptr (GBytes) bytes = NULL;
  gint32 *codes;

  formula = gf_syntax_unwrap (formula);
  if (!is_choice (formula) || !gives_labels (formula, table))
    return evaluate (&self, formula, error);

  if ((codes = gf_memory_new (gint32, n_rows, error)) == NULL)
    return NULL;
  bytes = g_bytes_new_take (codes, n_rows * sizeof *codes);
  if (formula->children[1]->kind == GF_SYNTAX_STRING
      && formula->children[2]->kind == GF_SYNTAX_STRING)
    add_level (&self, formula->children[2]->text);
  if (!fill (&self, formula, codes, error))
    return NULL;
  return gf_column_new_categories ("", bytes, (const char *const *) levels->pdata, levels->len);
}
