#include "assess/diagnostics/gf-checked-fit-private.h"
#include "assess/diagnostics/gf-remedy-limits-private.h"
#include "assess/diagnostics/gf-row-diagnostics-private.h"
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-submodel.h"

/* Rows times coefficients squared, up to which another fit costs little. */
#define CHEAP_FIT 1e9

/* For the remedies, beyond the first for each flaw: a tenth of a second, or a few fits if that is
 * more. */
#define WORK 2.5e6
#define FEW_FITS 8

gboolean
gf_fit_is_binary (const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);

  if (!gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL))
    return FALSE;
  for (gsize i = 0; response->sizes != NULL && i < response->n_rows; i++)
    if (response->sizes[i] > 1)
      return FALSE;
  return TRUE;
}

/* A trial at even odds, a count of 1/4 or more, and a measurement each count as one. */
static double
measure_information (const GfFit *fit)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  const GfResponse *response = gf_fit_get_response (fit);
  const double *fitted = gf_fit_get_fitted (fit);
  gboolean binomial = gf_family_has (family, GF_TRAIT_BINOMIAL);
  double total = 0;

  if (!binomial && !gf_family_has (family, GF_TRAIT_COUNTS))
    return response->n;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      double size = gf_response_get_size (response, i);
      double share = binomial ? 4 * size * fitted[i] * (1 - fitted[i]) : MIN (4 * fitted[i], 1);

      total += response->freq != NULL ? response->freq[i] * share : share;
    }
  return total;
}

static double *
dup_with_frequencies (GfCheckedFit *self, GfRowValues which, GError **error)
{
  const double *values = gf_fit_get_rows (self->fit, which, self->progress, error);
  double *copy = values != NULL ? gf_memory_new (double, self->n_rows, error) : NULL;

  for (gsize i = 0; copy != NULL && i < self->n_rows; i++)
    copy[i] = isfinite (values[i]) ? values[i] * gf_checked_fit_get_freq (self, i) : 0;
  return copy;
}

GfCheckedFit *
gf_checked_fit_new (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                    GError **error)
{
  g_autoptr (GfCheckedFit) self = g_new0 (GfCheckedFit, 1);
  guint64 seed = (guint64) gf_options_get_number (options, &gf_param_seed);

  self->information = measure_information (fit);
  self->part = gf_subsample_fit (fit, self->information, seed, progress);
  if (self->part != NULL)
    self->information = measure_information (self->part);

  self->complete = self->whole = fit;
  self->fit = self->part != NULL ? self->part : fit;
  self->spec = gf_fit_get_spec (fit);
  self->response = gf_fit_get_response (self->fit);
  self->summary = gf_fit_get_summary (self->fit);
  self->n_rows = self->response->n_rows;
  self->binary = gf_fit_is_binary (fit);
  self->depth = gf_fit_has (fit, GF_TRAIT_CATEGORIES) && !gf_fit_has (fit, GF_TRAIT_ORDERED)
                    ? self->response->n_levels - 1
                    : 1;
  self->options = options;
  self->progress = progress;
  self->costly = self->n_rows * pow (self->summary->n_coefficients, 2) > CHEAP_FIT;
  self->thorough = !self->costly && !gf_fit_is (fit, GF_FIT_SAMPLED);
  self->work =
      MAX (WORK,
           gf_fit_has (fit, GF_TRAIT_INDEPENDENT) ? 3 * FEW_FITS * gf_fit_get_work (self->fit) : 0);
  self->hasty = self->work < FEW_FITS * gf_fit_get_work (self->fit);
  self->refinements = gf_spec_count_refinements (self->spec);
  self->small = gf_spec_get_small_share (self->spec) * self->information;

  /* What differs between groups is known only as well as their number allows. */
  if (gf_fit_is (self->fit, GF_FIT_GROUPED))
    self->small *=
        sqrt (gf_fit_get_random_effects (self->fit, 0)->groups.n_groups / self->summary->n);

  self->predictors = gf_scaled_predictors_new (self->fit, progress, error);
  if (self->predictors != NULL)
    self->score = dup_with_frequencies (self, GF_ROWS_SCORE, error);
  if (self->score != NULL)
    self->weight = dup_with_frequencies (self, GF_ROWS_WEIGHT, error);
  if (self->weight == NULL)
    return NULL;
  if (gf_fit_is (self->fit, GF_FIT_GROUPED)
      && !(self->absorption = gf_fit_get_absorbed_shares (self->fit, progress, error)))
    return NULL;
  for (gsize i = 0; self->absorption != NULL && i < self->n_rows; i++)
    self->group_df += self->absorption[i];
  return g_steal_pointer (&self);
}

