/* Steps that name, add or recast a whole column. */
#include "base/gf-memory.h"
#include "table/expr/gf-expr.h"
#include "table/expr/gf-labels.h"
#include "table/steps/gf-step-private.h"

#include <glib/gi18n.h>

gboolean
gf_step_check_name (const GfTable *table, const char *name, GError **error)
{
  if (name[0] == '\0')
    g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE, _ ("A column needs a name."));
  else if (gf_table_lookup (table, name) != NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 _ ("There is already a column called “%s”. Choose another name."), name);
  else
    return TRUE;
  return FALSE;
}

static GfColumn *
apply_rename (const GfStepInput *input, GError **error)
{
  if (!gf_step_check_name (input->table, input->words[1], error))
    return NULL;
  return gf_column_new_renamed (input->column, input->words[1]);
}

static char *
describe_rename (const char *const *words)
{
  return g_strdup_printf (_ ("The column “%s” was renamed “%s”."), words[0], words[1]);
}

static void
get_rename_effect (const char *const *words, GfStepEffect *effect)
{
  effect->new_name = words[1];
}

const GfStepKind gf_step_rename = {
  .verb = "rename",
  .least_words = 2,
  .most_words = 2,
  .apply = apply_rename,
  .describe = describe_rename,
  .get_effect = get_rename_effect,
};

static GfColumn *
apply_compute (const GfStepInput *input, GError **error)
{
  g_autoptr (GfSyntax) formula = gf_syntax_parse (input->words[1], error);
  g_autoptr (GfExpr) expr =
      formula != NULL ? gf_expr_new_from_syntax (formula, input->table, NULL) : NULL;
  g_autoptr (GfColumn) values = NULL;

  /* Arithmetic would turn bounds into values. */
  if (expr != NULL && gf_expr_get_type (expr) == GF_EXPR_NUMBER
      && gf_expr_get_column (expr) == NULL)
    for (const char *const *name = gf_expr_get_columns (expr); *name != NULL; name++)
      if (!gf_column_check_exact (gf_table_lookup (input->table, *name), error))
        return NULL;
  if (formula == NULL
      || (values = gf_labels_evaluate (formula, input->table, input->progress, error)) == NULL)
    return NULL;
  return gf_column_new_renamed (values, input->words[0]);
}

static char *
describe_compute (const char *const *words)
{
  /* Translators: the second %s is a formula, such as weight / height^2. */
  return g_strdup_printf (_ ("The column “%s” was computed as %s."), words[0], words[1]);
}

const GfStepKind gf_step_compute = {
  .verb = "compute",
  .least_words = 2,
  .most_words = 2,
  .creates = TRUE,
  .apply = apply_compute,
  .describe = describe_compute,
};

static GfColumn *
apply_categories (const GfStepInput *input, GError **error)
{
  return gf_column_new_as_categories (input->column, error);
}

static char *
describe_categories (const char *const *words)
{
  return g_strdup_printf (_ ("The values of “%s” were turned into categories."), words[0]);
}

const GfStepKind gf_step_categories = {
  .verb = "categories",
  .least_words = 1,
  .most_words = 1,
  .apply = apply_categories,
  .describe = describe_categories,
};

static GfColumn *
apply_label (const GfStepInput *input, GError **error)
{
  return gf_column_new_labelled (input->column, input->words[1], input->words[2]);
}

static char *
describe_label (const char *const *words)
{
  gboolean has_unit = words[2] != NULL && words[2][0] != '\0';

  if (words[1][0] == '\0')
    return has_unit ? g_strdup_printf (_ ("“%s” was given the unit “%s”."), words[0], words[2])
                    : g_strdup_printf (_ ("The label and unit of “%s” were removed."), words[0]);
  return has_unit ? g_strdup_printf (_ ("“%s” was labelled “%s”, with the unit “%s”."), words[0],
                                     words[1], words[2])
                  : g_strdup_printf (_ ("“%s” was labelled “%s”."), words[0], words[1]);
}

const GfStepKind gf_step_label = {
  .verb = "label",
  .least_words = 2,
  .most_words = 3,
  .apply = apply_label,
  .describe = describe_label,
};

/* As categories, since the numbers tell subjects apart and measure nothing. */
static GfColumn *
apply_number_rows (const GfStepInput *input, GError **error)
{
  gsize n_rows = gf_table_get_n_rows (input->table);
  double *values = gf_memory_new (double, n_rows, error);
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GfColumn) numbers = NULL;

  if (values == NULL)
    return NULL;
  for (gsize row = 0; row < n_rows; row++)
    values[row] = (double) row + 1;

  bytes = g_bytes_new_take (values, n_rows * sizeof *values);
  numbers = gf_column_new_numbers (input->words[0], GF_COLUMN_NUMBER, bytes);
  return gf_column_new_as_categories (numbers, error);
}

static char *
describe_number_rows (const char *const *words)
{
  return g_strdup_printf (_ ("The rows were numbered in the column “%s”."), words[0]);
}

static void
get_number_rows_effect (const char *const *words, GfStepEffect *effect)
{
  effect->is_for_data = TRUE;
}

const GfStepKind gf_step_number_rows = {
  .verb = "number-rows",
  .least_words = 1,
  .most_words = 1,
  .creates = TRUE,
  .apply = apply_number_rows,
  .describe = describe_number_rows,
  .get_effect = get_number_rows_effect,
};
