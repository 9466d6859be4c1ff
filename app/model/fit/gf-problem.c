#include "model/fit/gf-problem.h"

#include "model/algebra/gf-cholesky.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"
#include "model/fit/gf-quadrature.h"

#include <math.h>

void
gf_point_init (GfPoint *self, guint n)
{
  *self = (GfPoint){ g_new0 (double, n + 1), 0, g_new0 (double, n + 1), NULL };
}

void
gf_point_clear (GfPoint *self)
{
  g_clear_pointer (&self->coefficients, g_free);
  g_clear_pointer (&self->gradient, g_free);
  g_clear_pointer (&self->information, g_free);
}

typedef struct
{
  double mean, variance, zeros, weight;
} Moments;

static Moments
find_moments (const GfResponse *response, gboolean with_spread)
{
  Moments moments = { 0 };

  for (gsize i = 0; i < response->n_rows; i++)
    {
      double weight = (response->freq != NULL ? response->freq[i] : 1)
                      * (response->sizes != NULL ? response->sizes[i] : 1);

      moments.weight += weight;
      moments.mean += weight * response->y[i];
    }
  moments.mean /= moments.weight;

  for (gsize i = 0; with_spread && i < response->n_rows; i++)
    {
      double share = (response->freq != NULL ? response->freq[i] : 1) / response->n;
      double gap = response->y[i] - moments.mean;

      moments.variance += share * gap * gap * (response->sizes != NULL ? response->sizes[i] : 1);
      moments.zeros += share * (response->y[i] == 0);
    }
  return moments;
}

void
gf_problem_init (GfProblem *self, const GfSpec *spec, const GfResponse *response,
                 GfDesign *const *designs, gboolean grouped, GfProgress *progress, GError **error)
{
  double mean = find_moments (response, FALSE).mean;

  *self = (GfProblem){ spec->family, spec->link, response, .progress = progress, .error = error };
  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      self->designs[part] = designs[part];
      self->starts[part + 1] =
          self->starts[part] + (designs[part] != NULL ? designs[part]->rank : 0);
    }
  self->n = self->starts[GF_N_PARTS] + grouped;

  gf_family_get_eta_range (self->family, self->link, &self->least, &self->most);
  self->centre = self->link->apply (mean);
  if (!(self->centre > self->least && self->centre < self->most))
    {
      /* The mean is one that the link cannot give, as when a resample holds only zeros. */
      double spread = sqrt (find_moments (response, TRUE).variance);

      self->centre = self->link->apply (spread > 0 ? spread : 0.5);
    }
}

/* The constant that, added to the offset, keeps every row valid and the mean about right. */
static double
allow_for_offset (const GfProblem *self, const double *offset)
{
  const GfResponse *response = self->response;
  double least = HUGE_VAL, most = -HUGE_VAL, sum = 0, exposure = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      least = MIN (least, offset[i]);
      most = MAX (most, offset[i]);
      sum += offset[i];
    }
  if (isfinite (self->least) && isfinite (self->most))
    return (self->least - least + self->most - most) / 2;
  if (isfinite (self->least) || isfinite (self->most))
    return self->centre - (isfinite (self->least) ? least : most);
  if (self->link->ratio != GF_RATIO_MEAN)
    return self->centre - sum / response->n_rows;

  for (gsize i = 0; i < response->n_rows; i++)
    exposure += exp (offset[i] - most);
  return self->centre - most - log (exposure / response->n_rows);
}

