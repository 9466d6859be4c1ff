#include "assess/diagnostics/gf-influence.h"

#include "assess/diagnostics/gf-row-diagnostics-private.h"
#include "assess/fit/gf-symmetric.h"
#include "base/gf-memory.h"
#include "model/fit/gf-refit.h"

typedef struct
{
  const GfFit *fit;
  double (*value) (const GfRowDiagnostics *rows, gsize i);
} Request;

static gpointer
compute_values (gpointer data, GfProgress *progress, GError **error)
{
  const Request *request = data;
  double *values;
  GfRowDiagnostics rows;

  if (!gf_row_diagnostics_init (&rows, request->fit, progress, error))
    return NULL;
  values = gf_memory_new (double, rows.n, error);
  if (values == NULL)
    return NULL;
  for (gsize i = 0; i < rows.n; i++)
    values[i] = request->value (&rows, i);
  return g_bytes_new_take (values, rows.n * sizeof (double));
}

static double
get_leverage (const GfRowDiagnostics *rows, gsize i)
{
  return rows->leverage[i];
}

GBytes *
gf_fit_get_leverage (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "influence/leverage", compute_values,
                      &(Request){ fit, get_leverage }, (GDestroyNotify) g_bytes_unref, progress,
                      error);
}

GBytes *
gf_fit_get_cook (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "influence/cook", compute_values,
                      &(Request){ fit, gf_row_diagnostics_get_cook },
                      (GDestroyNotify) g_bytes_unref, progress, error);
}

/* The covariance of each working coefficient with the named one, over its standard error. */
static double *
find_direction (const GfFit *fit, guint named)
{
  const GfDesign *design = gf_fit_get_design (fit, GF_PART_MEAN);
  guint rank = gf_design_get_rank (design);
  const double *basis = gf_design_get_basis (design) + (gsize) named * rank;
  const double *covariance = gf_fit_get_working_covariance (fit);
  double *direction = gf_symmetric_apply (covariance, rank, basis);

  cblas_dscal ((int) rank, 1 / sqrt (cblas_ddot ((int) rank, basis, 1, direction, 1)), direction,
               1);
  return direction;
}

/* One scoring step from the fit (Pregibon 1981), which is exact for least squares. */
GBytes *
gf_fit_compute_dfbetas (const GfFit *fit, guint named, GfProgress *progress, GError **error)
{
  g_autofree double *direction = find_direction (fit, named);
  const double *score = gf_fit_get_rows (fit, GF_ROWS_SCORE, progress, error);
  gboolean scaled = gf_fit_is (fit, GF_FIT_SCALED);
  double *values;
  GfRowDiagnostics rows;

  if (score == NULL || !gf_row_diagnostics_init (&rows, fit, progress, error))
    return NULL;
  values = gf_design_apply (gf_fit_get_design (fit, GF_PART_MEAN), direction, progress, error);
  if (values == NULL)
    return NULL;

  for (gsize i = 0; i < rows.n; i++)
    {
      double slack = gf_row_diagnostics_get_slack (&rows, i);
      double without = scaled ? (rows.summary->pearson - rows.pearson[i] * rows.pearson[i] / slack)
                                    / (rows.summary->df_residual - 1)
                              : 1;

      values[i] *= score[i] / (slack * sqrt (rows.scale * without));
    }
  return g_bytes_new_take (values, rows.n * sizeof (double));
}

static double
get_influence (const GfRowDiagnostics *rows, gsize i)
{
  return isnan (gf_row_diagnostics_get_slack (rows, i)) ? HUGE_VAL
                                                        : gf_row_diagnostics_get_cook (rows, i);
}

GArray *
gf_fit_list_influential (const GfFit *fit, guint most, GfProgress *progress, GError **error)
{
  GfRowDiagnostics rows;

  if (!gf_row_diagnostics_init (&rows, fit, progress, error))
    return NULL;
  return gf_row_diagnostics_list_greatest (&rows, get_influence, most);
}

GfFit *
gf_fit_leave_out (const GfFit *fit, const guint32 *positions, guint n, GfProgress *progress,
                  GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  g_autofree double *freq = gf_memory_new (double, response->n_rows, error);

  if (freq == NULL)
    return NULL;
  for (gsize i = 0; i < response->n_rows; i++)
    freq[i] = gf_response_get_freq (response, i);
  for (guint k = 0; k < n; k++)
    freq[positions[k]] = 0;
  return gf_fit_refit (fit, NULL, freq, progress, error);
}
