/* The head of the Compare page: which model is best, what the models are, and on which rows. */
#include "assess/compare/gf-comparison.h"
#include "assess/compare/gf-likeness.h"
#include "assess/gf-thresholds.h"
#include "base/gf-format.h"
#include "model/fit/gf-coefficients.h"
#include "view/compare/gf-compare-private.h"
#include "view/gf-model-title.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define COLUMNS_NAMED 5

typedef struct
{
  GfCompared compared;
  GfStandings aic, bic;
} Contest;

static char *
describe_lead (const Contest *self, guint league, guint leader, guint runner_up)
{
  const char *letter = gf_compared_get_letter (&self->compared, leader);
  double lead = self->aic.of[runner_up].delta;
  guint close = 0;
  g_autofree char *letters = NULL;

  if (lead >= GF_CLOSE_CRITERION)
    return g_strdup_printf (
        lead >= GF_DECISIVE_CRITERION
            /* Translators: a model's letter, a difference in AIC, and another letter. */
            ? _ ("Model %s is clearly the best by AIC, %s points ahead of model %s.")
            /* Translators: a model's letter, a difference in AIC, and another letter. */
            : _ ("Model %s is the best by AIC, %s points ahead of model %s."),
        letter, gf_format_fixed (lead, 1).text,
        gf_compared_get_letter (&self->compared, runner_up));

  for (guint i = 0; i < self->compared.n; i++)
    if (self->aic.of[i].league == league && self->aic.of[i].delta < GF_CLOSE_CRITERION)
      close |= 1U << i;
  letters = gf_compared_dup_letters (&self->compared, close);
  /* Translators: the first %s is a list of letters, such as "A and C". */
  return g_strdup_printf (_ ("Models %s are about equally good by AIC: they are within 2 points."),
                          letters);
}

static char *
describe_bic (const Contest *self, guint league, guint leader)
{
  guint choice = gf_standings_find_leader (&self->bic, league, NULL);
  const GfFitSummary *summary = gf_fit_get_summary (self->compared.fits[leader]);
  const char *letter = gf_compared_get_letter (&self->compared, leader);
  const char *other = gf_compared_get_letter (&self->compared, choice);

  if (choice == leader || self->bic.of[leader].best)
    return g_strdup_printf (_ ("AIC and BIC agree in putting model %s first."), letter);
  if (!self->bic.of[choice].best)
    return g_strdup (_ ("BIC does not tell them apart."));
  if (log (summary->n) < 2)
    return g_strdup_printf (_ ("AIC and BIC disagree: BIC prefers model %s, because with so few "
                               "rows it charges less for each parameter. Go by AICc."),
                            other);
  return g_strdup_printf (
      /* Translators: a model's letter, three numbers, and two more letters. */
      _ ("AIC and BIC disagree: BIC prefers the simpler model %s, by %s points, because with %s "
         "rows it charges %s for each parameter where AIC charges 2. Take %s to predict well, or "
         "%s for the plainest account of the data."),
      other, gf_format_fixed (self->bic.of[leader].delta, 1).text,
      gf_format_count (summary->n).text, gf_format_fixed (log (summary->n), 1).text, letter, other);
}

static void
add_verdict (const Contest *self, GfNode *block, guint league)
{
  guint members = gf_standings_get_members (&self->aic, league);
  guint runner_up;
  guint leader = gf_standings_find_leader (&self->aic, league, &runner_up);
  gboolean is_clear =
      self->aic.of[runner_up].delta >= GF_CLOSE_CRITERION && self->bic.of[leader].best;
  g_autofree char *lead = describe_lead (self, league, leader, runner_up);
  g_autofree char *bic = describe_bic (self, league, leader);
  g_autofree char *letters = gf_compared_dup_letters (&self->compared, members);
  GfNode *verdict =
      gf_node_add_verdict (block, is_clear ? GF_TONE_GOOD : GF_TONE_PLAIN, "%s", lead);

  if (members == (1U << self->compared.n) - 1)
    gf_node_set_caption (verdict, "%s", bic);
  else
    /* Translators: a sentence on BIC, then a list of letters. */
    gf_node_set_caption (verdict, _ ("%s This ranks only models %s."), bic, letters);
  gf_node_set_sentence (
      /* Translators: a letter, an AIC, a difference, a letter and a number. */
      verdict, _ ("Model %s had the lowest AIC (%s; ΔAIC = %s for model %s; Akaike weight %s)."),
      gf_compared_get_letter (&self->compared, leader),
      gf_format_fixed (self->aic.of[leader].value, 2).text,
      gf_format_fixed (self->aic.of[runner_up].delta, 2).text,
      gf_compared_get_letter (&self->compared, runner_up),
      gf_format_fixed (self->aic.of[leader].weight, 2).text);
  gf_node_explain (verdict,
                   _ ("This ranks the models against each other. The best of them may still fit "
                      "badly, so look at its Fit and Diagnostics pages too."),
                   NULL);
}

