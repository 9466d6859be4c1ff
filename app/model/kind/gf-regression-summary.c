/* Fitted values, and the sums that describe a fit as a whole. */
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "model/design/gf-design-private.h"
#include "model/family/gf-kernel.h"
#include "model/kind/gf-regression.h"

#define ROWS_IN_TASK ((gsize) 64 * GF_BLOCK)

/* A fit is perfect when its squared residuals are rounding error beside the response, and are
 * negligible beside the response's spread too. */
#define ROUNDING 1e-27
#define NEGLIGIBLE 1e-12

typedef struct
{
  double pearson, deviance, constant;
  double size, spread; /* Squares of y, and of its distance from the first y, over the variance. */
} Sums;

typedef struct
{
  const GfFit *fit;
  gsize n_fitted;
  double *fitted;
  Sums *sums;
} Pass;

static void
invert_block (const GfLink *link, const double *eta, gsize n, GfMeans *out)
{
  double padded[GF_BLOCK];

  for (gsize i = 0; n < GF_BLOCK && i < GF_BLOCK; i++)
    padded[i] = eta[MIN (i, n - 1)];
  link->invert (n < GF_BLOCK ? padded : eta, (n + GF_LANES - 1) / GF_LANES * GF_LANES, out);
}

/* What the family says of each row of a block; 0 where it was not asked. */
typedef struct
{
  double constants[GF_BLOCK], variances[GF_BLOCK], deviances[GF_BLOCK];
} Terms;

static void
add_terms (const GfResponse *response, gsize first, gsize n, const double *fitted,
           const Terms *terms, Sums *out)
{
  Sums sums = *out;

  for (gsize i = 0; i < n; i++)
    {
      double y = response->y[first + i], freq = gf_response_get_freq (response, first + i);
      double weight = freq / MAX (terms->variances[i], 1e-200), residual = y - fitted[i];

      if (freq == 0)
        continue;
      sums.constant += freq * terms->constants[i];
      if (response->lower != NULL)
        continue;
      sums.deviance += freq * terms->deviances[i];
      sums.pearson += weight * residual * residual;
      sums.size += weight * y * y;
      sums.spread += weight * (y - response->y[0]) * (y - response->y[0]);
    }
  *out = sums;
}

static void
add_block (const Pass *pass, gsize first, gsize n, Sums *out)
{
  const GfFit *self = pass->fit;
  const GfFamily *family = self->spec->family;
  const GfResponse *response = self->response;

  gboolean has_own = self->eta[GF_PART_DISPERSION] != NULL,
           has_zero = self->eta[GF_PART_ZERO] != NULL;
  gboolean has_constant =
      gf_family_has (family, GF_TRAIT_LIKELIHOOD)
      && (response->sizes != NULL || !gf_family_has (family, GF_TRAIT_BINOMIAL));
  GfMeans means[GF_N_PARTS];
  gboolean is_exact = response->lower == NULL;
  gboolean has_deviance =
      is_exact && (has_own || has_zero || !gf_fit_has (self, GF_TRAIT_INDEPENDENT));
  const double *y = response->y + first, *sizes = response->sizes, *freq = response->freq;
  double fitted[GF_BLOCK];
  GfOutcome outcome = { 0 };
  Terms terms = { 0 };

  for (guint part = GF_PART_SHAPE; part < GF_N_PARTS; part++)
    if (self->eta[part] != NULL)
      gf_family_set_part (family, self->spec->link, part, self->eta[part][first], &outcome);

  invert_block (self->spec->link, self->eta[GF_PART_MEAN] + first, n, &means[0]);
  if (has_own)
    invert_block (&gf_link_log, self->eta[GF_PART_DISPERSION] + first, n, &means[1]);
  if (has_zero)
    invert_block (&gf_link_logit, self->eta[GF_PART_ZERO] + first, n, &means[2]);

  for (gsize i = 0, row = first; i < n; i++, row++)
    {
      outcome.mu = means[0].mean[i];
      outcome.own = has_own ? means[1].mean[i] : 1;
      outcome.zero = has_zero ? means[2].mean[i] : 0;
      outcome.size = sizes != NULL ? sizes[row] : 1;
      fitted[i] = gf_family_get_mean (family, &outcome);
      if (freq != NULL && freq[row] == 0)
        continue;
      if (has_constant)
        terms.constants[i] = family->kernel->constant (y[i], outcome.size);
      if (is_exact)
        terms.variances[i] = family->variance (&outcome);
      if (has_deviance)
        terms.deviances[i] = family->deviance (y[i], &outcome);
    }
  if (first < pass->n_fitted)
    memcpy (pass->fitted + first, fitted, MIN (n, pass->n_fitted - first) * sizeof (double));
  add_terms (response, first, n, fitted, &terms, out);
}

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Pass *pass = data;
  gsize end = MIN ((task + 1) * ROWS_IN_TASK, pass->fit->response->n_rows);

  for (gsize first = task * ROWS_IN_TASK; first < end; first += GF_BLOCK)
    add_block (pass, first, MIN (GF_BLOCK, end - first), &pass->sums[task]);
}

