/* General lack of fit, for when nothing more specific explains it: a wrong link, or a failed test
 * of goodness of fit. */
#include "assess/categories/gf-category-tests.h"
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-score-test-private.h"
#include "assess/fit/gf-fit-test.h"
#include "base/gf-format.h"
#include "model/fit/gf-distribution.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>
#include <math.h>

static void
try_links (GfFlaw *flaw, GfCheckRun *run)
{
  const GfSpec *own = run->subject->spec;

  /* An offset is on the scale of the link, so it would no longer mean the same. */
  if (own->parts[GF_PART_MEAN]->offsets->len > 0)
    return;

  /* A normal response is put on another scale by transforming it. */
  if (gf_family_has (own->family, GF_TRAIT_NORMAL) && own->link->is_identity)
    return;
  for (const GfLink *const *link = own->family->links; *link != NULL; link++)
    if (*link != own->link)
      {
        GfSpec *spec = gf_spec_copy (own);

        gf_spec_set_link (spec, *link);
        gf_flaw_try (flaw, run, GF_REMEDY_OTHER, spec, _ ("Try the Link “%s”"), _ ((*link)->title));
      }
}

/* Pregibon's (1980) test: the square and cube of the linear predictor, as further columns. */
static GfScoreResult
test_link (GfCheckedFit *subject)
{
  g_autoptr (GPtrArray) score_tests = gf_score_tests_new ();
  GfScoreTest *score_test = gf_score_tests_add (score_tests, subject, (GfCandidateTerm){ 0 }, 2);
  gsize n = subject->n_rows;

  if (score_test == NULL || !gf_checked_fit_fill_trend (subject, score_test->columns))
    return (GfScoreResult){ .p = 1 };
  for (gsize i = 0; i < n; i++)
    {
      double trend = CLAMP (score_test->columns[i], -3, 3);

      score_test->columns[i] = trend * trend - 2 * trend * (trend - score_test->columns[i]);
      score_test->columns[n + i] = trend * trend * trend;
    }
  return gf_score_tests_run (score_tests, subject)
             ? gf_score_test_for_mean (score_test, subject, 0, 2)
             : (GfScoreResult){ .p = 1 };
}

static void
examine_link (GfCheckRun *run)
{
  GfScoreResult evidence = test_link (run->subject);
  GfFlaw flaw = {
    .p = evidence.p,
    .gain = evidence.gain - GF_PARAMETER_COST * evidence.df,
    .slight = gf_check_run_get_slight_in_mean (run),
  };

  if (evidence.p > run->alpha)
    return;
  flaw.finding = gf_finding_new (
      "lack-of-fit", GF_SEVERITY_PROBLEM,
      /* Translators: %s is like “p = 0.003”. */
      _ ("The residuals bend along the fitted values (%s), and no one predictor accounts for it. "
         "The predictors may combine on another scale than the model’s."),
      gf_format_p_clause (evidence.p).text);
  flaw.finding->plot = run->subject->binary ? "binned" : "residuals";
  try_links (&flaw, run);

  /* Bends and interactions show in this test too, so only a remedy earns it full credit. */
  flaw.gain = MAX (flaw.mended_gain, 0.5 * flaw.gain);
  gf_flaw_file (&flaw, run);
}

/* With many coefficients, each row's own value shapes its linear predictor, and fakes a bend. */
static gboolean
link_applies (const GfFit *fit)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  gboolean has_levels = gf_fit_has (fit, GF_TRAIT_CATEGORIES);

  /* A multinomial model has neither one linear predictor nor another link. */
  if ((has_levels && !gf_fit_has (fit, GF_TRAIT_ORDERED))
      || ((has_levels || gf_fit_is_binary (fit))
          && summary->n_coefficients > MAX (6, summary->n / 30)))
    return FALSE;
  return gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0 && summary->n_coefficients > 1
         && !gf_fit_is (fit, GF_FIT_SEPARATED);
}

const GfCheck gf_check_link = {
  .title = N_ ("a wrong link"),
  .share = 0.7,
  .general = TRUE,
  .by_scale = TRUE,
  .takes_sampling = TRUE,
  .needs = GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .applies = link_applies,
  .examine = examine_link,
};

