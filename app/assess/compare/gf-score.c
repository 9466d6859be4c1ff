#include "assess/compare/gf-score.h"

#include "assess/compare/gf-likeness.h"
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-refit.h"

#include <math.h>

#define TASK_ROWS 16384

struct _GfScorer
{
  const GfFit *fit;
  const GfSpec *spec;
  const GfSample *sample;
  const GfResponse *response;
  const double *original; /* The response's column, if a transform is to be undone. */
  gboolean has_own_units, is_binomial;
  gboolean keeps_forecasts;
};

/* One fold being scored. */
typedef struct
{
  const GfScorer *scorer;
  const GfFit *refit;
  const GfFit *fallback; /* NULL unless some row needs it. */
  const double *held;
  GfScore *sums; /* One for each task. */
} Fold;

GfScorer *
gf_scorer_new (const GfFit *fit, const GfSample *sample, const GfResponse *response)
{
  GfScorer *self = g_new0 (GfScorer, 1);
  const GfExpr *expr = gf_fit_get_spec (fit)->response->expr;
  const GfTable *table = gf_sample_get_table (sample);

  self->fit = fit;
  self->spec = gf_fit_get_spec (fit);
  self->sample = sample;
  self->response = response;
  self->keeps_forecasts = self->is_binomial = gf_fit_has_deciles (fit);
  self->has_own_units =
      gf_expr_get_column (expr) != NULL || !gf_fit_keeps_response (fit) || self->is_binomial;
  if (!self->has_own_units
      && !isnan (gf_expr_invert (expr, gf_response_get_value (self->response, 0))))
    {
      self->original =
          gf_column_get_numbers (gf_table_lookup (table, gf_expr_get_columns (expr)[0]));
      self->has_own_units = TRUE;
    }
  return self;
}

void
gf_scorer_free (GfScorer *self)
{
  g_free (self);
}

gboolean
gf_scorer_has_own_units (const GfScorer *self)
{
  return self->has_own_units;
}

void
gf_scorer_add_row (const GfScorer *self, gsize i, double copies, double mean, double log_density,
                   GfScore *score)
{
  double y = gf_response_get_value (self->response, i);
  double error = self->original == NULL ? y - mean
                                        : self->original[gf_sample_get_row (self->sample, i)]
                                              - gf_expr_invert (self->spec->response->expr, mean);
  GfForecast forecast = { mean, y, copies * gf_response_get_size (self->response, i) };

  score->n += copies;
  score->log_likelihood += copies * log_density;
  score->squares += self->response->lower != NULL || self->response->levels != NULL
                        ? (double) NAN
                        : copies * error * error;
  if (!self->is_binomial)
    return;
  score->trials += forecast.trials;
  score->trial_squares += forecast.trials * (error * error + y * (1 - y));
  if (self->keeps_forecasts && score->forecasts == NULL)
    score->forecasts = g_array_new (FALSE, FALSE, sizeof forecast);
  if (self->keeps_forecasts)
    g_array_append_val (score->forecasts, forecast);
}

/* A link such as the identity may predict a mean that the family does not allow, for which every
 * response is impossible. */
static double
get_log_density (const GfScorer *self, gsize i, const GfOutcome *outcome)
{
  GfObservation observed = gf_response_get_observation (self->response, i);
  double value;

  if (!gf_family_has (self->spec->family, GF_TRAIT_LIKELIHOOD))
    return NAN;
  value = gf_family_get_log_likelihood (self->spec->family, &observed, outcome);
  return isnan (value) ? -HUGE_VAL : value;
}

void
gf_scorer_add_outcome (const GfScorer *self, gsize i, double copies, const GfOutcome *outcome,
                       GfScore *score)
{
  gf_scorer_add_row (self, i, copies, gf_family_get_mean (self->spec->family, outcome),
                     get_log_density (self, i, outcome), score);
}

static double
get_copies (const Fold *fold, gsize i)
{
  return fold->held != NULL ? fold->held[i] : 1;
}

