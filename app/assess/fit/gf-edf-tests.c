/* Anderson and Darling's and Kolmogorov and Smirnov's tests of one distribution. Their tables are
 * wrong once parameters are estimated or values rounded, so the p-values come from samples that are
 * drawn from the fit, rounded as the data were, and refitted (Stute and others 1993).
 *
 * By about a hundred values A² and √n D have reached their limits, so larger samples are not drawn.
 * Ties add to both in step with √n times the rounding, which is coarsened to keep that the same. */
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-rounding.h"
#include "model/fit/gf-distribution.h"
#include "model/fit/gf-refit.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define AMPLE_VALUES 128
#define MOST_VALUES 20000
#define COARSEST 0.06 /* The chance of one rounded value, up to which the rounding scales. */
#define LEAST_DF 3
#define TINY 1e-300
#define CHECK_EVERY 65536

/* The first round settles all but the p-values that are near enough to a decision to need more. */
#define SURELY_SMALL 1e-5
#define SURELY_LARGE 0.2

static const struct
{
  guint least_runs, most_runs;
  double values; /* Drawn in all. */
} rounds[] = { { 49, 199, 1e5 }, { 499, 1999, 999 * AMPLE_VALUES } };

typedef enum
{
  ANDERSON_DARLING,
  KOLMOGOROV_SMIRNOV,
  N_STATISTICS,
} Statistic;

typedef struct
{
  double of[N_STATISTICS];
  double gap; /* D, without what the size of the steps adds. */
} Distances;

/* A value of the distribution function, with the logs of it and of its complement. */
typedef struct
{
  double u, log_u, log_rest;
} Place;

static Place
make_place (double u, double rest)
{
  return (Place){ u, log (fmax (u, TINY)), log (fmax (rest, TINY)) };
}

/* The integral of (c - u)² / (u (1 - u)) between two places. */
static double
integrate (double c, const Place *from, const Place *to)
{
  return c * c * (to->log_u - from->log_u) - (1 - c) * (1 - c) * (to->log_rest - from->log_rest)
         - (to->u - from->u);
}

static gboolean
measure (const GfFit *fit, const GfSorted *sorted, Distances *out, GfProgress *progress,
         GError **error)
{
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  gboolean has_atoms = gf_fit_has (fit, GF_TRAIT_ATOMS);
  GfOutcome outcome = gf_fit_get_outcome (fit, 0);
  double n = gf_fit_get_summary (fit)->n, passed = 0, before = 0, sum = 0;
  Place last = make_place (0, 1), end = make_place (1, 0);

  *out = (Distances){ 0 };
  for (gsize i = 0; i < sorted->n; i++)
    {
      double y = sorted->values[i], u, rest, mass = 0, after;
      Place foot;

      if (i % CHECK_EVERY == CHECK_EVERY - 1 && !gf_progress_check (progress, error))
        return FALSE;
      passed += gf_sorted_get_count (sorted, i);
      if (i + 1 < sorted->n && sorted->values[i + 1] == y)
        continue;
      after = i + 1 < sorted->n ? passed / n : 1;
      u = has_atoms ? gf_family_get_chance_beyond (family, &(GfObservation){ y, y, y }, &outcome,
                                                   GF_TAIL_LOWER, &mass)
                    : family->tail (y, &outcome, GF_TAIL_LOWER);
      rest = u + mass < 0.999 ? 1 - u - mass : family->tail (y, &outcome, GF_TAIL_UPPER);
      foot = make_place (u, rest + mass);
      sum += integrate (before, &last, &foot);
      last = mass > 0 ? make_place (u + mass, rest) : foot;
      out->of[KOLMOGOROV_SMIRNOV] =
          fmax (out->of[KOLMOGOROV_SMIRNOV], fmax (fabs (u - before), fabs (u + mass - after)));
      out->gap = fmax (out->gap, fabs (u + mass / 2 - (before + after) / 2));
      before = after;
    }
  out->of[ANDERSON_DARLING] = n * (sum + integrate (1, &last, &end));
  return TRUE;
}

