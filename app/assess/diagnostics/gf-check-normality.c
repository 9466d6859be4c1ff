/* Are the errors of a Gaussian model normal? No remedy tests just this, so its gain is that of a
 * freer distribution fitted to the residuals. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-residuals.h"
#include "assess/fit/gf-fit-test.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "model/fit/gf-distribution.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_VALUES 2000
#define FEW_VALUES 5

/* In fewer rows, long tails cannot be told from a mistake or two. */
#define FEWEST_FOR_TAILS 50

typedef enum
{
  SKEWED_HIGH,
  SKEWED_LOW,
  LONG_TAILED,
  FLAT,
} Shape;

static const char *const shape_sentences[] = {
  [SKEWED_HIGH] = N_ ("They are skewed, with a long tail of high values."),
  [SKEWED_LOW] = N_ ("They are skewed, with a long tail of low values."),
  [LONG_TAILED] = N_ ("Far-out values are more common than they should be."),
  [FLAT] = N_ ("They are flatter than a bell, or fall into clumps."),
};

/* Evenly spaced quantiles of the residuals, scaled to a mean of 0 and a variance of 1. */
static double *
dup_quantiles (GfCheckedFit *subject, gsize count)
{
  GBytes *bytes = gf_fit_get_residuals (subject->fit, &gf_residual_quantile, subject->options,
                                        subject->progress, &subject->error);
  const double *residuals = bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;
  g_autofree guint32 *order = NULL;
  double passed = 0, mean = 0, squares = 0;
  double *values;

  if (residuals != NULL)
    order = gf_sort_order (residuals, subject->n_rows, subject->progress, &subject->error);
  if (order == NULL)
    return NULL;

  values = g_new (double, count);
  for (gsize k = 0, i = 0; k < count; k++)
    {
      while (passed + gf_checked_fit_get_freq (subject, order[i])
             < (k + 0.5) / count * subject->summary->n)
        passed += gf_checked_fit_get_freq (subject, order[i++]);
      values[k] = residuals[order[i]];
      mean += values[k] / count;
    }
  for (gsize k = 0; k < count; k++)
    squares += (values[k] - mean) * (values[k] - mean) / count;
  for (gsize k = 0; k < count; k++)
    values[k] = (values[k] - mean) / sqrt (squares);
  return values;
}

/* The mean log-density under exp (-|x - mode| ^ power), with the best scale on each side. */
static double
fit_two_sides (const double *values, gsize n, double mode, double power)
{
  double sums[2] = { 0 };
  double total;

  for (gsize i = 0; i < n; i++)
    sums[values[i] > mode] += pow (fabs (values[i] - mode), power);
  total = pow (pow (sums[0], 1 / (power + 1)) + pow (sums[1], 1 / (power + 1)), power + 1);
  return -(log (power * total / n) + 1) / power - log (tgamma (1 + 1 / power));
}

/* The same under Student's t, whose scale a few EM steps find. */
static double
fit_long_tails (const double *values, gsize n, double nu)
{
  double centre = gf_sorted_quantile (values, n, 0.5);
  double variance = 0.5, total = 0;

  for (guint step = 0; step < 12; step++)
    {
      double sum = 0, weights = 0;

      for (gsize i = 0; i < n; i++)
        {
          double square = (values[i] - centre) * (values[i] - centre);
          double weight = 1 / (nu + square / variance);

          sum += weight * square;
          weights += weight;
        }
      variance = MAX (sum / weights, 1e-3);
    }
  for (gsize i = 0; i < n; i++)
    total += gf_t_log_density ((values[i] - centre) / sqrt (variance), nu);
  return total / n - log (variance) / 2;
}

/* Twice the rise in mean log-density over the normal. */
static double
measure_departure (const double *values, gsize n)
{
  static const double modes[] = { 0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98 };
  static const double powers[] = { 0.7, 1, 1.4, 2, 5 };
  double best = MAX (fit_long_tails (values, n, 3), fit_long_tails (values, n, 6));

  for (guint m = 0; m < G_N_ELEMENTS (modes); m++)
    for (guint k = 0; k < G_N_ELEMENTS (powers); k++)
      best = MAX (best,
                  fit_two_sides (values, n, gf_sorted_quantile (values, n, modes[m]), powers[k]));
  return 2 * best + log (2 * G_PI * G_E);
}

