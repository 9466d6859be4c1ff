#include "assess/compare/gf-validation.h"

#include "assess/compare/gf-subsets.h"
#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-refit.h"
#include "model/fit/gf-submodel.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_REFITS 20000
#define SEARCHES 3

/* A row that holds this share of the leverage or of the residual squares is really refitted. */
#define DOMINANT (1 - 1e-6)

/* Newton's first step is off by half its square at worst, and mostly by far less. With more rows
 * than can be refitted at once, a short one stands for the refit. */
#define SHORT_STEP 0.015
#define MANY_ROWS 2500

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

/* Folds are dealt, and then refitted side by side, up to this many and this many cells at a time.
 */
#define BATCH 32
#define BATCH_CELLS 1000000

typedef struct
{
  GfScore score;
  gboolean separated, agrees, is_stepwise;
  char *failure;
} Outcome;

typedef struct
{
  const GfFit *fit;
  GfFoldsPlan plan;
  gboolean searches;        /* Each fold searches the terms anew, */
  const GfOptions *options; /* with these options; */
  const char *chosen;       /* and all the rows chose these. */
  GfScorer *scorer;
  GfValidation *result;
  double *held; /* For each fold of the batch, the copies of each row in it. */
  guint n_dealt, batch;
  Outcome outcomes[BATCH];
  GfScore score;
  const double *scores, *weights; /* Of the rows, for leaving one out. */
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

static gboolean
splits_a_group (const Job *job, const double *held)
{
  const GfGroups *groups = gf_fit_get_clusters (job->fit);
  g_autofree guint8 *sides = g_new0 (guint8, groups->n_groups);

  for (gsize i = 0; i < gf_fit_get_response (job->fit)->n_rows; i++)
    if ((sides[groups->of_row[i]] |= held[i] > 0 ? 1 : 2) == 3)
      return TRUE;
  return FALSE;
}

static double *
get_held (const Job *job, guint fold)
{
  return job->held + fold * gf_fit_get_response (job->fit)->n_rows;
}

/* Every copy of a row gives the same refit, so leaving one out scores them all. */
static void
weigh_fold (guint fold, double *freq, gpointer data)
{
  const Job *job = data;
  const GfResponse *response = gf_fit_get_response (job->fit);
  const double *held = get_held (job, fold);

  for (gsize i = 0; i < response->n_rows; i++)
    freq[i] = gf_response_get_freq (response, i)
              - (job->result->kind == GF_FOLDS_SINGLE && !gf_fit_is (job->fit, GF_FIT_SAMPLED)
                     ? held[i] > 0
                     : held[i]);
}

/* The folds share a few times the work that the search itself may take. */
static GfFit *
search_fold (const Job *job, const GfFit *refit, Outcome *outcome, GfProgress *progress,
             GError **error)
{
  g_autoptr (GfSubsets) subsets = gf_subsets_new_for_best (
      refit, job->options, SEARCHES * GF_SUBSETS_BUDGET / job->result->n_folds, progress, error);
  g_autoptr (GfSpec) spec = NULL;
  const char *terms;

  if (subsets == NULL)
    return NULL;
  if (subsets->best->len == 0)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("There is nothing to rank for this model."));
      return NULL;
    }
  terms = g_array_index (subsets->best, GfSubset, 0).terms;
  outcome->agrees = g_strcmp0 (terms, job->chosen) == 0;
  outcome->is_stepwise = !subsets->is_complete;
  return gf_fit_refit_terms (refit, spec = gf_subset_dup_spec (terms, refit), progress, error);
}

static gboolean
score_fold (guint fold, const GfFit *refit, const GError *refusal, gpointer data,
            GfProgress *progress, GError **error)
{
  Job *job = data;
  Outcome *outcome = &job->outcomes[fold];
  g_autoptr (GError) failure = NULL;
  g_autoptr (GfFit) chosen = NULL;

  if (refit != NULL && job->searches)
    refit = chosen = search_fold (job, refit, outcome, progress, &failure);
  if (gf_fit_get_clusters (job->fit) != NULL && splits_a_group (job, get_held (job, fold)))
    outcome->failure = g_strdup (_ ("These folds split a group, so the held-out rows would "
                                    "not be independent of those fitted."));
  else if (refit != NULL && !gf_fit_is (refit, GF_FIT_CONVERGED))
    outcome->failure = g_strdup (_ ("With one of the folds left out, the fit did not converge."));
  else if (refit != NULL
           && gf_scorer_add_fold (job->scorer, refit, get_held (job, fold), &outcome->score,
                                  progress, &failure))
    outcome->separated = gf_fit_is (refit, GF_FIT_SEPARATED);
  else if (failure == NULL || g_error_matches (failure, GF_ERROR, GF_ERROR_MODEL))
    outcome->failure =
        g_strdup_printf (_ ("With one of the folds left out, the model cannot be fitted. %s"),
                         (failure != NULL ? failure : refusal)->message);
  else
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  return TRUE;
}

