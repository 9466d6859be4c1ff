/* What a fit with serial errors says of its rows and groups. A fitted value is the model's mean; a
 * row's outcome also knows the row before it, so that its residual holds only what is new. */
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/kind/gf-grouped.h"
#include "model/kind/gf-serial-private.h"

#include <gsl/gsl_randist.h>

#define NO_SPREAD 1e-4

typedef struct
{
  GfSerialResults *results;
  gsize p;
  double *covariance; /* Of the working effects. */
  double *residuals;  /* Whitened, and before the groups' effects. */
} Reading;

static void
read_row (const GfWhitenedRow *row, gpointer data)
{
  const Reading *reading = data;
  GfSerialResults *results = reading->results;
  gsize q = results->q;

  results->correlations[row->position] = row->correlation;
  if (q == 0)
    return;
  reading->residuals[row->position] = row->residual;
  for (gsize a = 0; a < q; a++)
    for (gsize b = 0; b < q; b++)
      results->loadings[row->position * q + a] +=
          row->x[reading->p + 1 + b] * results->factor[b * q + a];
}

/* The loadings come in as Z L. With M = I + L' Z' Z L, the group's effects are L M⁻¹ L' Z' e and
 * their covariance L M⁻¹ L'. Z L M⁻¹ is put beside them. */
static void
solve_group (const GfFit *fit, const Reading *reading, guint g, const double *named)
{
  const GfSerialStructure *structure = fit->structure;
  const GfGroups *groups = structure->clusters;
  GfSerialResults *results = reading->results;
  GfRandomEffects *random = fit->random->pdata[0];
  gsize q = results->q, n = fit->response->n_rows;
  g_autofree double *m = g_new0 (double, q *(q + 3)), *inverse = NULL;
  double *pull = m + q * q, *effects = pull + q, *z = effects + q;
  g_autoptr (GfCholesky) factor = NULL;

  for (gsize a = 0; a < q; a++)
    m[a * q + a] = 1;
  for (guint32 k = groups->starts[g]; k < groups->starts[g + 1]; k++)
    for (gsize a = 0, i = groups->members[k]; a < q; a++)
      {
        pull[a] += results->loadings[i * q + a] * reading->residuals[i];
        for (gsize b = 0; b < q; b++)
          m[a * q + b] += results->loadings[i * q + a] * results->loadings[i * q + b];
      }
  factor = gf_cholesky_new (m, q, 0);
  inverse = gf_cholesky_invert (factor);
  gf_cholesky_solve (factor, pull);
  gf_matrix_apply (results->factor, q, q, pull, effects);
  for (gsize j = 0; j < q; j++)
    {
      random->effects[g * q + j] = gf_products_dot (named + j * q, pull, q);
      random->errors[g * q + j] =
          sqrt (gf_matrix_form (inverse, q, q, named + j * q, named + j * q));
    }
  for (guint32 k = groups->starts[g]; k < groups->starts[g + 1]; k++)
    {
      gsize i = groups->members[k];

      gf_design_get_rows (structure->effects, i, 1, z);
      fit->random_eta[i] = gf_products_dot (z, effects, q);
      random->variance += gf_matrix_form (reading->covariance, q, q, z, z) / (double) n;
      gf_matrix_apply (inverse, q, q, results->loadings + i * q, results->loadings + (n + i) * q);
      results->shares[i] =
          gf_products_dot (results->loadings + i * q, results->loadings + (n + i) * q, q);
    }
}

/* Drops from L what is no more than the climb's last error. */
static void
round_factor (double *factor, gsize q, double sigma)
{
  for (gsize j = 0; j < q * q; j++)
    factor[j] = fabs (factor[j]) < NO_SPREAD * sigma ? 0 : factor[j];
}

static gboolean
add_effects (GfFit *fit, const GfGroupings *groupings, GError **error)
{
  const GfGroupingTerm *term = &g_array_index (groupings->terms, GfGroupingTerm, 0);
  const GfGrouping *grouping = term->grouping;
  gsize q = term->size, count = grouping->groups.n_groups * q;
  GfRandomEffects *out = g_new (GfRandomEffects, 1);

  *out = (GfRandomEffects){ .groups = grouping->groups,
                            .name = grouping->groups.name,
                            .n_effects = q,
                            .names = (const char *const *) grouping->names->pdata,
                            .blocks = g_new (guint, q),
                            .covariance = g_new (double, q *q),
                            .effects = gf_memory_new (double, 2 * count, error),
                            .designs = g_ptr_array_new () };
  g_ptr_array_add (fit->random, out);
  g_ptr_array_add (out->designs, term->design);
  for (guint a = 0; a < q; a++)
    out->blocks[a] = term->correlated ? 0 : a;
  out->errors = out->effects != NULL ? out->effects + count : NULL;
  return out->effects != NULL;
}