static Shape
find_shape (const double *values, gsize n)
{
  double skewness = 0, kurtosis = 0;
  double low = gf_sorted_quantile (values, n, 0.05);
  double high = gf_sorted_quantile (values, n, 0.95);
  double lean = (low + high - 2 * gf_sorted_quantile (values, n, 0.5)) / (high - low);

  for (gsize i = 0; i < n; i++)
    {
      skewness += pow (values[i], 3) / n;
      kurtosis += pow (values[i], 4) / n;
    }

  /* One far value can make the moments lean; the quantiles must agree. */
  if (skewness > 0.2 && lean > 0.08)
    return SKEWED_HIGH;
  if (skewness < -0.2 && lean < -0.08)
    return SKEWED_LOW;
  return kurtosis > 3 ? LONG_TAILED : FLAT;
}

const char *
gf_checked_fit_describe_shape (GfCheckedFit *self)
{
  gsize count = (gsize) MIN (self->summary->n, MOST_VALUES);
  g_autofree double *values = dup_quantiles (self, count);

  return values != NULL ? _ (shape_sentences[find_shape (values, count)]) : NULL;
}

/* It is the last resort: bends, an uneven spread and groups all make tails look long. */
static void
try_long_tails (GfFlaw *flaw, GfCheckRun *run)
{
  const GfCheckedFit *subject = run->subject;

  if (subject->summary->n < FEWEST_FOR_TAILS || !gf_fit_has (subject->fit, GF_TRAIT_INDEPENDENT)
      || gf_flaw_is_slight (flaw))
    return;
  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    if ((*family)->without_shape == subject->spec->family)
      gf_flaw_try_family (flaw, run, GF_REMEDY_OTHER, *family);
}

/* The response's distinct values, counted up to one more than a few. */
static guint
count_values (const GfCheckedFit *subject)
{
  double seen[FEW_VALUES + 1];
  guint n = 0;

  for (gsize i = 0; i < subject->n_rows && n <= FEW_VALUES; i++)
    {
      guint k = 0;

      while (k < n && seen[k] != gf_response_get_value (subject->response, i))
        k++;
      if (k == n)
        seen[n++] = gf_response_get_value (subject->response, i);
    }
  return n;
}

/* Dependence moves this test so little that a second look need not simulate. */
static const GfTestResult *
run_test (GfCheckedFit *subject, GfTestResult *room)
{
  const GfFitTest *test = &gf_fit_test_normality;

  if ((subject->thorough && subject->whole == subject->complete)
      || gf_fit_has (subject->fit, GF_TRAIT_INDEPENDENT))
    return gf_fit_test_run (test, subject->fit, subject->options, subject->progress,
                            &subject->error);
  return test->run (subject->fit, subject->options, room, subject->progress, &subject->error)
             ? room
             : NULL;
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  const GfTestResult *test = run_test (subject, &(GfTestResult){ 0 });
  double n = subject->summary->n;
  gsize count = (gsize) MIN (n, MOST_VALUES);
  GfFlaw flaw = { .slight = GF_SLIGHT_IN_SHAPE * n };
  g_autofree double *values = NULL;

  if (test == NULL || !(test->p <= run->alpha) || (values = dup_quantiles (subject, count)) == NULL)
    return;

  flaw.p = test->p;
  flaw.gain = MAX (n * measure_departure (values, count) - 2 * GF_PARAMETER_COST, 0);
  if (n < GF_NEVER_SLIGHT_IN_SHAPE)
    flaw.slight = 0;
  flaw.finding =
      gf_finding_new ("non-normal", GF_SEVERITY_PROBLEM,
                      gf_fit_is_distribution (subject->fit)
                          /* Translators: %s is like “p = 0.003”. */
                          ? _ ("The values do not follow a normal distribution (%s).")
                          /* Translators: %s is like “p = 0.003”. */
                          : _ ("The residuals do not follow a normal distribution (%s)."),
                      gf_format_p_clause (test->p).text);
  flaw.finding->plot = "qq";
  if (count_values (subject) <= FEW_VALUES)
    gf_flaw_add_sentence (&flaw,
                          _ ("The response has only a few different values. If they are codes for "
                             "categories, choose the Binomial, Ordinal or Multinomial family."));
  else
    gf_flaw_add_sentence (
        &flaw, "%s %s", _ (shape_sentences[find_shape (values, count)]),
        _ ("This matters most for prediction intervals, and for p-values in small samples."));
  if (find_shape (values, count) == LONG_TAILED)
    try_long_tails (&flaw, run);
  gf_flaw_file (&flaw, run);
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_test_applies (&gf_fit_test_normality, fit);
}

static gboolean
is_blocked (const GfFit *fit)
{
  return gf_fit_get_normality_obstacle (fit) != NULL;
}

const GfCheck gf_check_normality = {
  .title = N_ ("non-normal errors"),
  .share = 1.5,
  .by_scale = TRUE,
  .by_family = TRUE,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .applies = applies,
  .is_blocked = is_blocked,
  .examine = examine,
};
