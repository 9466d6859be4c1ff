#include "model/maximise/gf-secant.h"

#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/maximise/gf-newton.h"

#include <gsl/gsl_cblas.h>

#define MOST_PASSES 40
#define SHORTEST_STEP 1e-3

typedef struct
{
  GfSecantClimb *climb;
  GfObjective *objective;
  const double *covariance;
  GArray *held;       /* Positions, */
  GfCholesky *factor; /* and their covariance. */
  GfPoint trial;
  double *step, *natural; /* The second is the gradient times the covariance. */
  double gain, share;     /* Of the step; the share is 0 until the start has been evaluated. */
  GPtrArray *history;     /* For each move: itself, and the falls of the gradient and of natural. */
  gboolean active;
} Climber;

static void
clear_climber (gpointer data)
{
  Climber *self = data;

  g_array_unref (self->held);
  gf_cholesky_free (self->factor);
  gf_point_clear (&self->trial);
  g_free (self->step);
  g_free (self->natural);
  g_ptr_array_unref (self->history);
}

/* Moves @vector, at the least cost, to where the held parameters are at @values, or at 0 for NULL.
 * Returns twice that cost. */
static double
project (const Climber *self, const double *values, double *vector)
{
  const guint *held = (guint *) (gpointer) self->held->data;
  g_autofree double *pulls = g_new (double, self->held->len + 1);
  gsize n = self->objective->n;
  double cost;

  for (guint k = 0; k < self->held->len; k++)
    pulls[k] = vector[held[k]] - (values != NULL ? values[held[k]] : 0);
  cost = gf_cholesky_solve (self->factor, pulls);
  for (guint k = 0; k < self->held->len; k++)
    cblas_daxpy ((int) n, -pulls[k], self->covariance + held[k] * n, 1, vector, 1);
  for (guint k = 0; k < self->held->len; k++)
    vector[held[k]] = values != NULL ? values[held[k]] : 0;
  return cost;
}

static void
start (Climber *self, gboolean alone)
{
  GfSecantClimb *climb = self->climb;
  gsize n = self->objective->n, count;
  g_autofree double *block = NULL;

  self->held = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint j = 0; climb->held != NULL && j < n; j++)
    if (!isnan (climb->held[j]))
      g_array_append_val (self->held, j);
  count = self->held->len;
  block = g_new (double, count *count + 1);
  for (gsize k = 0; k < count * count; k++)
    block[k] = self->covariance[g_array_index (self->held, guint, k / count) * n
                                + g_array_index (self->held, guint, k % count)];
  self->factor = gf_cholesky_new (block, count, 0);
  climb->fall = project (self, climb->held, climb->point.parameters) / 2;
  climb->settled = (self->objective->flags & GF_OBJECTIVE_QUADRATIC) != 0;
  self->active = !climb->settled && (alone || self->objective->evaluate_many != NULL);
  self->step = g_new0 (double, n + 1);
  self->natural = g_new0 (double, n + 1);
  self->history = g_ptr_array_new_with_free_func (g_free);
  gf_point_init (&self->trial, n, climb->point.parameters);
}

/* Takes the trial point, and returns FALSE if the objective bent the wrong way on the way there. */
static gboolean
accept (Climber *self)
{
  GfPoint *point = &self->climb->point;
  gsize n = self->objective->n;
  double *move = g_new (double, 3 * n + 1), *fall = move + n, *natural_fall = fall + n;

  memcpy (natural_fall, self->natural, n * sizeof (double));
  gf_matrix_apply (self->covariance, n, n, self->trial.gradient, self->natural);
  project (self, NULL, self->natural);
  for (gsize j = 0; j < n; j++)
    {
      move[j] = self->trial.parameters[j] - point->parameters[j];
      fall[j] = point->gradient[j] - self->trial.gradient[j];
      natural_fall[j] -= self->natural[j];
    }
  memcpy (point->parameters, self->trial.parameters, n * sizeof (double));
  memcpy (point->gradient, self->trial.gradient, n * sizeof (double));
  point->value = self->trial.value;
  g_ptr_array_add (self->history, move);
  if (self->share == 0)
    g_ptr_array_set_size (self->history, 0);
  return self->share == 0 || gf_products_dot (move, fall, n) > 0;
}