static gboolean
make_room_for_groups (GfFit *fit, GfObjective *objective, const double *parameters)
{
  const GfSerialStructure *structure = fit->structure;
  GfSerialResults *results = fit->results;
  gsize n = fit->response->n_rows, q = results->q = structure->effects->rank;
  gsize size = q * q + n * (2 * q + 1);

  fit->random = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_random_effects_free);
  if (!(results->factor = gf_memory_new (double, size, objective->error))
      || !(fit->random_eta = gf_memory_new (double, n, objective->error))
      || !add_effects (fit, structure->groupings, objective->error))
    return FALSE;
  memset (results->factor, 0, size * sizeof (double));
  results->shares = results->factor + q * q;
  results->loadings = results->shares + n;
  gf_autoregression_get_factor (objective, parameters, results->factor);
  round_factor (results->factor, q,
                exp (gf_likelihood_find (objective)->eta[GF_PART_DISPERSION][0]));
  return TRUE;
}

static void
solve_groups (const GfFit *fit, Reading *reading)
{
  const GfSerialStructure *structure = fit->structure;
  GfSerialResults *results = reading->results;
  GfRandomEffects *random = fit->random->pdata[0];
  gsize q = results->q;
  g_autofree double *named = g_new0 (double, 2 * q * q); /* L, for the effects as they are named. */

  reading->covariance = named + q * q;
  for (gsize j = 0; j < q * q; j++)
    for (gsize b = 0; b < q; b++)
      named[j] += structure->effects->basis[j / q * q + b] * results->factor[b * q + j % q];
  for (gsize j = 0; j < q * q; j++)
    {
      reading->covariance[j] =
          gf_products_dot (results->factor + j / q * q, results->factor + j % q * q, q);
      random->covariance[j] = random->blocks[j / q] == random->blocks[j % q]
                                  ? gf_products_dot (named + j / q * q, named + j % q * q, q)
                                  : 0;
    }
  for (guint g = 0; g < structure->clusters->n_groups; g++)
    solve_group (fit, reading, g, named);
}

/* One over the standard deviation of a row's error. */
static double
get_scale (const GfFit *fit, const double *log_sigmas, gsize i)
{
  return sqrt (gf_response_get_size (fit->response, i)) * exp (-log_sigmas[i]);
}

gboolean
gf_serial_describe_rows (GfFit *fit, GfObjective *objective, const double *parameters)
{
  const GfSerialStructure *structure = fit->structure;
  double *const *eta = gf_likelihood_find (objective)->eta, before = 0;
  GfSerialResults *results = fit->results;
  gsize n = fit->response->n_rows;
  Reading reading = { results, objective->blocks[GF_PART_MEAN].size };

  if (!(results->correlations = gf_memory_new (double, 2 * n, objective->error))
      || (structure->effects != NULL && !make_room_for_groups (fit, objective, parameters)))
    return FALSE;
  memset (results->correlations, 0, 2 * n * sizeof (double));
  reading.residuals = results->foretold = results->correlations + n;
  if (!gf_autoregression_walk (objective, parameters, read_row, &reading))
    return FALSE;
  if (structure->effects != NULL)
    solve_groups (fit, &reading);

  for (gsize k = 0; k < n; k++)
    {
      gsize i = structure->series->order[k];
      double scale = get_scale (fit, eta[GF_PART_DISPERSION], i);

      eta[GF_PART_MEAN][i] += results->q > 0 ? fit->random_eta[i] : 0;
      results->foretold[i] = results->correlations[i] * before / scale;
      if (gf_response_get_freq (fit->response, i) > 0)
        before = scale * (gf_response_get_value (fit->response, i) - eta[GF_PART_MEAN][i]);
    }
  return TRUE;
}

void
gf_serial_results_free (gpointer data)
{
  GfSerialResults *self = data;

  g_free (self->correlations);
  g_free (self->factor);
  g_free (self);
}

void
gf_serial_condition (const GfFit *fit, gsize i, GfOutcome *outcome)
{
  const GfSerialResults *results = fit->results;

  outcome->mu += results->foretold[i];
  outcome->size /= 1 - results->correlations[i] * results->correlations[i];
}

static void
take_out_groups (const GfFit *fit, double *column)
{
  const GfGroups *groups = ((GfSerialStructure *) fit->structure)->clusters;
  const GfSerialResults *results = fit->results;
  gsize q = results->q, n = fit->response->n_rows;
  g_autofree double *sums = g_new0 (double, groups->n_groups *q);

  for (gsize i = 0; i < n; i++)
    for (gsize a = 0; a < q; a++)
      sums[groups->of_row[i] * q + a] += results->loadings[i * q + a] * column[i];
  for (gsize i = 0; i < n; i++)
    column[i] -= gf_products_dot (results->loadings + (n + i) * q, sums + groups->of_row[i] * q, q);
}

