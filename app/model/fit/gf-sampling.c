#include "model/fit/gf-sampling.h"

#include "model/algebra/gf-matrix.h"

#include <glib/gi18n.h>

gboolean
gf_sampling_check (GfObjective *objective, GError **error)
{
  if (objective->sum_score_products == NULL)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                         _ ("This kind of model cannot take survey weights. Remove them, or choose "
                            "another family."));
  return objective->sum_score_products != NULL;
}

static gpointer
compute_covariance (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *fit = data;
  g_autoptr (GfObjective) objective = gf_fit_pose (fit, progress, error);
  g_autofree double *meat =
      objective != NULL
          ? objective->sum_score_products (objective, fit->parameters, fit->response->freq)
          : NULL;
  double n = 0;

  if (meat == NULL)
    return NULL;
  for (gsize i = 0; i < fit->response->n_rows; i++)
    n += fit->response->freq[i] > 0;
  for (gsize j = 0; j < (gsize) fit->n * fit->n; j++)
    meat[j] *= gf_fit_is (fit, GF_FIT_PERFECT) ? (double) NAN : n / (n - 1);
  return gf_matrix_sandwich (fit->covariance, meat, fit->n);
}

const double *
gf_sampling_get_covariance (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (fit->memo, "sandwich", compute_covariance, (gpointer) fit, g_free, progress,
                      error);
}
