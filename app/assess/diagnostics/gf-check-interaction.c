/* Does the effect of one predictor depend on another? */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-covariates.h"
#include "assess/diagnostics/gf-score-test-private.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>

/* A plot for each pair that may be accused. */
static const char *const plots[] = { "interaction", "interaction-2", "interaction-3" };

/* Between two large categories, only this many contrasts of each are crossed. */
#define MOST_CROSSED 6

static gboolean
has_predictor (const GfTerm *term, const GfScaledPredictor *predictor)
{
  for (guint v = 0; v < term->variables->len; v++)
    if (g_str_equal (gf_covariate_get_key (term->variables->pdata[v]),
                     gf_covariate_get_key (predictor->variable)))
      return TRUE;
  return FALSE;
}

static gboolean
is_in_model (const GfCheckedFit *subject, const GfScaledPredictor *a, const GfScaledPredictor *b)
{
  const GPtrArray *terms = subject->spec->parts[GF_PART_MEAN]->terms;

  /* Main effects come first. */
  for (guint t = terms->len; t > 0 && ((GfTerm *) terms->pdata[t - 1])->variables->len > 1; t--)
    if (has_predictor (terms->pdata[t - 1], a) && has_predictor (terms->pdata[t - 1], b))
      return TRUE;
  return FALSE;
}

static guint
count_contrasts (const GfScaledPredictor *predictor, const GfScaledPredictor *other)
{
  return other->width > 3 ? MIN (predictor->width, MOST_CROSSED) : predictor->width;
}

static void
fill_products (const GfCheckedFit *subject, const GfScaledPredictor *a, const GfScaledPredictor *b,
               double *columns)
{
  gsize n = subject->n_rows;
  g_autofree double *factor = g_new (double, n);

  for (guint j = 0; j < count_contrasts (a, b); j++)
    {
      gf_scaled_predictor_fill (a, subject, j, factor);
      for (guint k = 0; k < count_contrasts (b, a); k++, columns += n)
        {
          gf_scaled_predictor_fill (b, subject, k, columns);
          for (gsize i = 0; i < n; i++)
            columns[i] *= factor[i];
        }
    }
}

static void
accuse (GfCheckRun *run, GfCandidateTerm candidate, const GfScoreResult *evidence, double n_pairs,
        const char *plot)
{
  GfCheckedFit *subject = run->subject;
  const GfScaledPredictor *first = gf_checked_fit_get_predictor (subject, candidate.first);
  const GfScaledPredictor *second = gf_checked_fit_get_predictor (subject, candidate.second);

  /* A slope that differs between groups is easier to picture than the other way round. */
  const GfScaledPredictor *a =
      gf_scaled_predictor_is_number (second) && !gf_scaled_predictor_is_number (first) ? second
                                                                                       : first;
  const GfScaledPredictor *b = a == first ? second : first;
  GfSpec *spec = gf_spec_copy (subject->spec);
  GfFlaw flaw = {
    .finding = gf_finding_new ("interaction", GF_SEVERITY_PROBLEM, "%s", ""),
    .p = evidence->p * n_pairs,
    .tries = n_pairs,
    .df = evidence->df,
    .gain = evidence->gain - GF_PARAMETER_COST * evidence->df,
    .slight = gf_check_run_get_slight_in_mean (run),
  };

  flaw.finding->plot = plot;
  gf_scaled_predictor_name_columns (a, flaw.finding);
  gf_scaled_predictor_name_columns (b, flaw.finding);
  gf_spec_add_term (spec, GF_PART_MEAN, (GfVariable *[]){ first->variable, second->variable }, 2);
  gf_flaw_try (&flaw, run, GF_REMEDY_DIRECT, spec, _ ("Try Adding the Interaction"));
  gf_flaw_add_sentence (&flaw,
                        /* Translators: the third %s is like “p = 0.003”. */
                        _ ("The effect of “%s” depends on “%s”, but the model takes it to be "
                           "the same throughout (%s)."),
                        gf_covariate_get_label (a->variable), gf_covariate_get_label (b->variable),
                        gf_format_p_clause (gf_flaw_get_p (&flaw)).text);
  gf_flaw_file (&flaw, run);
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  g_autoptr (GArray) candidates = gf_screen_pairs (subject);
  g_autoptr (GPtrArray) score_tests = gf_score_tests_new ();
  guint n_pairs = 0;

  for (guint k = 0; candidates != NULL && k < candidates->len; k++)
    {
      GfCandidateTerm candidate = g_array_index (candidates, GfCandidateTerm, k);
      const GfScaledPredictor *a = gf_checked_fit_get_predictor (subject, candidate.first);
      const GfScaledPredictor *b = gf_checked_fit_get_predictor (subject, candidate.second);
      guint width = count_contrasts (a, b) * count_contrasts (b, a);
      GfScoreTest *score_test;

      if (is_in_model (subject, a, b))
        continue;
      if (n_pairs++ > score_tests->len || !gf_score_tests_have_room (score_tests, subject, width))
        continue;
      score_test = gf_score_tests_add (score_tests, subject, candidate, width);
      if (score_test == NULL)
        return;
      fill_products (subject, a, b, score_test->columns);
    }

  if (!gf_score_tests_run (score_tests, subject))
    return;
  for (guint k = 0, found = 0;
       k < score_tests->len && found < (subject->hasty ? 1 : G_N_ELEMENTS (plots)); k++)
    {
      const GfScoreTest *score_test = score_tests->pdata[k];
      GfScoreResult evidence = gf_score_test_for_mean (score_test, subject, 0, score_test->width);

      if (evidence.p * n_pairs > run->alpha)
        continue;
      accuse (run, score_test->candidate, &evidence, n_pairs, plots[found++]);
    }
}

static gboolean
applies (const GfFit *fit)
{
  g_autoptr (GPtrArray) predictors = gf_covariates_list (gf_fit_get_spec (fit));

  return predictors->len > 1;
}

static gboolean
is_blocked (const GfFit *fit)
{
  g_autoptr (GPtrArray) predictors = gf_covariates_list (gf_fit_get_spec (fit));
  double df = 1;

  /* With one row in each cell of a two-way layout, the interaction is all that the residuals are.
   */
  for (guint k = 0;
       predictors->len == 2 && gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len == 2 && k < 2;
       k++)
    {
      const char *const *levels =
          gf_design_get_levels (gf_fit_get_design (fit, GF_PART_MEAN), predictors->pdata[k]);

      df *= levels != NULL ? g_strv_length ((GStrv) levels) - 1 : 1;
    }
  return gf_fit_is (fit, GF_FIT_SCALED) && gf_fit_get_summary (fit)->df_residual <= df;
}

const GfCheck gf_check_interaction = {
  .title = N_ ("missing interactions"),
  .share = 3,
  .concern = GF_CONCERN_MEAN,
  .by_scale = TRUE,
  .by_columns = TRUE,
  .takes_sampling = TRUE,
  .needs = GF_TRAIT_SCORES | GF_TRAIT_TERMS,
  .applies = applies,
  .is_blocked = is_blocked,
  .examine = examine,
};
