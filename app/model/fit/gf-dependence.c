#include "model/fit/gf-dependence.h"

#include "base/gf-memory.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/fit/gf-predict.h"
#include "model/kind/gf-kind.h"
#include "model/spec/gf-random-term.h"

#include <gsl/gsl_cblas.h>

const GfGroups *
gf_fit_get_clusters (const GfFit *self)
{
  return self->clusters;
}

gboolean
gf_fit_absorb (const GfFit *self, double *column, GfProgress *progress, GError **error)
{
  return self->kind->absorb == NULL || self->kind->absorb (self, column, progress, error);
}

const double *
gf_fit_get_absorbed_shares (const GfFit *self, GfProgress *progress, GError **error)
{
  return gf_memo_get (self->memo, "absorbed-shares", self->kind->find_absorbed_shares,
                      (gpointer) self, g_free, progress, error);
}

const GfRandomEffects *
gf_fit_get_random_effects (const GfFit *self, guint index)
{
  return self->random != NULL && index < self->random->len ? self->random->pdata[index] : NULL;
}

void
gf_random_effects_free (GfRandomEffects *self)
{
  g_free (self->blocks);
  g_free (self->covariance);
  g_free (self->effects);
  g_clear_pointer (&self->designs, g_ptr_array_unref);
  g_free (self);
}

const double *
gf_fit_get_random_eta (const GfFit *self)
{
  return self->random_eta;
}

double *
gf_random_effects_find_columns (const GfRandomEffects *self, const GfTable *table,
                                GfProgress *progress, GError **error)
{
  gsize n_rows = gf_table_get_n_rows (table);
  g_autofree double *columns = gf_memory_new (double, 2 * n_rows * self->n_effects + 1, error);

  for (guint t = 0, first = 0; columns != NULL && t < self->designs->len; t++)
    {
      const GfDesign *fitted = self->designs->pdata[t];
      g_autoptr (GfDesign) design = gf_design_new_for_table (fitted, table, progress, error);
      g_autofree double *to_named = gf_matrix_invert (fitted->basis, fitted->rank, NULL);
      double *rows = columns + n_rows * self->n_effects;
      int size = (int) fitted->rank;

      if (design == NULL)
        return NULL;
      gf_design_get_rows (design, 0, n_rows, rows);
      cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, (int) n_rows, size, size, 1, rows,
                   size, to_named, size, 0, columns + first, (int) self->n_effects);
      first += size;
    }
  return g_steal_pointer (&columns);
}

double *
gf_fit_predict_group_variances (const GfFit *self, const GfTable *table, GfProgress *progress,
                                GError **error)
{
  gsize n_rows = gf_table_get_n_rows (table);
  double *variances = gf_memory_new (double, n_rows + 1, error);
  const GfRandomEffects *random;

  if (variances == NULL)
    return NULL;
  memset (variances, 0, n_rows * sizeof (double));
  for (guint k = 0; (random = gf_fit_get_random_effects (self, k)) != NULL; k++)
    {
      g_autofree double *columns = gf_random_effects_find_columns (random, table, progress, NULL);
      gsize size = random->n_effects;

      for (gsize i = 0; i < n_rows; i++)
        {
          double own = columns != NULL ? gf_matrix_form (random->covariance, size, size,
                                                         columns + i * size, columns + i * size)
                                       : (double) NAN;

          variances[i] += isfinite (own) ? own : random->variance;
        }
    }
  return variances;
}

double *
gf_fit_predict_group_effects (const GfFit *self, const guint32 *rows, gsize n_rows,
                              const GfTable *table, GfProgress *progress, GError **error)
{
  g_autofree double *sums = g_new0 (double, gf_table_get_n_rows (table) + 1);
  const GfRandomEffects *random;

  for (guint k = 0; (random = gf_fit_get_random_effects (self, k)) != NULL; k++)
    {
      gsize group = random->groups.of_row[rows[0]], size = random->n_effects, n_shared = 0;
      g_autofree double *columns = NULL;

      while (n_shared < n_rows && random->groups.of_row[rows[n_shared]] == group)
        n_shared++;
      if (n_shared == n_rows
          && !(columns = gf_random_effects_find_columns (random, table, progress, error)))
        return NULL;
      for (gsize i = 0; columns != NULL && i < gf_table_get_n_rows (table); i++)
        sums[i] += gf_products_dot (columns + i * size, random->effects + group * size, size);
    }
  return g_steal_pointer (&sums);
}

