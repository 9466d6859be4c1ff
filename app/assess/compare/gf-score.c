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
  const GfResponse *response;
  const double *original; /* The response's column, if a transform is to be undone. */
  gboolean has_own_units;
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
gf_scorer_new (const GfFit *fit)
{
  GfScorer *self = g_new0 (GfScorer, 1);
  const GfExpr *expr = gf_fit_get_spec (fit)->response->expr;
  const GfTable *table = gf_sample_get_table (gf_fit_get_sample (fit));

  self->fit = fit;
  self->spec = gf_fit_get_spec (fit);
  self->response = gf_fit_get_response (fit);
  self->has_own_units = gf_expr_get_column (expr) != NULL || !gf_fit_keeps_response (fit)
                        || gf_family_has (self->spec->family, GF_TRAIT_BINOMIAL);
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

static void
add_error (const GfScorer *self, gsize i, double copies, double mean, GfScore *score)
{
  double error = self->original == NULL
                     ? gf_response_get_value (self->response, i) - mean
                     : self->original[gf_sample_get_row (gf_fit_get_sample (self->fit), i)]
                           - gf_expr_invert (self->spec->response->expr, mean);

  score->n += copies;
  score->squares += self->response->lower != NULL || self->response->levels != NULL
                        ? (double) NAN
                        : copies * error * error;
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
gf_scorer_add_row (const GfScorer *self, gsize i, double copies, const GfOutcome *outcome,
                   GfScore *score)
{
  add_error (self, i, copies, gf_family_get_mean (self->spec->family, outcome), score);
  score->log_likelihood += copies * get_log_density (self, i, outcome);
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

        gf_scorer_add_row (fold->scorer, i, get_copies (fold, i), &outcome, &sum);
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
          add_error (fold->scorer, i, copies[i], means[i], fold->sums);
    }
  return TRUE;
}

void
gf_score_add (GfScore *self, const GfScore *more)
{
  self->n += more->n;
  self->squares += more->squares;
  self->log_likelihood += more->log_likelihood;
  self->n_unseen += more->n_unseen;
}

gboolean
gf_scorer_add_fold (const GfScorer *self, const GfFit *refit, const double *held, GfScore *score,
                    GfProgress *progress, GError **error)
{
  gsize n_tasks = self->response->n_rows / TASK_ROWS + 1;
  g_autofree GfScore *sums = g_new0 (GfScore, n_tasks);
  Fold fold = { self, refit, NULL, held, sums };
  double n_unseen = 0;

  for (gsize i = 0; i < self->response->n_rows && refit != self->fit; i++)
    if (get_copies (&fold, i) > 0 && gf_fit_is_row_unidentified (refit, i))
      n_unseen += get_copies (&fold, i);
  if ((n_unseen > 0 && !(fold.fallback = gf_fit_get_null (refit, progress, error)))
      || !(gf_fit_has (refit, GF_TRAIT_INDEPENDENT)
               ? gf_parallel_for (n_tasks, score_rows, &fold, progress, error)
               : score_groups (&fold, progress, error)))
    return FALSE;

  score->n_unseen += n_unseen;
  for (gsize task = 0; task < n_tasks; task++)
    gf_score_add (score, &sums[task]);
  return TRUE;
}