/* Says once for each reason which models stand apart from those of the leading league. */
static void
add_outsiders (const Contest *self, GfNode *block, guint anchor)
{
  const GfCompared *compared = &self->compared;
  const char *reasons[GF_MAX_MODELS];

  for (guint i = 0; i < compared->n; i++)
    {
      const char *own = gf_fits_check_comparable (compared->fits[i], compared->fits[i]);

      reasons[i] =
          own != NULL ? own : gf_fits_check_comparable (compared->fits[anchor], compared->fits[i]);
    }
  for (guint i = 0; i < compared->n; i++)
    {
      const char *reason = reasons[i];
      gboolean is_own = reason == gf_fits_check_comparable (compared->fits[i], compared->fits[i]);
      g_autofree char *letters = NULL;
      guint members = 0, n = 0;

      for (guint k = i; k < compared->n && reason != NULL; k++)
        if (reasons[k] == reason)
          {
            members |= 1U << k;
            reasons[k] = NULL;
            n++;
          }
      letters = gf_compared_dup_letters (compared, members);
      if (n > 0 && is_own)
        gf_node_add_text (
            /* Translators: a model's letter, and a sentence with the reason. */
            block, ngettext ("Model %s is not ranked. %s", "Models %s are not ranked. %s", n),
            letters, reason);
      else if (n > 0)
        gf_node_add_text (block,
                          /* Translators: two models, and sentences with the reason. */
                          ngettext ("Model %s is not ranked against model %s. %s",
                                    "Models %s are not ranked against model %s. %s", n),
                          letters, gf_compared_get_letter (compared, anchor), reason);
    }
}

static void
add_verdicts (const Contest *self, GfNode *block)
{
  guint anchor = self->compared.n;

  for (guint league = 0; league < self->compared.n; league++)
    if (gf_standings_get_members (&self->aic, league) != 0)
      {
        add_verdict (self, block, league);
        anchor = MIN (anchor, league);
      }
  if (anchor == self->compared.n)
    {
      gf_node_set_caption (
          gf_node_add_verdict (block, GF_TONE_CAUTION, _ ("AIC and BIC cannot rank these models.")),
          _ ("If they explain the same response, go by cross-validation; if one is nested in "
             "another, by the test between them."));
      for (anchor = self->compared.n - 1; anchor > 0; anchor--)
        if (gf_fits_check_comparable (self->compared.fits[anchor], self->compared.fits[anchor])
            == NULL)
          break;
    }
  add_outsiders (self, block, anchor);
}

/* With just two models, the test between them is part of the answer. */
static gboolean
add_test (const GfCompared *compared, GfNode *block, GError **error)
{
  double level = gf_options_get_number (compared->context->options, &gf_param_level);
  g_autofree char *clause = NULL;
  const GfTestResult *test;
  const char *small, *large;
  GfComparison pair;

  if (!gf_comparison_init (&pair, compared->fits[0], compared->fits[1], compared->context->progress,
                           error))
    return FALSE;
  test = gf_comparison_get_test (&pair);
  if (test == NULL)
    return TRUE;
  clause = gf_test_view_dup_clause (test);
  small = gf_compared_get_letter (compared, pair.second_is_smaller);
  large = gf_compared_get_letter (compared, !pair.second_is_smaller);
  gf_node_add_text (
      block,
      test->p < 1 - level
          /* Translators: the letters of two models, and a test's result. */
          ? _ ("Model %s contains model %s, and fits better than chance would explain: %s.")
          /* Translators: the letters of two models, and a test's result. */
          : _ ("Model %s contains model %s, and fits no better than chance could explain: %s."),
      large, small, clause);
  return TRUE;
}

/* What fitting all the models on the same rows has cost. */
static void
add_rows (const GfCompared *compared, GfNode *block, GfNode *table)
{
  const GfSample *sample = gf_fit_get_sample (compared->fits[0]);
  const char *const *columns = gf_sample_get_incomplete_columns (sample);
  gsize n = gf_sample_get_n_rows (sample), most = n;
  g_autofree char *names = gf_format_list (columns, g_strv_length ((GStrv) columns), COLUMNS_NAMED);
  g_autofree char *letters = NULL;
  guint losers = 0, n_losers = 0;
  GfNode *verdict;

  for (guint i = 0; i < compared->n; i++)
    if (compared->models[i]->n_own_rows > n)
      {
        losers |= 1U << i;
        n_losers++;
        most = MAX (most, compared->models[i]->n_own_rows);
      }
  if (losers == 0)
    {
      gf_node_add_note (table,
                        ngettext ("Every model is fitted on the same %s row.",
                                  "Every model is fitted on the same %s rows.", n),
                        gf_format_count ((double) n).text);
      return;
    }
  letters = gf_compared_dup_letters (compared, losers);
  verdict = gf_node_add_verdict (
      block, GF_TONE_CAUTION,
      /* Translators: a count, a model's letter, and two more counts. */
      ngettext ("To be fair, every model is fitted here on the %s rows that all can use. That "
                "costs model %s %s of its %s rows.",
                "To be fair, every model is fitted here on the %s rows that all can use. That "
                "costs models %s up to %s of their %s rows.",
                n_losers),
      gf_format_count ((double) n).text, letters, gf_format_count ((double) (most - n)).text,
      gf_format_count ((double) most).text);
  if (*columns != NULL)
    gf_node_set_caption (
        verdict,
        _ ("Columns with missing cells: %s. A model’s Fit page uses all of its own "
           "rows, so the numbers there differ from these."),
        names);
}