/* The model fitted to @wanted of its values: at random, or else evenly from least to greatest. */
static GfFit *
fit_part (const GfFit *fit, gsize wanted, gboolean at_random, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  g_autofree guint32 *order = gf_sort_order (response->y, response->n_rows, progress, error);
  g_autofree guint32 *copies = g_new0 (guint32, response->n_rows);
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) ranks = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GfSpec) spec = gf_spec_copy (gf_fit_get_spec (fit));
  g_autoptr (GfSample) sample = NULL;
  double passed = 0;

  if (order == NULL)
    return NULL;
  for (gsize k = 0; k < wanted; k++)
    g_array_append_vals (
        ranks,
        &(double){ response->n
                   * (at_random ? gf_random_at (0, k) : ((double) k + 0.5) / (double) wanted) },
        1);
  gf_sort_by_member (ranks, 0, FALSE);
  for (gsize k = 0, i = 0; k < wanted; k++)
    {
      for (; passed <= g_array_index (ranks, double, k) && i < response->n_rows; i++)
        passed += gf_response_get_freq (response, order[i]);
      copies[order[i - 1]]++;
    }
  for (guint32 i = 0; i < response->n_rows; i++)
    for (guint32 copy = 0; copy < copies[i]; copy++)
      g_array_append_val (positions, i);
  gf_spec_set_freq (spec, NULL);
  sample = gf_sample_new_subset (gf_fit_get_sample (fit), (guint32 *) positions->data, wanted);
  return gf_fit_new (spec, sample, progress, error);
}

/* What is tested, and what the samples are like. */
typedef struct
{
  Distances observed;
  double n;
  GfFit *model; /* With as many rows as a sample; NULL if it could not be fitted. */
  GfOutcome outcome;
  GfRounding rounding;
  const char *remark;
} Plan;

static void
free_plan (Plan *self)
{
  g_clear_pointer (&self->model, gf_fit_unref);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Plan, free_plan)

static double
choose_size (const Plan *self, const GfFamily *family, const GfSorted *sorted)
{
  gsize n_read = MIN (sorted->n, AMPLE_VALUES);
  double coarsest = 0;

  for (gsize k = 0; k < n_read && !gf_rounding_is_none (&self->rounding); k++)
    {
      double y = sorted->values[k * sorted->n / n_read];

      if (!self->rounding.has_atoms || (y != 0 && y != 1))
        coarsest =
            fmax (coarsest, gf_rounding_get_chance (&self->rounding, family, &self->outcome, y));
    }
  return fmin (self->n, fmax (AMPLE_VALUES, ceil (self->n * pow (coarsest / COARSEST, 2))));
}

static gpointer
make_plan (gpointer fit, GfProgress *progress, GError **error)
{
  const GfSorted *sorted = gf_fit_get_sorted_response (fit, progress, error);
  g_autoptr (Plan) self = g_new0 (Plan, 1);
  const GfFit *tested = fit;
  double size;

  if (sorted == NULL)
    return NULL;
  self->n = gf_fit_get_summary (fit)->n;
  self->outcome = gf_fit_get_outcome (fit, 0);
  self->rounding = gf_rounding_find (fit, sorted);
  self->remark = gf_rounding_is_none (&self->rounding)
                     ? NULL
                     : _ ("Some values are tied, so the simulated ones are rounded as they are.");
  size = choose_size (self, gf_fit_get_spec (fit)->family, sorted);
  self->model =
      fit_part (fit, (gsize) fmin (size, MOST_VALUES), size > MOST_VALUES, progress, NULL);
  if (size > MOST_VALUES && self->model != NULL)
    {
      tested = self->model;
      size = self->n = MOST_VALUES;
      self->remark = _ ("The values are many and coarsely rounded, so the test reads a seeded "
                        "random sample of 20,000.");
    }
  self->rounding.coarsening = sqrt (self->n / size);
  return gf_progress_check (progress, error)
                 && (sorted = gf_fit_get_sorted_response (tested, progress, error)) != NULL
                 && measure (tested, sorted, &self->observed, progress, error)
             ? g_steal_pointer (&self)
             : NULL;
}

