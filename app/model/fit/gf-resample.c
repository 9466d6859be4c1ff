/* The one place that simulates and refits. Each run has its own random numbers and its own budget,
 * so that the threads change nothing. */
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "model/fit/gf-fit-private.h"
#include "model/fit/gf-refit.h"
#include "model/spec/gf-spec-edit.h"

/* Above this, one refit keeps the cores busy, and several at once would only take more memory. */
#define MOST_ROWS_SIDE_BY_SIDE 30000

/* What a pass costs before it has visited a row, in rows. */
#define OVERHEAD 200

typedef struct
{
  const GfFit *fit;
  const GfResampling *plan;
  GfProgress *progress;
  GError *error; /* The first. */
} Job;

/* The same model with a row for each copy, since copies are drawn apart. */
static gpointer
fit_copies (gpointer data, GfProgress *progress, GError **error)
{
  const GfFit *self = data;
  g_autofree guint32 *positions = gf_memory_new (guint32, (gsize) self->summary.n, error);
  g_autoptr (GfSpec) spec = gf_spec_copy (self->spec);
  g_autoptr (GfSample) sample = NULL;
  gsize n = 0;

  if (positions == NULL)
    return NULL;
  for (gsize i = 0; i < self->response->n_rows; i++)
    for (gsize copy = 0; copy < (gsize) self->response->freq[i]; copy++)
      positions[n++] = i;
  gf_spec_set_freq (spec, NULL);
  sample = gf_sample_new_subset (self->sample, positions, n);
  return gf_fit_new (spec, sample, progress, error);
}

static gboolean
run_once (const Job *job, guint run, GError **error)
{
  const GfResampling *plan = job->plan;
  g_autofree double *values = gf_memory_new (double, job->fit->response->n_rows, error);
  g_autoptr (GfProgress) budget =
      gf_progress_new_budget (job->progress, GF_TRIAL_BUDGET + job->fit->passes);
  g_autoptr (gsl_rng) rng = gf_random_new (plan->seed, run);
  g_autoptr (GError) refusal = NULL;
  g_autoptr (GfFit) refit = NULL;

  if (values == NULL)
    return FALSE;
  if (plan->weigh != NULL)
    plan->weigh (run, values, plan->data);
  else if (plan->draw != NULL)
    plan->draw (rng, values, plan->data);
  else
    gf_fit_draw (job->fit, rng, values);
  refit = gf_fit_refit (job->fit, plan->weigh != NULL ? NULL : values,
                        plan->weigh != NULL ? values : NULL, budget, &refusal);
  if (refit != NULL || g_error_matches (refusal, GF_ERROR, GF_ERROR_MODEL))
    return plan->measure (run, refit, refusal, plan->data, job->progress, error);
  g_propagate_error (error, g_steal_pointer (&refusal));
  return FALSE;
}

static void
run_task (gsize run, guint worker, gpointer data)
{
  Job *job = data;
  GError *error = NULL;

  if (g_atomic_pointer_get (&job->error) == NULL && !run_once (job, run, &error)
      && !g_atomic_pointer_compare_and_exchange (&job->error, NULL, error))
    g_error_free (error);
}

static double
find_cost (const GfFit *self, double n_rows)
{
  return MAX (self->passes, 1) * (OVERHEAD + n_rows * (1 + pow (self->n / 16.0, 2)));
}

double
gf_fit_get_refit_cost (const GfFit *self)
{
  return find_cost (self, self->summary.n);
}

gboolean
gf_fit_resample (const GfFit *self, GfResampling *plan, GfProgress *progress, GError **error)
{
  gboolean copies = plan->weigh == NULL && self->response->freq != NULL;
  double n_rows = copies ? self->summary.n : (double) self->response->n_rows;
  double cost = find_cost (self, n_rows);
  Job job = { self, plan, progress };

  if (plan->budget > 0)
    plan->n_runs = plan->budget / cost < MAX (plan->least_runs, 1)
                       ? 0
                       : (guint) fmin (plan->budget / cost, plan->n_runs);
  if (copies && plan->n_runs > 0
      && !(job.fit = gf_memo_get (self->memo, "copies", fit_copies, (gpointer) self,
                                  (GDestroyNotify) gf_fit_unref, progress, error)))
    return FALSE;
  if (n_rows <= MOST_ROWS_SIDE_BY_SIDE)
    gf_parallel_for (plan->n_runs, run_task, &job, progress, NULL);
  for (guint run = 0; n_rows > MOST_ROWS_SIDE_BY_SIDE && run < plan->n_runs; run++)
    run_task (run, 0, &job);
  if (job.error == NULL)
    return gf_progress_check (progress, error);
  g_propagate_error (error, job.error);
  return FALSE;
}