static gboolean
sum_rows (GfFit *self, Sums *total, GfProgress *progress, GError **error)
{
  gsize n_rows = self->response->n_rows, n_tasks = (n_rows + ROWS_IN_TASK - 1) / ROWS_IN_TASK;
  g_autofree Sums *sums = g_new0 (Sums, n_tasks);
  gsize n_fitted = self->uniform ? 1 : n_rows;
  Pass pass = { self, n_fitted, gf_memory_new (double, n_fitted, error), sums };

  if (pass.fitted == NULL)
    return FALSE;
  self->fitted = g_bytes_new_take (pass.fitted, n_fitted * sizeof (double));
  if (!gf_parallel_for (n_tasks, run_task, &pass, progress, error))
    return FALSE;

  for (gsize task = 0; task < n_tasks; task++)
    {
      total->pearson += sums[task].pearson;
      total->deviance += sums[task].deviance;
      total->constant += sums[task].constant;
      total->size += sums[task].size;
      total->spread += sums[task].spread;
    }
  if (self->eta[GF_PART_DISPERSION] == NULL && self->eta[GF_PART_ZERO] == NULL
      && gf_fit_has (self, GF_TRAIT_INDEPENDENT))
    total->deviance = fmax (-2 * self->value, 0);
  if (self->response->lower != NULL)
    total->deviance = total->pearson = NAN;
  return TRUE;
}

static gboolean
refine (GfFit *self, Sums *sums, GfProgress *progress, GError **error)
{
  const GfResponse *response = self->response;
  GfLeastSquares solution = { response->y,      response->sizes, response->freq, self->parameters,
                              self->covariance, self->inflation, sums->size,     sums->deviance };

  if (!gf_design_refine (self->designs[GF_PART_MEAN], &solution, &self->refined, progress, error))
    return FALSE;
  if (self->refined != NULL)
    sums->pearson = sums->deviance = solution.residual;
  return TRUE;
}

static double
sum_deviances (const GfFit *self)
{
  const GfResponse *response = self->response;
  double sum = 0;

  for (gsize i = 0; i < response->n_rows; i++)
    {
      GfOutcome outcome = gf_fit_get_outcome (self, i);
      double freq = gf_response_get_freq (response, i);

      sum += freq > 0 ? freq * self->spec->family->deviance (response->y[i], &outcome) : 0;
    }
  return sum;
}

/* Sets the dispersion, the own parameter and the likelihood of a family with a free scale. */
static void
estimate_scale (GfFit *self, const Sums *sums)
{
  const GfKernel *kernel = self->spec->family->kernel;
  const GfResponse *response = self->response;
  GfFitSummary *summary = &self->summary;

  self->scale = self->own = summary->dispersion;
  summary->objective = NAN;
  if (summary->df_residual <= 0
      || (sums->pearson <= ROUNDING * sums->size && sums->pearson <= NEGLIGIBLE * sums->spread))
    {
      self->flags |= GF_FIT_PERFECT;
      self->scale = self->own = NAN;
      summary->deviance = summary->pearson = 0;
      summary->dispersion = summary->df_residual > 0 ? 0 : (double) NAN;
    }
  else if (kernel->profile != NULL)
    {
      summary->objective = sums->constant
                           + kernel->profile (summary->deviance, response->sizes, response->freq,
                                              response->n_rows, &summary->own);
      self->own = summary->own;
    }
}

gboolean
gf_regression_summarise (GfFit *self, GfProgress *progress, GError **error)
{
  const GfFamily *family = self->spec->family;
  GfFitSummary *summary = &self->summary;
  guint n_lost = self->flat->len - self->n_infinite;
  Sums sums = { 0 };

  if (!sum_rows (self, &sums, progress, error))
    return FALSE;
  if (!self->is_warm && gf_fit_is (self, GF_FIT_LINEAR) && self->flat->len == 0
      && !refine (self, &sums, progress, error))
    return FALSE;

  /* Only rows that were left out can cost the model a coefficient. */
  n_lost = self->response->freq != NULL ? MIN (n_lost, self->blocks[GF_PART_MEAN].size) : 0;
  *summary = (GfFitSummary){
    .n = self->response->n,
    .n_coefficients = self->blocks[GF_PART_MEAN].size - n_lost,
    .n_parameters =
        self->n - n_lost + (gf_fit_is (self, GF_FIT_SCALED) && family->kernel->profile != NULL),
    .objective = self->value + sums.constant,
    .deviance = sums.deviance,
    .pearson = sums.pearson,
    .own = NAN,
    .group_sd = NAN,
  };
  summary->df_residual = summary->n - summary->n_coefficients;
  summary->dispersion =
      summary->df_residual > 0 ? summary->pearson / summary->df_residual : (double) NAN;

  if (gf_fit_is (self, GF_FIT_SCALED))
    estimate_scale (self, &sums);
  else if (gf_fit_part_varies (self, GF_PART_DISPERSION))
    self->own = NAN;
  else if (self->designs[GF_PART_DISPERSION] != NULL)
    {
      self->own = exp (self->eta[GF_PART_DISPERSION][0]);
      summary->own =
          gf_fit_find_flat (self, self->blocks[GF_PART_DISPERSION].start, 1, (double[]){ 1 }) >= 0
                  && self->own > 1
              ? HUGE_VAL
              : self->own;
    }

  summary->log_likelihood = summary->objective + self->response->log_jacobian;
  if (gf_family_has (family, GF_TRAIT_PENALISED))
    {
      summary->deviance = sum_deviances (self);
      summary->log_likelihood = sums.constant - summary->deviance / 2;
    }
  if (!isfinite (summary->log_likelihood))
    summary->log_likelihood = NAN;
  return gf_progress_check (progress, error);
}
