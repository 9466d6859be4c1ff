/* GSL's solver for large problems asks only for the length of the residuals, J' f and J' J, which
 * are an objective's value, gradient and information. Undamped steps find the last digits. */
#include "model/maximise/gf-marquardt.h"

#include "model/algebra/gf-cholesky.h"
#include "model/maximise/gf-newton.h"

#include <gsl/gsl_multilarge_nlinear.h>

#define SINGULAR 1e-14
#define MOST_PLAIN_STEPS 200

/* Gains, in units of log-likelihood: where a plain step is worth trying, where damping has done its
 * work, and what a run of steps along a ridge must make. */
#define WITHIN_REACH 1e3
#define CLOSE 1e-5
#define LEVEL 1e-7
#define RUN 12

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_multilarge_nlinear_workspace, gsl_multilarge_nlinear_free)

/* The unknowns are the moves of the parameters that are not held. Under a constraint, one more
 * parameter, the follower, moves so as to keep it. */
typedef struct
{
  GfObjective *objective;
  GfPoint *point, trial;
  gsize m, follower;
  guint *places;
  double *ratios; /* How far the follower moves against each unknown. */
  double *origin;
  double ceiling; /* Above any value, so that twice the shortfall serves as a sum of squares. */
  gboolean failed;
} Climb;

static void
choose_unknowns (Climb *self)
{
  const GfObjective *objective = self->objective;
  const double *constraint = objective->constraint;
  g_autofree gboolean *held = gf_objective_list_held (objective);

  for (gsize j = 0; constraint != NULL && j < objective->n; j++)
    if (fabs (constraint[j]) > fabs (constraint[self->follower]))
      self->follower = j;
  for (guint j = 0; j < objective->n; j++)
    if (!held[j] && (constraint == NULL || j != self->follower))
      {
        self->ratios[self->m] = constraint != NULL ? constraint[j] / constraint[self->follower] : 0;
        self->places[self->m++] = j;
      }
}

static void
get_derivatives (const Climb *self, double *gradient, double *information, gsize stride)
{
  const double *whole = self->point->information, *r = self->ratios;
  gsize n = self->objective->n, k = self->follower;

  for (gsize a = 0; a < self->m; a++)
    {
      gsize i = self->places[a];

      gradient[a] = self->point->gradient[i] - r[a] * self->point->gradient[k];
      for (gsize b = 0; information != NULL && b < self->m; b++)
        {
          gsize j = self->places[b];

          information[a * stride + b] = whole[i * n + j] - r[a] * whole[k * n + j]
                                        - r[b] * (whole[i * n + k] - r[a] * whole[k * n + k]);
        }
    }
}

/* Evaluates the trial point, which lies these @moves away @from. */
static gboolean
try_moves (Climb *self, const double *from, const double *moves)
{
  gsize n = self->objective->n;

  memcpy (self->trial.parameters, from, n * sizeof (double));
  for (gsize a = 0; a < self->m; a++)
    {
      self->trial.parameters[self->places[a]] += moves[a];
      self->trial.parameters[self->follower] -= self->ratios[a] * moves[a];
    }
  self->failed =
      self->failed || !gf_objective_evaluate (self->objective, GF_WANT_EXPECTED, &self->trial);
  return !self->failed && isfinite (self->trial.value);
}

static void
accept_trial (Climb *self)
{
  GfPoint old = *self->point;

  *self->point = self->trial;
  self->trial = old;
}

/* Writes the undamped moves, and returns twice their gain. */
static double
find_plain_step (const Climb *self, double *moves)
{
  g_autofree double *information = g_new (double, self->m * self->m + 1);
  g_autoptr (GfCholesky) factor = NULL;

  get_derivatives (self, moves, information, self->m);
  factor = gf_cholesky_new (information, self->m, SINGULAR);
  return gf_cholesky_solve (factor, moves);
}

static double
get_scale (const Climb *self)
{
  return gf_objective_get_scale (self->objective, self->point);
}

