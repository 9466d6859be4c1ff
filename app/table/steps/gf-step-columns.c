/* Steps that name, add or recast a whole column. */
#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "table/expr/gf-expr.h"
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
  g_autoptr (GfExpr) expr = NULL;
  g_autoptr (GfColumn) values = NULL;

  if (gf_table_get_n_columns (input->table) >= GF_MAX_COLUMNS)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_LIMIT, _ ("A table can have at most %s columns."),
                   gf_format_count (GF_MAX_COLUMNS).text);
      return NULL;
    }
  if (!gf_step_check_name (input->table, input->words[0], error)
      || (expr = gf_expr_parse (input->words[1], input->table, error)) == NULL)
    return NULL;

  for (const char *const *name = gf_expr_get_columns (expr); *name != NULL; name++)
    if (!gf_column_check_usable (gf_table_lookup (input->table, *name), error))
      return NULL;

  if ((values = gf_expr_evaluate (expr, input->table, input->progress, error)) == NULL)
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
