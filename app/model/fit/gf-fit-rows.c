/* What a fit says about each of its rows. */
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "model/algebra/gf-cholesky.h"
#include "model/family/gf-kernel.h"
#include "model/kind/gf-kind.h"

#include <math.h>

#define ROWS_IN_TASK ((gsize) 32 * GF_BLOCK)

typedef struct
{
  const GfFit *fit;
  GfRowValues which;
  double *out;
} Request;

GfOutcome
gf_fit_get_outcome (const GfFit *self, gsize i)
{
  const GfFamily *family = self->spec->family;
  gsize at = self->uniform ? 0 : i;
  GfOutcome outcome = { gf_fit_get_fitted (self)[at], self->own, 0,
                        gf_response_get_size (self->response, i) };

  outcome.n_levels = self->response->n_levels;
  outcome.chances = self->chances != NULL ? self->chances + at * outcome.n_levels : NULL;
  if (isnan (self->own) && self->eta[GF_PART_DISPERSION] != NULL)
    outcome.own = exp (self->eta[GF_PART_DISPERSION][at]);
  if (self->eta[GF_PART_ZERO] != NULL || family->mean != NULL)
    outcome.mu = gf_link_get_mean (self->spec->link, self->eta[GF_PART_MEAN][at], NULL);
  for (guint part = GF_PART_ZERO; part < GF_N_PARTS; part++)
    if (self->eta[part] != NULL)
      gf_family_set_part (family, self->spec->link, part, self->eta[part][at], &outcome);
  if (self->kind->condition != NULL)
    self->kind->condition (self, i, &outcome);
  return outcome;
}

double
gf_fit_get_shape (const GfFit *self, guint index)
{
  GfPart part = GF_PART_SHAPE + index;
  int flat = gf_fit_find_flat (self, self->blocks[part].start, 1, (double[]){ 1 });
  double eta = self->eta[part][0];

  return self->spec->family->shapes[index]->invert (
      flat >= 0 && flat < (int) self->n_infinite ? copysign (HUGE_VAL, eta) : eta);
}

static void
pad (const double *values, gsize first, gsize n, double *out)
{
  for (gsize i = 0; i < GF_BLOCK; i++)
    out[i] = values != NULL ? values[first + MIN (i, n - 1)] : 1;
}

static void
derive_block (const GfFit *self, gsize first, gsize n, double shift, GfSlopes *slopes)
{
  gboolean has_bounds = self->response->lower != NULL;
  double y[GF_BLOCK], size[GF_BLOCK], lower[GF_BLOCK], upper[GF_BLOCK], eta[GF_N_PARTS][GF_BLOCK];
  const double *predictors[GF_N_PARTS] = { NULL };

  pad (self->response->y, first, n, y);
  pad (self->response->sizes, first, n, size);
  if (has_bounds)
    {
      pad (self->response->lower, first, n, lower);
      pad (self->response->upper, first, n, upper);
    }
  for (guint part = 0; part < GF_N_PARTS; part++)
    if (self->eta[part] != NULL)
      {
        pad (self->eta[part], self->uniform ? 0 : first, self->uniform ? 1 : n, eta[part]);
        predictors[part] = eta[part];
      }
  for (gsize i = 0; shift != 0 && i < GF_BLOCK; i++)
    eta[GF_PART_DISPERSION][i] += shift;
  gf_family_derive_bounded (self->spec->family, self->spec->link, y, size,
                            has_bounds ? lower : NULL, upper, predictors,
                            (n + GF_LANES - 1) / GF_LANES * GF_LANES, TRUE, slopes);
}

void
gf_fit_fill_weights (const GfFit *self, double shift, double *out)
{
  for (gsize first = 0; first < self->response->n_rows; first += GF_BLOCK)
    {
      gsize n = MIN (GF_BLOCK, self->response->n_rows - first);
      GfSlopes slopes;

      derive_block (self, first, n, shift, &slopes);
      memcpy (out + first, slopes.info[0], n * sizeof (double));
    }
}

/* A row between bounds leans to the side of the median that holds more of their chance. */
static double
get_bounded_residual (const GfFit *self, gsize i)
{
  const GfFamily *family = self->spec->family;
  GfObservation observation = gf_response_get_observation (self->response, i);
  GfOutcome outcome = gf_fit_get_outcome (self, i);
  double mass;
  double below = gf_family_get_chance_beyond (family, &observation, &outcome, GF_TAIL_LOWER, &mass);

  return copysign (sqrt (-2 * log (mass)), below + mass / 2 - 0.5);
}

