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
  GfStandings by[GF_N_CRITERIA]; /* The chosen criterion first. */
  const char *names[GF_N_CRITERIA];
} Contest;

static char *
describe_lead (const Contest *self, guint league, guint leader, guint runner_up)
{
  const char *letter = gf_compared_get_letter (&self->compared, leader);
  double lead = self->by[0].of[runner_up].delta;
  guint close = 0;
  g_autofree char *letters = NULL;

  if (isinf (lead))
    /* Translators: a model's letter, and a criterion such as AICc. */
    return g_strdup_printf (_ ("Only model %s has few enough parameters to be ranked by %s."),
                            letter, self->names[0]);
  if (lead >= GF_CLOSE_CRITERION)
    return g_strdup_printf (
        lead >= GF_DECISIVE_CRITERION
            /* Translators: a model's letter, a criterion, a difference in it, and another letter.
             */
            ? _ ("Model %s is clearly the best by %s, %s points ahead of model %s.")
            /* Translators: a model's letter, a criterion, a difference in it, and another letter.
             */
            : _ ("Model %s is the best by %s, %s points ahead of model %s."),
        letter, self->names[0], gf_format_fixed (lead, 1).text,
        gf_compared_get_letter (&self->compared, runner_up));

  for (guint i = 0; i < self->compared.n; i++)
    if (self->by[0].of[i].league == league && self->by[0].of[i].delta < GF_CLOSE_CRITERION)
      close |= 1U << i;
  letters = gf_compared_dup_letters (&self->compared, close);
  /* Translators: a list of letters, such as "A and C", and a criterion such as AICc. */
  return g_strdup_printf (_ ("Models %s are about equally good by %s: they are within 2 points."),
                          letters, self->names[0]);
}

/* Says which other criteria put another model first, and returns whether any does. */
static gboolean
add_dissent (const Contest *self, guint league, guint leader, GString *text)
{
  const GfFitSummary *own = gf_fit_get_summary (self->compared.fits[leader]);
  gboolean overfits = FALSE;

  for (guint c = 1; c < GF_N_CRITERIA; c++)
    {
      guint choice = gf_standings_find_leader (&self->by[c], league, NULL);
      guint size = gf_fit_get_summary (self->compared.fits[choice])->n_parameters;

      if (!self->by[c].of[choice].best || self->by[c].of[leader].best)
        continue;
      overfits |= own->n < GF_ROWS_FOR_A_PARAMETER * MAX (size, own->n_parameters);
      g_string_append_printf (
          text,
          size < own->n_parameters
              /* Translators: a criterion such as BIC, and a model's letter. */
              ? _ ("%s prefers the simpler model %s, as it charges more for each parameter.")
              /* Translators: a criterion such as AIC, and a model's letter. */
              : _ ("%s prefers the larger model %s, as it charges less for each parameter."),
          self->names[c], gf_compared_get_letter (&self->compared, choice));
      g_string_append_c (text, ' ');
    }
  if (text->len == 0)
    return FALSE;
  g_string_append (
      text,
      overfits ? _ (
          "With so few rows for each parameter, AIC and BIC can reward a model for fitting noise.")
               : _ ("Take the larger model to predict well, or the simpler for the plainest "
                    "account of the data."));
  return TRUE;
}

