#include "assess/compare/gf-validation.h"

#include "assess/compare/gf-score.h"
#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "model/fit/gf-refit.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_REFITS 20000

/* A row that holds this share of the leverage or of the residual squares is really refitted. */
#define DOMINANT (1 - 1e-6)

const GfParam gf_param_folds = {
  .id = "folds",
  .title = N_ ("Folds"),
  .help = N_ ("Cross-validate with this many folds; as many as there are rows leaves one out"),
  .type = GF_PARAM_INTEGER,
  .minimum = 2,
  .maximum = GF_MAX_ROWS,
  .step = 1,
};

const GfParam gf_param_leave_one_out = {
  .id = "leave-one-out",
  .title = N_ ("Leave one out"),
  .help = N_ ("Cross-validate by leaving out one row, or one group, at a time"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

const GfParam gf_param_fold_column = {
  .id = "fold-column",
  .title = N_ ("Folds from"),
  .help = N_ ("Cross-validate with the folds that this column names"),
  .type = GF_PARAM_TEXT,
};

typedef struct
{
  const GfFit *fit;
  GfFoldsPlan plan;
  GfScorer *scorer;
  GfValidation *result;
  double *held, *kept; /* The copies of each row in this fold, and in the others. */
  GfScore score;
  GfProgress *progress;
} Job;

static const char *
get_fold_column (const GfOptions *options)
{
  const char *column = gf_options_get_text (options, &gf_param_fold_column);

  return column != NULL && *column != '\0' ? column : NULL;
}

gboolean
gf_validation_is_requested (const GfOptions *options)
{
  return !isnan (gf_options_get_number (options, &gf_param_folds))
         || gf_options_get_flag (options, &gf_param_leave_one_out)
         || get_fold_column (options) != NULL;
}

static double
get_freq (const GfFit *fit, gsize i)
{
  const double *freq = gf_fit_get_response (fit)->freq;

  return freq != NULL ? freq[i] : 1;
}

static gboolean
splits_a_group (const Job *job)
{
  const GfGroups *groups = gf_fit_get_groups (job->fit);
  g_autofree guint8 *sides = g_new0 (guint8, groups->n_groups);

  for (gsize i = 0; i < gf_fit_get_response (job->fit)->n_rows; i++)
    if ((sides[groups->of_row[i]] |= job->held[i] > 0 ? 1 : 2) == 3)
      return TRUE;
  return FALSE;
}

/* Fits on the kept rows and scores the held ones. A refusal becomes the result's failure. */
static gboolean
run_fold (Job *job, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  g_autoptr (GfFit) refit = NULL;

  if (gf_fit_is (job->fit, GF_FIT_GROUPED) && splits_a_group (job))
    {
      job->result->failure = g_strdup (_ ("These folds split a group, so the held-out rows would "
                                          "not be independent of those fitted."));
      return TRUE;
    }
  refit = gf_fit_refit (job->fit, NULL, job->kept, job->progress, &refusal);
  if (refit != NULL && !gf_fit_is (refit, GF_FIT_CONVERGED))
    job->result->failure =
        g_strdup (_ ("With one of the folds left out, the fit did not converge."));
  else if (refit != NULL
           && gf_scorer_add_fold (job->scorer, refit, job->held, &job->score, job->progress,
                                  &refusal))
    job->result->n_separated += gf_fit_is (refit, GF_FIT_SEPARATED);
  else if (g_error_matches (refusal, GF_ERROR, GF_ERROR_MODEL))
    job->result->failure = g_strdup_printf (
        _ ("With one of the folds left out, the model cannot be fitted. %s"), refusal->message);
  else
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return FALSE;
    }
  return TRUE;
}

static gboolean
check_refits (double n_refits, GError **error)
{
  if (n_refits > MOST_REFITS)
    g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
                 /* Translators: two counts. */
                 _ ("This cross-validation would fit the model %s times, and the limit is %s. Use "
                    "fewer folds: with this many rows, 10 are enough."),
                 gf_format_count (n_refits).text, gf_format_count (MOST_REFITS).text);
  return n_refits <= MOST_REFITS;
}

static gboolean
run_folds (Job *job, GfFolds *folds, GError **error)
{
  double n_folds = gf_folds_get_count (folds);

  if (!check_refits (n_folds, error))
    return FALSE;
  for (guint k = 0; k < n_folds && job->result->failure == NULL; k++)
    {
      gf_folds_deal (folds, job->held);
      for (gsize i = 0; i < gf_fit_get_response (job->fit)->n_rows; i++)
        job->kept[i] = get_freq (job->fit, i) - job->held[i];
      if (!run_fold (job, error))
        return FALSE;
      gf_progress_set_fraction (job->progress, (k + 1) / n_folds);
    }
  return TRUE;
}