static const GfFit *
get_predictor (const Fold *fold, gsize i)
{
  return fold->fallback != NULL && gf_fit_is_row_unidentified (fold->refit, i) ? fold->fallback
                                                                               : fold->refit;
}

static void
score_rows (gsize task, guint worker, gpointer data)
{
  const Fold *fold = data;
  gsize end = MIN ((task + 1) * TASK_ROWS, fold->scorer->response->n_rows);
  GfScore sum = { 0 };

  for (gsize i = task * TASK_ROWS; i < end; i++)
    if (get_copies (fold, i) > 0)
      {
        GfOutcome outcome = gf_fit_get_outcome (get_predictor (fold, i), i);

        gf_scorer_add_outcome (fold->scorer, i, get_copies (fold, i), &outcome, &sum);
      }
  fold->sums[task] = sum;
}

/* Dependent rows are scored a group at a time, so a group with a row that the refit knows nothing
 * about goes to the fallback whole. */
static gboolean
score_groups (const Fold *fold, GfProgress *progress, GError **error)
{
  const GfGroups *groups = gf_fit_get_clusters (fold->refit);
  gsize n = fold->scorer->response->n_rows;
  g_autofree guint8 *unknown = g_new0 (guint8, groups->n_groups);
  g_autofree double *copies = gf_memory_new (double, 2 * n, error);

  if (copies == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    unknown[groups->of_row[i]] |=
        get_copies (fold, i) > 0 && get_predictor (fold, i) != fold->refit;
  for (int side = 0; side <= (fold->fallback != NULL); side++)
    {
      double log_likelihood, *means = copies + n;

      for (gsize i = 0; i < n; i++)
        copies[i] = unknown[groups->of_row[i]] == side ? get_copies (fold, i) : 0;
      if (!gf_fit_score_unseen (side ? fold->fallback : fold->refit, copies, &log_likelihood, means,
                                progress, error))
        return FALSE;
      fold->sums->log_likelihood += log_likelihood;
      for (gsize i = 0; i < n; i++)
        if (copies[i] > 0)
          gf_scorer_add_row (fold->scorer, i, copies[i], means[i], 0, fold->sums);
    }
  return TRUE;
}

void
gf_score_take (GfScore *self, GfScore *more)
{
  self->n += more->n;
  self->squares += more->squares;
  self->log_likelihood += more->log_likelihood;
  self->n_unseen += more->n_unseen;
  self->trials += more->trials;
  self->trial_squares += more->trial_squares;
  if (self->forecasts == NULL)
    self->forecasts = g_steal_pointer (&more->forecasts);
  else if (more->forecasts != NULL)
    g_array_append_vals (self->forecasts, more->forecasts->data, more->forecasts->len);
  gf_score_clear (more);
}

void
gf_score_clear (GfScore *self)
{
  g_clear_pointer (&self->forecasts, g_array_unref);
  *self = (GfScore){ 0 };
}

gboolean
gf_scorer_add_fold (const GfScorer *self, const GfFit *refit, const double *held, GfScore *score,
                    GfProgress *progress, GError **error)
{
  gsize n_tasks = self->response->n_rows / TASK_ROWS + 1;
  g_autofree GfScore *sums = g_new0 (GfScore, n_tasks);
  Fold fold = { self, refit, NULL, held, sums };
  gboolean done;

  for (gsize i = 0; i < self->response->n_rows && refit != self->fit; i++)
    if (get_copies (&fold, i) > 0 && gf_fit_is_row_unidentified (refit, i))
      score->n_unseen += get_copies (&fold, i);
  done = (score->n_unseen == 0 || (fold.fallback = gf_fit_get_null (refit, progress, error)))
         && (gf_fit_has (refit, GF_TRAIT_INDEPENDENT)
                 ? gf_parallel_for (n_tasks, score_rows, &fold, progress, error)
                 : score_groups (&fold, progress, error));
  for (gsize task = 0; task < n_tasks; task++)
    gf_score_take (score, &sums[task]);
  return done;
}

GfLoss
gf_loss_undefined (void)
{
  return (GfLoss){ NAN, NAN, NAN, NAN, { NAN, NAN, NAN, NAN } };
}

void
gf_loss_clear (GfLoss *self)
{
  g_clear_pointer (&self->risks, gf_risks_free);
}

static gboolean
judge_forecasts (const GfScorer *self, const GArray *list, GfLoss *out, GfProgress *progress,
                 GError **error)
{
  const GfForecast *forecasts = (const GfForecast *) (gconstpointer) list->data;
  const GfFormula *formula = self->spec->parts[GF_PART_MEAN];
  gboolean is_counted = self->response->sizes != NULL || self->response->freq != NULL;
  gsize n = list->len;
  g_autofree double *risks = gf_memory_new (double, (2 + is_counted) * n, error);
  GfResponse observed = { n };

  if (risks == NULL || !gf_calibration_init (&out->calibration, forecasts, n, progress, error))
    return FALSE;
  observed.y = risks + n;
  observed.sizes = is_counted ? risks + 2 * n : NULL;
  for (gsize i = 0; i < n; i++)
    {
      risks[i] = forecasts[i].risk;
      risks[n + i] = forecasts[i].share;
      if (is_counted)
        risks[2 * n + i] = forecasts[i].trials;
    }
  if ((out->risks = gf_risks_new (&observed, risks, progress, error)) == NULL)
    return FALSE;
  out->auc = gf_risks_get_auc (out->risks);

  /* One risk for everybody differs between folds only by what each fold leaves out. */
  if (formula->terms->len + formula->offsets->len == 0 && gf_fit_has (self->fit, GF_TRAIT_TERMS))
    {
      out->auc = isnan (out->auc) ? out->auc : 0.5;
      out->calibration.slope = out->calibration.slope_se = NAN;
    }
  return TRUE;
}

gboolean
gf_scorer_find_loss (const GfScorer *self, const GfScore *score, GfLoss *out, GfProgress *progress,
                     GError **error)
{
  /* A transform stretches a density, but leaves a probability as it is. */
  double jacobian =
      gf_family_has (self->spec->family, GF_TRAIT_DISCRETE) ? 0 : self->response->log_jacobian;

  *out = gf_loss_undefined ();
  out->rmse = sqrt (score->squares / score->n);
  out->brier = score->trial_squares / score->trials;

  /* With survey weights, the weighted mean of the rows' log-densities is still a fair score. */
  if (!isnan (gf_fit_get_summary (self->fit)->log_likelihood)
      || gf_fit_is (self->fit, GF_FIT_SAMPLED))
    out->cross_entropy = -(score->log_likelihood + jacobian) / score->n;
  return score->forecasts == NULL || judge_forecasts (self, score->forecasts, out, progress, error);
}

static gpointer
score_training (gpointer fit, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  g_autoptr (GfScorer) scorer = gf_scorer_new (fit, gf_fit_get_sample (fit), response);
  const GfRisks *risks = NULL;
  GfScore score = { 0 };
  GfLoss loss;

  scorer->keeps_forecasts = FALSE;
  if (!gf_scorer_add_fold (scorer, fit, response->freq, &score, progress, error)
      || !gf_scorer_find_loss (scorer, &score, &loss, progress, error)
      || (scorer->is_binomial && !(risks = gf_fit_get_risks (fit, progress, error))))
    return NULL;
  loss.auc = risks != NULL ? gf_risks_get_auc (risks) : (double) NAN;
  return g_memdup2 (&loss, sizeof loss);
}

gboolean
gf_fit_find_training_loss (const GfFit *fit, GfLoss *out, GfProgress *progress, GError **error)
{
  const GfLoss *loss = gf_memo_get (gf_fit_get_memo (fit), "compare/training", score_training,
                                    (gpointer) fit, g_free, progress, error);

  if (loss != NULL)
    *out = *loss;
  return loss != NULL;
}