void
gf_checked_fit_free (GfCheckedFit *self)
{
  g_clear_pointer (&self->predictors, g_array_unref);
  g_clear_pointer (&self->part, gf_fit_unref);
  g_clear_pointer (&self->outliers, gf_outliers_free);
  g_clear_error (&self->error);
  g_free (self->score);
  g_free (self->weight);

  g_free (self->covariance);
  g_free (self);
}

/* X' V⁻¹ X, which leaves out the information that the dependence takes. */
static double *
sum_marginal_gram (GfCheckedFit *self)
{
  const GfDesign *design = gf_fit_get_design (self->fit, GF_PART_MEAN);
  gsize rank = gf_design_get_rank (design);
  g_autofree double *gram = g_new0 (double, rank *rank + 1);

  for (gsize j = 0; j < rank; j++)
    {
      g_autofree double *column = NULL, *cross = NULL;

      gram[j * rank + j] = 1;
      if (!(column = gf_design_apply (design, gram + j * rank, self->progress, &self->error))
          || !gf_fit_absorb (self->fit, column, self->progress, &self->error)
          || !(cross = gf_design_cross (design, self->weight, (const double *[]){ column }, 1,
                                        self->progress, &self->error)))
        return NULL;
      memcpy (gram + j * rank, cross, rank * sizeof (double));
    }
  return g_steal_pointer (&gram);
}

/* Whether the fit's own covariance is within 1% of what the checks need. */
static gboolean
has_like_covariance (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_INDEPENDENT)
         && !gf_fit_is (fit, GF_FIT_SEPARATED | GF_FIT_SAMPLED) && !gf_fit_is (fit, GF_FIT_BOUNDARY)
         && gf_fit_get_size (fit) == gf_design_get_rank (gf_fit_get_design (fit, GF_PART_MEAN))
         && !gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_PENALISED);
}

static double *
dup_shrunk_covariance (const GfFit *fit)
{
  const double *own = gf_fit_get_working_covariance (fit);
  gsize rank = gf_design_get_rank (gf_fit_get_design (fit, GF_PART_MEAN));
  double *covariance = g_new (double, rank *rank);
  double factor = 0.99 / gf_fit_get_scale (fit);

  for (gsize k = 0; k < rank * rank; k++)
    covariance[k] = factor * own[k];
  return covariance;
}

/* A column to be tested may be nearly one of the model's, and what is left of it is then right only
 * if every sum was made with the very same weights. Where that costs too much, the fit's covariance
 * is shrunk a little, which can only make the tests more cautious. */
const double *
gf_checked_fit_get_covariance (GfCheckedFit *self)
{
  const GfDesign *design = gf_fit_get_design (self->fit, GF_PART_MEAN);
  g_autofree double *gram = NULL;
  g_autoptr (GfCholesky) factor = NULL;

  if (self->covariance == NULL && self->costly && has_like_covariance (self->fit))
    self->covariance = dup_shrunk_covariance (self->fit);
  if (self->covariance != NULL)
    return self->covariance;
  gram = gf_fit_has (self->fit, GF_TRAIT_INDEPENDENT)
             ? gf_design_gram (design, self->weight, self->progress, &self->error)
             : sum_marginal_gram (self);
  if (gram == NULL)
    return NULL;
  factor = gf_cholesky_new (gram, gf_design_get_rank (design), 1e-11);
  self->covariance = gf_cholesky_invert (factor);
  return self->covariance;
}

gboolean
gf_checked_fit_fill_trend (GfCheckedFit *self, double *out)
{
  const double *eta = gf_fit_get_eta (self->fit, GF_PART_MEAN);
  const double *offset = gf_design_get_offset (gf_fit_get_design (self->fit, GF_PART_MEAN));
  const double *random = gf_fit_get_random_eta (self->fit);
  double mean = 0, squares = 0, spread;

  for (gsize i = 0; i < self->n_rows; i++)
    {
      out[i] = eta[i] - (offset != NULL ? offset[i] : 0) - (random != NULL ? random[i] : 0);
      mean += gf_checked_fit_get_freq (self, i) * out[i] / self->response->n;
    }
  for (gsize i = 0; i < self->n_rows; i++)
    squares += gf_checked_fit_get_freq (self, i) * (out[i] - mean) * (out[i] - mean);
  spread = sqrt (squares / self->response->n);
  for (gsize i = 0; i < self->n_rows; i++)
    out[i] = (out[i] - mean) / spread;
  return spread > 1e-9 * fabs (mean) && isfinite (spread);
}
