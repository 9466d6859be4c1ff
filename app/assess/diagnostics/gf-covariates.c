#include "assess/diagnostics/gf-covariates.h"

#include "model/spec/gf-spec-edit.h"

const char *
gf_covariate_get_key (const GfVariable *variable)
{
  const char *column = gf_variable_get_column (variable);

  return column != NULL ? column : gf_expr_get_text (variable->expr);
}

const char *
gf_covariate_get_label (const GfVariable *variable)
{
  const char *column = gf_expr_get_column (variable->expr);

  return column != NULL ? column : gf_expr_get_text (variable->expr);
}

GPtrArray *
gf_covariates_list (const GfSpec *spec)
{
  const GPtrArray *terms = spec->parts[GF_PART_MEAN]->terms;
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *predictors = g_ptr_array_new ();

  for (guint t = 0; t < terms->len; t++)
    {
      const GfTerm *term = terms->pdata[t];

      for (guint v = 0; v < term->variables->len; v++)
        {
          GfVariable *variable = term->variables->pdata[v];
          const char *key = gf_covariate_get_key (variable);
          guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, key));

          if (place == 0)
            {
              g_ptr_array_add (predictors, variable);
              g_hash_table_insert (places, (gpointer) key, GUINT_TO_POINTER (predictors->len));
            }
          else if (term->variables->len == 1 && gf_expr_get_column (variable->expr) != NULL)
            predictors->pdata[place - 1] = variable;
        }
    }
  return predictors;
}

GfColumn *
gf_covariate_evaluate (const GfVariable *variable, const GfTable *table, GfProgress *progress,
                       GError **error)
{
  g_autoptr (GfColumn) column = gf_expr_evaluate (variable->expr, table, progress, error);

  if (column == NULL || variable->kind != GF_VARIABLE_FACTOR
      || gf_column_get_type (column) == GF_COLUMN_CATEGORY)
    return g_steal_pointer (&column);
  return gf_column_new_as_categories (column, error);
}
