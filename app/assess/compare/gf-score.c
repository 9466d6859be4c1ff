#include "assess/compare/gf-score.h"

#include "assess/compare/gf-likeness.h"
#include "base/gf-parallel.h"
#include "model/fit/gf-refit.h"

#include <gsl/gsl_integration.h>
#include <math.h>

#define TASK_ROWS 16384
#define TASK_GROUPS 64
#define N_NODES 15
#define MOST_STEPS 50

struct _GfScorer
{
  const GfFit *fit;
  const GfSpec *spec;
  const GfResponse *response;
  const double *original; /* The response's column, if a transform is to be undone. */
  gboolean has_own_units;

  /* With a random intercept: a rule for the weight exp (-z^2 / 2), and the rows of each group. */
  gsl_integration_fixed_workspace *rule;
  const guint32 *starts, *members;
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
  if (!self->has_own_units && !isnan (gf_expr_invert (expr, self->response->y[0])))
    {
      self->original =
          gf_column_get_numbers (gf_table_lookup (table, gf_expr_get_columns (expr)[0]));
      self->has_own_units = TRUE;
    }
  if (gf_fit_is (fit, GF_FIT_GROUPED))
    {
      self->rule =
          gsl_integration_fixed_alloc (gsl_integration_fixed_hermite, N_NODES, 0, 0.5, 0, 0);
      self->starts = gf_fit_get_groups (fit)->starts;
      self->members = gf_fit_get_groups (fit)->members;
    }
  return self;
}

void
gf_scorer_free (GfScorer *self)
{
  g_clear_pointer (&self->rule, gsl_integration_fixed_free);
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
                     ? self->response->y[i] - mean
                     : self->original[gf_sample_get_row (gf_fit_get_sample (self->fit), i)]
                           - gf_expr_invert (self->spec->response->expr, mean);

  score->n += copies;
  score->squares += copies * error * error;
}

/* A link such as the identity may predict a mean that the family does not allow, for which every
 * response is impossible. */
static double
get_log_density (const GfScorer *self, gsize i, const GfOutcome *outcome)
{
  double value;

  if (self->spec->family->log_density == NULL)
    return NAN;
  value = self->spec->family->log_density (self->response->y[i], outcome);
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

/* The row's distribution if its group's effect is @z standard deviations. */
static GfOutcome
get_shifted_outcome (const Fold *fold, gsize i, double z)
{
  const GfFit *fit = get_predictor (fold, i);
  const GfGroups *groups = gf_fit_get_groups (fit);
  GfOutcome outcome = gf_fit_get_outcome (fit, i);
  double eta = gf_fit_get_eta (fit, GF_PART_MEAN)[i] - groups->effects[groups->of_row[i]];

  outcome.mu = gf_link_get_mean (fold->scorer->spec->link,
                                 eta + z * gf_fit_get_summary (fit)->group_sd, NULL);
  return outcome;
}

/* The joint log density of a group's held-out rows and of its standardised effect @z. */
static double
get_log_joint (const Fold *fold, guint group, double z)
{
  const GfScorer *scorer = fold->scorer;
  double sum = gf_normal_log_density (z);

  for (guint32 k = scorer->starts[group]; k < scorer->starts[group + 1]; k++)
    {
      gsize i = scorer->members[k];
      GfOutcome outcome = get_shifted_outcome (fold, i, z);

      sum += get_copies (fold, i) * get_log_density (scorer, i, &outcome);
    }
  return sum;
}

/* Newton's method on central differences. Returns the mode, and the spread about it. */
static double
find_mode (const Fold *fold, guint group, double *spread)
{
  double z = 0;

  *spread = 0.1;
  for (int round = 0; round < MOST_STEPS; round++)
    {
      double h = *spread / 10;
      double below = get_log_joint (fold, group, z - h), above = get_log_joint (fold, group, z + h);
      double bend = fmax ((2 * get_log_joint (fold, group, z) - below - above) / (h * h), 1);
      double step = (above - below) / (2 * h) / bend;

      *spread = 1 / sqrt (bend);
      if (!(fabs (step) > 0.01 * *spread))
        break;
      z += CLAMP (step, -1, 1) * (round < MOST_STEPS / 4 ? 1 : 0.5);
    }
  return z;
}

/* Adaptive Gauss-Hermite quadrature (Liu and Pierce 1994). */
static void
score_group (const Fold *fold, guint group, GfScore *sum)
{
  const GfScorer *scorer = fold->scorer;
  const double *nodes = gsl_integration_fixed_nodes (scorer->rule);
  const double *weights = gsl_integration_fixed_weights (scorer->rule);
  double spread, integral = 0;
  double mode = find_mode (fold, group, &spread);
  double peak = get_log_joint (fold, group, mode);

  for (int q = 0; q < N_NODES; q++)
    integral += weights[q]
                * exp (get_log_joint (fold, group, mode + spread * nodes[q]) - peak
                       + nodes[q] * nodes[q] / 2);
  sum->log_likelihood += isfinite (peak) ? peak + log (integral * spread) : peak;

  for (guint32 k = scorer->starts[group]; k < scorer->starts[group + 1]; k++)
    {
      gsize i = scorer->members[k];
      double mean = 0;

      for (int q = 0; q < N_NODES; q++)
        mean += weights[q] * get_shifted_outcome (fold, i, nodes[q]).mu;
      add_error (scorer, i, get_copies (fold, i), mean / sqrt (2 * G_PI), sum);
    }
}

static void
score_groups (gsize task, guint worker, gpointer data)
{
  const Fold *fold = data;
  const GfScorer *scorer = fold->scorer;
  gsize end = MIN ((task + 1) * TASK_GROUPS, gf_fit_get_groups (scorer->fit)->n_groups);

  for (guint g = task * TASK_GROUPS; g < end; g++)
    if (get_copies (fold, scorer->members[scorer->starts[g]]) > 0)
      score_group (fold, g, &fold->sums[task]);
}

gboolean
gf_scorer_add_fold (const GfScorer *self, const GfFit *refit, const double *held, GfScore *score,
                    GfProgress *progress, GError **error)
{
  gboolean grouped = self->rule != NULL;
  gsize n_tasks = grouped ? gf_fit_get_groups (self->fit)->n_groups / TASK_GROUPS + 1
                          : self->response->n_rows / TASK_ROWS + 1;
  g_autofree GfScore *sums = g_new0 (GfScore, n_tasks);
  Fold fold = { self, refit, NULL, held, sums };
  double n_unseen = 0;

  for (gsize i = 0; i < self->response->n_rows && refit != self->fit; i++)
    if (get_copies (&fold, i) > 0 && gf_fit_is_row_unidentified (refit, i))
      n_unseen += get_copies (&fold, i);
  if ((n_unseen > 0 && !(fold.fallback = gf_fit_get_null (refit, progress, error)))
      || !gf_parallel_for (n_tasks, grouped ? score_groups : score_rows, &fold, progress, error))
    return FALSE;

  score->n_unseen += n_unseen;
  for (gsize task = 0; task < n_tasks; task++)
    {
      score->n += sums[task].n;
      score->squares += sums[task].squares;
      score->log_likelihood += sums[task].log_likelihood;
    }
  return TRUE;
}
