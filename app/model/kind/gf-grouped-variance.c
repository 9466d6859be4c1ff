/* How the estimated variances move the coefficients' covariance Φ = (X' V⁻¹ X)⁻¹, for
 * Satterthwaite's df. REML's variances are taken as they are. Those of maximum likelihood fall
 * short, and the first step towards REML says by how much. */
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/kind/gf-grouped.h"

static double *
invert (const double *matrix, gsize n)
{
  g_autoptr (GfCholesky) factor = gf_cholesky_new (matrix, n, GF_SINGULAR);

  return gf_cholesky_invert (factor);
}

/* A zero part or a shape has no bearing on Φ that few groups would leave in doubt. */
static gboolean
is_variance (const GfFit *fit, gsize j)
{
  const GfParameterBlock *spread = &fit->blocks[GF_PART_DISPERSION];

  return j >= fit->n - ((const GfGroupings *) fit->structure)->cells->len
         || j - spread->start < spread->size;
}

gboolean
gf_grouped_find_variance_error (const GfFit *fit, GfVarianceError *out, GfProgress *progress,
                                GError **error)
{
  g_autoptr (GfObjective) objective = gf_fit_pose (fit, progress, error);
  gboolean restricted = gf_fit_is (fit, GF_FIT_RESTRICTED);
  g_autofree double *information = NULL, *covariance = NULL, *all = NULL, *pulls = NULL;
  g_auto (GfPoint) point = { NULL };
  gsize n = fit->n, p, q;

  gf_point_init (&point, n, fit->parameters);
  if (objective == NULL || !gf_objective_evaluate (objective, GF_WANT_OBSERVED, &point))
    return FALSE;

  /* Rows of another sort may have further coefficients, such as thresholds. */
  p = gf_likelihood_find (objective) != NULL ? fit->blocks[GF_PART_MEAN].size : objective->base->n;
  q = n - p;
  *out = (GfVarianceError){ fit->summary.df_residual, 1, p, q, .always = TRUE };
  information = gf_matrix_dup_block (gf_marginal_get_average_information (objective), n, 0, p);
  covariance = invert (information, p);
  if (!(out->slopes = gf_memory_new (double, q *p *p, error))
      || !gf_marginal_differentiate (objective, &point, p, out->slopes))
    return FALSE;
  all = restricted ? invert (point.information, n) : NULL;
  out->covariance = gf_matrix_dup_block (restricted ? all : fit->covariance, n, p, q);

  pulls = g_new0 (double, q);
  for (gsize j = 0; j < q; j++)
    {
      double *slope = out->slopes + j * p * p, sign = is_variance (fit, p + j) ? -1 : 0;
      g_autofree double *moved = gf_matrix_sandwich (covariance, slope, p);

      pulls[j] = sign * gf_products_dot (covariance, slope, p * p) / 2;
      gf_products_rescale (moved, p * p, 0, sign, slope);
    }
  if (!restricted)
    gf_matrix_apply (out->covariance, q, q, pulls, out->bias = g_new (double, q));
  return TRUE;
}