static double
get_residual (const GfFit *self, GfRowValues which, gsize i)
{
  const GfFamily *family = self->spec->family;
  GfOutcome outcome = gf_fit_get_outcome (self, i), unit = outcome;
  double y = self->response->y[i], gap = y - gf_family_get_mean (family, &outcome), squared;

  if (!gf_response_is_exact (self->response, i))
    return get_bounded_residual (self, i);
  if (which == GF_ROWS_DEVIANCE && family->mean != NULL && self->eta[GF_PART_ZERO] == NULL)
    gap = y - outcome.mu;
  unit.own = 1;
  if (gf_fit_is (self, GF_FIT_SCALED))
    outcome = unit;
  if (gap == 0)
    return 0;
  if (which == GF_ROWS_PEARSON)
    return gap / sqrt (fmax (family->variance (&outcome), 1e-200));

  squared = family->deviance (y, &outcome);
  if (gf_family_has (family, GF_TRAIT_SCALED) && outcome.own != 1)
    squared *= family->variance (&unit) / family->variance (&outcome);
  return copysign (sqrt (squared), gap);
}

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Request *request = data;
  const GfFit *self = request->fit;
  gsize end = MIN ((task + 1) * ROWS_IN_TASK, self->response->n_rows);
  GfSlopes slopes;

  if (request->which == GF_ROWS_DEVIANCE
      || (request->which == GF_ROWS_PEARSON && !gf_fit_has (self, GF_TRAIT_LOCATION_SCALE)
          && !gf_fit_has (self, GF_TRAIT_CENSORED)))
    for (gsize i = task * ROWS_IN_TASK; i < end; i++)
      request->out[i] = get_residual (self, request->which, i);
  else
    for (gsize first = task * ROWS_IN_TASK; first < end; first += GF_BLOCK)
      {
        gsize n = MIN (GF_BLOCK, end - first);

        derive_block (self, first, n, 0, &slopes);
        memcpy (request->out + first,
                request->which == GF_ROWS_WEIGHT ? slopes.info[0] : slopes.score[0],
                n * sizeof (double));
        for (gsize i = 0; request->which == GF_ROWS_PEARSON && i < n; i++)
          request->out[first + i] /= sqrt (slopes.info[0][i]);
      }
}

/* The inverse of X' W X for the mean alone, in which every row has a say. */
static double *
invert_weights (const GfFit *self, const double *weights, GfProgress *progress, GError **error)
{
  const GfResponse *response = self->response;
  g_autofree double *counted = NULL, *gram = NULL;
  g_autoptr (GfCholesky) factor = NULL;

  if (response->freq != NULL && (counted = gf_memory_new (double, response->n_rows, error)) == NULL)
    return NULL;
  for (gsize i = 0; counted != NULL && i < response->n_rows; i++)
    counted[i] = response->freq[i] > 0 ? weights[i] * response->freq[i] : 0;
  if ((gram = gf_design_gram (self->designs[GF_PART_MEAN], counted != NULL ? counted : weights,
                              progress, error))
      == NULL)
    return NULL;
  factor = gf_cholesky_new (gram, self->blocks[GF_PART_MEAN].size, 1e-14);
  return gf_cholesky_invert (factor);
}

static double *
find_leverage (const GfFit *self, GfProgress *progress, GError **error)
{
  const double *weights = gf_fit_get_rows (self, GF_ROWS_WEIGHT, progress, error);
  gboolean is_known = self->n == self->blocks[GF_PART_MEAN].size
                      && gf_fit_is (self, GF_FIT_CONVERGED) && !gf_fit_is (self, GF_FIT_BOUNDARY);
  g_autofree double *inverse = NULL;
  double *leverage;

  if (weights == NULL
      || (!is_known && (inverse = invert_weights (self, weights, progress, error)) == NULL))
    return NULL;
  leverage = gf_design_quadratic (self->designs[GF_PART_MEAN],
                                  is_known ? self->covariance : inverse, progress, error);
  for (gsize i = 0; leverage != NULL && i < self->response->n_rows; i++)
    leverage[i] = leverage[i] * weights[i] > 1 - 1e-10 ? 1 : leverage[i] * weights[i];
  return leverage;
}

static double *
compute_plain (Request *request, GfProgress *progress, GError **error)
{
  gsize n_rows = request->fit->response->n_rows;
  g_autofree double *out = NULL;

  if (request->which == GF_ROWS_LEVERAGE)
    return find_leverage (request->fit, progress, error);

  request->out = out = gf_memory_new (double, n_rows, error);
  if (out != NULL && request->fit->kind->fill_rows != NULL && request->which <= GF_ROWS_WEIGHT)
    return request->fit->kind->fill_rows (request->fit, request->which, out, progress, error)
               ? g_steal_pointer (&out)
               : NULL;
  if (out == NULL
      || !gf_parallel_for ((n_rows + ROWS_IN_TASK - 1) / ROWS_IN_TASK, run_task, request, progress,
                           error))
    return NULL;
  return g_steal_pointer (&out);
}

static gpointer
compute (gpointer data, GfProgress *progress, GError **error)
{
  Request *request = data;
  const GfKind *kind = request->fit->kind;
  g_autofree double *values = compute_plain (request, progress, error);

  return values != NULL
                 && (kind->mend_rows == NULL
                     || kind->mend_rows (request->fit, request->which, values, progress, error))
             ? g_steal_pointer (&values)
             : NULL;
}

const double *
gf_fit_get_rows (const GfFit *self, GfRowValues which, GfProgress *progress, GError **error)
{
  static const char *const keys[] = { "rows/score", "rows/weight", "rows/leverage", "rows/pearson",
                                      "rows/deviance" };

  return gf_memo_get (self->memo, keys[which], compute, &(Request){ self, which }, g_free, progress,
                      error);
}
