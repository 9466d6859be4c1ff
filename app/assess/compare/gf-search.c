#include "assess/compare/gf-search.h"

#include "assess/compare/gf-candidates.h"
#include "assess/compare/gf-curve-models.h"
#include "assess/compare/gf-likeness.h"
#include "assess/compare/gf-standings.h"
#include "base/gf-parallel.h"
#include "base/gf-sort.h"
#include "model/curve/gf-curve-edit.h"

#include <glib/gi18n.h>
#include <math.h>

/* Above this, one fit keeps the cores busy, and several at once would only take more memory. */
#define MOST_ROWS_SIDE_BY_SIDE 30000

/* Of a survey's best, those that are fitted in full and listed. */
#define MOST_SURVEYED 10

static char *
name_family (const GfSpec *spec)
{
  return g_strdup (_ (spec->family->title));
}

static const GfSearch families = {
  .id = "families",
  .button = N_ ("Rank the Families"),
  .explanation = N_ ("Fits the same terms in every family that can take this response, and ranks "
                     "them."),
  .question = N_ ("Which family fits best?"),
  .column = N_ ("Family"),
  .list = gf_candidates_list_families,
  .name = name_family,
  .tests = (const GfFitTest *const[]){ &gf_fit_test_anderson_darling, &gf_fit_test_binned,
                                       &gf_fit_test_distribution, &gf_fit_test_normality,
                                       &gf_fit_test_deviance, NULL },
};

static gboolean
can_take_curves (const GfFit *fit)
{
  return gf_fit_get_curve_column (fit) != NULL;
}

static GPtrArray *
list_curves (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_candidates_list_curves (fit);
}

static char *
name_curve (const GfSpec *spec)
{
  return spec->curve != NULL && spec->curve->named != NULL
             ? g_strdup (_ (spec->curve->named->title))
             : gf_spec_dup_label (spec);
}

static const GfSearch curves = {
  .id = "curves",
  .button = N_ ("Rank the Curves"),
  .explanation = N_ ("Fits every named curve that suits the predictor, and a line, polynomials and "
                     "splines, and ranks them."),
  .question = N_ ("Which curve fits best?"),
  .column = N_ ("Curve"),
  .applies = can_take_curves,
  .list = list_curves,
  .name = name_curve,
  .tests = (const GfFitTest *const[]){ &gf_fit_test_lack_of_fit, &gf_fit_test_deviance, NULL },
};

static const GfSearch terms = {
  .id = "terms",
  .button = N_ ("Search the Terms"),
  .explanation = N_ ("Tries the model with every subset of its terms, and ranks them."),
  .question = N_ ("Which terms belong in the model?"),
  .column = N_ ("Terms"),
  .applies = gf_subsets_apply,
  .survey = gf_fit_search_subsets,
  .name = gf_spec_dup_label,
  .tests = (const GfFitTest *const[]){ NULL },
};

const GfSearch *const gf_searches[] = { &terms, &families, &curves, NULL };

const GfParam gf_param_search = {
  .id = "search",
  .title = N_ ("Rank"),
  .help = N_ ("Try many variations of a model, and rank them"),
  .type = GF_PARAM_CHOICE,
  .choices = (const GfChoice[]){ { "terms", N_ ("Terms") },
                                 { "families", N_ ("Families") },
                                 { "curves", N_ ("Curves") },
                                 { NULL } },
};

const GfParam gf_param_search_model = {
  .id = "search-model",
  .title = N_ ("Starting from"),
  .help = N_ ("The letter of the model whose variations are ranked, if not the first"),
  .type = GF_PARAM_TEXT,
};

const GfSearch *
gf_search_lookup (const char *id)
{
  const GfSearch *const *search = gf_searches;

  while (*search != NULL && g_strcmp0 ((*search)->id, id) != 0)
    search++;
  return *search;
}

gboolean
gf_search_applies (const GfSearch *self, const GfFit *fit)
{
  return self->applies == NULL || self->applies (fit);
}

typedef struct _Job Job;

struct _Job
{
  const GfSearch *search;
  const GfFit *fit;
  const GfOptions *options;
  GfProgress *progress;

  const GfSubsets *survey; /* Or NULL. */
  GArray *candidates;
  gboolean (*step) (const Job *job, GfCandidate *candidate, GfProgress *progress, GError **error);
  double from, share; /* The stretch of the progress that the step takes. */
  gint n_done;
  GError *error; /* The first. */
};

static void
run_task (gsize index, guint worker, gpointer data)
{
  Job *job = data;
  g_autoptr (GfProgress) own = gf_progress_new_budget (job->progress, G_MAXUINT);
  GError *error = NULL;

  if (g_atomic_pointer_get (&job->error) == NULL
      && !job->step (job, &g_array_index (job->candidates, GfCandidate, index), own, &error)
      && !g_atomic_pointer_compare_and_exchange (&job->error, NULL, error))
    g_error_free (error);
  gf_progress_set_fraction (
      job->progress,
      job->from + job->share * (g_atomic_int_add (&job->n_done, 1) + 1) / job->candidates->len);
}

static gboolean
run_for_each (Job *job, GError **error)
{
  if (gf_fit_get_response (job->fit)->n_rows <= MOST_ROWS_SIDE_BY_SIDE)
    gf_parallel_for (job->candidates->len, run_task, job, job->progress, NULL);
  else
    for (guint i = 0; i < job->candidates->len; i++)
      run_task (i, 0, job);
  if (job->error == NULL)
    return gf_progress_check (job->progress, error);
  g_propagate_error (error, g_steal_pointer (&job->error));
  return FALSE;
}