static gboolean
is_general (const GfFitTest *test, const GfFit *fit)
{
  return test != &gf_fit_test_proportional_odds && !gf_fit_is_of_shares (fit) && !test->has_check
         && gf_fit_test_applies (test, fit);
}

/* Says what the test saw, so that no misfit goes without a name. */
static GfFinding *
new_finding (GfCheckedFit *subject, const GfFitTest *test, const GfTestResult *result)
{
  const char *seen = NULL;
  GfFinding *finding;

  if (result->misfit_kind == GF_MISFIT_SHAPE && !gf_fit_has (subject->fit, GF_TRAIT_CATEGORIES))
    {
      const char *shape = gf_checked_fit_describe_shape (subject);

      finding = gf_finding_new (
          "lack-of-fit", GF_SEVERITY_PROBLEM,
          /* Translators: the name of a test, a text like “p = 0.003”, and a sentence. */
          _ ("The residuals do not have the shape that this family gives them (%s: %s). %s"),
          _ (test->title), gf_format_p_clause (result->p).text, shape != NULL ? shape : "");
      finding->plot = "qq";
      return finding;
    }
  if (result->misfit_kind == GF_MISFIT_SPREAD)
    seen = _ ("The counts scatter about the model more than this family allows.");
  else if (result->misfit_kind == GF_MISFIT_TREND)
    seen = _ ("The spread of the residuals changes with the predictors.");
  else if (result->misfit_kind == GF_MISFIT_SERIAL)
    seen = _ ("Residuals that are near in time are alike.");
  else if (gf_fit_has (subject->fit, GF_TRAIT_CURVE))
    seen = _ ("The curve may have the wrong shape: the data run above it in some places and below "
              "it in others.");
  else if (test == &gf_fit_test_lack_of_fit)
    seen = _ ("Rows with the same predictors agree with one another more than with the model, so "
              "it misses the means of some combinations.");
  else if (subject->binary)
    seen =
        _ ("The predicted chances run too high in some parts of the data and too low in others.");
  else
    seen = _ ("Some values or combinations of predictors occur more often than the model expects, "
              "and others less often.");
  finding = gf_finding_new (
      "lack-of-fit", GF_SEVERITY_PROBLEM,
      /* Translators: a sentence, the name of a test, and a text like “p = 0.003”. */
      _ ("%s %s: %s."), seen, _ (test->title), gf_format_p_clause (result->p).text);
  finding->plot = subject->binary ? "binned" : "residuals";
  if (result->misfit_kind == GF_MISFIT_TREND)
    finding->code = "unequal-variance";
  else if (result->misfit_kind == GF_MISFIT_SERIAL)
    finding->code = "serial-correlation";
  return finding;
}

static void
try_remedies (GfFlaw *flaw, GfCheckRun *run, const GfFitTest *test)
{
  if (gf_fit_has (run->subject->fit, GF_TRAIT_CURVE))
    gf_flaw_try_curves (flaw, run, GF_REMEDY_OTHER);
  gf_flaw_try_families (flaw, run);
  if (test != &gf_fit_test_distribution)
    try_links (flaw, run);
}

const GfFitTest *
gf_checked_fit_find_objection (GfCheckedFit *self, const GfTestResult **result)
{
  const GfFitTest *failed = NULL;
  guint n_tests = 0;

  for (const GfFitTest *const *test = gf_fit_test_list (); *test != NULL && self->error == NULL;
       test++)
    {
      const GfTestResult *own =
          gf_fit_test_applies (*test, self->complete)
              ? gf_fit_test_run (*test, self->complete, self->options, self->progress, &self->error)
              : NULL;

      if (own == NULL || !gf_test_result_is_telling (own))
        continue;
      n_tests++;
      if (!gf_test_result_is_slight (own) && (failed == NULL || own->p < (*result)->p))
        {
          failed = *test;
          *result = own;
        }
    }
  return failed != NULL && self->error == NULL && (*result)->p * n_tests < GF_OBJECTION ? failed
                                                                                        : NULL;
}