static GfCell
describe_state (const GfFit *fit)
{
  const char *state = !gf_fit_is (fit, GF_FIT_CONVERGED)  ? _ ("Did not converge")
                      : gf_fit_is (fit, GF_FIT_SEPARATED) ? _ ("Infinite coefficients")
                      : gf_fit_is (fit, GF_FIT_PERFECT)   ? _ ("Perfect fit")
                      : gf_fit_is (fit, GF_FIT_BOUNDARY)  ? _ ("At a boundary")
                                                          : NULL;

  return gf_cell_tone (gf_cell_text (state), GF_TONE_CAUTION);
}

static void
add_standing (GfNode *row, const GfStanding *standing)
{
  gf_node_add_cell (row, standing == NULL || isnan (standing->delta)
                             ? gf_cell_none ()
                             : gf_cell_best (gf_cell_fixed (standing->delta, 1), standing->best));
}

/* A row for each model, so that all of them are in sight however many there are. */
static GfNode *
add_models (const Contest *self, GfNode *block)
{
  const GfViewContext *context = self->compared.context;
  GfNode *table = gf_node_add_table (block, NULL, NULL);
  gboolean has_remarks = self->compared.n < context->n_models, has_ranks = FALSE;

  for (guint i = 0; i < self->compared.n; i++)
    {
      has_remarks |= describe_state (self->compared.fits[i]).kind != GF_CELL_NONE;
      has_ranks |= !isnan (self->aic.of[i].delta);
    }
  gf_node_add_column (table, NULL, _ ("Model"));
  if (has_ranks)
    {
      gf_node_add_column (table, NULL, _ ("Behind on AIC"));
      gf_node_add_column (table, NULL, _ ("Behind on BIC"));
    }
  if (has_remarks)
    gf_node_add_column (table, NULL, _ ("Remark"));

  for (guint k = 0, i = 0; k < context->n_models; i += context->models[k++].fit != NULL)
    {
      const GfViewModel *model = &context->models[k];
      GfNode *row =
          gf_node_add_row (table, NULL, gf_cell_badge (gf_cell_text (model->text), model->slot));

      if (has_ranks)
        {
          add_standing (row, model->fit != NULL ? &self->aic.of[i] : NULL);
          add_standing (row, model->fit != NULL ? &self->bic.of[i] : NULL);
        }
      if (has_remarks)
        gf_node_add_cell (row, model->fit != NULL ? describe_state (model->fit)
                                                  : gf_cell_tone (gf_cell_text (_ ("Not fitted")),
                                                                  GF_TONE_PROBLEM));
    }
  return table;
}

static void
add_refusals (const GfViewContext *context, GfNode *block)
{
  for (guint i = 0; i < context->n_models; i++)
    if (context->models[i].fit == NULL)
      gf_node_set_caption (
          gf_node_add_verdict (block, GF_TONE_PROBLEM,
                               _ ("Model %s could not be fitted, and is left out."),
                               gf_model_get_letter (context->models[i].slot)),
          "%s", context->models[i].refusal);
}

static GfNode *
build_summary (const GfViewContext *context, GError **error)
{
  Contest self = { gf_compared_of (context) };
  g_autoptr (GfNode) block = NULL;
  GfNode *table;

  if (context->n_models < 2 || context->audience == GF_AUDIENCE_PROGRAM
      || !gf_standings_measure (&self.aic, gf_measure_lookup ("aic"), self.compared.fits,
                                self.compared.n, context->progress, error)
      || !gf_standings_measure (&self.bic, gf_measure_lookup ("bic"), self.compared.fits,
                                self.compared.n, context->progress, error))
    return NULL;

  block = gf_node_new (NULL, NULL);
  if (self.compared.n > 1)
    add_verdicts (&self, block);
  if (self.compared.n == 2 && !add_test (&self.compared, block, error))
    return NULL;
  table = add_models (&self, block);
  if (self.compared.n > 1)
    add_rows (&self.compared, block, table);
  add_refusals (context, block);
  return g_steal_pointer (&block);
}

const GfView gf_view_compare_summary = {
  .id = "compare-summary",
  .title = N_ ("Which model is best"),
  .section = "comparisons",
  .params = (const GfParam *const[]){ &gf_param_level, NULL },
  .quick = TRUE,
  .build = build_summary,
};
