#include "assess/fit/gf-residual-shares.h"

#include <math.h>

gboolean
gf_fit_get_residual_shares (const GfFit *fit, double shares[GF_N_REACHES], GfProgress *progress,
                            GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const double *residuals = gf_fit_get_rows (fit, GF_ROWS_PEARSON, progress, error);
  double unit = gf_fit_is (fit, GF_FIT_SCALED) ? sqrt (gf_fit_get_summary (fit)->dispersion) : 1;
  double within[GF_N_REACHES] = { 0 };

  if (residuals == NULL)
    return FALSE;
  for (gsize i = 0; i < response->n_rows; i++)
    for (int reach = 0; reach < GF_N_REACHES; reach++)
      within[reach] +=
          gf_response_get_freq (response, i) * (fabs (residuals[i]) <= (reach + 1) * unit);
  for (int reach = 0; reach < GF_N_REACHES; reach++)
    shares[reach] = within[reach] / response->n;
  return TRUE;
}