static gboolean
fit_candidate (const Job *job, GfCandidate *candidate, GfProgress *progress, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  g_autoptr (GfFit) fit =
      gf_fit_new_trial (candidate->spec, gf_fit_get_sample (job->fit), progress, &refusal);

  if (fit == NULL && !g_error_matches (refusal, GF_ERROR, GF_ERROR_MODEL))
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return FALSE;
    }
  candidate->reason =
      g_strdup (fit == NULL ? refusal->message : gf_fits_check_comparable (fit, fit));
  if (fit != NULL && job->survey != NULL && job->survey->misfit != GF_BY_LIKELIHOOD)
    g_clear_pointer ((char **) &candidate->reason, g_free);
  if (candidate->reason == NULL || job->survey != NULL)
    candidate->fit = g_steal_pointer (&fit);
  return TRUE;
}

static void
clear_candidate (gpointer data)
{
  GfCandidate *candidate = data;

  gf_spec_unref (candidate->spec);
  g_clear_pointer (&candidate->fit, gf_fit_unref);
  g_free ((char *) candidate->reason);
}

static GPtrArray *
list_surveyed (const Job *job)
{
  GPtrArray *specs = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_spec_unref);

  for (guint i = 0; i < MIN (job->survey->best->len, MOST_SURVEYED); i++)
    g_ptr_array_add (
        specs, gf_subset_dup_spec (g_array_index (job->survey->best, GfSubset, i).terms, job->fit));
  return specs;
}

static gpointer
fit_candidates (gpointer data, GfProgress *progress, GError **error)
{
  Job job = *(const Job *) data;
  g_autoptr (GPtrArray) specs =
      job.survey != NULL ? list_surveyed (&job) : job.search->list (job.fit, progress, error);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (GfCandidate));

  if (specs == NULL)
    return NULL;
  g_array_set_clear_func (candidates, clear_candidate);
  for (guint i = 0; i < specs->len; i++)
    g_array_append_vals (candidates, &(GfCandidate){ gf_spec_ref (specs->pdata[i]) }, 1);
  job.candidates = candidates;
  job.step = fit_candidate;
  return run_for_each (&job, error) ? g_steal_pointer (&candidates) : NULL;
}

static gboolean
judge_candidate (const Job *job, GfCandidate *candidate, GfProgress *progress, GError **error)
{
  const GfFit *fit = candidate->fit;
  const char *const ids[] = { "aic", "aicc", "bic",
                              gf_options_get_text (job->options, &gf_param_criterion) };
  double *const values[] = { &candidate->aic, &candidate->aicc, &candidate->bic,
                             &candidate->value };

  candidate->value = HUGE_VAL;
  if (fit == NULL)
    return TRUE;
  for (gsize k = 0; k < G_N_ELEMENTS (ids); k++)
    if (!gf_measure_compute (gf_measure_lookup (ids[k]), fit, values[k], progress, error))
      return FALSE;

  if (job->survey != NULL && (isnan (candidate->value) || job->survey->misfit != GF_BY_LIKELIHOOD))
    candidate->value = g_array_index (job->survey->best, GfSubset,
                                      candidate - (GfCandidate *) job->candidates->data)
                           .value;

  /* With too many parameters to have an AICc, it is infinitely far behind, as in the limit. */
  candidate->value = isnan (candidate->value) ? G_MAXDOUBLE : candidate->value;
  for (const GfFitTest *const *test = job->search->tests; *test != NULL && !candidate->test; test++)
    if (gf_fit_test_applies (*test, fit))
      {
        const GfTestResult *result = gf_fit_test_run (*test, fit, job->options, progress, error);

        if (result == NULL)
          return FALSE;
        candidate->result = gf_test_result_is_telling (result) ? result : NULL;
        candidate->test = candidate->result != NULL ? *test : NULL;
      }
  return TRUE;
}

/* Akaike weights (Burnham and Anderson 2002, section 2.9). */
static void
rank (GArray *candidates, const GfSubsets *survey)
{
  GfCandidate *first = (GfCandidate *) candidates->data, *end = first + candidates->len;
  double support = 0;

  gf_sort_by_member (candidates, G_STRUCT_OFFSET (GfCandidate, value), FALSE);
  for (GfCandidate *each = first; each < end; each++)
    {
      each->value = each->value < G_MAXDOUBLE ? each->value : (double) NAN;
      each->delta = each->value - first->value;
      support += isnan (each->delta) ? 0 : exp (-each->delta / 2);
    }
  for (GfCandidate *each = first; each < end; each++)
    each->weight = exp (-each->delta / 2) / (survey != NULL ? survey->support : support);
}

GArray *
gf_search_run (const GfSearch *self, const GfFit *fit, const GfOptions *options,
               GfProgress *progress, GError **error)
{
  g_autofree char *inputs = self->survey != NULL ? gf_subsets_dup_key (options) : NULL;
  g_autofree char *key = g_strjoin ("/", "search", self->id, inputs, NULL);
  Job job = { self, fit, options, progress, .share = 0.5 };
  const GArray *fitted;
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (GfCandidate));

  if (self->survey != NULL && !(job.survey = self->survey (fit, options, progress, error)))
    return NULL;
  fitted = gf_memo_get (gf_fit_get_memo (fit), key, fit_candidates, &job,
                        (GDestroyNotify) g_array_unref, progress, error);
  if (fitted == NULL || fitted->len == 0)
    return fitted != NULL ? g_steal_pointer (&candidates) : NULL;
  job.candidates = g_array_append_vals (candidates, fitted->data, fitted->len);
  job.step = judge_candidate;
  job.from = job.share;
  if (!run_for_each (&job, error))
    return NULL;
  rank (candidates, job.survey);
  return g_steal_pointer (&candidates);
}
