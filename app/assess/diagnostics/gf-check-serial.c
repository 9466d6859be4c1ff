/* Are residuals that are near in time alike? A table that is merely sorted by a group looks so too,
 * so the likeness must also show within every stretch of rows that share a value. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-serial-tests.h"
#include "base/gf-format.h"
#include "model/spec/gf-random-term.h"
#include "model/spec/gf-spec-serial.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define STEADY 0.6 /* A correlation with the number of the row. */
#define NEIGHBOURHOOD 20

/* Products of neighbours, about the mean of their stretch, less what chance gives. */
typedef struct
{
  double excess, variance, squares, n;
  double product_squares; /* Another measure of the variance, which long tails cannot upset. */
} Likeness;

/* The moments are those of a lag-one correlation in a normal sample (Moran 1948). */
static void
add_stretch (Likeness *self, const guint32 *order, gsize n, const double *residuals)
{
  double m = (double) n, mean = 0, squares = 0, products = 0;

  if (n < 3)
    return;
  for (gsize k = 0; k < n; k++)
    mean += residuals[order[k]] / m;
  for (gsize k = 0; k < n; k++)
    {
      double value = residuals[order[k]] - mean;
      double product = k > 0 ? value * (residuals[order[k - 1]] - mean) : 0;

      squares += value * value;
      products += product;
      self->product_squares += product * product;
    }
  self->excess += products + squares / m;
  self->variance += pow (squares * (m - 2) / m, 2) / (m - 1);
  self->squares += squares * (m - 2) / m;
  self->n += m - 2;
}

/* Within each series, in stretches of up to @most rows that share their value of any @column. */
static Likeness
measure_likeness (const GfFit *fit, const GfSeries *series, const GfColumn *column, gsize most,
                  const double *residuals)
{
  const GfSample *sample = gf_fit_get_sample (fit);
  Likeness likeness = { 0 };

  for (guint s = 0; s < series->n_series; s++)
    for (gsize first = series->starts[s], end = first; first < series->starts[s + 1]; first = end)
      {
        double value =
            column != NULL
                ? gf_series_get_cell (column, gf_sample_get_row (sample, series->order[first]))
                : 0;

        for (end++; end < series->starts[s + 1] && end - first < most; end++)
          if (column != NULL
              && gf_series_get_cell (column, gf_sample_get_row (sample, series->order[end]))
                     != value)
            break;
        add_stretch (&likeness, series->order + first, end - first, residuals);
      }
  return likeness;
}

static double
get_p (const GfFit *fit, const Likeness *likeness)
{
  double variance =
      fmax (likeness->variance, gf_fit_has (fit, GF_TRAIT_NORMAL) ? 0 : likeness->product_squares);

  return variance > 0 ? gf_normal_tail (likeness->excess / sqrt (variance), GF_TAIL_UPPER) : 1;
}

/* A table may be sorted by something like the response, such as a total that it is a part of. Its
 * residuals then drift down the rows, but near ones are no more alike than that makes them. */
static gboolean
follows_rows (const GfFit *fit, const GfSeries *series)
{
  gsize n = series->n_rows;
  g_autofree double *pairs = g_new (double, 2 * n);

  for (gsize i = 0; i < n; i++)
    {
      pairs[i] = (double) i;
      pairs[n + i] = gf_response_get_value (gf_fit_get_response (fit), i);
    }
  return fabs (gsl_stats_correlation (pairs, 1, pairs + n, 1, n)) > STEADY;
}

static GfFinding *
new_finding (const GfTimeOrder *order, double correlation, double p)
{
  GfText size = gf_format_fixed (correlation, 2), clause = gf_format_p_clause (p);
  gboolean is_sure = order->kind == GF_ORDER_TIME
                     || correlation >= GF_CLEAR_SERIAL / (order->stretches->len > 0 ? 1 : 2);
  GfSeverity severity = is_sure ? GF_SEVERITY_PROBLEM : GF_SEVERITY_CAUTION;
  GfFinding *finding;

  if (order->time != NULL)
    {
      finding = gf_finding_new (
          "serial-correlation", severity,
          /* Translators: a column, a number, and a text like “p = 0.003”. */
          _ ("Along “%s”, each residual is like the one before it (correlation %s, %s). The model "
             "assumes that they are independent, which can make its p-values far too small."),
          gf_column_get_name (order->time), size.text, clause.text);
      gf_finding_add_column (finding, gf_column_get_name (order->time));
    }
  else
    finding = gf_finding_new (
        "serial-correlation", severity,
        /* Translators: a number, and a text like “p = 0.003”. */
        _ ("Down the rows, each residual is like the one before it (correlation %s, %s). If the "
           "rows are in order of time or place, they are not independent, which can make the "
           "p-values far too small."),
        size.text, clause.text);
  finding->plot = "series";
  return finding;
}

