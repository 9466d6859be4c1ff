/* What a fit with random effects says about its groups: their covariances and predicted effects,
 * and what those absorb of any other column. */
#include "base/gf-memory.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/kind/gf-grouped.h"

/* With fewer independent clusters than this, folds follow the groups of one grouping instead. */
#define FEWEST_CLUSTERS 3

static GfGroupedResults *
find_results (const GfFit *fit, const GfObjective *objective)
{
  const GfGroupings *groupings = fit->structure;
  gsize first = objective->base->n, width = groupings->width;
  g_autofree double *factor = gf_groupings_make_factor (groupings, fit->parameters + first);
  GfGroupedResults *results = g_malloc (sizeof *results + width * width * sizeof (double));

  /* A column's diagonal cell comes before the others. */
  for (guint j = 0; j < groupings->cells->len; j++)
    {
      GfFactorCell cell = g_array_index (groupings->cells, GfFactorCell, j);

      if (gf_marginal_is_zero (objective, fit->parameters, first + j)
          && (cell.row == cell.column || factor[cell.column * (width + 1)] == 0))
        factor[cell.row * width + cell.column] = 0;
    }
  results->n_nodes = gf_marginal_get_n_nodes (objective);
  memcpy (results->factor, factor, width * width * sizeof (double));
  return results;
}

static const char *
find_outer (const GfGroupings *groupings, const GfGrouping *inner)
{
  const GfGrouping *finest = NULL;

  for (guint t = 0; t < groupings->groupings->len; t++)
    {
      const GfGrouping *outer = groupings->groupings->pdata[t];

      if (outer != inner && (finest == NULL || outer->groups.n_groups > finest->groups.n_groups)
          && gf_groups_is_nested (&inner->groups, &outer->groups))
        finest = outer;
    }
  return finest != NULL ? finest->name : NULL;
}

static const char *
find_crossed (const GfGroupings *groupings, const GfGrouping *own)
{
  for (guint t = 0; t < groupings->groupings->len; t++)
    {
      const GfGrouping *other = groupings->groupings->pdata[t];

      if (gf_groups_is_crossed (&own->groups, &other->groups))
        return other->name;
    }
  return NULL;
}

static void
list_terms (const GfGroupings *groupings, const GfGrouping *grouping, GfRandomEffects *out)
{
  out->blocks = g_new (guint, grouping->size);
  out->designs = g_ptr_array_new ();
  for (guint t = 0; t < groupings->terms->len; t++)
    {
      const GfGroupingTerm *term = &g_array_index (groupings->terms, GfGroupingTerm, t);

      if (term->grouping != grouping)
        continue;
      g_ptr_array_add (out->designs, term->design);
      for (guint a = 0; a < term->size; a++)
        out->blocks[term->column - grouping->column + a] =
            term->column + (term->correlated ? 0 : a);
    }
}

/* @named turns a group's u into its named effects. */
static void
predict_effects (const GfGroupings *groupings, const GfGrouping *grouping,
                 const GfObjective *objective, const double *named, GfRandomEffects *out)
{
  gsize size = grouping->size;
  g_autofree double *inverse = g_new (double, size *size);

  for (guint g = 0; g < grouping->groups.n_groups; g++)
    {
      gsize place = gf_groupings_get_place (groupings, grouping, g);

      for (gsize j = 0; j < size * size; j++)
        inverse[j] = gf_blocked_get_inverse (gf_marginal_get_blocked (objective), place + j / size,
                                             place + j % size);
      for (gsize a = 0; a < size; a++)
        {
          const double *row = named + a * size;

          out->effects[g * size + a] =
              gf_products_dot (row, gf_marginal_get_modes (objective) + place, size);
          out->errors[g * size + a] =
              sqrt (fmax (gf_matrix_form (inverse, size, size, row, row), 0));
        }
    }
}

static double
average_variance (const GfFit *fit, const GfGrouping *grouping, const GfBlocked *blocked)
{
  gsize width = ((const GfGroupings *) fit->structure)->width;
  const double *row = gf_blocked_get_rows (blocked) + grouping->column;
  double sum = 0;

  for (gsize i = 0; i < fit->response->n_rows; i++, row += width)
    for (gsize b = 0; b < grouping->size; b++)
      sum += gf_response_get_freq (fit->response, i) * row[b] * row[b];
  return sum / fit->response->n;
}

static gboolean
add_grouping (GfFit *fit, const GfObjective *objective, const GfGrouping *grouping)
{
  const GfGroupings *groupings = fit->structure;
  gsize size = grouping->size, width = groupings->width, count = grouping->groups.n_groups * size;
  g_autofree double *all =
      gf_matrix_multiply (groupings->basis, ((GfGroupedResults *) fit->results)->factor, width);
  g_autofree double *named = gf_matrix_dup_block (all, width, grouping->column, size);
  GfRandomEffects *out = g_new (GfRandomEffects, 1);

  *out = (GfRandomEffects){ grouping->groups,
                            grouping->groups.name,
                            find_outer (groupings, grouping),
                            find_crossed (groupings, grouping),
                            size,
                            (const char *const *) grouping->names->pdata };
  g_ptr_array_add (fit->random, out);
  if (!(out->effects = gf_memory_new (double, 2 * count, objective->error)))
    return FALSE;
  out->errors = out->effects + count;
  out->covariance = g_new (double, size *size);
  for (gsize j = 0; j < size * size; j++)
    out->covariance[j] = gf_products_dot (named + j / size * size, named + j % size * size, size);
  if (gf_products_dot (named, named, size * size) > 0)
    out->variance = average_variance (fit, grouping, gf_marginal_get_blocked (objective));
  list_terms (groupings, grouping, out);
  predict_effects (groupings, grouping, objective, named, out);
  return TRUE;
}

