/* Fits without some terms. Each starts where the full fit's curvature says that its maximum is, and
 * steps with that curvature, so that all of them share a few passes over the rows. One that does
 * not settle this way gets the whole fitter. */
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-products.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"
#include "model/fit/gf-fit-private.h"
#include "model/fit/gf-quadrature.h"
#include "model/fit/gf-refit.h"

#include <math.h>

#define MOST_SHARED_PASSES 12

typedef struct
{
  GfReduction *reduction;
  GArray *dropped;    /* Working coefficients. */
  GfCholesky *factor; /* Of their covariance. */
  GfPoint point;
  double *last_step; /* And the gradient that it was taken from. */
  double *last_gradient;
  double last_gain;
  gboolean done, abandoned;
} Candidate;

static void
clear_candidate (gpointer data)
{
  Candidate *self = data;

  g_clear_pointer (&self->dropped, g_array_unref);
  g_clear_pointer (&self->factor, gf_cholesky_free);
  gf_point_clear (&self->point);
  g_free (self->last_step);
  g_free (self->last_gradient);
}

static gboolean
is_dropped (const GfDesign *design, const GfReduction *reduction, guint working)
{
  int term = gf_design_get_term (design, design->sources[working]);

  return term != GF_INTERCEPT_TERM && reduction->dropped[term];
}

static void
record (const GfFit *fit, GfReduction *reduction, double loss)
{
  gboolean scaled = gf_fit_is (fit, GF_FIT_SCALED);

  loss = loss < 0 ? 0 : loss;
  reduction->objective = scaled ? (double) NAN : fit->summary.objective - loss;
  reduction->deviance = scaled ? fit->summary.deviance + 2 * loss : (double) NAN;
}

/* Moves @vector, at the least cost in likelihood, to where the dropped coefficients are 0. */
static double
project (const GfFit *fit, const Candidate *self, double *vector)
{
  const guint *dropped = (guint *) (gpointer) self->dropped->data;
  g_autofree double *pulls = g_new (double, self->dropped->len + 1);
  double cost;

  for (guint k = 0; k < self->dropped->len; k++)
    pulls[k] = vector[dropped[k]];
  cost = gf_cholesky_solve (self->factor, pulls);
  for (guint k = 0; k < self->dropped->len; k++)
    for (gsize j = 0; j < fit->n; j++)
      vector[j] -= pulls[k] * fit->covariance[(gsize) dropped[k] * fit->n + j];
  for (guint k = 0; k < self->dropped->len; k++)
    vector[dropped[k]] = 0;
  return cost;
}

static void
start_candidate (const GfFit *fit, Candidate *self)
{
  g_autofree double *block = NULL;
  gsize count;
  double wald;

  self->dropped = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint j = 0; j < fit->starts[1]; j++)
    if (is_dropped (fit->designs[GF_PART_MEAN], self->reduction, j))
      g_array_append_val (self->dropped, j);
  count = self->dropped->len;
  self->reduction->n_coefficients = fit->starts[1] - count;

  block = g_new (double, count *count + 1);
  for (gsize a = 0; a < count; a++)
    for (gsize b = 0; b < count; b++)
      block[a * count + b] =
          fit->covariance[(gsize) g_array_index (self->dropped, guint, a) * fit->n
                          + g_array_index (self->dropped, guint, b)];
  self->factor = gf_cholesky_new (block, count, 0);

  gf_point_init (&self->point, fit->n);
  memcpy (self->point.coefficients, fit->coefficients, fit->n * sizeof (double));
  wald = project (fit, self, self->point.coefficients);
  self->last_gain = HUGE_VAL;
  self->done = count == 0 || gf_fit_is (fit, GF_FIT_LINEAR);
  if (self->done)
    record (fit, self->reduction, wald / 2);
}

/* Dropping a strong term changes the curvature, mostly by one factor, which the last step shows. */
static double
find_stretch (const GfFit *fit, const Candidate *self)
{
  double before, after;

  if (self->last_step == NULL)
    return 1;
  before = gf_products_dot (self->last_step, self->last_gradient, fit->n);
  after = gf_products_dot (self->last_step, self->point.gradient, fit->n);
  return after < 0.9 * before ? before / (before - after) * (before / self->last_gain) : 1;
}

static void
step_candidate (const GfFit *fit, Candidate *self, double precision)
{
  gsize n = fit->n;
  g_autofree double *step = g_new (double, n);
  double gain, stretch = find_stretch (fit, self), loss = fit->value - self->point.value;

  for (gsize j = 0; j < n; j++)
    step[j] = gf_products_dot (fit->covariance + j * n, self->point.gradient, n);
  project (fit, self, step);
  gain = gf_products_dot (step, self->point.gradient, n);

  self->abandoned = !isfinite (loss) || !(gain < self->last_gain);
  self->done = isfinite (loss) && gain <= precision * loss + 1e-13 * fit->scale;
  if (self->done)
    record (fit, self->reduction, loss - stretch * gain / 2);
  if (self->done || self->abandoned)
    return;

  for (gsize j = 0; j < n; j++)
    self->point.coefficients[j] += step[j] *= stretch;
  g_free (self->last_step);
  g_free (self->last_gradient);
  self->last_step = g_steal_pointer (&step);
  self->last_gradient = g_memdup2 (self->point.gradient, n * sizeof (double));
  self->last_gain = gain;
}