/* Scores the folds that have been dealt. The first refusal becomes the result's failure. */
static gboolean
run_batch (Job *job, double fraction, GError **error)
{
  GfResampling plan = { job->n_dealt, .weigh = weigh_fold, .measure = score_fold, .data = job };
  gboolean done = gf_fit_resample (job->fit, &plan, job->progress, error);

  for (Outcome *outcome = job->outcomes; job->n_dealt > 0; outcome++, job->n_dealt--)
    {
      gf_score_take (&job->score, &outcome->score);
      job->result->n_agreeing += outcome->agrees;
      job->result->n_stepwise += outcome->is_stepwise;
      job->result->n_separated += outcome->separated;
      if (job->result->failure == NULL)
        job->result->failure = g_steal_pointer (&outcome->failure);
      g_free (outcome->failure);
      *outcome = (Outcome){ 0 };
    }
  gf_progress_set_fraction (job->progress, fraction);
  return done;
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
      gf_folds_deal (folds, get_held (job, job->n_dealt++));
      if (job->n_dealt == job->batch && !run_batch (job, (k + 1) / n_folds, error))
        return FALSE;
    }
  return run_batch (job, 1, error);
}

/* Least squares needs no refit to leave a row out (Cook and Weisberg 1982, section 2.2). */
static gboolean
leave_out_by_formula (Job *job, gsize i, double leverage)
{
  const GfFitSummary *summary = gf_fit_get_summary (job->fit);
  GfOutcome outcome = gf_fit_get_outcome (job->fit, i);
  double y = gf_response_get_value (gf_fit_get_response (job->fit), i);
  double miss = (y - outcome.mu) / (1 - leverage);
  double removed = outcome.size * miss * (y - outcome.mu);

  if (!(leverage < DOMINANT && removed < DOMINANT * summary->deviance))
    return FALSE;
  outcome.mu = y - miss;
  outcome.own = sqrt ((summary->deviance - removed) / (summary->n - 1));
  gf_scorer_add_outcome (job->scorer, i, gf_response_get_freq (gf_fit_get_response (job->fit), i),
                         &outcome, &job->score);
  return TRUE;
}

/* Among many rows, one Newton step leaves out all but the few that pull hard (Pregibon 1981). */
static gboolean
leave_out_by_step (Job *job, gsize i, double leverage)
{
  GfOutcome outcome = gf_fit_get_outcome (job->fit, i);
  double step = leverage / (1 - leverage) * job->scores[i] / job->weights[i];

  if (!(leverage < SHORT_STEP && fabs (step) < SHORT_STEP))
    return FALSE;
  outcome.mu = gf_link_get_mean (gf_fit_get_spec (job->fit)->link,
                                 gf_fit_get_eta (job->fit, GF_PART_MEAN)[i] - step, NULL);
  gf_scorer_add_outcome (job->scorer, i, gf_response_get_freq (gf_fit_get_response (job->fit), i),
                         &outcome, &job->score);
  return TRUE;
}

/* The mean must be all that a refit would move, and a step must not take it out of its range. */
static gboolean
can_step (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  return gf_fit_get_response (fit)->n_rows > MANY_ROWS
         && gf_fit_has (fit, GF_TRAIT_FIXED_DISPERSION | GF_TRAIT_LIKELIHOOD | GF_TRAIT_INDEPENDENT
                                 | GF_TRAIT_SCORES | GF_TRAIT_TERMS)
         && !gf_fit_has (fit, GF_TRAIT_PENALISED) && gf_fit_is (fit, GF_FIT_CONVERGED)
         && !gf_fit_is (fit, GF_FIT_SEPARATED | GF_FIT_BOUNDARY)
         && (spec->link == spec->family->links[0] || spec->link == &gf_link_probit);
}

