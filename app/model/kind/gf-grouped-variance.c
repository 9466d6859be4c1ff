/* How the estimated variances move the coefficients' covariance Φ = (X' V⁻¹ X)⁻¹, for
 * Satterthwaite's df. REML's variances are taken as they are. Those of maximum likelihood fall
 * short, and the first step towards REML says by how much. */
#include "base/gf-memory.h"
#include "model/algebra/gf-cholesky.h"
#include "model/algebra/gf-matrix.h"
#include "model/algebra/gf-products.h"
#include "model/kind/gf-grouped.h"

#define MANY_GROUPS 500
#define MANY_ROWS 20000

static double *
invert (const double *matrix, gsize n)
{
  g_autoptr (GfCholesky) factor = gf_cholesky_new (matrix, n, GF_SINGULAR);

  return gf_cholesky_invert (factor);
}

/* Whether the average information about the variances is as good as the observed, and worth the
 * passes that it saves. They differ by about one part in the root of the number of groups. */
static gboolean
has_many_groups (const GfGroupings *groupings)
{
  for (guint t = 0; t < groupings->groupings->len; t++)
    if (((GfGrouping *) groupings->groupings->pdata[t])->groups.n_groups < MANY_GROUPS)
      return FALSE;
  return groupings->n_rows >= MANY_ROWS;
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

  *out = (GfVarianceError){ CLAMP (fit->response->n - fit->blocks[GF_PART_MEAN].size, 1,
                                   fit->summary.df_residual),
                            1, .always = TRUE };
  if (!(out->slopes = gf_marginal_find_slopes (objective, &out->size)))
    return FALSE;
  p = out->size;
  q = out->n_variances = n - p;
  information = gf_matrix_dup_block (gf_marginal_get_average_information (objective), n, 0, p);
  covariance = invert (information, p);
  if (restricted && !has_many_groups (fit->structure)
      && !gf_marginal_differentiate (objective, &point, p))
    return FALSE;
  all = restricted ? invert (point.information, n) : NULL;
  out->covariance = gf_matrix_dup_block (restricted ? all : fit->covariance, n, p, q);

  pulls = g_new0 (double, q);
  for (gsize j = 0; j < q; j++)
    {
      double *slope = out->slopes + j * p * p;
      g_autofree double *moved = gf_matrix_sandwich (covariance, slope, p);

      pulls[j] = -gf_products_dot (covariance, slope, p * p) / 2;
      gf_products_rescale (moved, p * p, 0, -1, slope);
    }
  if (!restricted)
    gf_matrix_apply (out->covariance, q, q, pulls, out->bias = g_new (double, q));
  return TRUE;
}
