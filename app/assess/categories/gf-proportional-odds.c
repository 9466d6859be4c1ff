/* Does each predictor of an ordinal model have the same effect at every threshold? */
#include "assess/categories/gf-category-tests.h"
#include "assess/diagnostics/gf-check-private.h"
#include "base/gf-format.h"
#include "model/categories/gf-proportional-score.h"

#include <glib/gi18n.h>
#include <math.h>

/* The freed model may have no more parameters than this, for the work. */
#define MOST_PARAMETERS 400

/* Observations of the rarest level for each of the mean's coefficients. With fewer, the score test
 * is known to cry wolf (Peterson and Harrell 1990). */
#define LEAST_FOR_A_COEFFICIENT 1.5

static guint
count_terms (const GfFit *fit, GfPart part)
{
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[part];

  return formula != NULL ? formula->terms->len : 0;
}

static gboolean
applies (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_ORDERED) && gf_fit_get_response (fit)->n_levels > 2
         && count_terms (fit, GF_PART_MEAN) > count_terms (fit, GF_PART_THRESHOLD);
}

static double
count_rarest (const GfFit *fit)
{
  double counts[GF_MOST_LEVELS], least = HUGE_VAL;

  gf_response_count_levels (gf_fit_get_response (fit), counts);
  for (guint k = 0; k < gf_fit_get_response (fit)->n_levels; k++)
    least = fmin (least, counts[k]);
  return least;
}

static const char *
find_obstacle (const GfFit *fit)
{
  guint rank = gf_design_get_rank (gf_fit_get_design (fit, GF_PART_MEAN));

  /* This is a test of the likelihood, so groups are no obstacle. */
  if (gf_fit_has (fit, GF_TRAIT_INDEPENDENT)
          ? gf_fit_get_test_obstacle (fit) != NULL
          : !gf_fit_is (fit, GF_FIT_CONVERGED) || gf_fit_is (fit, GF_FIT_SEPARATED))
    return gf_fit_get_test_obstacle (fit);
  if (rank * (gf_fit_get_response (fit)->n_levels - 1) > MOST_PARAMETERS)
    return _ ("There are too many levels and coefficients for this test.");
  return NULL;
}

static gboolean
run (const GfFit *fit, const GfOptions *options, GfTestResult *result, GfProgress *progress,
     GError **error)
{
  const GfFreeingScore *scores, *all;

  *result = gf_test_result_withheld (find_obstacle (fit));
  if (result->reason == NULL
      && count_rarest (fit)
             < LEAST_FOR_A_COEFFICIENT * gf_design_get_rank (gf_fit_get_design (fit, GF_PART_MEAN)))
    result->reason = _ ("A level has too few rows for so many coefficients. Merge it with its "
                        "neighbour on the Data page.");
  if (result->reason != NULL)
    return TRUE;
  if (!(scores = gf_fit_get_freeing_scores (fit, progress, error)))
    return FALSE;
  all = &scores[count_terms (fit, GF_PART_MEAN)];
  if (all->df == 0)
    {
      result->reason = _ ("It adds no coefficient of its own, so there is nothing to test.");
      return TRUE;
    }
  *result = gf_test_result_chi_square (all->statistic, all->df);
  gf_test_result_set_excess (result, GF_MISFIT_GAP, all->statistic - all->df,
                             gf_fit_get_summary (fit)->n
                                 * (gf_fit_get_response (fit)->n_levels - 1));
  return TRUE;
}

const GfFitTest gf_fit_test_proportional_odds = {
  .id = "proportional_odds",
  .title = N_ ("Test of proportional odds"),
  .p_label = N_ ("Proportional odds p"),
  .question = N_ ("Does each predictor have the same effect at every step of the scale?"),
  .explanation = N_ ("A score test against the model in which every predictor has its own effect "
                     "at each threshold. It is also called the test of parallel lines. A small p "
                     "means that one number cannot sum up the effect of some predictor."),
  .applies = applies,
  .run = run,
};

static void
accuse (GfCheckRun *run, const GfTerm *term, const GfFreeingScore *score, double p, double tries)
{
  GfSpec *spec = gf_spec_copy (run->subject->spec);
  GfFlaw flaw = {
    .finding = gf_finding_new ("non-proportional", GF_SEVERITY_PROBLEM, "%s", ""),
    .p = p * tries,
    .tries = tries,
    .df = score->df,
    .gain = score->statistic - GF_PARAMETER_COST * score->df,
    .slight = gf_check_run_get_slight_in_mean (run),
  };

  for (guint v = 0; v < term->variables->len; v++)
    {
      GfVariable *variable = term->variables->pdata[v];

      for (const char *const *name = gf_expr_get_columns (variable->expr); *name != NULL; name++)
        gf_finding_add_column (flaw.finding, *name);
      gf_spec_add_term (spec, GF_PART_THRESHOLD, &variable, 1);
    }
  gf_spec_add_term (spec, GF_PART_THRESHOLD, (GfVariable *const *) term->variables->pdata,
                    term->variables->len);
  gf_flaw_try (&flaw, run, GF_REMEDY_DIRECT, spec, _ ("Try Freeing “%s”"), term->label);

  /* Where the freed thresholds would cross, giving up the order is the way to free it. */
  if (flaw.finding->fix == NULL)
    gf_flaw_try_family (&flaw, run, GF_REMEDY_OTHER, gf_family_lookup ("multinomial"));
  gf_flaw_add_sentence (&flaw,
                        /* Translators: the second %s is like “p = 0.003”. */
                        _ ("The effect of “%s” is stronger at some steps of the scale than at "
                           "others, but the model takes it to be the same at all (%s)."),
                        term->label, gf_format_p_clause (gf_flaw_get_p (&flaw)).text);

  /* With few rows at a level the score test is rough, so only a model that was fitted may confirm.
   */
  if (flaw.tried || flaw.mended != NULL
      || count_rarest (run->subject->fit) >= GF_ROWS_FOR_A_PARAMETER * score->df)
    gf_flaw_file (&flaw, run);
  else
    gf_flaw_clear (&flaw);
}

static void
examine (GfCheckRun *run)
{
  GfCheckedFit *subject = run->subject;
  const GPtrArray *terms = subject->spec->parts[GF_PART_MEAN]->terms;
  const GfFreeingScore *scores =
      gf_fit_get_freeing_scores (subject->fit, subject->progress, &subject->error);
  double tries = terms->len - count_terms (subject->fit, GF_PART_THRESHOLD), least = HUGE_VAL;
  guint worst = 0;

  /* Freeing one term often does away with the evidence against those that go with it. */
  for (guint t = 0; scores != NULL && t < terms->len; t++)
    {
      double log_p = scores[t].df > 0
                         ? gf_chi_square_log_tail (scores[t].statistic, scores[t].df, GF_TAIL_UPPER)
                         : HUGE_VAL;

      worst = log_p < least ? t : worst;
      least = fmin (least, log_p);
    }
  if (scores != NULL && exp (least) * tries <= run->alpha)
    accuse (run, terms->pdata[worst], &scores[worst], exp (least), tries);
}

static gboolean
is_blocked (const GfFit *fit)
{
  return find_obstacle (fit) != NULL;
}

const GfCheck gf_check_proportional_odds = {
  .title = N_ ("odds that are not proportional"),
  .share = 3,
  .by_columns = TRUE,
  .applies = applies,
  .is_blocked = is_blocked,
  .examine = examine,
};