/* Of the samples that could be refitted. */
typedef struct
{
  gsize n;
  double *of[N_STATISTICS];
  GfTestResult results[N_STATISTICS];
} Draws;

typedef struct
{
  const Plan *plan;
  guint round;
  guint64 seed;
  Draws *draws;
} Simulation;

static void
free_draws (Draws *self)
{
  for (Statistic k = 0; k < N_STATISTICS; k++)
    g_free (self->of[k]);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Draws, free_draws)

static void
draw_sample (gsl_rng *rng, double *y, gpointer data)
{
  const Plan *plan = ((const Simulation *) data)->plan;
  const GfFamily *family = gf_fit_get_spec (plan->model)->family;
  gsize n = gf_fit_get_response (plan->model)->n_rows;

  for (gsize i = 0; i < n; i++)
    y[i] = family->draw (rng, &plan->outcome);
  for (gsize i = 0; i < n && !gf_rounding_is_none (&plan->rounding); i++)
    y[i] = gf_rounding_apply (&plan->rounding, y[i]);
}

static gboolean
measure_sample (guint run, const GfFit *refit, const GError *refusal, gpointer data,
                GfProgress *progress, GError **error)
{
  const Simulation *self = data;
  Distances distances = { { NAN, NAN } };
  const GfSorted *sorted;

  if (refit != NULL && gf_fit_get_test_obstacle (refit) == NULL)
    {
      double root = sqrt (gf_fit_get_summary (refit)->n), own = sqrt (self->plan->n);

      if (!(sorted = gf_fit_get_sorted_response (refit, progress, error))
          || !measure (refit, sorted, &distances, progress, error))
        return FALSE;

      /* √n D + 1 / (6 √n) has the same distribution at any n (Bolshev 1963). */
      distances.of[KOLMOGOROV_SMIRNOV] =
          (root * distances.of[KOLMOGOROV_SMIRNOV] + 1 / (6 * root) - 1 / (6 * own)) / own;
    }
  for (Statistic k = 0; k < N_STATISTICS; k++)
    self->draws->of[k][run] = distances.of[k];
  return TRUE;
}

/* Beyond every draw, a curve with their moments says how far. */
static GfTestResult
refer (double statistic, double *draws, gsize n)
{
  GfTestResult counted = gf_test_result_simulated (statistic, draws, n), matched;
  double mean = gsl_stats_mean (draws, 1, n), sd = gsl_stats_sd_m (draws, 1, n, mean);

  if (statistic <= draws[n - 1] || !(sd > 0))
    return counted;
  matched = gf_test_result_moments (statistic, mean, sd * sd,
                                    gsl_stats_skew_m_sd (draws, 1, n, mean, sd) * pow (sd, 3));
  return matched.p < counted.p ? matched : counted;
}

static gpointer
simulate (gpointer data, GfProgress *progress, GError **error)
{
  Simulation *self = data;
  double size = gf_fit_get_summary (self->plan->model)->n;
  GfResampling resampling = {
    .n_runs = (guint) CLAMP (rounds[self->round].values / size, rounds[self->round].least_runs,
                             rounds[self->round].most_runs),
    .seed = self->seed,
    .draw = draw_sample,
    .measure = measure_sample,
    .data = self,
  };
  g_autoptr (Draws) draws = self->draws = g_new0 (Draws, 1);

  for (Statistic k = 0; k < N_STATISTICS; k++)
    draws->of[k] = g_new (double, resampling.n_runs);
  if (!gf_fit_resample (self->plan->model, &resampling, progress, error))
    return NULL;
  for (guint run = 0; run < resampling.n_runs; run++)
    {
      for (Statistic k = 0; k < N_STATISTICS; k++)
        draws->of[k][draws->n] = draws->of[k][run];
      draws->n += isfinite (draws->of[ANDERSON_DARLING][run]) != 0;
    }
  for (Statistic k = 0; k < N_STATISTICS; k++)
    draws->results[k] = 2 * draws->n > resampling.n_runs
                            ? refer (self->plan->observed.of[k], draws->of[k], draws->n)
                            : gf_test_result_withheld (NULL);
  return g_steal_pointer (&draws);
}