/* The columns of @table that name the groups, as categories. It stops at one that is lacking. */
static gboolean
list_factors (const GfFit *self, const GfRandomEffects *random, const GfTable *table,
              GPtrArray *columns, GError **error)
{
  for (guint t = 0; t < self->spec->random->len && columns->len == 0; t++)
    {
      const GfRandomTerm *term = self->spec->random->pdata[t];
      g_autofree char *name = gf_random_term_dup_grouping (term);

      for (guint i = 0; g_str_equal (name, random->name) && i < term->factors->len; i++)
        {
          GfColumn *column =
              gf_table_find (table, gf_expr_get_column (term->factors->pdata[i]), NULL);

          if (column == NULL)
            {
              g_ptr_array_set_size (columns, 0);
              return TRUE;
            }
          if ((column = gf_column_new_as_categories (column, error)) == NULL)
            return FALSE;
          g_ptr_array_add (columns, column);
        }
    }
  return TRUE;
}

/* Adds each row's effect to @sums, where NAN stands for none so far. */
static void
add_known_effects (const GfRandomEffects *random, const GPtrArray *factors, const double *columns,
                   double *sums)
{
  g_autoptr (GHashTable) groups = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) name = g_string_new (NULL);
  gsize size = random->n_effects;

  for (gsize g = 0; g < random->groups.n_groups; g++)
    g_hash_table_insert (groups, random->groups.names[g], random->effects + g * size);
  for (gsize i = 0; i < gf_column_get_n_rows (factors->pdata[0]); i++)
    {
      const double *effects;

      g_string_truncate (name, 0);
      for (guint k = 0; k < factors->len; k++)
        {
          gint32 code = gf_column_get_codes (factors->pdata[k])[i];

          g_string_append (k > 0 ? g_string_append_c (name, ':') : name,
                           code != GF_NO_LEVEL ? gf_column_get_level (factors->pdata[k], code)
                                               : "");
        }
      if ((effects = g_hash_table_lookup (groups, name->str)) != NULL)
        sums[i] =
            (isnan (sums[i]) ? 0 : sums[i]) + gf_products_dot (columns + i * size, effects, size);
    }
}

gboolean
gf_fit_predict_in_groups (const GfFit *self, const GfTable *table, const GArray *predictions,
                          GArray *means, GfProgress *progress, GError **error)
{
  double *out = (double *) (gpointer) g_array_set_size (means, predictions->len)->data;
  const GfLink *link = self->spec->link;
  const GfRandomEffects *random;
  gboolean any = FALSE;

  for (gsize i = 0; i < means->len; i++)
    out[i] = NAN;
  for (guint k = 0; (random = gf_fit_get_random_effects (self, k)) != NULL; k++)
    {
      g_autoptr (GPtrArray) factors =
          g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
      g_autofree double *columns = NULL;

      if (!list_factors (self, random, table, factors, error))
        return FALSE;

      /* The table need not have a column that has a slope and no coefficient. */
      if (factors->len > 0
          && (columns = gf_random_effects_find_columns (random, table, progress, NULL)) != NULL)
        add_known_effects (random, factors, columns, out);
    }
  for (gsize i = 0; i < means->len; i++)
    if (!isnan (out[i]))
      {
        GfOutcome outcome = g_array_index (predictions, GfPrediction, i).outcome;

        outcome.mu = gf_link_get_mean (link, link->apply (outcome.mu) + out[i], NULL);
        out[i] = isnan (g_array_index (predictions, GfPrediction, i).fitted)
                     ? (double) NAN
                     : gf_family_get_mean (self->spec->family, &outcome);
        any = TRUE;
      }
  g_array_set_size (means, any ? means->len : 0);
  return gf_progress_check (progress, error);
}

static guint
find_effect (const GfRandomEffects *self, const char *name)
{
  guint k = 0;

  while (k < self->n_effects && g_strcmp0 (self->names[k], name) != 0)
    k++;
  return k;
}

/* The same groups, whatever they are called, with every effect and correlation of @smaller. */
static gboolean
contains (const GfRandomEffects *self, const GfRandomEffects *smaller)
{
  for (guint a = 0; a < smaller->n_effects; a++)
    for (guint b = 0; b <= a; b++)
      {
        guint first = find_effect (self, smaller->names[a]);
        guint second = find_effect (self, smaller->names[b]);

        if (MAX (first, second) == self->n_effects
            || (smaller->blocks[a] == smaller->blocks[b]
                && self->blocks[first] != self->blocks[second]))
          return FALSE;
      }
  return self->groups.n_groups == smaller->groups.n_groups
         && gf_groups_is_nested (&self->groups, &smaller->groups);
}

int
gf_fit_count_added_effects (const GfFit *self, const GfFit *smaller)
{
  const GfRandomEffects *own, *other;
  int count = 0;

  for (guint k = 0; (own = gf_fit_get_random_effects (self, k)) != NULL; k++)
    count += (int) own->n_effects;
  for (guint j = 0; (other = gf_fit_get_random_effects (smaller, j)) != NULL; j++)
    {
      guint k = 0;

      while ((own = gf_fit_get_random_effects (self, k)) != NULL && !contains (own, other))
        k++;
      if (own == NULL)
        return -1;
      count -= (int) other->n_effects;
    }
  return count;
}
