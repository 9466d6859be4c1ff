/* The one test of fit that holds under survey weights: whether the weighted residuals add up to
 * nothing in each tenth of the fitted values (after Archer and Lemeshow 2006). */
#include "assess/diagnostics/gf-score-test-private.h"
#include "assess/fit/gf-fit-test.h"
#include "base/gf-sort.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_GROUPS 10
#define FEWEST_GROUPS 3
#define ROWS_IN_GROUP 15

/* Equal fitted values stay in one group. */
static gboolean
fill_groups (GfCheckedFit *subject, GfScoreTest *test)
{
  const double *fitted = gf_fit_get_fitted (subject->fit);
  g_autofree guint32 *order =
      gf_sort_order (fitted, subject->n_rows, subject->progress, &subject->error);
  gsize n = subject->n_rows, group = 0;

  memset (test->columns, 0, n * test->width * sizeof (double));
  for (gsize k = 0; order != NULL && k < n; k++)
    {
      if (k > 0 && fitted[order[k]] - fitted[order[k - 1]] > 1e-12 * fabs (fitted[order[k]]))
        group = k * test->width / n;
      test->columns[group * n + order[k]] = 1;
    }
  return order != NULL;
}

static gboolean
run (const GfFit *fit, const GfOptions *options, GfTestResult *result, GfProgress *progress,
     GError **error)
{
  guint n_groups = MIN (gf_fit_get_response (fit)->n_rows / ROWS_IN_GROUP, MOST_GROUPS);
  g_autoptr (GPtrArray) tests = gf_score_tests_new ();
  g_autoptr (GfCheckedFit) subject = NULL;
  GfScoreResult evidence;
  GfScoreTest *test;

  *result = gf_test_result_withheld (gf_fit_get_test_obstacle (fit));
  if (result->reason == NULL && n_groups < FEWEST_GROUPS)
    result->reason = _ ("There are too few rows for this test.");
  if (result->reason != NULL)
    return TRUE;
  if ((subject = gf_checked_fit_new (fit, options, progress, error)) == NULL)
    return FALSE;
  if (!(test = gf_score_tests_add (tests, subject, (GfCandidateTerm){ 0 }, n_groups))
      || !fill_groups (subject, test) || !gf_score_tests_run (tests, subject))
    {
      g_propagate_error (error, g_steal_pointer (&subject->error));
      return FALSE;
    }
  evidence = gf_score_test_measure (test, 0, n_groups);
  if (evidence.df == 0)
    result->reason = _ ("The model already gives each combination of predictor values its own "
                        "mean, which leaves nothing to test.");
  else
    {
      *result = gf_test_result_chi_square (evidence.statistic, evidence.df);
      gf_test_result_set_excess (result, GF_MISFIT_GAP, evidence.statistic - evidence.df,
                                 subject->summary->n);
    }
  return TRUE;
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_SAMPLED);
}

const GfFitTest gf_fit_test_survey = {
  .id = "weighted_deciles",
  .title = N_ ("Test by weighted deciles"),
  .p_label = N_ ("Decile p"),
  .question = N_ ("Is the model right on average, from low fitted values to high?"),
  .explanation = N_ ("Sorts the rows by fitted value into up to ten groups, and tests whether the "
                     "weighted residuals add up to nothing in each. It allows for the survey "
                     "weights. A small p means that the model has the wrong shape."),
  .param = &gf_param_seed,
  .takes_sampling = TRUE,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .applies = applies,
  .run = run,
};
