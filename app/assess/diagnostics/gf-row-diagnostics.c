#include "assess/diagnostics/gf-row-diagnostics-private.h"

#include "assess/gf-thresholds.h"

double
gf_fit_get_scale (const GfFit *fit)
{
  if (gf_fit_is (fit, GF_FIT_PERFECT))
    return NAN;
  return gf_fit_is (fit, GF_FIT_SCALED) ? gf_fit_get_summary (fit)->dispersion : 1;
}

gboolean
gf_row_diagnostics_init (GfRowDiagnostics *self, const GfFit *fit, GfProgress *progress,
                         GError **error)
{
  *self = (GfRowDiagnostics){
    .fit = fit,
    .summary = gf_fit_get_summary (fit),
    .n = gf_fit_get_response (fit)->n_rows,
    .scale = gf_fit_get_scale (fit),
    .pearson = gf_fit_get_rows (fit, GF_ROWS_PEARSON, progress, error),
  };
  if (self->pearson != NULL)
    self->leverage = gf_fit_get_rows (fit, GF_ROWS_LEVERAGE, progress, error);
  return self->leverage != NULL;
}

gboolean
gf_row_diagnostics_is_remote (const GfRowDiagnostics *self, gsize i)
{
  double times = self->leverage[i] * self->summary->n / self->summary->n_coefficients;

  return self->leverage[i] > GF_LARGE_LEVERAGE && times > GF_UNUSUAL_LEVERAGE;
}

/* The likelihood residual of Williams (1987), as R's rstudent () gives it. */
double
gf_row_diagnostics_studentize (const GfRowDiagnostics *self, gsize i, double deviance)
{
  double slack = gf_row_diagnostics_get_slack (self, i);
  double change =
      deviance * deviance + self->leverage[i] * self->pearson[i] * self->pearson[i] / slack;
  double scale = self->scale;

  if (gf_fit_is (self->fit, GF_FIT_SCALED) && !isnan (scale))
    {
      double rest = self->summary->deviance - deviance * deviance / slack;
      double df = self->summary->df_residual - 1;

      /* The other rows may lie exactly on the model, where rounding alone sets the remainder. */
      scale = df > 0 ? MAX (rest, 1e-15 * self->summary->deviance) / df : (double) NAN;
    }
  return copysign (sqrt (change / scale), deviance);
}

GArray *
gf_row_diagnostics_list_greatest (const GfRowDiagnostics *self,
                                  double (*key) (const GfRowDiagnostics *self, gsize i), guint most)
{
  GArray *positions = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (double));
  double least = -HUGE_VAL;

  for (guint32 i = 0; i < self->n; i++)
    {
      double value = key (self, i);
      guint place = keys->len;

      if (!(value > least))
        continue;
      while (place > 0 && g_array_index (keys, double, place - 1) < value)
        place--;
      g_array_insert_val (keys, place, value);
      g_array_insert_val (positions, place, i);
      if (keys->len >= most)
        {
          g_array_set_size (keys, most);
          g_array_set_size (positions, most);
          least = g_array_index (keys, double, most - 1);
        }
    }
  return positions;
}
