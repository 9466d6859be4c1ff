/* An interval follows the least favourable line through the estimates (Stein 1956), along which the
 * quantity changes most for a given loss of likelihood, until that loss is the critical one. So it
 * is the same on any scale, never leaves the quantity's range, and for a Gaussian mean is t's. */
#include "model/fit/gf-distribution.h"

#include "base/gf-root.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/kind/gf-kind.h"

#define STEP 1e-4 /* In standard errors. */
#define FURTHEST 30

/* With more, the log-likelihood is as good as a parabola. */
#define MOST_ROWS_FOLLOWED 5000

/* A parameter on its way to a limit has reached it when it is beyond this, or below its inverse. */
#define VAST 1e4

struct _GfDistribution
{
  const GfFit *fit;
  GfObjective *rows; /* With a parameter for every part, a constant sigma or shape included. */
  GfPoint top;
  double *covariance;
  GfOutcome outcome;
  double critical;
  gboolean is_wald;
};

gboolean
gf_spec_is_constant (const GfSpec *spec)
{
  for (GfPart part = 0; part < GF_N_PARTS; part++)
    if (spec->parts[part] != NULL
        && (!spec->parts[part]->intercept || spec->parts[part]->terms->len > 0
            || spec->parts[part]->offsets->len > 0))
      return FALSE;
  return spec->family->parameters != NULL && spec->weights == NULL;
}

gboolean
gf_spec_is_distribution (const GfSpec *spec)
{
  const GfKind *kind = gf_kind_find (spec);

  return gf_spec_is_constant (spec) && spec->sampling == NULL
         && (kind == &gf_kind_regression || kind == &gf_kind_held);
}

gboolean
gf_fit_is_distribution (const GfFit *fit)
{
  const GfResponse *response = fit->response;

  if (!gf_spec_is_distribution (fit->spec) || !gf_fit_has (fit, GF_TRAIT_LIKELIHOOD))
    return FALSE;
  for (gsize i = 1; response->sizes != NULL && i < response->n_rows; i++)
    if (response->sizes[i] != response->sizes[0])
      return FALSE;
  return !gf_fit_has (fit, GF_TRAIT_BINOMIAL) || gf_response_get_size (response, 0) > 1;
}

double
gf_fit_get_count_unit (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_BINOMIAL) ? gf_response_get_size (fit->response, 0) : 1;
}

static GfOutcome
get_outcome_at (const GfDistribution *self, const double *parameters)
{
  const GfSpec *spec = self->fit->spec;
  GfOutcome outcome = { .own = 1, .size = gf_response_get_size (self->fit->response, 0) };

  for (GfPart part = 0; part < GF_N_PARTS; part++)
    if (self->rows->blocks[part].size > 0)
      gf_family_set_part (spec->family, spec->link, part,
                          parameters[self->rows->blocks[part].start], &outcome);
  return outcome;
}

/* Where a spread was estimated beside a mean, t and n - 1 stand in for z and n. */
static double
find_critical_value (const GfFit *fit, double level)
{
  double n = fit->summary.n;

  if (fit->summary.n_parameters < 2 || n < 2)
    return gf_normal_quantile ((1 - level) / 2, GF_TAIL_UPPER);
  return gf_t_quantile ((1 - level) / 2, n - 1, GF_TAIL_UPPER) * sqrt (n / (n - 1));
}

GfDistribution *
gf_distribution_new (const GfFit *fit, double level, GfProgress *progress, GError **error)
{
  g_autoptr (GfDistribution) self = g_new0 (GfDistribution, 1);
  gboolean adds_own = fit->spec->family->own_id != NULL && fit->designs[GF_PART_DISPERSION] == NULL;
  g_autoptr (GfCholesky) factor = NULL;
  GfDesign *designs[GF_N_PARTS];

  memcpy (designs, fit->designs, sizeof designs);
  if (adds_own)
    designs[GF_PART_DISPERSION] = designs[GF_PART_MEAN];
  self->fit = fit;
  self->critical = find_critical_value (fit, level);
  self->is_wald = fit->response->n_rows > MOST_ROWS_FOLLOWED;
  if (!(self->rows = (GfObjective *) gf_likelihood_new (fit->spec->family, fit->spec->link,
                                                        fit->response, designs, progress, error)))
    return NULL;
  gf_point_init (&self->top, self->rows->n,
                 adds_own ? (double[]){ fit->parameters[0], log (fit->summary.own) }
                          : fit->parameters);
  if (!gf_objective_evaluate (self->rows, GF_WANT_OBSERVED, &self->top))
    return NULL;
  self->rows->error = NULL;
  self->outcome = get_outcome_at (self, self->top.parameters);
  if (adds_own)
    self->covariance = gf_cholesky_invert (
        factor = gf_cholesky_new (self->top.information, self->rows->n, GF_SINGULAR));
  else
    self->covariance = g_memdup2 (fit->covariance, sizeof (double) * fit->n * fit->n);
  return g_steal_pointer (&self);
}

void
gf_distribution_free (GfDistribution *self)
{
  g_clear_pointer (&self->rows, gf_objective_free);
  gf_point_clear (&self->top);
  g_free (self->covariance);
  g_free (self);
}

const GfOutcome *
gf_distribution_get_outcome (const GfDistribution *self)
{
  return &self->outcome;
}

void
gf_distribution_use_wald (GfDistribution *self)
{
  self->is_wald = TRUE;
}

typedef struct _Quantity Quantity;

struct _Quantity
{
  double (*get) (const Quantity *self, const GfOutcome *outcome);
  const GfFamily *family;
  const GfFamilyParameter *parameter;
  double at;
  GfTail tail;
};

typedef struct
{
  const GfDistribution *distribution;
  double step[GF_N_PARTS];
} Line;