/* Takes undamped steps while each leaves less to gain. Returns whether they reached the top. */
static gboolean
step_plainly (Climb *self, double tolerance, double shrinkage)
{
  gsize n = self->objective->n;
  g_autofree double *moves = g_new (double, self->m + n + 1);
  double *step = moves + self->m, last_gain = WITHIN_REACH * get_scale (self);

  for (guint count = 0; count < MOST_PLAIN_STEPS; count++)
    {
      double gain = find_plain_step (self, moves);

      if (gain <= tolerance * get_scale (self))
        return TRUE;
      if (!(gain < shrinkage * last_gain) || !try_moves (self, self->point->parameters, moves))
        return FALSE;
      for (gsize j = 0; j < n; j++)
        step[j] = self->trial.parameters[j] - self->point->parameters[j];
      if (!gf_newton_accepts (self->objective, self->point, &self->trial, step, gain))
        return FALSE;
      accept_trial (self);
      last_gain = gain;
    }
  return FALSE;
}

static int
give_residuals (const gsl_vector *moves, void *data, gsl_vector *residuals)
{
  Climb *self = data;
  gboolean is_valid = try_moves (self, self->origin, moves->data);

  gsl_vector_set_zero (residuals);
  gsl_vector_set (residuals, 0,
                  is_valid ? sqrt (2 * fmax (self->ceiling - self->trial.value, 0)) : 1e154);
  return self->failed ? GSL_EFAILED : GSL_SUCCESS;
}

/* GSL asks for these once it has accepted the point that was last tried. */
static int
give_derivatives (CBLAS_TRANSPOSE_t transpose, const gsl_vector *moves, const gsl_vector *residuals,
                  void *data, gsl_vector *gradient, gsl_matrix *information)
{
  Climb *self = data;

  accept_trial (self);
  get_derivatives (self, gradient->data, information->data, information->tda);
  return gsl_vector_scale (gradient, -1);
}

/* Returns whether it came to rest. */
static gboolean
step_with_damping (Climb *self, double tolerance, guint most_steps)
{
  gsl_multilarge_nlinear_parameters settings = gsl_multilarge_nlinear_default_parameters ();
  gsl_multilarge_nlinear_fdf problem = {
    .f = give_residuals, .df = give_derivatives, .n = self->m, .p = self->m, .params = self
  };
  g_autoptr (gsl_multilarge_nlinear_workspace) solver = NULL;
  g_autofree double *moves = g_new0 (double, self->m);
  gsl_vector_view start = gsl_vector_view_array (moves, self->m);
  double before = self->point->value;

  if (find_plain_step (self, moves) <= CLOSE * get_scale (self))
    return TRUE;
  gsl_vector_set_zero (&start.vector);
  settings.trs = gsl_multilarge_nlinear_trs_lm;
  solver = gsl_multilarge_nlinear_alloc (gsl_multilarge_nlinear_trust, &settings, self->m, self->m);
  memcpy (self->origin, self->point->parameters, self->objective->n * sizeof (double));
  if (!(self->objective->flags & GF_OBJECTIVE_UNSCALED))
    self->ceiling = before + fabs (before) + 500 * self->objective->n_observations;
  if (gsl_multilarge_nlinear_init (&start.vector, &problem, solver) != GSL_SUCCESS)
    return FALSE;

  for (guint count = 1; count <= most_steps; count++)
    {
      if (gsl_multilarge_nlinear_iterate (solver) != GSL_SUCCESS
          || find_plain_step (self, moves) <= fmax (tolerance, CLOSE) * get_scale (self))
        return TRUE;
      if (count % RUN != 0)
        continue;
      if (self->point->value - before <= fmax (tolerance, LEVEL) * get_scale (self))
        return TRUE;
      before = self->point->value;
    }
  return FALSE;
}

GfClimb
gf_marquardt_climb (GfObjective *objective, GfPoint *point, double tolerance, guint most_steps)
{
  g_autofree guint *places = g_new (guint, objective->n + 1);
  g_autofree double *room = g_new (double, 2 * objective->n + 1);
  Climb self = { objective, point, .places = places, .ratios = room,
                 .origin = room + objective->n };
  gboolean at_rest;

  if (!gf_objective_evaluate (objective, GF_WANT_EXPECTED, point))
    return GF_CLIMB_ERROR;
  if (!isfinite (point->value))
    return GF_CLIMB_INVALID;
  choose_unknowns (&self);
  gf_point_init (&self.trial, objective->n, NULL);

  at_rest = self.m == 0 || step_plainly (&self, tolerance, 0.5);
  if (!at_rest && !self.failed && (at_rest = step_with_damping (&self, tolerance, most_steps)))
    step_plainly (&self, tolerance, 0.98);
  gf_point_clear (&self.trial);
  return self.failed ? GF_CLIMB_ERROR : at_rest ? GF_CLIMB_CONVERGED : GF_CLIMB_STUCK;
}
