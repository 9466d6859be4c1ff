#include "assess/fit/gf-simulated-tests.h"

#include "assess/fit/gf-risks.h"
#include "base/gf-subsample.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-refit.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The first runs settle most tests. The rest are made only if a p-value is in doubt. */
#define FIRST_RUNS 39
#define MOST_RUNS 199
#define FEWEST_RUNS 19
#define IN_DOUBT 0.11
#define IN_DOUBT_FOR_PART 0.06

/* Work, as gf_fit_resample () counts it: what more runs may take; and the first ones, before they
 * are made on a part of the rows. */
#define BUDGET 1.5e6
#define FIRST_BUDGET 2e6
#define FEWEST_ROWS 600
#define ROWS_FOR_A_PARAMETER 20
#define FEWEST_GROUPS 10

#define TAIL_DF 12

typedef struct
{
  const GfFitTest *test;
  GfTestResult result;
  double draws[MOST_RUNS], scores[MOST_RUNS]; /* By run; NAN where there was none. */
  double kept[MOST_RUNS];
} Entry;

typedef struct
{
  const GfFit *fit;
  const GfOptions *options;
  GArray *entries;
  guint n_runs;
} Simulation;

static gboolean
is_on_squares (const GfTestResult *result)
{
  return result->method == GF_METHOD_CHI_SQUARE || result->method == GF_METHOD_F;
}

/* The statistic on a scale where it is roughly normal, and rises with the misfit. */
static double
get_score (const GfTestResult *result)
{
  if (result->method == GF_METHOD_NONE)
    return NAN;
  if (is_on_squares (result))
    return cbrt (result->statistic);
  return gf_normal_quantile (CLAMP (result->p, 1e-300, 1 - 1e-15), GF_TAIL_UPPER);
}

static gboolean
measure_run (guint run, const GfFit *refit, const GError *refusal, gpointer data,
             GfProgress *progress, GError **error)
{
  const Simulation *self = data;

  for (guint k = 0; k < self->entries->len; k++)
    {
      Entry *entry = &g_array_index (self->entries, Entry, k);
      GfTestResult result = gf_test_result_withheld (NULL);

      if (refit != NULL && entry->result.method != GF_METHOD_NONE
          && !entry->test->run (refit, self->options, &result, progress, error))
        return FALSE;
      entry->draws[self->n_runs + run] = result.statistic;
      entry->scores[self->n_runs + run] = get_score (&result);
    }
  return TRUE;
}

/* Beyond all the draws, ranks cannot tell strong evidence from overwhelming, so p follows a curve
 * with their mean and spread and generous tails. Returns the number of draws. */
static gsize
rank_statistic (Entry *entry, guint n_runs, double *p)
{
  double observed = get_score (&entry->result), scores[MOST_RUNS], n_beyond = 0;
  gsize n = 0;

  for (guint run = 0; run < n_runs; run++)
    if (isfinite (entry->scores[run]))
      {
        n_beyond += entry->scores[run] >= observed;
        entry->kept[n] = entry->draws[run];
        scores[n++] = entry->scores[run];
      }
  *p = (n_beyond + 1) / ((double) n + 1);
  if (n_beyond == 0 && n >= FEWEST_RUNS)
    *p = fmin (*p,
               gf_t_tail ((observed - gsl_stats_mean (scores, 1, n)) / gsl_stats_sd (scores, 1, n),
                          TAIL_DF, GF_TAIL_UPPER));
  return n;
}

static void
conclude (Entry *entry, const Simulation *self, gboolean is_part)
{
  GfTestResult *result = &entry->result, plain = *result;
  double p, mean, n = gf_fit_get_summary (self->fit)->n;
  gsize n_draws = rank_statistic (entry, self->n_runs, &p);

  if (n_draws < FEWEST_RUNS)
    {
      gf_test_result_withhold (result, _ ("The rows are not independent, so this needs a "
                                          "simulation, and too few could be made."));
      return;
    }
  mean = gsl_stats_mean (entry->kept, 1, n_draws);
  *result =
      gf_test_result_simulated (plain.statistic, entry->kept, is_on_squares (&plain) ? n_draws : 0);
  result->p = p;
  result->symbol = gf_test_result_get_symbol (&plain);
  result->is_aside = plain.is_aside;
  result->misfit_kind = plain.misfit_kind;
  result->misfit = plain.misfit;
  if (is_on_squares (&plain) && !isnan (plain.misfit))
    gf_test_result_set_excess (result, plain.misfit_kind,
                               (plain.statistic - mean) * (isnan (plain.df2) ? 1 : plain.df),
                               plain.misfit_kind == GF_MISFIT_SPREAD ? mean : n);
  result->reason = is_part ? _ ("The test reads a seeded part of the rows, and its p-value comes "
                                "from studies simulated from the model.")
                           : NULL;
}