/* Least squares needs no refit to leave a row out (Cook and Weisberg 1982, section 2.2). */
static gboolean
leave_out_by_formula (Job *job, gsize i, double leverage)
{
  const GfFitSummary *summary = gf_fit_get_summary (job->fit);
  GfOutcome outcome = gf_fit_get_outcome (job->fit, i);
  double y = gf_fit_get_response (job->fit)->y[i];
  double miss = (y - outcome.mu) / (1 - leverage);
  double removed = outcome.size * miss * (y - outcome.mu);

  if (!(leverage < DOMINANT && removed < DOMINANT * summary->deviance))
    return FALSE;
  outcome.mu = y - miss;
  outcome.own = sqrt ((summary->deviance - removed) / (summary->n - 1));
  gf_scorer_add_row (job->scorer, i, get_freq (job->fit, i), &outcome, &job->score);
  return TRUE;
}

static gboolean
run_singly (Job *job, GError **error)
{
  gsize n = gf_fit_get_response (job->fit)->n_rows;
  const double *leverages = NULL;

  if (gf_fit_is (job->fit, GF_FIT_LINEAR) && !gf_fit_is (job->fit, GF_FIT_PERFECT))
    {
      leverages = gf_fit_get_rows (job->fit, GF_ROWS_LEVERAGE, job->progress, error);
      if (leverages == NULL)
        return FALSE;
    }
  else if (!check_refits ((double) n, error))
    return FALSE;

  for (gsize i = 0; i < n; i++)
    {
      job->held[i] = 0;
      job->kept[i] = get_freq (job->fit, i);
    }
  for (gsize i = 0; i < n && job->result->failure == NULL; i++)
    if (leverages == NULL || !leave_out_by_formula (job, i, leverages[i]))
      {
        /* Every copy of a row gives the same refit, so one is left out and all are scored. */
        job->held[i] = job->kept[i]--;
        if (!run_fold (job, error))
          return FALSE;
        job->held[i] = 0;
        job->kept[i]++;
        gf_progress_set_fraction (job->progress, (i + 1.0) / (double) n);
      }
  return TRUE;
}

static GfLoss
get_loss (const GfFit *fit, const GfScore *score)
{
  double cross_entropy = NAN;

  if (!isnan (gf_fit_get_summary (fit)->log_likelihood))
    {
      /* A transform stretches a density, but leaves a probability as it is. */
      double jacobian = gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_DISCRETE)
                            ? 0
                            : gf_fit_get_response (fit)->log_jacobian;

      cross_entropy = -(score->log_likelihood + jacobian) / score->n;
    }
  return (GfLoss){ sqrt (score->squares / score->n), cross_entropy };
}

static void
validation_free (GfValidation *self)
{
  g_free (self->failure);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfValidation, validation_free)

static gpointer
validate (gpointer data, GfProgress *progress, GError **error)
{
  Job *job = data;
  const GfResponse *response = gf_fit_get_response (job->fit);
  g_autoptr (GfValidation) result = g_new0 (GfValidation, 1);
  g_autoptr (GfScorer) scorer = gf_scorer_new (job->fit);
  g_autoptr (GfFolds) folds = gf_folds_new (job->fit, &job->plan, error);
  g_autofree double *room =
      folds != NULL ? gf_memory_new (double, 2 * response->n_rows, error) : NULL;
  GfScore training = { 0 };

  if (room == NULL
      || !gf_scorer_add_fold (scorer, job->fit, response->freq, &training, progress, error))
    return NULL;
  *job =
      (Job){ job->fit, job->plan, scorer, result, room, room + response->n_rows, { 0 }, progress };
  result->kind = gf_folds_get_kind (folds);
  if (result->kind == GF_FOLDS_SINGLE ? !run_singly (job, error) : !run_folds (job, folds, error))
    return NULL;

  result->n_folds = gf_folds_get_count (folds);
  result->training = get_loss (job->fit, &training);
  result->held_out =
      result->failure == NULL ? get_loss (job->fit, &job->score) : (GfLoss){ NAN, NAN };
  result->has_own_units = gf_scorer_has_own_units (scorer);
  result->n_unseen = job->score.n_unseen;
  return g_steal_pointer (&result);
}

const GfValidation *
gf_fit_validate (const GfFit *fit, const GfFit *grouped, const GfOptions *options,
                 GfProgress *progress, GError **error)
{
  double n_folds = gf_options_get_number (options, &gf_param_folds);
  Job job = { .fit = fit };
  g_autofree char *key = NULL;

  if (gf_fit_is (fit, GF_FIT_GROUPED))
    grouped = fit;
  job.plan = (GfFoldsPlan){
    .n_folds = gf_options_get_flag (options, &gf_param_leave_one_out) ? HUGE_VAL
               : isnan (n_folds)                                      ? GF_DEFAULT_FOLDS
                                                                      : n_folds,
    .seed = (guint64) gf_options_get_number (options, &gf_param_seed),
    .column = get_fold_column (options),
    .groups = grouped != NULL ? gf_fit_get_groups (grouped) : NULL,
  };
  key = g_strdup_printf ("compare/validation/%.0f/%" G_GUINT64_FORMAT "/%s\n%s", job.plan.n_folds,
                         job.plan.seed,
                         grouped != NULL ? gf_expr_get_text (gf_fit_get_spec (grouped)->group) : "",
                         job.plan.column != NULL ? job.plan.column : "");
  return gf_memo_get (gf_fit_get_memo (fit), key, validate, &job, (GDestroyNotify) validation_free,
                      progress, error);
}
