/* A link such as the identity can give means that the family does not allow. This objective adds
 * log (s / (s + s0)) for each row's distance s to each bound: a barrier that fades far from it. */
#include "base/gf-memory.h"
#include "model/likelihood/gf-likelihood-private.h"

#define LEVELS 10

typedef struct
{
  GfObjective objective;
  double weight;
} Barrier;

static gboolean
evaluate (GfObjective *objective, GfWant want, GfPoint *point)
{
  const GfLikelihood *rows = gf_likelihood_find (objective);
  gsize n_rows = rows->response->n_rows;
  g_autofree double *pulls = gf_memory_new (double, 2 * n_rows, objective->error);
  double *weights;

  if (pulls == NULL || !gf_likelihood_evaluate (objective->base, want, point))
    return FALSE;
  if (!isfinite (point->value))
    return TRUE;
  weights = (double *) memset (pulls, 0, 2 * n_rows * sizeof (double)) + n_rows;
  for (int side = -1; side <= 1; side += 2)
    {
      double bound = side > 0 ? rows->least : rows->most, reach = fabs (rows->centre - bound);

      for (gsize i = 0; isfinite (bound) && i < n_rows; i++)
        {
          double weight =
              ((Barrier *) objective)->weight * gf_response_get_freq (rows->response, i);
          double distance = fabs (rows->eta[GF_PART_MEAN][i] - bound);
          double near = 1 / distance, far = 1 / (distance + reach);

          if (weight == 0)
            continue;
          point->value += weight * log (far / near);
          pulls[i] += weight * side * (near - far);
          weights[i] += weight * (near * near - far * far);
        }
    }
  return gf_likelihood_add_penalty (rows, pulls, want != GF_WANT_GRADIENT ? weights : NULL, point);
}

/* Follows the path of maxima as the barrier fades. Rows whose distance to a bound keeps shrinking
 * with the barrier are on the bound at the true maximum. */
GfClimb
gf_barrier_search (GfLikelihood *rows, GfMaximum *maximum)
{
  GfObjective *plain = &rows->objective;
  GfPoint *point = &maximum->point;
  GfClimb outcome = GF_CLIMB_CONVERGED;
  double slack = 0, last_slack = 0, scale;
  Barrier barrier;

  gf_objective_init_on (&barrier.objective, plain);
  barrier.objective.flags = plain->flags & (GF_OBJECTIVE_HAS_EXPECTED | GF_OBJECTIVE_UNSCALED);
  barrier.objective.evaluate = evaluate;
  gf_divergence_clear (&maximum->divergence);
  gf_objective_guess (plain, point->parameters);
  if (!gf_objective_evaluate (plain, GF_WANT_GRADIENT, point))
    return GF_CLIMB_ERROR;
  scale = gf_objective_get_scale (plain, point);
  for (int level = 1; level <= LEVELS && outcome == GF_CLIMB_CONVERGED; level++)
    {
      barrier.weight = scale * pow (10, -level);
      outcome = gf_newton_climb (&barrier.objective, point, 1e-3 * pow (10, -level),
                                 level == LEVELS ? &maximum->divergence : NULL);
      last_slack = slack;
      slack = gf_likelihood_find_least_slack (rows);
    }
  if (outcome != GF_CLIMB_CONVERGED)
    return outcome;

  maximum->at_bound = slack < 0.5 * last_slack;
  if (maximum->at_bound)
    return gf_objective_evaluate (plain, GF_WANT_OBSERVED, point) ? outcome : GF_CLIMB_ERROR;
  gf_divergence_clear (&maximum->divergence);
  return gf_newton_climb (plain, point, gf_newton_get_tolerance (plain), &maximum->divergence);
}