static void
add_verdict (const Contest *self, GfNode *block, guint league)
{
  const GfStandings *standings = &self->by[0];
  guint members = gf_standings_get_members (standings, league);
  guint runner_up;
  guint leader = gf_standings_find_leader (standings, league, &runner_up);
  const char *letter = gf_compared_get_letter (&self->compared, leader);
  double lead = standings->of[runner_up].delta;
  g_autoptr (GString) others = g_string_new (NULL);
  gboolean agree = !add_dissent (self, league, leader, others);
  g_autofree char *headline = describe_lead (self, league, leader, runner_up);
  g_autofree char *letters = gf_compared_dup_letters (&self->compared, members);
  GfNode *verdict = gf_node_add_verdict (
      block, agree && lead >= GF_CLOSE_CRITERION && isfinite (lead) ? GF_TONE_GOOD : GF_TONE_PLAIN,
      "%s", headline);

  if (agree)
    g_string_printf (others, _ ("No other criterion puts a model ahead of model %s."), letter);
  if (members == (1U << self->compared.n) - 1)
    gf_node_set_caption (verdict, "%s", others->str);
  else
    /* Translators: sentences on the other criteria, then a list of letters. */
    gf_node_set_caption (verdict, _ ("%s This ranks only models %s."), others->str, letters);
  if (isfinite (lead))
    /* Translators: a letter, a criterion, its value, a difference, a letter and a number. */
    gf_node_set_sentence (
        verdict, _ ("Model %s had the lowest %s (%s; Δ = %s for model %s; weight %s)."), letter,
        self->names[0], gf_format_fixed (standings->of[leader].value, 2).text,
        gf_format_fixed (lead, 2).text, gf_compared_get_letter (&self->compared, runner_up),
        gf_format_fixed (standings->of[leader].weight, 2).text);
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
    if (gf_standings_get_members (&self->by[0], league) != 0)
      {
        if (anchor == self->compared.n)
          gf_node_add_field (
              block, "/ranking/best", NULL,
              gf_cell_count (
                  self->compared.positions[gf_standings_find_leader (&self->by[0], league, NULL)]));
        add_verdict (self, block, league);
        anchor = MIN (anchor, league);
      }
  if (anchor == self->compared.n)
    {
      gf_node_set_caption (
          gf_node_add_verdict (block,
                               GF_TONE_CAUTION, /* Translators: %s is a criterion such as AICc. */
                               _ ("%s cannot rank these models."), self->names[0]),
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
      g_autofree char *size = gf_model_dup_size (compared->fits[0]);

      /* Translators: %s is as in "189 rows, 59 events". */
      gf_node_add_note (table, _ ("Every model is fitted to the same data: %s."), size);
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

static GfCell
get_standing_cell (const GfStanding *standing)
{
  if (isinf (standing->delta))
    return gf_cell_undefined (_ ("There are too few rows for this many parameters."));
  return isnan (standing->delta)
             ? gf_cell_none ()
             : gf_cell_best (gf_cell_fixed (standing->delta, 1), standing->best);
}

static void
add_ranking_columns (const Contest *self, GfNode *table)
{
  g_autofree char *difference = g_strconcat ("Δ", self->names[0], NULL);

  gf_node_explain (gf_node_add_column (table, NULL, "K"),
                   _ ("The number of parameters that the model estimates."), NULL);
  gf_node_add_column (table, NULL, _ ("Log-likelihood"));
  gf_node_add_column (table, NULL, self->names[0]);
  gf_node_explain (gf_node_add_column (table, NULL, difference),
                   _ ("How far the model is behind the best. Within 2 it is about as good, from 4 "
                      "to 7 clearly worse, and past 10 out of the running."),
                   NULL);
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Weight")),
                   _ ("The model’s share of the support, among the models that it is ranked with."),
                   NULL);
  for (guint c = 1; c < GF_N_CRITERIA; c++)
    gf_node_add_column (table, NULL, self->names[c]);
  gf_node_add_control (table, &gf_param_criterion,
                       gf_options_get_text (self->compared.context->options, &gf_param_criterion));
}

static void
add_ranking_cells (const Contest *self, GfNode *row, guint i)
{
  const GfFitSummary *summary = gf_fit_get_summary (self->compared.fits[i]);
  const GfStanding *standing = &self->by[0].of[i];

  gf_node_add_cell (row, gf_cell_count (summary->n_parameters));
  gf_node_add_cell (row, gf_cell_fixed (summary->log_likelihood, 2));
  gf_node_add_cell (row, gf_cell_fixed (standing->value, 2));
  gf_node_add_cell (row, get_standing_cell (standing));
  gf_node_add_cell (row, isnan (standing->delta) ? gf_cell_none ()
                                                 : gf_cell_fixed (standing->weight, 2));
  for (guint c = 1; c < GF_N_CRITERIA; c++)
    gf_node_add_cell (row, gf_cell_fixed (self->by[c].of[i].value, 2));
}

static GfNode *
add_model_row (GfNode *table, const GfViewModel *model)
{
  const char *origin = gf_origin_get_title (model->origin);
  GfNode *row = gf_node_add_row (
      table, NULL,
      gf_cell_badge (gf_cell_text (model->name != NULL ? model->name : model->text), model->slot));

  if (model->name != NULL && origin != NULL)
    return gf_node_set_caption (row, "%s · %s", model->text, origin);
  if (model->name != NULL || origin != NULL)
    return gf_node_set_caption (row, "%s", origin != NULL ? origin : model->text);
  return row;
}

/* Rivals together, from the best down; then those that have none. */
static int
compare_places (gconstpointer a, gconstpointer b, gpointer data)
{
  const GfStanding *first = &((GfStandings *) data)->of[*(const guint *) a];
  const GfStanding *second = &((GfStandings *) data)->of[*(const guint *) b];

  if (isnan (first->delta) || isnan (second->delta))
    return !isnan (second->delta) - !isnan (first->delta);
  if (first->league != second->league)
    return first->league < second->league ? -1 : 1;
  return (first->delta > second->delta) - (first->delta < second->delta);
}

/* A row for each model, so that all of them are in sight however many there are. */
static GfNode *
add_models (const Contest *self, GfNode *block)
{
  const GfViewContext *context = self->compared.context;
  GfNode *table = gf_node_add_table (block, NULL, _ ("Model selection"));
  gboolean has_remarks = FALSE, has_ranks = FALSE;
  guint order[GF_MAX_MODELS];

  for (guint i = 0; i < self->compared.n; i++)
    {
      has_remarks |= describe_state (self->compared.fits[i]).kind != GF_CELL_NONE;
      has_ranks |= !isnan (self->by[0].of[i].delta) || !isnan (self->by[1].of[i].delta);
      order[i] = i;
    }
  g_qsort_with_data (order, (int) self->compared.n, sizeof *order, compare_places,
                     (gpointer) &self->by[0]);
  gf_node_add_column (table, NULL, _ ("Model"));
  if (has_ranks)
    add_ranking_columns (
        self, gf_node_set_method (table, _ ("Models were ranked by an information criterion, and "
                                            "weighted by their differences in it.")));
  if (has_remarks)
    gf_node_add_column (table, NULL, _ ("Remark"));

  for (guint k = 0; k < self->compared.n; k++)
    {
      GfNode *row = add_model_row (table, self->compared.models[order[k]]);

      if (has_ranks)
        add_ranking_cells (self, row, order[k]);
      gf_node_add_cell (row, describe_state (self->compared.fits[order[k]]));
    }
  for (guint k = 0; k < context->n_models; k++)
    if (context->models[k].fit == NULL)
      gf_node_set_caption (add_model_row (table, &context->models[k]), "%s", _ ("Not fitted"));
  if (has_ranks)
    gf_node_add_note (table, _ ("K: parameters. Δ: points behind the best. Weight: share of the "
                                "support."));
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
  const char *chosen = gf_options_get_text (context->options, &gf_param_criterion);
  g_autoptr (GfNode) block = NULL;
  GfNode *table;

  if (context->n_models < 2)
    return NULL;
  for (guint k = 0, next = 1; k < GF_N_CRITERIA; k++)
    {
      const GfChoice *criterion = &gf_param_criterion.choices[k];
      guint c = g_str_equal (criterion->id, chosen) ? 0 : next++;

      self.names[c] = _ (criterion->title);
      if (!gf_compared_rank (&self.compared, criterion->id, &self.by[c], error))
        return NULL;
    }

  block = gf_node_new (NULL, NULL);
  gf_node_add_field (block, "/ranking/criterion", NULL, gf_cell_text (chosen));
  gf_node_add_field (block, "/ranking/best", NULL, gf_cell_number (NAN));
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
  .params = (const GfParam *const[]){ &gf_param_criterion, &gf_param_level, NULL },
  .quick = TRUE,
  .build = build_summary,
};
