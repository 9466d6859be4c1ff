#include "model/algebra/gf-cholesky.h"
#include "model/maximise/gf-newton.h"

#define NOISE 1e-6

void
gf_point_init (GfPoint *self, guint n, const double *parameters)
{
  *self = (GfPoint){ g_new0 (double, n + 1), 0, g_new0 (double, n + 1), NULL };
  if (parameters != NULL)
    memcpy (self->parameters, parameters, n * sizeof (double));
}

void
gf_point_clear (GfPoint *self)
{
  g_clear_pointer (&self->parameters, g_free);
  g_clear_pointer (&self->gradient, g_free);
  g_clear_pointer (&self->information, g_free);
}

void
gf_divergence_clear (GfDivergence *self)
{
  for (guint block = 0; block < GF_MOST_PARAMETER_BLOCKS; block++)
    g_clear_pointer (&self->blocks[block].rows, g_array_unref);
  g_clear_pointer (&self->directions, g_ptr_array_unref);
  g_clear_pointer (&self->aside, g_free);
}

void
gf_maximum_clear (GfMaximum *self)
{
  gf_point_clear (&self->point);
  gf_divergence_clear (&self->divergence);
  self->at_bound = FALSE;
}

void
gf_list_flat_directions (const double *matrix, guint start, guint size, guint n, gboolean *aside,
                         GPtrArray *directions)
{
  g_autoptr (GfCholesky) factor =
      gf_cholesky_new_without (matrix, size, GF_SINGULAR, aside + start);

  for (gsize j = 0; j < size; j++)
    if (!gf_cholesky_is_kept (factor, j) && !aside[start + j])
      {
        double *direction = g_new0 (double, n), *own = direction + start;

        gf_cholesky_regress (factor, j, own);
        for (gsize k = 0; k < j; k++)
          own[k] =
              own[k] * own[k] * matrix[k * size + k] > NOISE * NOISE * fabs (matrix[j * size + j])
                  ? -own[k]
                  : 0;
        own[j] = 1;
        aside[start + j] = TRUE;
        g_ptr_array_add (directions, direction);
      }
}

void
gf_objective_init_on (GfObjective *self, GfObjective *base)
{
  *self = (GfObjective){ .n_observations = base->n_observations,
                         .base = base,
                         .held = base->held,
                         .progress = base->progress,
                         .error = base->error };
  for (guint block = 0; block < base->n_blocks; block++)
    gf_objective_add_block (self, base->blocks[block].name, base->blocks[block].size);
}

guint
gf_objective_add_block (GfObjective *self, const char *name, guint size)
{
  g_return_val_if_fail (self->n_blocks < GF_MOST_PARAMETER_BLOCKS, 0);

  self->blocks[self->n_blocks++] = (GfParameterBlock){ name, self->n, size };
  self->n += size;
  return self->n - size;
}

void
gf_objective_free (GfObjective *self)
{
  if (self->clear != NULL)
    self->clear (self);
  g_clear_pointer (&self->base, gf_objective_free);
  g_free (self);
}

gboolean
gf_objective_evaluate (GfObjective *self, GfWant want, GfPoint *point)
{
  if (want != GF_WANT_GRADIENT)
    point->expected = want == GF_WANT_EXPECTED;
  return self->evaluate (self, want, point);
}

static void
apply_held (const GfObjective *self, double *parameters)
{
  for (guint j = 0; self->held != NULL && j < self->n; j++)
    parameters[j] = isnan (self->held[j]) ? parameters[j] : self->held[j];
}

void
gf_objective_guess (GfObjective *self, double *parameters)
{
  GfObjective *source = self;

  while (source->guess == NULL)
    source = source->base;
  source->guess (source, parameters);
  apply_held (self, parameters);
}

double
gf_objective_limit_step (GfObjective *self, const double *step)
{
  while (self != NULL && self->limit_step == NULL)
    self = self->base;
  return self != NULL ? self->limit_step (self, step) : 1;
}

gboolean
gf_objective_find_divergence (GfObjective *self, const double *step, GfDivergence *out)
{
  GfObjective *source = self;

  out->directions = g_ptr_array_new_with_free_func (g_free);
  out->aside = gf_objective_list_held (self);
  while (source != NULL && source->find_divergence == NULL)
    source = source->base;
  if (source != NULL && !source->find_divergence (source, step, self->n, out))
    return FALSE;
  if (out->directions->len == 0)
    gf_divergence_clear (out);
  return TRUE;
}

gboolean *
gf_objective_list_held (const GfObjective *self)
{
  gboolean *held = g_new0 (gboolean, self->n + 1);

  for (guint j = 0; self->held != NULL && j < self->n; j++)
    held[j] = !isnan (self->held[j]);
  return held;
}

double
gf_objective_get_scale (const GfObjective *self, const GfPoint *point)
{
  return self->flags & GF_OBJECTIVE_UNSCALED ? fmax (-2 * point->value / self->n_observations, 0)
                                             : 1;
}

gboolean
gf_objective_maximise (GfObjective *self, const double *start, GfMaximum *out)
{
  GfClimb outcome;

  gf_point_init (&out->point, self->n, start);
  if (start == NULL)
    gf_objective_guess (self, out->point.parameters);
  apply_held (self, out->point.parameters);
  outcome =
      self->search != NULL
          ? self->search (self, out, start != NULL)
          : gf_newton_climb (self, &out->point, gf_newton_get_tolerance (self), &out->divergence);
  if (start != NULL && outcome != GF_CLIMB_CONVERGED && outcome != GF_CLIMB_ERROR)
    {
      gf_maximum_clear (out);
      return gf_objective_maximise (self, NULL, out);
    }
  out->converged = outcome == GF_CLIMB_CONVERGED;
  return outcome != GF_CLIMB_ERROR;
}