static gboolean
add_runs (Simulation *self, guint n_runs, double budget, GfProgress *progress, GError **error)
{
  guint64 seed = (guint64) gf_options_get_number (self->options, &gf_param_seed);
  GfResampling plan = {
    n_runs,      gf_random_mix (seed) + self->n_runs, budget, FEWEST_RUNS, .measure = measure_run,
    .data = self
  };

  if (!gf_fit_resample (self->fit, &plan, progress, error))
    return FALSE;
  self->n_runs += plan.n_runs;
  return TRUE;
}

/* Whole groups if that leaves enough of them; else the start of a series, or rows at random. */
static GfSample *
draw_part (const GfFit *fit, double share, guint64 seed)
{
  const GfRandomEffects *random = gf_fit_get_random_effects (fit, 0);
  gsize n_rows = gf_fit_get_response (fit)->n_rows, n = 0;
  const GfGroups *groups =
      random != NULL && share * random->groups.n_groups >= FEWEST_GROUPS ? &random->groups : NULL;
  gsize n_units = groups != NULL ? groups->n_groups : n_rows;
  GfSubsample part = gf_subsample_of (n_units, (gsize) ceil (share * (double) n_units), seed);
  g_autofree guint8 *is_taken = g_new0 (guint8, n_units);
  g_autofree guint32 *positions = g_new (guint32, n_rows);

  for (gsize k = 0; k < part.n; k++)
    is_taken[groups == NULL && gf_fit_get_spec (fit)->serial ? k : gf_subsample_get (&part, k)] = 1;
  for (gsize i = 0; i < n_rows; i++)
    if (is_taken[groups != NULL ? groups->of_row[i] : i])
      positions[n++] = i;
  return gf_sample_new_subset (gf_fit_get_sample (fit), positions, n);
}

/* NULL if the whole will do, or no part can stand for it. */
static GfFit *
fit_part (const GfFit *fit, const GfOptions *options, GfProgress *progress)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  double share =
      fmax (FIRST_BUDGET / (FIRST_RUNS * gf_fit_get_refit_cost (fit)),
            fmax (FEWEST_ROWS, ROWS_FOR_A_PARAMETER * summary->n_parameters) / summary->n);
  g_autoptr (GfSample) sample = NULL;
  g_autoptr (GfFit) part = NULL;

  if (share > 0.6)
    return NULL;
  sample = draw_part (fit, share, (guint64) gf_options_get_number (options, &gf_param_seed));
  part = gf_fit_new_trial (gf_fit_get_spec (fit), sample, progress, NULL);
  return part != NULL && gf_fit_get_test_obstacle (part) == NULL ? g_steal_pointer (&part) : NULL;
}

static gpointer
simulate (gpointer data, GfProgress *progress, GError **error)
{
  Simulation *self = data;
  const GfFit *whole = self->fit;
  g_autoptr (GfFit) part =
      gf_fit_get_test_obstacle (whole) == NULL ? fit_part (whole, self->options, progress) : NULL;
  g_autoptr (GArray) entries = self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  gboolean is_wanted = FALSE, is_in_doubt = FALSE;

  self->fit = part != NULL ? part : whole;
  for (const GfFitTest *const *test = gf_fit_test_list (); *test != NULL; test++)
    {
      Entry entry = { *test };

      if (!(*test)->simulates || !gf_fit_test_applies (*test, whole))
        continue;
      if (!(*test)->run (self->fit, self->options, &entry.result, progress, error))
        return NULL;
      is_wanted |= entry.result.method != GF_METHOD_NONE;
      g_array_append_val (entries, entry);
    }
  if (is_wanted && !add_runs (self, FIRST_RUNS, 20 * FIRST_BUDGET, progress, error))
    return NULL;
  for (guint k = 0; k < entries->len; k++)
    {
      double p;

      is_in_doubt |= rank_statistic (&g_array_index (entries, Entry, k), self->n_runs, &p) > 0
                     && p < (part != NULL ? IN_DOUBT_FOR_PART : IN_DOUBT) && p > 1e-4;
    }
  if (is_in_doubt && !add_runs (self, MOST_RUNS - self->n_runs, BUDGET, progress, error))
    return NULL;
  for (guint k = 0; k < entries->len; k++)
    if (g_array_index (entries, Entry, k).result.method != GF_METHOD_NONE)
      conclude (&g_array_index (entries, Entry, k), self, part != NULL);
  return gf_progress_check (progress, error) ? g_steal_pointer (&entries) : NULL;
}

const GfTestResult *
gf_fit_simulate_test (const GfFit *fit, const GfFitTest *test, const GfOptions *options,
                      GfProgress *progress, GError **error)
{
  g_autofree char *key =
      g_strjoin ("/", "simulated-tests", gf_options_get_text (options, &gf_param_seed),
                 gf_options_get_text (options, &gf_param_groups), NULL);
  const GArray *entries =
      gf_memo_get (gf_fit_get_memo (fit), key, simulate, &(Simulation){ fit, options },
                   (GDestroyNotify) g_array_unref, progress, error);

  for (guint k = 0; entries != NULL && k < entries->len; k++)
    if (g_array_index (entries, Entry, k).test == test)
      return &g_array_index (entries, Entry, k).result;
  g_return_val_if_fail (entries == NULL, NULL);
  return NULL;
}
