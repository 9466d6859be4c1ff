#include "assess/compare/gf-calibration.h"

#include "model/fit/gf-coefficients.h"

#include <float.h>
#include <math.h>

/* Past this many forecasts, those whose log odds are within a step of each other are pooled at
 * their mean. That changes the estimates by about a twelfth of the step squared. */
#define MOST_APART 50000
#define STEP 0.002
#define FURTHEST 37 /* Log odds, at a risk of DBL_EPSILON. */

enum
{
  LOG_ODDS,
  SHARE,
  TRIALS,
  N_COLUMNS,
};

static GfTable *
tabulate (const GfForecast *forecasts, gsize n)
{
  static const char *const names[] = { "x", "y", "w" };
  gsize size = n > MOST_APART ? (gsize) (2 * FURTHEST / STEP) : n;
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  double *values[N_COLUMNS];

  for (int k = 0; k < N_COLUMNS; k++)
    values[k] = g_new0 (double, size + 1);
  for (gsize i = 0; i < n; i++)
    {
      double risk = CLAMP (forecasts[i].risk, DBL_EPSILON, 1 - DBL_EPSILON);
      double log_odds = log (risk / (1 - risk));
      gsize place = n > MOST_APART ? (gsize) ((log_odds + FURTHEST) / STEP) : i;

      values[LOG_ODDS][place] += forecasts[i].trials * log_odds;
      values[SHARE][place] += forecasts[i].trials * forecasts[i].share;
      values[TRIALS][place] += forecasts[i].trials;
    }
  for (int k = 0; k < N_COLUMNS; k++)
    {
      g_autoptr (GBytes) bytes = g_bytes_new_take (values[k], size * sizeof (double));

      for (gsize i = 0; k != TRIALS && i < size; i++)
        values[k][i] /= values[TRIALS][i] > 0 ? values[TRIALS][i] : 1;
      g_ptr_array_add (columns, gf_column_new_numbers (names[k], GF_COLUMN_NUMBER, bytes));
    }
  return gf_table_new ((GfColumn *const *) columns->pdata, N_COLUMNS, size, NULL);
}

/* Gives the last coefficient. The quasi family takes any weights, and its dispersion is divided out
 * again. */
static void
regress (GfTable *table, const char *text, double *estimate, double *se, GfProgress *progress)
{
  g_autoptr (GfSpec) spec = gf_spec_parse (text, table, NULL);
  g_autoptr (GfSample) sample = gf_sample_new (table, &spec, 1, NULL, NULL, progress, NULL);
  g_autoptr (GfFit) fit = sample != NULL ? gf_fit_new_trial (spec, sample, progress, NULL) : NULL;
  g_autoptr (GArray) list = fit != NULL && gf_fit_is (fit, GF_FIT_CONVERGED)
                                ? gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, progress, NULL)
                                : NULL;
  const GfCoefficient *last =
      list != NULL ? &g_array_index (list, GfCoefficient, list->len - 1) : NULL;

  *estimate = *se = NAN;
  if (last == NULL || last->state != GF_ESTIMATE_FINITE)
    return;
  *estimate = last->estimate;
  *se = last->se / sqrt (gf_fit_get_summary (fit)->dispersion);
}

gboolean
gf_calibration_init (GfCalibration *self, const GfForecast *forecasts, gsize n,
                     GfProgress *progress, GError **error)
{
  g_autoptr (GfTable) table = tabulate (forecasts, n);

  regress (table, "quasibinomial: y | weights(w) ~ x", &self->slope, &self->slope_se, progress);
  regress (table, "quasibinomial: y | weights(w) ~ offset(x)", &self->intercept,
           &self->intercept_se, progress);
  return gf_progress_check (progress, error);
}
