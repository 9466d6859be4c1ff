#include "model/fit/gf-dependence.h"

#include "base/gf-memory.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/kind/gf-kind.h"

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
