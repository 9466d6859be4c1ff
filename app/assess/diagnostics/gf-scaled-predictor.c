#include "assess/diagnostics/gf-checked-fit-private.h"
#include "assess/diagnostics/gf-covariates.h"
#include "base/gf-simd.h"
#include "base/gf-subsample.h"

#include <math.h>

/* A centre and a spread only keep the arithmetic sound, so a glance at the rows is enough. */
#define GLANCE 500

static void
measure_number (GfScaledPredictor *self, const GfFit *fit, gsize wanted)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const guint32 *rows = gf_sample_get_rows (gf_fit_get_sample (fit));
  const double *numbers = gf_column_get_numbers (self->column);
  double origin = numbers[rows != NULL ? rows[0] : 0];
  GfSubsample part = gf_subsample_of (response->n_rows, wanted, 0);
  double seen[GF_MOST_CONTRASTS];
  double total = 0, sum = 0, squares = 0;

  self->n_values = 0;
  for (gsize taken = 0; taken < part.n; taken++)
    {
      gsize i = gf_subsample_get (&part, taken);
      double x = numbers[rows != NULL ? rows[i] : i] - origin;
      double freq = gf_response_get_freq (response, i);
      guint k = 0;

      total += freq;
      sum += freq * x;
      squares += freq * x * x;
      if (self->n_values == GF_MOST_CONTRASTS)
        continue;
      while (k < self->n_values && seen[k] != x)
        k++;
      if (k == self->n_values)
        seen[self->n_values++] = x;
    }
  self->centre = origin + sum / total;
  self->spread = sqrt (squares / total - (sum / total) * (sum / total));
  self->width = self->spread > 0 && isfinite (self->spread);
}

static gint32
find_commonest (const double *counts, guint n_levels)
{
  guint best = 0;

  for (guint k = 1; k < n_levels; k++)
    if (counts[k] > counts[best])
      best = k;
  return (gint32) best;
}

static void
measure_category (GfScaledPredictor *self, const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const guint32 *rows = gf_sample_get_rows (gf_fit_get_sample (fit));
  const gint32 *codes = gf_column_get_codes (self->column);
  guint n_levels = gf_column_get_n_levels (self->column);
  g_autofree double *counts = g_new0 (double, n_levels);

  for (gsize i = 0; i < response->n_rows; i++)
    counts[codes[rows != NULL ? rows[i] : i]] += gf_response_get_freq (response, i);
  counts[find_commonest (counts, n_levels)] = 0;

  for (; self->width < GF_MOST_CONTRASTS; self->width++)
    {
      gint32 code = find_commonest (counts, n_levels);

      if (counts[code] == 0)
        break;
      self->codes[self->width] = code;
      self->shares[self->width] = counts[code] / response->n;
      counts[code] = 0;
    }
}

static void
clear_predictor (gpointer data)
{
  gf_column_unref (((GfScaledPredictor *) data)->column);
}

GArray *
gf_scaled_predictors_new (const GfFit *fit, GfProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) variables = gf_covariates_list (gf_fit_get_spec (fit));
  g_autoptr (GArray) predictors = g_array_new (FALSE, FALSE, sizeof (GfScaledPredictor));
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));
  gsize n_rows = gf_fit_get_response (fit)->n_rows;

  g_array_set_clear_func (predictors, clear_predictor);
  for (guint v = 0; v < variables->len; v++)
    {
      GfScaledPredictor predictor = { .variable = variables->pdata[v] };

      predictor.column = gf_covariate_evaluate (predictor.variable, table, progress, error);
      if (predictor.column == NULL)
        return NULL;

      if (!gf_scaled_predictor_is_number (&predictor))
        measure_category (&predictor, fit);
      else
        {
          /* Where it shows few values, the rest may be rare. */
          measure_number (&predictor, fit, GLANCE);
          if (predictor.n_values < 3 && n_rows > GLANCE)
            measure_number (&predictor, fit, n_rows);
        }
      g_array_append_val (predictors, predictor);
    }
  return g_steal_pointer (&predictors);
}

GF_VECTORISED static void
standardise (const double *numbers, const guint32 *rows, gsize n, double centre, double factor,
             double *restrict out)
{
  if (rows == NULL)
    for (gsize i = 0; i < n; i++)
      out[i] = (numbers[i] - centre) * factor;
  else
    for (gsize i = 0; i < n; i++)
      out[i] = (numbers[rows[i]] - centre) * factor;
}

void
gf_scaled_predictor_fill (const GfScaledPredictor *self, const GfCheckedFit *subject, guint column,
                          double *out)
{
  const guint32 *rows = gf_sample_get_rows (gf_fit_get_sample (subject->fit));
  const gint32 *codes = gf_column_get_codes (self->column);
  double share = self->shares[column];
  double values[2];

  if (codes == NULL)
    {
      standardise (gf_column_get_numbers (self->column), rows, subject->n_rows, self->centre,
                   1 / self->spread, out);
      return;
    }

  values[0] = -sqrt (share / (1 - share));
  values[1] = sqrt ((1 - share) / share);
  for (gsize i = 0; i < subject->n_rows; i++)
    out[i] = values[codes[rows != NULL ? rows[i] : i] == self->codes[column]];
}

void
gf_scaled_predictor_name_columns (const GfScaledPredictor *self, GfFinding *finding)
{
  for (const char *const *name = gf_expr_get_columns (self->variable->expr); *name != NULL; name++)
    gf_finding_add_column (finding, *name);
}