static gboolean
run_singly (Job *job, GError **error)
{
  const GfFit *fit = job->fit;
  gsize n = gf_fit_get_response (fit)->n_rows;
  gboolean (*shortcut) (Job *, gsize, double) =
      job->searches || gf_fit_is (fit, GF_FIT_PERFECT | GF_FIT_SAMPLED) ? NULL
      : gf_fit_is (fit, GF_FIT_LINEAR)                                  ? leave_out_by_formula
      : can_step (fit)                                                  ? leave_out_by_step
                                                                        : NULL;
  g_autoptr (GArray) left = g_array_new (FALSE, FALSE, sizeof (guint32));
  const double *leverages = NULL;

  if (shortcut != NULL
      && !((leverages = gf_fit_get_rows (fit, GF_ROWS_LEVERAGE, job->progress, error))
           && (job->scores = gf_fit_get_rows (fit, GF_ROWS_SCORE, job->progress, error))
           && (job->weights = gf_fit_get_rows (fit, GF_ROWS_WEIGHT, job->progress, error))))
    return FALSE;
  for (guint32 i = 0; i < n; i++)
    if (shortcut == NULL || !shortcut (job, i, leverages[i]))
      g_array_append_val (left, i);
  if (!check_refits (left->len, error))
    return FALSE;

  for (guint k = 0; k < left->len && job->result->failure == NULL; k++)
    {
      double *held = memset (get_held (job, job->n_dealt++), 0, n * sizeof (double));
      gsize i = g_array_index (left, guint32, k);

      held[i] = gf_response_get_freq (gf_fit_get_response (fit), i);
      if (job->n_dealt == job->batch && !run_batch (job, (k + 1.0) / left->len, error))
        return FALSE;
    }
  return run_batch (job, 1, error);
}

static void
validation_free (GfValidation *self)
{
  gf_loss_clear (&self->held_out);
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
  g_autoptr (GfScorer) scorer = gf_scorer_new (job->fit, gf_fit_get_sample (job->fit), response);
  g_autoptr (GfFolds) folds = gf_folds_new (job->fit, &job->plan, error);
  guint batch = CLAMP (BATCH_CELLS / response->n_rows, 1, BATCH);
  g_autofree double *room =
      folds != NULL ? gf_memory_new (double, batch * response->n_rows, error) : NULL;
  gboolean done;

  if (room == NULL || !gf_fit_find_training_loss (job->fit, &result->training, progress, error))
    return NULL;
  *job =
      (Job){ job->fit, job->plan, job->searches, job->options,        job->chosen, scorer, result,
             room,     0,         batch,         .progress = progress };
  result->kind = gf_folds_get_kind (folds);
  result->n_folds = gf_folds_get_count (folds);
  result->has_own_units = gf_scorer_has_own_units (scorer);
  result->held_out = gf_loss_undefined ();
  done = (result->kind == GF_FOLDS_SINGLE ? run_singly (job, error) : run_folds (job, folds, error))
         && (result->failure != NULL
             || gf_scorer_find_loss (scorer, &job->score, &result->held_out, progress, error));
  result->n_unseen = job->score.n_unseen;
  gf_score_clear (&job->score);
  return done ? g_steal_pointer (&result) : NULL;
}

static const GfValidation *
get_validation (Job *job, const GfFit *grouped, const GfOptions *options, GfProgress *progress,
                GError **error)
{
  double n_folds = gf_options_get_number (options, &gf_param_folds);
  g_autofree char *search = job->searches ? gf_subsets_dup_key (options) : g_strdup ("");
  g_autofree char *key = NULL;

  if (gf_fit_get_clusters (job->fit) != NULL)
    grouped = job->fit;

  job->plan = (GfFoldsPlan){
    .n_folds = gf_options_get_flag (options, &gf_param_leave_one_out) ? HUGE_VAL
               : isnan (n_folds)                                      ? GF_DEFAULT_FOLDS
                                                                      : n_folds,
    .seed = (guint64) gf_options_get_number (options, &gf_param_seed),
    .column = get_fold_column (options),
    .groups = grouped != NULL ? gf_fit_get_clusters (grouped) : NULL,
  };
  key = g_strdup_printf ("compare/validation/%.0f/%" G_GUINT64_FORMAT "/%s\n%s\n%s",
                         job->plan.n_folds, job->plan.seed,
                         grouped != NULL ? job->plan.groups->name : "",
                         job->plan.column != NULL ? job->plan.column : "", search);
  return gf_memo_get (gf_fit_get_memo (job->fit), key, validate, job,
                      (GDestroyNotify) validation_free, progress, error);
}

const GfValidation *
gf_fit_validate (const GfFit *fit, const GfFit *grouped, const GfOptions *options,
                 GfProgress *progress, GError **error)
{
  return get_validation (&(Job){ fit }, grouped, options, progress, error);
}

const GfValidation *
gf_fit_validate_search (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                        GError **error)
{
  const GfSubsets *subsets = gf_fit_search_subsets (fit, options, progress, error);
  Job job = { fit, .searches = TRUE, .options = options };

  if (subsets == NULL)
    return NULL;
  if (subsets->best->len > 0)
    job.chosen = g_array_index (subsets->best, GfSubset, 0).terms;
  return get_validation (&job, NULL, options, progress, error);
}