static gboolean
run_test (const GfFit *fit, Statistic statistic, const GfOptions *options, GfTestResult *result,
          GfProgress *progress, GError **error)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  Simulation simulation = { .seed = (guint64) gf_options_get_number (options, &gf_param_seed) };
  const Plan *plan;

  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason == NULL && summary->n < summary->n_parameters + LEAST_DF)
    result->reason = _ ("There are too few rows for this test.");
  if (result->reason != NULL)
    return TRUE;
  if (!(simulation.plan = plan =
            gf_memo_get (gf_fit_get_memo (fit), "edf", make_plan, (gpointer) fit,
                         (GDestroyNotify) free_plan, progress, error)))
    return FALSE;

  for (; simulation.round < G_N_ELEMENTS (rounds) && plan->model != NULL; simulation.round++)
    {
      g_autofree char *key =
          g_strdup_printf ("edf/%u/%" G_GUINT64_FORMAT, simulation.round, simulation.seed);
      const Draws *draws = gf_memo_get (gf_fit_get_memo (fit), key, simulate, &simulation,
                                        (GDestroyNotify) free_draws, progress, error);

      if (draws == NULL)
        return FALSE;
      *result = draws->results[statistic];
      if (!(result->p > SURELY_SMALL && result->p < SURELY_LARGE))
        break;
    }
  result->statistic = plan->observed.of[statistic];
  result->symbol = statistic == ANDERSON_DARLING ? "A²" : "D";
  result->misfit = plan->observed.gap;
  result->misfit_kind = GF_MISFIT_SHAPE;
  result->reason = plan->remark;
  if (isnan (result->p))
    gf_test_result_withhold (result, _ ("Too many of the simulated samples could not be fitted."));
  return TRUE;
}

static gboolean
run_anderson_darling (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                      GfProgress *progress, GError **error)
{
  return run_test (fit, ANDERSON_DARLING, options, result, progress, error);
}

static gboolean
run_kolmogorov_smirnov (const GfFit *fit, const GfOptions *options, GfTestResult *result,
                        GfProgress *progress, GError **error)
{
  return run_test (fit, KOLMOGOROV_SMIRNOV, options, result, progress, error);
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_is_distribution (fit) && !gf_fit_has (fit, GF_TRAIT_DISCRETE);
}

const GfFitTest gf_fit_test_anderson_darling = {
  .id = "anderson_darling",
  .title = N_ ("Anderson–Darling test"),
  .p_label = N_ ("Anderson–Darling p"),
  .question = N_ ("Do the values follow this distribution, out to its tails?"),
  .explanation =
      N_ ("Adds up the squared gaps between the observed and the fitted cumulative "
          "shares, with most weight on the tails. The p-value comes from samples that "
          "are simulated and refitted, so it allows for the estimated parameters and for "
          "rounding. A small p means that the distribution does not fit."),
  .param = &gf_param_seed,
  .needs = GF_TRAIT_NUMBERS,
  .applies = applies,
  .run = run_anderson_darling,
};

const GfFitTest gf_fit_test_kolmogorov_smirnov = {
  .id = "kolmogorov_smirnov",
  .title = N_ ("Kolmogorov–Smirnov test"),
  .p_label = N_ ("Kolmogorov–Smirnov p"),
  .question = N_ ("Is the widest gap in the cumulative plot more than chance would give?"),
  .explanation = N_ ("Takes the widest gap between the observed and the fitted cumulative shares. "
                     "The p-value is simulated, as in Lilliefors’s test; the textbook table would "
                     "give one that is far too large once parameters are estimated."),
  .param = &gf_param_seed,
  .needs = GF_TRAIT_NUMBERS,
  .applies = applies,
  .run = run_kolmogorov_smirnov,
};