static void
move_along (const Line *line, double distance, double *parameters)
{
  for (guint j = 0; j < line->distribution->rows->n; j++)
    parameters[j] = line->distribution->top.parameters[j] + distance * line->step[j];
}

static double
get_along (const Line *line, double distance, const Quantity *quantity)
{
  double parameters[GF_N_PARTS];
  GfOutcome outcome;

  move_along (line, distance, parameters);
  outcome = get_outcome_at (line->distribution, parameters);
  return quantity->get (quantity, &outcome);
}

/* Sets the line's step to one standard error of the quantity, and returns that. */
static double
find_line (Line *line, const Quantity *quantity)
{
  const double *covariance = line->distribution->covariance;
  gsize n = line->distribution->rows->n;
  double gradient[GF_N_PARTS] = { 0 }, se;

  for (gsize j = 0; j < n; j++)
    if (covariance[j * n + j] > 0)
      {
        Line axis = { line->distribution };

        axis.step[j] = STEP * sqrt (covariance[j * n + j]);
        gradient[j] =
            (get_along (&axis, 1, quantity) - get_along (&axis, -1, quantity)) / (2 * axis.step[j]);
      }
  gf_matrix_apply (covariance, n, n, gradient, line->step);
  se = sqrt (gf_products_dot (gradient, line->step, n));
  for (gsize j = 0; j < n; j++)
    line->step[j] /= se;
  return se > 0 ? se : (double) NAN;
}

static double
measure_loss (double log_distance, gpointer data)
{
  const Line *line = data;
  const GfDistribution *self = line->distribution;
  double parameters[GF_N_PARTS + 1], gradient[GF_N_PARTS + 1];
  GfPoint point = { parameters, 0, gradient };

  move_along (line, exp (log_distance), parameters);
  if (!gf_objective_evaluate (self->rows, GF_WANT_GRADIENT, &point))
    return NAN;
  return sqrt (CLAMP (2 * (self->top.value - point.value), 0, 1e4)) - self->critical;
}

/* @guide sets the line; it changes smoothly, which a count's quantile does not. */
static GfCoefficient
estimate (const GfDistribution *self, const Quantity *quantity, const Quantity *guide)
{
  GfCoefficient out = { .estimate = quantity->get (quantity, &self->outcome),
                        .lower = NAN,
                        .upper = NAN };
  Line line = { self };

  out.se = find_line (&line, guide);
  for (int side = 0; side < 2 && !isnan (out.se); side++)
    {
      double reach = log (self->critical), end;

      if (!self->is_wald)
        reach = gf_root_find (measure_loss, &line, reach, 0.1, log (FURTHEST), 1e-7);
      end = get_along (&line, reach > log (FURTHEST) ? FURTHEST : exp (reach), quantity);
      if (reach == HUGE_VAL && end > VAST * fabs (out.estimate))
        end = HUGE_VAL;
      out.lower = fmin (fmin (out.lower, end), out.estimate);
      out.upper = fmax (fmax (out.upper, end), out.estimate);
      for (guint j = 0; j < self->rows->n; j++)
        line.step[j] = -line.step[j];
    }
  return out;
}

static double
get_parameter (const Quantity *self, const GfOutcome *outcome)
{
  return gf_family_parameter_get (self->parameter, outcome);
}

GfCoefficient
gf_distribution_get_parameter (GfDistribution *self, const GfFamilyParameter *which)
{
  const GfFit *fit = self->fit;
  Quantity quantity = { get_parameter, .parameter = which };
  GfCoefficient out = { .estimate = gf_spec_lookup_number (fit->spec, GF_CLAUSE_HOLD, which->id),
                        .se = NAN,
                        .lower = NAN,
                        .upper = NAN };
  const GfParameterBlock *block =
      &fit->blocks[which->set == NULL ? which->part : GF_PART_DISPERSION];

  if (!isnan (out.estimate))
    return out;
  if (block->size == 0 || gf_fit_find_flat (fit, block->start, 1, (double[]){ 1 }) < 0)
    return estimate (self, &quantity, &quantity);
  out.state = GF_ESTIMATE_INFINITE;
  out.estimate = get_parameter (&quantity, &self->outcome);
  if (isinf (which->least) || out.estimate > VAST)
    out.estimate = copysign (HUGE_VAL, out.estimate);
  else if (out.estimate < 1 / VAST)
    out.estimate = 0;
  return out;
}

static double
get_mean (const Quantity *self, const GfOutcome *outcome)
{
  return gf_family_get_mean (self->family, outcome);
}

GfCoefficient
gf_distribution_get_mean (GfDistribution *self)
{
  Quantity mean = { get_mean, self->fit->spec->family };

  return estimate (self, &mean, &mean);
}

static double
get_chance (const Quantity *self, const GfOutcome *outcome)
{
  return self->family->tail (self->at, outcome, self->tail);
}

static double
get_quantile (const Quantity *self, const GfOutcome *outcome)
{
  return gf_family_get_quantile (self->family, self->at, outcome);
}

GfCoefficient
gf_distribution_get_quantile (GfDistribution *self, double p)
{
  Quantity quantile = { get_quantile, self->fit->spec->family, .at = p };
  Quantity chance = { get_chance, quantile.family, .at = get_quantile (&quantile, &self->outcome),
                      .tail = p < 0.5 ? GF_TAIL_LOWER : GF_TAIL_UPPER };
  GfCoefficient out = estimate (self, &quantile, &chance);

  out.se = NAN;
  return out;
}

GfCoefficient
gf_distribution_get_chance (GfDistribution *self, double y, GfTail tail)
{
  Quantity chance = { get_chance, self->fit->spec->family, .at = y, .tail = tail };

  return estimate (self, &chance, &chance);
}