/* The two-loop recursion. */
static void
find_step (Climber *self)
{
  gsize n = self->objective->n, count = self->history->len;
  g_autofree double *rest = g_memdup2 (self->climb->point.gradient, n * sizeof (double));
  double shares[MOST_PASSES], curvatures[MOST_PASSES], stretch = 1, *step = self->step;

  memcpy (step, self->natural, n * sizeof (double));
  for (gsize k = count; k-- > 0;)
    {
      const double *move = self->history->pdata[k], *fall = move + n, *natural_fall = fall + n;

      curvatures[k] = gf_products_dot (move, fall, n);
      shares[k] = gf_products_dot (move, rest, n) / curvatures[k];
      cblas_daxpy ((int) n, -shares[k], fall, 1, rest, 1);
      cblas_daxpy ((int) n, -shares[k], natural_fall, 1, step, 1);
      if (k == count - 1)
        stretch = curvatures[k] / gf_products_dot (fall, natural_fall, n);
    }
  cblas_dscal ((int) n, stretch, step, 1);
  for (gsize k = 0; k < count; k++)
    {
      const double *move = self->history->pdata[k];

      cblas_daxpy ((int) n, shares[k] - gf_products_dot (move + n, step, n) / curvatures[k], move,
                   1, step, 1);
    }
  self->gain = gf_products_dot (step, self->climb->point.gradient, n);
}

/* Judges the trial point, and sets the next. */
static void
advance (Climber *self, double top, double tolerance, double precision, gboolean alone)
{
  GfObjective *objective = self->objective;
  GfPoint *point = &self->climb->point;

  if (self->share == 0 ? isfinite (self->trial.value)
                       : gf_newton_accepts (objective, point, &self->trial, self->step, self->gain))
    {
      if (!(self->active = accept (self)))
        return;
      find_step (self);
      self->climb->settled = self->gain >= 0
                             && self->gain <= tolerance * gf_objective_get_scale (objective, point)
                                                  + precision * fabs (top - point->value);
      self->share = alone ? gf_objective_limit_step (objective, self->step) : 1;
    }
  else
    self->share /= isfinite (self->trial.value) ? 2 : HUGE_VAL;

  self->active = !self->climb->settled && self->gain > 0 && self->share > SHORTEST_STEP;
  for (gsize j = 0; j < objective->n; j++)
    self->trial.parameters[j] = point->parameters[j] + self->share * self->step[j];
  if (self->climb->settled)
    {
      memcpy (point->parameters, self->trial.parameters, objective->n * sizeof (double));
      self->climb->fall = top - point->value - self->gain / 2;
    }
}

gboolean
gf_secant_climb (GfObjective *objective, const double *covariance, double top, double tolerance,
                 double precision, GfSecantClimb *climbs, guint n_climbs)
{
  g_autoptr (GArray) climbers = g_array_sized_new (FALSE, FALSE, sizeof (Climber), n_climbs);
  g_autoptr (GPtrArray) points = g_ptr_array_new ();
  Climber *first = (Climber *) (gpointer) g_array_set_size (climbers, n_climbs)->data;

  g_array_set_clear_func (climbers, clear_climber);
  for (guint i = 0; i < n_climbs; i++)
    {
      first[i] = (Climber){ &climbs[i], objective, covariance };
      start (&first[i], n_climbs == 1 && climbs->held == objective->held);
    }
  for (int pass = 0; pass < MOST_PASSES; pass++)
    {
      g_ptr_array_set_size (points, 0);
      for (guint i = 0; i < n_climbs; i++)
        if (first[i].active)
          g_ptr_array_add (points, &first[i].trial);
      if (points->len == 0)
        break;
      if (!(n_climbs == 1
                ? gf_objective_evaluate (objective, GF_WANT_GRADIENT, &first->trial)
                : objective->evaluate_many (objective, (GfPoint **) points->pdata, points->len)))
        return FALSE;
      for (guint i = 0; i < n_climbs; i++)
        if (first[i].active)
          advance (&first[i], top, tolerance, precision, n_climbs == 1);
      if (first->share < 0)
        return FALSE;
    }
  return TRUE;
}

gboolean
gf_secant_approach (GfObjective *objective, GfPoint *point, double tolerance)
{
  g_autoptr (GfCholesky) factor = gf_cholesky_new (point->information, objective->n, 1e-8);
  g_autofree double *covariance = NULL;

  if (gf_cholesky_get_rank (factor) < objective->n || !isfinite (point->value))
    return TRUE;
  covariance = gf_cholesky_invert (factor);
  return gf_secant_climb (objective, covariance, 0, tolerance, 0,
                          &(GfSecantClimb){ objective->held, *point }, 1);
}