void
gf_problem_guess (const GfProblem *self, double *coefficients)
{
  const double *offset = gf_design_get_offset (self->designs[GF_PART_MEAN]);
  double constants[GF_N_PARTS] = { offset != NULL ? allow_for_offset (self, offset)
                                                  : self->centre };

  if (self->starts[GF_N_PARTS] > self->starts[GF_PART_DISPERSION])
    {
      Moments moments = find_moments (self->response, TRUE);

      if (self->designs[GF_PART_DISPERSION] != NULL)
        constants[GF_PART_DISPERSION] =
            log (self->family->kernel->guess_own (moments.mean, fmax (moments.variance, 1e-200)));
      constants[GF_PART_ZERO] = gf_link_logit.apply (CLAMP (moments.zeros / 2, 0.02, 0.5));
    }

  for (guint part = 0; part < GF_N_PARTS; part++)
    for (guint j = self->starts[part]; j < self->starts[part + 1]; j++)
      coefficients[j] = self->fixed != NULL && self->fixed[j]
                            ? 0
                            : constants[part] * self->designs[part]->unit[j - self->starts[part]];
}

/* Firth (1993) adds half the log determinant of the information. With the logit link, its gradient
 * is that of half an event and half a non-event for each unit of leverage, and the information of
 * those rows makes a good enough Hessian to step with. */
static gboolean
evaluate_penalised (const GfProblem *self, GfWant want, GfPoint *point)
{
  const GfDesign *design = self->designs[GF_PART_MEAN];
  const GfResponse *response = self->response;
  g_autofree double *inverse = NULL, *spreads = NULL, *pulls = NULL, *pull = NULL, *extra = NULL;
  g_autoptr (GfCholesky) factor = NULL;

  if (!gf_likelihood_evaluate (self, GF_WANT_EXPECTED, point))
    return FALSE;
  factor = gf_cholesky_new (point->information, self->n, 1e-13);
  inverse = gf_cholesky_invert (factor);
  point->value += 0.5 * gf_cholesky_get_log_determinant (factor);
  if ((spreads = gf_design_quadratic (design, inverse, self->progress, self->error)) == NULL)
    return FALSE;

  pulls = g_new (double, response->n_rows);
  for (gsize i = 0; i < response->n_rows; i++)
    {
      double slope, mean = gf_link_get_mean (self->link, self->eta[GF_PART_MEAN][i], &slope);
      double leverage = spreads[i] * slope * (response->sizes != NULL ? response->sizes[i] : 1)
                        * (response->freq != NULL ? response->freq[i] : 1);

      pulls[i] = leverage * (0.5 - mean);
      spreads[i] = leverage * slope;
    }
  if ((pull = gf_design_cross (design, NULL, (const double *[]){ pulls }, 1, self->progress,
                               self->error))
      == NULL)
    return FALSE;
  for (guint j = 0; j < self->n; j++)
    point->gradient[j] += pull[j];

  if (want != GF_WANT_OBSERVED)
    return TRUE;
  if ((extra = gf_design_gram (design, spreads, self->progress, self->error)) == NULL)
    return FALSE;
  for (gsize j = 0; j < (gsize) self->n * self->n; j++)
    point->information[j] += extra[j];
  return TRUE;
}

gboolean
gf_problem_evaluate (const GfProblem *self, GfWant want, GfPoint *point)
{
  if (want != GF_WANT_GRADIENT)
    point->expected = want == GF_WANT_EXPECTED;
  if (self->quadrature != NULL)
    return gf_quadrature_evaluate (self, want, point);
  if (gf_family_has (self->family, GF_TRAIT_PENALISED))
    return evaluate_penalised (self, want, point);
  return gf_likelihood_evaluate (self, want, point);
}

static gboolean
is_canonical (const GfProblem *self)
{
  return self->link == self->family->kernel->canonical && self->designs[GF_PART_DISPERSION] == NULL;
}

gboolean
gf_problem_has_one_information (const GfProblem *self)
{
  return self->quadrature != NULL
         || (is_canonical (self) && !gf_family_has (self->family, GF_TRAIT_PENALISED));
}

gboolean
gf_problem_reports_expected (const GfProblem *self)
{
  return !gf_problem_has_one_information (self) && self->designs[GF_PART_ZERO] == NULL;
}

gboolean
gf_problem_is_quadratic (const GfProblem *self)
{
  return is_canonical (self) && self->link->is_identity;
}