/* Whitens the column, takes out the groups' share, and whitens it again from the other end. */
gboolean
gf_serial_absorb (const GfFit *fit, double *column, GfProgress *progress, GError **error)
{
  const guint32 *order = ((GfSerialStructure *) fit->structure)->series->order;
  const GfSerialResults *results = fit->results;
  const double *weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, progress, error);
  gsize n = fit->response->n_rows;
  double carried = 0;

  if (weights == NULL)
    return FALSE;
  for (gsize k = 0; k < n; k++)
    {
      gsize i = order[k];
      double r = results->correlations[i], value = sqrt (weights[i]) * column[i];

      column[i] = 0;
      if (gf_response_get_freq (fit->response, i) == 0)
        continue;
      column[i] = (value - r * carried) / sqrt (1 - r * r);
      carried = value;
    }
  if (results->q > 0)
    take_out_groups (fit, column);
  carried = 0;
  for (gsize k = n; k-- > 0;)
    {
      gsize i = order[k];
      double r = results->correlations[i], value = column[i] / sqrt (1 - r * r);

      if (gf_response_get_freq (fit->response, i) == 0)
        continue;
      column[i] = (value - carried) / sqrt (weights[i]);
      carried = r * value;
    }
  return TRUE;
}

gpointer
gf_serial_find_absorbed_shares (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *fit = data;

  return g_memdup2 (((GfSerialResults *) fit->results)->shares,
                    fit->response->n_rows * sizeof (double));
}

typedef struct
{
  const GfFit *fit;
  double *leverages;
} Levering;

static void
find_leverage (const GfWhitenedRow *row, gpointer data)
{
  const Levering *job = data;
  double leverage = gf_matrix_form (job->fit->covariance, job->fit->blocks[GF_PART_MEAN].size,
                                    job->fit->n, row->x, row->x);

  job->leverages[row->position] = leverage > 1 - 1e-10 ? 1 : leverage;
}

/* A score is a row of V⁻¹ e, and without groups a leverage is that of the whitened row. */
gboolean
gf_serial_mend_rows (const GfFit *fit, GfRowValues which, double *values, GfProgress *progress,
                     GError **error)
{
  const GfSerialResults *results = fit->results;
  const double *weights;

  if (which == GF_ROWS_LEVERAGE && results->q == 0 && gf_fit_is (fit, GF_FIT_CONVERGED))
    {
      g_autoptr (GfObjective) objective = gf_fit_pose (fit, progress, error);

      return objective != NULL
             && gf_autoregression_walk (objective, fit->parameters, find_leverage,
                                        &(Levering){ fit, values });
    }
  if (which != GF_ROWS_SCORE)
    return TRUE;
  for (gsize i = 0; i < fit->response->n_rows; i++)
    values[i] = gf_response_get_value (fit->response, i) - fit->eta[GF_PART_MEAN][i]
                + (results->q > 0 ? fit->random_eta[i] : 0);
  if (!(weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, progress, error))
      || !gf_serial_absorb (fit, values, progress, error))
    return FALSE;
  for (gsize i = 0; i < fit->response->n_rows; i++)
    values[i] *= weights[i];
  return TRUE;
}

void
gf_serial_draw (const GfFit *fit, gsl_rng *rng, double *y)
{
  const GfSerialStructure *structure = fit->structure;
  const GfSerialResults *results = fit->results;
  gsize q = results->q;
  g_autofree double *effects = g_new (double, 2 * q + 1);
  double *z = effects + q, error = 0;

  for (gsize k = 0; k < fit->response->n_rows; k++)
    {
      gsize i = structure->series->order[k];
      const guint32 *groups = structure->clusters->of_row;
      double r = results->correlations[i];

      error = r * error + gsl_ran_gaussian_ziggurat (rng, sqrt (1 - r * r));
      y[i] = fit->eta[GF_PART_MEAN][i] + error / get_scale (fit, fit->eta[GF_PART_DISPERSION], i);
      if (q == 0)
        continue;
      if (k == 0 || groups[i] != groups[structure->series->order[k - 1]])
        {
          for (gsize a = 0; a < q; a++)
            z[a] = gsl_ran_gaussian_ziggurat (rng, 1);
          gf_matrix_apply (results->factor, q, q, z, effects);
        }
      gf_design_get_rows (structure->effects, i, 1, z);
      y[i] += gf_products_dot (z, effects, q) - fit->random_eta[i];
    }
}