/* The clusters are named after the grouping that gives them, if one does. */
static const GfGroups *
choose_clusters (const GfGroupings *groupings)
{
  for (guint t = 0;
       groupings->clusters.n_groups >= FEWEST_CLUSTERS && t < groupings->groupings->len; t++)
    {
      const GfGroups *groups = &((GfGrouping *) groupings->groupings->pdata[t])->groups;

      if (groups->n_groups == groupings->clusters.n_groups)
        return groups;
    }
  return &groupings->lead->groups;
}

gboolean
gf_grouped_conclude (GfFit *fit, GfObjective *objective, const GfMaximum *maximum)
{
  const GfGroupings *groupings = fit->structure;

  fit->results = find_results (fit, objective);
  fit->clusters = choose_clusters (groupings);
  fit->random = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_random_effects_free);
  if (!(fit->random_eta = gf_memory_new (double, groupings->n_rows, objective->error)))
    return FALSE;
  gf_blocked_spread (gf_marginal_get_blocked (objective), gf_marginal_get_modes (objective),
                     fit->random_eta);
  for (guint t = 0; t < groupings->groupings->len; t++)
    if (!add_grouping (fit, objective, groupings->groupings->pdata[t]))
      return FALSE;
  if (gf_spec_has_one_intercept (fit->spec))
    fit->summary.group_sd = sqrt (gf_fit_get_random_effects (fit, 0)->covariance[0]);
  if (maximum->converged)
    gf_grouped_add_boundaries (fit, groupings, ((GfGroupedResults *) fit->results)->factor);
  return TRUE;
}

/* The factor of H for the working weights. */
typedef struct
{
  GfBlocked *blocked;
  double *weights;
} Working;

static void
working_free (Working *self)
{
  g_clear_pointer (&self->blocked, gf_blocked_free);
  g_free (self->weights);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Working, working_free)

static gpointer
factorise_working (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *fit = data;
  const GfGroupings *groupings = fit->structure;
  const double *weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, progress, error);
  g_autoptr (Working) self = g_new0 (Working, 1);

  if (weights == NULL || !(self->weights = gf_memory_new (double, groupings->n_rows, error))
      || !(self->blocked = gf_blocked_new (groupings, error)))
    return NULL;
  for (gsize i = 0; i < groupings->n_rows; i++)
    self->weights[i] =
        isfinite (weights[i]) ? weights[i] * gf_response_get_freq (fit->response, i) : 0;
  gf_blocked_set_parameters (self->blocked, fit->parameters + fit->n - groupings->cells->len);
  gf_blocked_factorise (self->blocked, self->weights, 0);
  gf_blocked_invert (self->blocked);
  return g_steal_pointer (&self);
}

static const Working *
get_working (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (fit->memo, "blocked", factorise_working, (gpointer) fit,
                      (GDestroyNotify) working_free, progress, error);
}

/* V⁻¹ = W - W A H⁻¹ A' W */
gboolean
gf_grouped_absorb (const GfFit *fit, double *column, GfProgress *progress, GError **error)
{
  const GfGroupings *groupings = fit->structure;
  const Working *working = get_working (fit, progress, error);
  gsize n_rows = groupings->n_rows;
  g_autofree double *rows =
      working != NULL ? gf_memory_new (double, n_rows + groupings->n_effects, error) : NULL;

  if (rows == NULL)
    return FALSE;
  for (gsize i = 0; i < n_rows; i++)
    rows[i] = working->weights[i] * column[i];
  gf_blocked_gather (working->blocked, rows, rows + n_rows);
  gf_blocked_solve (working->blocked, rows + n_rows, 1);
  gf_blocked_spread (working->blocked, rows + n_rows, rows);
  for (gsize i = 0; i < n_rows; i++)
    column[i] -= rows[i];
  return TRUE;
}

gpointer
gf_grouped_find_absorbed_shares (gpointer fit, GfProgress *progress, GError **error)
{
  const GfGroupings *groupings = ((const GfFit *) fit)->structure;
  const Working *working = get_working (fit, progress, error);
  g_autofree double *room = g_new (double, groupings->width);
  double *shares = working != NULL ? gf_memory_new (double, groupings->n_rows, error) : NULL;

  for (gsize i = 0; shares != NULL && i < groupings->n_rows; i++)
    shares[i] = working->weights[i] * gf_blocked_apply_inverse (working->blocked, i, room);
  return shares;
}
