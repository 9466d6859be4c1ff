/* Firth adds half the log determinant of the information. With the logit link, its gradient is that
 * of half an event and half a non-event for each unit of leverage, and the information of those
 * rows makes a good enough Hessian to step with. */
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/likelihood/gf-likelihood-private.h"
#include "model/maximise/gf-secant.h"

static gboolean
evaluate (GfObjective *self, GfWant want, GfPoint *point)
{
  const GfLikelihood *rows = gf_likelihood_find (self);
  const GfResponse *response = rows->response;
  g_autofree double *inverse = NULL, *spreads = NULL, *pulls = NULL;
  g_autoptr (GfCholesky) factor = NULL;

  if (!gf_likelihood_evaluate (self->base, GF_WANT_EXPECTED, point))
    return FALSE;
  factor = gf_cholesky_new (point->information, self->n, 1e-13);
  inverse = gf_cholesky_invert (factor);
  point->value += 0.5 * gf_cholesky_get_log_determinant (factor);
  if (!(spreads =
            gf_design_quadratic (rows->designs[GF_PART_MEAN], inverse, self->progress, self->error))
      || !(pulls = gf_memory_new (double, response->n_rows, self->error)))
    return FALSE;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      double slope, mean = gf_link_get_mean (rows->link, rows->eta[GF_PART_MEAN][i], &slope);
      double leverage = spreads[i] * slope * gf_response_get_size (response, i)
                        * gf_response_get_freq (response, i);

      pulls[i] = leverage * (0.5 - mean);
      spreads[i] = leverage * slope;
    }
  return gf_likelihood_add_penalty (rows, pulls, want == GF_WANT_OBSERVED ? spreads : NULL, point);
}

/* With a rough Hessian, secants get there sooner than Newton's steps. */
static GfClimb
search (GfObjective *self, GfMaximum *maximum, gboolean is_warm)
{
  if (!gf_objective_evaluate (self, GF_WANT_OBSERVED, &maximum->point)
      || !gf_secant_approach (self, &maximum->point, gf_newton_get_tolerance (self)))
    return GF_CLIMB_ERROR;
  return gf_newton_climb (self, &maximum->point, gf_newton_get_tolerance (self),
                          &maximum->divergence);
}

GfObjective *
gf_firth_new (GfLikelihood *rows)
{
  GfObjective *self = g_new (GfObjective, 1);

  gf_objective_init_on (self, &rows->objective);
  self->flags = GF_OBJECTIVE_HAS_EXPECTED | GF_OBJECTIVE_REPORTS_EXPECTED;
  self->evaluate = evaluate;
  self->search = search;
  return self;
}