static gboolean
share_passes (const GfFit *fit, GArray *candidates, GfProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) points = g_ptr_array_new ();
  GfProblem problem;

  /* The gain that is still to come is added, and is itself right to a few per cent, so the
   * statistic of a large fit has six digits or more. A small one can afford them all. */
  double precision = (double) fit->response->n_rows * candidates->len > 1e6 ? 1e-5 : 1e-10;

  gf_fit_pose (fit, &problem, progress, error);
  for (int pass = 0; pass < MOST_SHARED_PASSES; pass++)
    {
      Candidate *first = (Candidate *) (gpointer) candidates->data, *end = first + candidates->len;

      g_ptr_array_set_size (points, 0);
      for (Candidate *candidate = first; candidate < end; candidate++)
        if (!candidate->done && !candidate->abandoned)
          g_ptr_array_add (points, &candidate->point);
      if (points->len == 0)
        break;
      if (!gf_likelihood_evaluate_many (&problem, (GfPoint **) points->pdata, points->len))
        return FALSE;
      for (Candidate *candidate = first; candidate < end; candidate++)
        if (!candidate->done && !candidate->abandoned)
          step_candidate (fit, candidate, precision);
    }
  return TRUE;
}

/* The maximum of a problem, or NAN if it has none; only cancelling and memory are errors. */
static gboolean
find_value (GfProblem *problem, const double *start, double *value, GError **error)
{
  g_auto (GfMaximum) maximum = { 0 };
  g_autoptr (GError) cause = NULL;
  gboolean found;

  problem->error = &cause;
  found = gf_maximum_find (&maximum, problem, start);
  problem->error = NULL;
  *value = found && maximum.converged ? maximum.point.value : (double) NAN;
  if (found || g_error_matches (cause, GF_ERROR, GF_ERROR_MODEL))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
fit_alone (const GfFit *fit, GfReduction *reduction, gboolean reorder, const double *start,
           GfProgress *progress, GError **error)
{
  gsize n_rows = fit->response->n_rows;
  GfDesign *designs[GF_N_PARTS] = { fit->designs[0], fit->designs[1], fit->designs[2] };
  g_autoptr (GfDesign) reordered = NULL;
  g_autoptr (GfQuadrature) quadrature = NULL;
  g_autofree double *eta = gf_memory_new (double, GF_N_PARTS *n_rows, error);
  g_autofree gboolean *fixed = NULL;
  double full = fit->value, reduced;
  GfProblem problem;

  if (eta == NULL
      || (reorder
          && (designs[0] = reordered = gf_design_new_reordered (
                  designs[0], reduction->dropped, fit->response->freq, progress, error))
                 == NULL))
    return FALSE;
  gf_problem_init (&problem, fit->spec, fit->response, designs, fit->grouping != NULL, progress,
                   NULL);
  for (gsize part = 0; part < GF_N_PARTS; part++)
    problem.eta[part] = designs[part] != NULL ? eta + part * n_rows : NULL;
  if (fit->grouping != NULL)
    problem.quadrature = quadrature = gf_quadrature_new (&problem, fit->grouping);

  /* The penalty changes by a constant with the working columns. */
  if (reorder && gf_family_has (problem.family, GF_TRAIT_PENALISED)
      && !find_value (&problem, NULL, &full, error))
    return FALSE;

  problem.fixed = fixed = g_new0 (gboolean, problem.n + 1);
  reduction->n_coefficients = 0;
  for (guint j = 0; j < problem.starts[1]; j++)
    {
      fixed[j] = is_dropped (designs[0], reduction, j);
      reduction->n_coefficients += !fixed[j];
    }
  if (!find_value (&problem, start, &reduced, error))
    return FALSE;
  record (fit, reduction, full - reduced);
  return TRUE;
}

gboolean
gf_fit_reduce (const GfFit *self, GfReduction *reductions, guint n_reductions, GfProgress *progress,
               GError **error)
{
  const GfDesign *design = self->designs[GF_PART_MEAN];
  gboolean plain = design->n_derived == 0 && design->rank == gf_design_get_n_named (design);
  gboolean warm = plain && gf_fit_is_regular (self) && self->flat->len == 0;
  g_autoptr (GArray) candidates = g_array_new (FALSE, TRUE, sizeof (Candidate));

  g_array_set_clear_func (candidates, clear_candidate);
  g_array_set_size (candidates, n_reductions);
  for (guint i = 0; i < n_reductions; i++)
    {
      g_array_index (candidates, Candidate, i).reduction = &reductions[i];
      if (warm)
        start_candidate (self, &g_array_index (candidates, Candidate, i));
    }
  if (warm && self->grouping == NULL && !gf_family_has (self->spec->family, GF_TRAIT_PENALISED)
      && !share_passes (self, candidates, progress, error))
    return FALSE;

  for (guint i = 0; i < n_reductions; i++)
    {
      const Candidate *candidate = &g_array_index (candidates, Candidate, i);

      if (!candidate->done
          && !fit_alone (self, &reductions[i], !plain,
                         candidate->abandoned ? NULL : candidate->point.coefficients, progress,
                         error))
        return FALSE;
    }
  return TRUE;
}
