/* How the estimates of the dispersion part move the mean's covariance Φ = (X' W X)⁻¹. With s the
 * slope of -log W by that part's linear predictor, and z its columns, dΦ/dγ is Φ X' (W s z) X Φ. */
#include "base/gf-memory.h"
#include "model/algebra/gf-matrix.h"
#include "model/design/gf-design-private.h"
#include "model/kind/gf-regression.h"

#include <gsl/gsl_cblas.h>

#define STEP 1e-5
#define MOST_CELLS 4e6

/* With so many rows for each parameter, the errors are as good as known; unless the dispersion has
 * terms, which may rest on a few rows of a table that is not large. */
#define AMPLE_ROWS 100
#define LARGE_TABLE 1e4

/* Writes each row's weight and s. */
static void
find_slopes (const GfFit *fit, double *weights, double *slopes)
{
  gf_fit_fill_weights (fit, 0, weights);
  gf_fit_fill_weights (fit, STEP, slopes);
  for (gsize i = 0; i < fit->response->n_rows; i++)
    {
      slopes[i] = weights[i] > 0 ? (1 - slopes[i] / weights[i]) / STEP : 0;
      weights[i] *= gf_response_get_freq (fit->response, i);
    }
}

/* Φ X' diag (@weights) X Φ */
static double *
weigh_covariance (const GfFit *fit, const double *weights, GfProgress *progress, GError **error)
{
  g_autofree double *gram = gf_design_gram (fit->designs[GF_PART_MEAN], weights, progress, error);

  return gram != NULL ? gf_matrix_sandwich (gf_fit_get_working_covariance (fit), gram,
                                            fit->blocks[GF_PART_MEAN].size)
                      : NULL;
}

/* Twice the variance that estimated weights add (Kackar and Harville 1984): once for the estimates
 * themselves, and once for Φ's own bias (Kenward and Roger 1997). It is the sum over j and k of
 * V_jk Φ (X' W s z_j s z_k X - P_j Φ P_k) Φ, where dΦ/dγ_j = Φ P_j Φ. */
static gboolean
find_excess (const GfFit *fit, const double *weights, const double *slopes, GfVarianceError *out,
             GfProgress *progress, GError **error)
{
  gsize p = out->size, q = out->n_variances;
  g_autofree double *spread =
      gf_design_quadratic (fit->designs[GF_PART_DISPERSION], out->covariance, progress, error);
  g_autofree double *information =
      spread != NULL ? gf_design_gram (fit->designs[GF_PART_MEAN], weights, progress, error) : NULL;
  g_autofree double *mixed = g_new (double, p *p);

  for (gsize i = 0; information != NULL && i < fit->response->n_rows; i++)
    spread[i] *= 2 * weights[i] * slopes[i] * slopes[i];
  if (information == NULL || !(out->excess = weigh_covariance (fit, spread, progress, error)))
    return FALSE;
  for (gsize j = 0; j < q; j++)
    {
      g_autofree double *half = gf_matrix_multiply (out->slopes + j * p * p, information, p);

      cblas_dgemv (CblasRowMajor, CblasTrans, (int) q, (int) (p * p), 1, out->slopes, (int) (p * p),
                   out->covariance + j * q, 1, 0, mixed, 1);
      cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, (int) p, (int) p, (int) p, -2, half,
                   (int) p, mixed, (int) p, 1, out->excess, (int) p);
    }
  return TRUE;
}

/* A shape, such as Student's df, trades against the spread and moves Φ the other way, so what
 * counts is the spread's variance were the shape known. Φ is then observed and W expected, which a
 * small sample sets far apart; but one spread scales all of Φ alike. */
static void
allow_for_shape (const GfFit *fit, const double *weights, const double *slopes,
                 GfVarianceError *out)
{
  gsize spread = fit->blocks[GF_PART_DISPERSION].start, shape = fit->blocks[GF_PART_SHAPE].start;
  const double *along = fit->covariance + shape * fit->n;
  double variance = fit->covariance[spread * fit->n + spread], total = 0, slope = 0;

  if (along[shape] > 0)
    variance -= along[spread] * along[spread] / along[shape];
  for (gsize i = 0; i < fit->response->n_rows; i++)
    {
      total += weights[i];
      slope += weights[i] * slopes[i];
    }
  variance *= (slope / total) * (slope / total);
  out->df = CLAMP (2 / variance / out->inflation, 1, out->df);
  out->inflation = 1 + fit->blocks[GF_PART_MEAN].size / out->df;
}

gboolean
gf_regression_find_variance_error (const GfFit *fit, GfVarianceError *out, GfProgress *progress,
                                   GError **error)
{
  const GfParameterBlock *block = &fit->blocks[GF_PART_DISPERSION];
  gsize n = fit->response->n_rows, p = fit->blocks[GF_PART_MEAN].size, q = block->size;
  g_autofree double *weights = NULL, *pulls = NULL, *pull = NULL, *unit = NULL;
  double *slopes;

  if (q == 0 || (fit->summary.n > AMPLE_ROWS * fit->n && (q == 1 || fit->summary.n > LARGE_TABLE)))
    return TRUE;
  out->df = fit->summary.df_residual;
  out->inflation = fit->summary.n / out->df;
  if ((double) q * (double) (p * p) > MOST_CELLS || gf_fit_has (fit, GF_TRAIT_CENSORED))
    return TRUE;
  if (!(weights = gf_memory_new (double, 2 * n, error)))
    return FALSE;
  find_slopes (fit, weights, slopes = weights + n);
  if (q == 1 && fit->blocks[GF_PART_SHAPE].size > 0)
    {
      allow_for_shape (fit, weights, slopes, out);
      return TRUE;
    }
  if (!(out->slopes = gf_memory_new (double, q *p *p, error))
      || !(pulls = gf_design_quadratic (fit->designs[GF_PART_MEAN],
                                        gf_fit_get_working_covariance (fit), progress, error)))
    return FALSE;
  out->size = p;
  out->n_variances = q;
  out->covariance = gf_matrix_dup_block (fit->covariance, fit->n, block->start, q);

  /* The first step from maximum likelihood towards REML, whose score has ½ Σ leverage s z more. */
  for (gsize i = 0; i < n; i++)
    pulls[i] *= weights[i] * slopes[i] / 2;
  if (!(pull = gf_design_cross (fit->designs[GF_PART_DISPERSION], pulls, (const double *[]){ NULL },
                                1, progress, error)))
    return FALSE;
  gf_matrix_apply (out->covariance, q, q, pull, out->bias = g_new (double, q));

  unit = g_new0 (double, q);
  for (gsize j = 0; j < q; unit[j++] = 0)
    {
      g_autofree double *z = NULL, *slope = NULL;

      unit[j] = 1;
      z = gf_design_apply (fit->designs[GF_PART_DISPERSION], unit, progress, error);
      for (gsize i = 0; z != NULL && i < n; i++)
        z[i] *= weights[i] * slopes[i];
      if (z == NULL || !(slope = weigh_covariance (fit, z, progress, error)))
        return FALSE;
      memcpy (out->slopes + j * p * p, slope, p * p * sizeof (double));
    }
  return q == 1 || find_excess (fit, weights, slopes, out, progress, error);
}