static void
accuse (GfCheckRun *run, GfFlaw *flaw, const GfTimeOrder *order, double correlation)
{
  GfSpec *spec = gf_spec_copy (run->subject->spec);

  flaw->finding = new_finding (order, correlation, flaw->p);
  flaw->slight = correlation < GF_SLIGHT_SERIAL ? HUGE_VAL : -HUGE_VAL;
  flaw->inflation = (1 + correlation) / (1 - correlation);
  gf_spec_set_serial (spec, order->time != NULL ? gf_column_get_name (order->time) : NULL,
                      order->by != NULL ? gf_column_get_name (order->by) : NULL);
  gf_flaw_try (flaw, run, GF_REMEDY_DIRECT, spec, _ ("Try Allowing for Serial Correlation"));
  if (!gf_fit_has (run->subject->whole, GF_TRAIT_NORMAL))
    gf_flaw_add_sentence (flaw, _ ("A trend or a season may be missing from the predictors. Serial "
                                   "correlation itself can be fitted only with the Gaussian "
                                   "family."));
  gf_flaw_file (flaw, run);
}

/* What one correlation leaves over. No remedy of ours follows it. */
static void
examine_rest (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  const GfTestResult *test = gf_fit_test_run (&gf_fit_test_ljung_box, subject->complete,
                                              subject->options, subject->progress, &subject->error);
  GfFlaw flaw = { 0 };

  if (test == NULL || !(test->p <= run->alpha))
    return;
  flaw.p = test->p;
  flaw.slight = gf_test_result_is_slight (test) ? HUGE_VAL : -HUGE_VAL;
  flaw.finding = gf_finding_new (
      "serial-correlation", GF_SEVERITY_CAUTION,
      /* Translators: %s is like “p = 0.003”. */
      _ ("The fitted correlation leaves a pattern in time (%s). If it is a season or a cycle, add "
         "the month, the weekday or the like as a category."),
      gf_format_p_clause (test->p).text);
  flaw.finding->plot = "lags";
  gf_flaw_file (&flaw, run);
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  const GfFit *fit = subject->whole;
  const GfTimeOrder *order = gf_fit_get_time_order (fit, subject->progress, &subject->error);
  const double *residuals =
      order != NULL ? gf_fit_get_rows (fit, GF_ROWS_PEARSON, subject->progress, &subject->error)
                    : NULL;
  GfFlaw flaw = { .df = 1 };
  Likeness likeness;
  double correlation;

  if (residuals != NULL && subject->spec->serial)
    examine_rest (run);
  if (residuals == NULL || subject->spec->serial)
    return;
  likeness = measure_likeness (fit, order->series, NULL, G_MAXSIZE, residuals);
  correlation = fmin (likeness.excess / likeness.squares, 0.99);
  flaw.p = get_p (fit, &likeness);
  flaw.gain = -likeness.n * log1p (-correlation * correlation) - GF_PARAMETER_COST;
  if (gf_fit_has (fit, GF_TRAIT_NORMAL | GF_TRAIT_INDEPENDENT) && order->series->n_series == 1)
    {
      const GfTestResult *test = gf_fit_test_run (&gf_fit_test_durbin_watson, fit, NULL,
                                                  subject->progress, &subject->error);

      flaw.p = test != NULL ? test->p : 1;
    }
  for (guint c = 0; c < order->stretches->len && flaw.p <= run->alpha; c++)
    {
      likeness =
          measure_likeness (fit, order->series, order->stretches->pdata[c], G_MAXSIZE, residuals);
      flaw.p = fmax (flaw.p, get_p (fit, &likeness));
    }
  if (flaw.p <= run->alpha && order->kind == GF_ORDER_FILE && follows_rows (fit, order->series))
    {
      likeness = measure_likeness (fit, order->series, NULL, NEIGHBOURHOOD, residuals);
      flaw.p =
          fmax (flaw.p,
                likeness.excess / likeness.squares > correlation / 2 ? get_p (fit, &likeness) : 1);
    }
  if (flaw.p <= run->alpha && correlation > 0)
    accuse (run, &flaw, order, correlation);
}

/* Many series that the model knows nothing of are a matter for the check of clustering. */
static gboolean
applies (const GfFit *fit)
{
  const GfTimeOrder *order;
  g_auto (GStrv) used = NULL;

  if (gf_fit_get_spec (fit)->serial)
    return TRUE;
  if (!gf_fit_test_applies (&gf_fit_test_durbin_watson, fit)
      || (order = gf_fit_get_time_order (fit, NULL, NULL)) == NULL
      || (order->kind != GF_ORDER_TIME
          && (order->kind != GF_ORDER_FILE || order->series->longest < GF_FEWEST_IN_FILE_ORDER)))
    return FALSE;
  used = gf_spec_list_columns (gf_fit_get_spec (fit));

  /* Along its own predictor, a wrong curve looks just the same, and is far likelier. */
  if (gf_fit_has (fit, GF_TRAIT_CURVE)
      && (order->time == NULL
          || g_strv_contains ((const char *const *) used, gf_column_get_name (order->time))))
    return FALSE;
  return order->series->longest >= 3
         && (order->by == NULL || order->series->n_series < GF_FEWEST_GROUPS
             || g_strv_contains ((const char *const *) used, gf_column_get_name (order->by)));
}

const GfCheck gf_check_serial = {
  .title = N_ ("serial correlation"),
  .share = 1,
  .reads_all = TRUE,
  .of_dependence = TRUE,
  .applies = applies,
  .examine = examine,
};
