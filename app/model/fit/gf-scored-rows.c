#include "model/fit/gf-scored-rows.h"

#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-predict.h"
#include "model/response/gf-response-private.h"

#include <math.h>

#define ROWS_IN_TASK 256

/* The trapezoid rule over a group's effect: standard deviations each way, and when it has settled.
 */
#define REACH 8
#define MOST_NODES 8192
#define SETTLED 1e-5

typedef struct
{
  const GfFit *fit;
  const GfSample *sample;
  GfNewRows *rows;
  double *variances; /* Of the groups' effects, by table row; or NULL. */
  GfScoredRows *out;
} Job;

/* Returns the mean of row @i when its groups add @shift to the linear predictor. */
static double
predict (const Job *job, gsize i, double shift, double *log_density)
{
  const GfFamily *family = gf_fit_get_spec (job->fit)->family;
  const GfResponse *response = job->out->response;
  GfObservation observed = gf_response_get_observation (response, i);
  GfPrediction prediction =
      gf_new_rows_predict_one (job->rows, gf_sample_get_row (job->sample, i),
                               response->levels != NULL ? (guint) observed.y : 0, shift);

  prediction.outcome.size = gf_response_get_size (response, i);
  if (isnan (prediction.fitted) || !gf_family_has (family, GF_TRAIT_LIKELIHOOD))
    *log_density = NAN;
  else if (response->levels != NULL)
    *log_density = log (prediction.fitted);
  else if (isnan (*log_density =
                      gf_family_get_log_likelihood (family, &observed, &prediction.outcome)))
    *log_density = -HUGE_VAL;
  return prediction.fitted;
}

/* A row can pin its group's effect down to a narrow peak, which a fixed rule would miss. Halving
 * the step squares the error of the trapezoid rule on such a smooth curve. */
static double
average_over_groups (const Job *job, gsize i, double sd, double *log_density)
{
  double mass = 0, mean = 0, density = 0, before = NAN;

  for (int n = 16, stride = 1; n <= MOST_NODES; n *= 2, stride = 2)
    {
      for (int k = 1; k < n; k += stride)
        {
          double z = REACH * (2.0 * k / n - 1), weight = exp (-z * z / 2);

          mean += weight * predict (job, i, sd * z, log_density);
          density += weight * exp (*log_density);
          mass += weight;
        }
      if (n > 16 && !(fabs (density / mass - before) >= SETTLED * before))
        break;
      before = density / mass;
    }
  *log_density = log (density / mass);
  return mean / mass;
}

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Job *job = data;
  gsize end = MIN ((task + 1) * ROWS_IN_TASK, job->out->response->n_rows);

  for (gsize i = task * ROWS_IN_TASK; i < end; i++)
    job->out->means[i] = job->variances == NULL
                             ? predict (job, i, 0, &job->out->log_densities[i])
                             : average_over_groups (
                                 job, i, sqrt (job->variances[gf_sample_get_row (job->sample, i)]),
                                 &job->out->log_densities[i]);
}

GfScoredRows *
gf_scored_rows_new (const GfFit *fit, const GfSample *sample, GfProgress *progress, GError **error)
{
  const GfTable *table = gf_sample_get_table (sample);
  gsize n = gf_sample_get_n_rows (sample);
  g_autoptr (GfScoredRows) self = g_new0 (GfScoredRows, 1);
  g_autoptr (GfNewRows) rows = NULL;
  g_autofree double *variances = NULL;

  if (!(self->response = gf_response_new_like (gf_fit_get_response (fit), gf_fit_get_spec (fit),
                                               sample, progress, error))
      || !(rows = gf_new_rows_new (fit, table, progress, error))
      || !(self->means = gf_memory_new (double, 2 * n, error))
      || (gf_fit_get_random_effects (fit, 0) != NULL
          && !(variances = gf_fit_predict_group_variances (fit, table, progress, error))))
    return NULL;
  self->log_densities = self->means + n;
  return gf_parallel_for (n / ROWS_IN_TASK + 1, run_task,
                          &(Job){ fit, sample, rows, variances, self }, progress, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
gf_scored_rows_free (GfScoredRows *self)
{
  g_clear_pointer (&self->response, gf_response_unref);
  g_free (self->means);
  g_free (self);
}
