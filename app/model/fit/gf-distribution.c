/* An interval is the range of the quantity over all the parameters whose likelihood is within the
 * critical loss of the best: a profile interval. So it is the same on any scale, never leaves the
 * quantity's range, and for a Gaussian mean is t's. The search starts along the least favourable
 * line (Stein 1956), and then slides along the edge of that region. */
#include "model/fit/gf-distribution.h"

#include "base/gf-root.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/family/gf-kernel.h"
#include "model/kind/gf-kind.h"

#define STEP 1e-4 /* In standard errors. */
#define FURTHEST 30
#define HARDLY_KNOWN 0.1 /* The variance of a logarithm or logit. */
#define MOST_SLIDES 24
#define SETTLED 1e-3 /* Of the deviance. */

/* With more values that are not open-ended, the log-likelihood is as good as a parabola. Where the
 * slopes of a bound have no formula and are slow, nearly as good will do. */
#define MOST_VALUES_FOLLOWED 5000
#define MOST_VALUES_FOLLOWED_SLOWLY 300
#define MOST_ROWS_FOLLOWED 100000

/* A parameter on its way to a limit has reached it when it is beyond this, or below its inverse. */
#define VAST 1e4

struct _GfDistribution
{
  const GfFit *fit;
  GfObjective *rows; /* With a parameter for every part, a constant sigma or shape included. */
  GfPoint top;
  double *covariance;
  GfOutcome outcome;
  double critical;      /* The root of the deviance at the edge. */
  double wald_critical; /* In standard errors. */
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

/* Where a spread was estimated beside a mean, they are those that give a Gaussian mean t's
 * interval. */
static void
set_critical_values (GfDistribution *self, double level)
{
  double n = self->fit->summary.n, t;

  self->critical = self->wald_critical = gf_normal_quantile ((1 - level) / 2, GF_TAIL_UPPER);
  if (self->fit->summary.n_parameters < 2 || n < 2)
    return;
  t = gf_t_quantile ((1 - level) / 2, n - 1, GF_TAIL_UPPER);
  self->critical = sqrt (n * log1p (t * t / (n - 1)));
  self->wald_critical = t * sqrt (n / (n - 1));
}

static gboolean
is_parabola (const GfFit *fit)
{
  const GfResponse *response = fit->response;
  gboolean is_slow = response->lower != NULL && !fit->spec->family->kernel->derives_bounds;
  gsize n_values = response->n_rows;

  for (gsize i = 0; response->lower != NULL && i < response->n_rows; i++)
    n_values -= isinf (response->upper[i] - response->lower[i]) != 0;
  return response->n_rows > (is_slow ? MOST_VALUES_FOLLOWED : MOST_ROWS_FOLLOWED)
         || n_values > (is_slow ? MOST_VALUES_FOLLOWED_SLOWLY : MOST_VALUES_FOLLOWED);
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
  set_critical_values (self, level);
  self->is_wald = is_parabola (fit);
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
  double distance;              /* To its end, in steps. */
  double score[GF_N_PARTS + 1]; /* There. */
  gboolean is_open;             /* It ends before the edge. */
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

/* The quantity's gradient at @distance along the line. */
static void
differentiate (const Line *line, double distance, const Quantity *quantity, double *gradient)
{
  const double *covariance = line->distribution->covariance;
  gsize n = line->distribution->rows->n;

  for (gsize j = 0; j < n; j++)
    {
      double step = STEP * sqrt (covariance[j * n + j]);
      Line up = *line, down = *line;

      for (gsize k = 0; k < n; k++)
        {
          up.step[k] = distance * line->step[k] + (k == j ? step : 0);
          down.step[k] = distance * line->step[k] - (k == j ? step : 0);
        }
      gradient[j] =
          covariance[j * n + j] > 0
              ? (get_along (&up, 1, quantity) - get_along (&down, 1, quantity)) / (2 * step)
              : 0;
    }
}

/* Sets the line's step to one standard error of the quantity, and returns that. */
static double
find_line (Line *line, const Quantity *quantity)
{
  gsize n = line->distribution->rows->n;
  double gradient[GF_N_PARTS], se;

  differentiate (line, 0, quantity, gradient);
  gf_matrix_apply (line->distribution->covariance, n, n, gradient, line->step);
  se = sqrt (gf_products_dot (gradient, line->step, n));
  for (gsize j = 0; j < n; j++)
    line->step[j] /= se;
  return se > 0 ? se : (double) NAN;
}

static double
measure_loss (double log_distance, gpointer data)
{
  Line *line = data;
  const GfDistribution *self = line->distribution;
  double parameters[GF_N_PARTS + 1];
  GfPoint point = { parameters, 0, line->score };

  move_along (line, exp (log_distance), parameters);
  if (!gf_objective_evaluate (self->rows, GF_WANT_GRADIENT, &point))
    return NAN;
  return sqrt (CLAMP (2 * (self->top.value - point.value), 0, 1e4)) - self->critical;
}

/* Finds where the line leaves the region, if it does. */
static void
find_edge (Line *line)
{
  double reach = gf_root_find (measure_loss, line, log (line->distribution->critical), 0.03,
                               log (FURTHEST), 1e-7);

  line->is_open = reach > log (FURTHEST);
  line->distance = line->is_open ? FURTHEST : exp (reach);
}

/* The inverse of the information at the line's end; NULL if that is no guide. */
static double *
invert_information (const Line *line)
{
  const GfDistribution *self = line->distribution;
  g_autoptr (GfCholesky) factor = NULL;
  g_auto (GfPoint) point = { 0 };

  if (self->fit->spec->clauses[GF_CLAUSE_HOLD] != NULL || gf_fit_is (self->fit, GF_FIT_BOUNDARY))
    return NULL;
  gf_point_init (&point, self->rows->n, self->top.parameters);
  move_along (line, line->distance, point.parameters);
  if (!gf_objective_evaluate (self->rows, GF_WANT_OBSERVED, &point))
    return NULL;
  factor = gf_cholesky_new (point.information, self->rows->n, GF_SINGULAR);
  return gf_cholesky_get_rank (factor) == self->rows->n ? gf_cholesky_invert (factor) : NULL;
}

/* The Newton step from the line's end that raises the likelihood and keeps @guide as it is
 * (Venzon and Moolgavkar 1988). Returns twice the rise that it promises. */
static double
find_slide (const Line *line, const Quantity *guide, double *slide)
{
  g_autofree double *local = invert_information (line);
  const double *covariance = local != NULL ? local : line->distribution->covariance;
  gsize n = line->distribution->rows->n;
  double gradient[GF_N_PARTS], across[GF_N_PARTS], share;

  differentiate (line, line->distance, guide, gradient);
  gf_matrix_apply (covariance, n, n, line->score, slide);
  gf_matrix_apply (covariance, n, n, gradient, across);
  share = gf_products_dot (gradient, slide, n) / gf_products_dot (gradient, across, n);
  for (gsize j = 0; j < n; j++)
    slide[j] -= share * across[j];
  return gf_products_dot (slide, line->score, n);
}

/* Turns the line for as long as that moves @guide further in the direction of @sign. A quantile is
 * guided by the chance of passing the furthest value yet. */
static void
follow_edge (Line *line, const Quantity *quantity, Quantity guide, double sign)
{
  double slide[GF_N_PARTS] = { 0 }, length = 1, reached = NAN;

  find_edge (line);
  for (int tries = 0; tries < MOST_SLIDES && !isnan (line->distance); tries++)
    {
      Line turned = *line;

      if (isnan (reached))
        {
          if (guide.get != quantity->get)
            guide.at = get_along (line, line->distance, quantity);
          reached = get_along (line, line->distance, &guide);
          if (line->is_open || !(find_slide (line, &guide, slide) > SETTLED))
            return;
        }
      for (guint j = 0; j < line->distribution->rows->n; j++)
        turned.step[j] =
            (line->distance * line->step[j] + length * slide[j]) / line->distribution->critical;
      find_edge (&turned);
      if (sign * (get_along (&turned, turned.distance, &guide) - reached) > 0)
        {
          *line = turned;
          reached = NAN;
        }
      length = isnan (reached) ? fmin (2 * length, 1) : length / 3;
    }
}

/* Widens @out to both ends of the line. */
static void
follow_line (const Line *first, const Quantity *quantity, const Quantity *guide, GfCoefficient *out)
{
  for (int sign = -1; sign <= 1; sign += 2)
    {
      Line line = *first;
      double end;

      for (guint j = 0; j < line.distribution->rows->n; j++)
        line.step[j] *= sign;
      if (!line.distribution->is_wald)
        follow_edge (&line, quantity, *guide, sign);
      end = get_along (&line, line.distance, quantity);
      if (end > (line.is_open ? VAST * fabs (out->estimate) : G_MAXDOUBLE / VAST))
        end = HUGE_VAL;
      out->lower = fmin (fmin (out->lower, end), out->estimate);
      out->upper = fmax (fmax (out->upper, end), out->estimate);
    }
}

/* @guide sets the line; it changes smoothly, which a count's quantile does not. A parameter that
 * is hardly known, as Student's df often is, can lead it astray, so a second line holds that still.
 */
static GfCoefficient
estimate (const GfDistribution *self, const Quantity *quantity, const Quantity *guide)
{
  GfCoefficient out = { .estimate = quantity->get (quantity, &self->outcome),
                        .lower = NAN,
                        .upper = NAN };
  Line line = { self, .distance = self->wald_critical };
  guint n = self->rows->n;

  if (isnan (out.se = find_line (&line, guide)))
    return out;
  follow_line (&line, quantity, guide, &out);
  for (guint j = 1; j < n && !self->is_wald; j++)
    {
      const double *along = self->covariance + j * n;
      double left = 1 - line.step[j] * line.step[j] / along[j];
      Line other = line;

      if (!(along[j] > HARDLY_KNOWN && left > SETTLED))
        continue;
      for (guint k = 0; k < n; k++)
        other.step[k] = (line.step[k] - along[k] * line.step[j] / along[j]) / sqrt (left);
      follow_line (&other, quantity, guide, &out);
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