void
gf_check_run_report_objection (GfCheckRun *self)
{
  const GfTestResult *result;
  const GfFitTest *test = gf_checked_fit_find_objection (self->subject, &result);
  GfFlaw flaw = { .tentative = TRUE };

  if (test == NULL)
    return;
  flaw.finding = new_finding (self->subject, test, result);
  if (!test->has_check)
    try_remedies (&flaw, self, test);
  gf_flaw_file (&flaw, self);
}

static void
accuse (GfCheckRun *run, const GfFitTest *test, const GfTestResult *result, guint n_tests)
{
  GfFlaw flaw = {
    .finding = new_finding (run->subject, test, result),
    .p = result->p * n_tests,
    .slight = gf_test_result_is_slight (result) ? HUGE_VAL : -HUGE_VAL,
  };

  if (!gf_flaw_is_slight (&flaw))
    try_remedies (&flaw, run, test);
  gf_flaw_file (&flaw, run);
}

static void
accuse_distribution (GfCheckRun *run, const GfFitTest *test, const GfTestResult *result,
                     guint n_tests)
{
  gboolean is_held = run->subject->spec->clauses[GF_CLAUSE_HOLD] != NULL;
  GfFlaw flaw = {
    .finding = gf_finding_new (
        "lack-of-fit", GF_SEVERITY_PROBLEM,
        /* Translators: the name of a test, and a p-value such as “p = 0.003”. */
        is_held ? _ ("The values do not follow the stated distribution (%s: %s).")
                /* Translators: the name of a test, and a p-value such as “p = 0.003”. */
                : _ ("The values do not follow this distribution (%s: %s). Another family may suit "
                     "them, or the rows may be a mix of groups."),
        _ (test->title), gf_format_p_clause (result->p).text),
    .p = result->p * n_tests,
    .slight = gf_test_result_is_slight (result) ? HUGE_VAL : -HUGE_VAL,
  };

  flaw.finding->plot = "qq";
  if (is_held)
    {
      GfSpec *spec = gf_spec_copy (run->subject->spec);

      gf_spec_set_number (spec, GF_CLAUSE_HOLD, NULL, NAN);
      gf_flaw_try (&flaw, run, GF_REMEDY_OTHER, spec, "%s", _ ("Estimate the Parameters"));
    }
  if (flaw.finding->fix == NULL)
    gf_flaw_try_families (&flaw, run);
  gf_flaw_file (&flaw, run);
}

static void
examine_tests (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  const GfTestResult *least = NULL;
  const GfFitTest *failed = NULL;
  guint n_tests = 0;

  for (guint k = 0; k < run->flaws->len; k++)
    if (gf_flaw_is_problem (gf_flaws_get (run->flaws, k)))
      return;

  /* With dependent rows the tests simulate, which is not worth doing twice. */
  if (subject->whole != subject->complete && !gf_fit_has (subject->fit, GF_TRAIT_INDEPENDENT))
    return;

  for (const GfFitTest *const *test = gf_fit_test_list (); *test != NULL; test++)
    {
      const GfTestResult *result;

      if (!is_general (*test, subject->fit))
        continue;
      result = gf_fit_test_run (*test, subject->fit, subject->options, subject->progress,
                                &subject->error);
      if (result == NULL)
        return;
      n_tests += gf_test_result_is_telling (result);
      if (gf_test_result_is_telling (result) && result->p < (least != NULL ? least->p : 1))
        {
          least = result;
          failed = *test;
        }
    }
  if (least != NULL && least->p * n_tests <= run->alpha)
    (gf_fit_is_distribution (subject->fit) ? accuse_distribution : accuse) (run, failed, least,
                                                                            n_tests);
}

static gboolean
tests_apply (const GfFit *fit)
{
  for (const GfFitTest *const *test = gf_fit_test_list (); *test != NULL; test++)
    if (is_general (*test, fit))
      return TRUE;
  return FALSE;
}

static gboolean
are_tests_blocked (const GfFit *fit)
{
  return gf_fit_get_test_obstacle (fit) != NULL;
}

const GfCheck gf_check_misfit = {
  .title = N_ ("general lack of fit"),
  .share = 1.3,
  .applies = tests_apply,
  .is_blocked = are_tests_blocked,
  .examine = examine_tests,
};
