/* The tests of goodness of fit in one table, and each beside its plot. */
#include "assess/categories/gf-category-tests.h"
#include "assess/fit/gf-risks.h"
#include "base/gf-format.h"
#include "view/categories/gf-category-views.h"
#include "view/diagnostics/gf-dependence-plots.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-risk-plots.h"
#include "view/gf-test-view.h"
#include "view/report/gf-report.h"

#include <glib/gi18n.h>
#include <math.h>

#define LARGE_SAMPLE 1000
#define QQ_PLOT "distribution"

GArray *
gf_fit_view_run_tests (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (GfTestRun));

  for (const GfFitTest *const *test = gf_fit_test_list (); *test != NULL; test++)
    if (gf_fit_test_applies (*test, fit))
      {
        GfTestRun run = { *test, gf_fit_test_run (*test, fit, context->options, context->progress,
                                                  error) };

        if (run.result == NULL)
          return NULL;
        g_array_append_val (runs, run);
      }
  return g_steal_pointer (&runs);
}

gboolean
gf_fit_view_is_pooled (const GfFit *fit, const GfTestRun *run)
{
  return (run->test == &gf_fit_test_deviance || run->test == &gf_fit_test_pearson)
         && gf_fit_has (fit, GF_TRAIT_INDEPENDENT)
         && run->result->df != gf_fit_get_summary (fit)->df_residual;
}

char *
gf_fit_view_describe_misfit (const GfTestResult *result)
{
  if (isnan (result->misfit))
    return NULL;
  switch (result->misfit_kind)
    {
    case GF_MISFIT_SPREAD:
      return g_strdup_printf (
          _ ("The variance of the counts is about %s times what the model "
             "allows."),
          gf_format_number (1 + result->misfit, result->misfit < 0.1 ? 3 : 2).text);
    case GF_MISFIT_TREND:
      return g_strdup_printf (
          _ ("The size of the residuals has a correlation of about %s with the predictors."),
          gf_format_number (result->misfit, 2).text);
    case GF_MISFIT_SERIAL:
      return g_strdup_printf (_ ("Residuals that are near in time have a correlation of about %s."),
                              gf_format_number (result->misfit, 2).text);
    case GF_MISFIT_SHAPE:
      return g_strdup_printf (_ ("When the model says how many rows lie below a value, it is off "
                                 "by up to %s in every 100."),
                              gf_format_number (100 * result->misfit, 2).text);
    default:
      return g_strdup_printf (
          _ ("The pattern that the model misses is about %s times the size of the random scatter."),
          gf_format_number (result->misfit, 2).text);
    }
}

typedef enum
{
  UNTOLD,
  ASIDE,
  PASSED,
  SLIGHT,
  FAILED,
} Outcome;

static const struct
{
  GfTone tone;
  const char *word;
} outcomes[] = {
  [UNTOLD] = { GF_TONE_PLAIN, N_ ("Cannot tell") },
  [ASIDE] = { GF_TONE_PLAIN, N_ ("Only if in time order") },
  [PASSED] = { GF_TONE_GOOD, N_ ("No misfit found") },
  [SLIGHT] = { GF_TONE_PLAIN, N_ ("Slight misfit") },
  [FAILED] = { GF_TONE_CAUTION, N_ ("Misfit") },
};

static Outcome
judge (const GfViewContext *context, const GfTestResult *result)
{
  if (!gf_test_result_is_telling (result) && !result->is_aside)
    return UNTOLD;
  if (result->p >= 1 - gf_fit_view_get_level (context))
    return PASSED;
  if (result->is_aside)
    return ASIDE;
  return gf_test_result_is_slight (result) ? SLIGHT : FAILED;
}

static void
add_answer (GfNode *parent, const GfViewContext *context, const GfTestResult *result)
{
  g_autofree char *misfit = gf_fit_view_describe_misfit (result);
  Outcome outcome = judge (context, result);
  GfNode *answer =
      gf_node_add_verdict (parent, outcomes[outcome].tone,
                           outcome == UNTOLD  ? _ ("Too few repeats to tell (%s).")
                           : outcome == ASIDE ? _ ("Neighbouring rows are alike (%s). That matters "
                                                   "only if they are in order of time or place.")
                           : outcome == PASSED ? _ ("No evidence against the model (%s).")
                           : outcome == SLIGHT ? _ ("A detectable but slight misfit (%s).")
                                               : _ ("Evidence against the model (%s)."),
                           gf_format_p_clause (result->p).text);

  if (misfit != NULL && outcome >= SLIGHT
      && (gf_fit_get_summary (context->model->fit)->n >= LARGE_SAMPLE
          || result->misfit_kind == GF_MISFIT_SPREAD || outcome == SLIGHT))
    gf_node_set_caption (answer, "%s", misfit);
}

static GfNode *
add_overview (GfNode *block)
{
  GfNode *table = gf_node_add_table (block, NULL, NULL);

  gf_node_add_column (table, NULL, _ ("Test"));
  gf_node_add_column (table, NULL, _ ("Statistic"));
  gf_node_add_column (table, NULL, _ ("df"));
  gf_node_add_column (table, NULL, _ ("p"));
  gf_node_add_column (table, NULL, _ ("Result"));
  return table;
}

/* @plot is the test's own, which its button unfolds; or NULL. */
static void
add_overview_row (GfNode *table, const GfViewContext *context, const GfTestRun *run,
                  const GfPlot *plot)
{
  const GfTestResult *result = run->result;
  Outcome outcome = judge (context, result);
  g_autofree char *clause = gf_test_view_dup_clause (result);
  g_autofree char *both = g_strdup_printf ("%s, %s", gf_format_count (result->df).text,
                                           gf_format_count (result->df2).text);
  GfNode *row = gf_node_add_row (
      table, NULL, gf_cell_text (_ (run->test->title)), gf_cell_fixed (result->statistic, 3),
      isnan (result->df)    ? gf_cell_none ()
      : isnan (result->df2) ? gf_cell_count (result->df)
                            : gf_cell_text (both),
      gf_cell_note (gf_cell_p_value (result->p), result->reason),
      gf_cell_tone (gf_cell_text (_ (outcomes[outcome].word)), outcomes[outcome].tone));

  if (plot != NULL && context->audience == GF_AUDIENCE_WINDOW)
    gf_node_add_cell (row, gf_cell_button (_ ("Plot"), GF_ACTION_SHOW_PLOT, gf_plot_get_id (plot)));
  gf_node_set_caption (row, "%s", _ (run->test->question));
  gf_node_explain (row, _ (run->test->explanation), NULL);
  gf_node_set_sentence (row, _ ("%s: %s."), _ (run->test->title), clause);
}

static GfNode *
add_decile_table (GfNode *parent, const GArray *groups)
{
  GfNode *table = gf_node_add_table (parent, "hosmer_lemeshow/groups", _ ("Groups by risk"));

  gf_node_add_column (table, NULL, _ ("Fitted risk"));
  gf_node_add_column (table, "*", NULL);
  gf_node_add_column (table, "n", _ ("Size"));
  gf_node_add_column (table, "observed", _ ("Events"));
  gf_node_add_column (table, "expected", _ ("Expected"));
  gf_node_add_column (table, NULL, _ ("Non-events"));
  gf_node_add_column (table, NULL, _ ("Expected"));
  gf_node_explain (gf_node_add_column (table, "contribution", _ ("Adds to χ²")),
                   _ ("The group’s share of the statistic. Above 4, the group is fitted poorly."),
                   _ ("Σ (observed − expected)² / expected, over events and non-events"));
  for (guint i = 0; i < groups->len; i++)
    {
      const GfRiskGroup *group = &g_array_index (groups, GfRiskGroup, i);
      int digits = group->upper < 0.1 ? 2 : 3;
      g_autofree char *range =
          group->lower == group->upper
              ? g_strdup (gf_format_number (group->lower, digits).text)
              : g_strdup_printf ("%s–%s", gf_format_number (group->lower, digits).text,
                                 gf_format_number (group->upper, digits).text);

      gf_node_add_row (
          table, NULL, gf_cell_text (range), gf_cell_interval (group->lower, group->upper),
          gf_cell_count (group->n), gf_cell_count (group->observed),
          gf_cell_fixed (group->expected, 1), gf_cell_count (group->n - group->observed),
          gf_cell_fixed (group->n - group->expected, 1), gf_cell_fixed (group->contribution, 2));
    }
  return table;
}

static gboolean
add_deciles (GfNode *block, const GfViewContext *context, const GfTestResult *result,
             GError **error)
{
  const GfRisks *risks = gf_fit_get_risks (context->model->fit, context->progress, error);
  g_autoptr (GArray) groups = NULL;
  gboolean sparse = FALSE;
  GfNode *grid, *table;

  if (risks == NULL)
    return FALSE;
  groups = gf_risks_list_groups (
      risks, (guint) gf_options_get_number (context->options, &gf_param_groups));
  grid = gf_node_add_grid (block);
  table = add_decile_table (grid, groups);
  gf_node_add_control (table, &gf_param_groups,
                       gf_options_get_text (context->options, &gf_param_groups));
  for (guint i = 0; i < groups->len; i++)
    {
      const GfRiskGroup *group = &g_array_index (groups, GfRiskGroup, i);

      sparse |= fmin (group->expected, group->n - group->expected) < 1;
    }
  if (gf_fit_is (context->model->fit, GF_FIT_GROUPED))
    gf_node_add_note (
        table, _ ("These risks are averages over all groups. Rows of one group tend to miss in the "
                  "same direction, so the gaps are wider than in independent rows; the "
                  "p-value allows for that."));
  else if (sparse && result->method != GF_METHOD_NONE)
    gf_node_add_note (table, _ ("Some expected counts are below 1, so a single row can sway the "
                                "test. Try fewer groups."));
  return !gf_fit_view_has_plots (context)
         || gf_node_add_figure (grid, gf_decile_plot_new (context, context->model, 1, error))
                != NULL;
}

static GfPlot *
make_plot (const GfViewContext *context, const GfTestRun *run, gboolean *has_lead, GError **error)
{
  g_autofree char *id = g_strdelimit (g_strconcat ("test-", run->test->id, NULL), "_", '-');
  gboolean lead = !*has_lead;

  if (run->test->plot != NULL)
    return gf_dependence_plot_new (context, run->test->plot, id, NULL, error);
  if (run->test->shape_test)
    {
      GfPlot *plot = gf_qq_plot_new (context, context->model, 1, QQ_PLOT, NULL, error);

      if (plot != NULL)
        gf_plot_set_aspect (plot, 1.7);
      return plot;
    }
  *has_lead = TRUE;
  return gf_test_view_plot_new (run->result, gf_fit_view_get_level (context),
                                lead ? GF_LEAD_PLOT : id, _ (run->test->title));
}

/* Lends in @plot the one that it adds, if any. */
static gboolean
add_test (GfNode *block, const GfViewContext *context, const GfTestRun *run, gboolean *has_lead,
          GfPlot **plot, GError **error)
{
  GfNode *grid = gf_node_add_grid (block);
  GfNode *words = gf_node_add_section (grid, NULL, _ (run->test->title));
  g_autoptr (GfNode) fields = gf_test_view_fields_new (run->result, run->test->id);
  g_autofree char *clause = gf_test_view_dup_clause (run->result);

  gf_node_set_caption (words, "%s", _ (run->test->question));
  gf_node_explain (words, _ (run->test->explanation), NULL);
  gf_node_set_sentence (words, _ ("%s: %s."), _ (run->test->title), clause);
  add_answer (words, context, run->result);
  gf_node_append (words, fields);
  if (run->result->cells == NULL && gf_fit_view_is_pooled (context->model->fit, run))
    gf_node_add_note (
        words, _ ("Rows with the same predictor values are pooled for this test, so its statistic "
                  "differs from the one among the measures, which is for the rows as given."));
  gf_node_add_field (gf_node_add_section (words, run->test->id, NULL), "misfit", NULL,
                     gf_cell_number (run->result->misfit));
  if (run->test->shape_test && context->audience == GF_AUDIENCE_REPORT
      && gf_report_includes_section (context->options, "residuals"))
    return gf_node_add_note (words, _ ("The Q-Q plot is among the residual plots below.")) != NULL;
  return !gf_fit_view_has_plots (context)
         || gf_node_add_figure (grid, *plot = make_plot (context, run, has_lead, error)) != NULL;
}

/* Tests that were withheld for one reason share a line. */
static void
add_withheld (GfNode *block, const GArray *runs)
{
  const GfTestRun *first = &g_array_index (runs, GfTestRun, 0), *end = first + runs->len;
  g_autoptr (GPtrArray) titles = g_ptr_array_new ();

  for (const GfTestRun *run = first; run < end; run++)
    {
      g_autoptr (GfNode) fields = NULL;
      g_autofree char *list = NULL;

      if (run->result->method != GF_METHOD_NONE)
        continue;
      fields = gf_node_hide (gf_test_view_fields_new (run->result, run->test->id));
      gf_node_append (block, fields);
      g_ptr_array_add (titles, _ (run->test->title));
      if (run + 1 < end && run[1].result->reason == run->result->reason)
        continue;
      list = gf_format_list ((const char *const *) titles->pdata, titles->len, titles->len);
      /* Translators: the names of tests, and a sentence with the reason. */
      gf_node_add_note (block, _ ("%s: no p-value. %s"), list, run->result->reason);
      g_ptr_array_set_size (titles, 0);
    }
}

/* A test that fails stands open in the window. The others wait in a fold, under the table. */
static gboolean
add_tests (GfNode *block, const GfViewContext *context, const GArray *runs, GError **error)
{
  gboolean is_compact = gf_fit_view_has_plots (context), has_lead = FALSE;
  GfNode *overview = is_compact ? add_overview (block) : NULL;
  GfNode *open = gf_node_add_section (block, NULL, NULL);
  GfNode *fold = gf_node_add_details (block, NULL, _ ("The tests and their plots"));

  if (context->audience == GF_AUDIENCE_WINDOW && !context->for_report)
    gf_node_add_column (overview, NULL, "");
  for (guint i = 0; i < runs->len; i++)
    {
      const GfTestRun *run = &g_array_index (runs, GfTestRun, i);
      gboolean is_open =
          !is_compact
          || (context->audience == GF_AUDIENCE_WINDOW && judge (context, run->result) == FAILED);
      GfPlot *plot = NULL;

      if (run->result->method == GF_METHOD_NONE)
        continue;
      if (!add_test (is_open ? open : fold, context, run, &has_lead, &plot, error))
        return FALSE;
      if (is_compact)
        add_overview_row (overview, context, run, plot);
    }
  return TRUE;
}

static GfNode *
build_tests (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GArray) runs = gf_fit_view_run_tests (context, error);
  g_autoptr (GfNode) block = gf_node_new ("tests", _ ("Tests of fit"));
  g_autoptr (GfNode) cells = NULL;

  if (runs == NULL || (context->audience != GF_AUDIENCE_PROGRAM && gf_fit_is_of_shares (fit))
      || !add_tests (block, context, runs, error))
    return NULL;
  if (runs->len == 0 && gf_fit_is (fit, GF_FIT_SAMPLED))
    gf_node_add_note (block, _ ("No test of fit for this family holds under survey weights."));
  else if (runs->len == 0)
    gf_node_add_note (block, _ ("This family describes only the mean and the variance, so there is "
                                "no distribution to test. Judge it by its residuals."));
  else
    add_withheld (block, runs);
  for (guint i = 0; i < runs->len; i++)
    {
      const GfTestRun *run = &g_array_index (runs, GfTestRun, i);

      if (run->result->cells != NULL && cells == NULL)
        gf_node_append (block, cells = gf_test_view_cells_new (context, run->result,
                                                               gf_fit_view_has_plots (context)));
      if (run->test->param == &gf_param_groups && gf_fit_has (fit, GF_TRAIT_CATEGORIES)
          && run->result->method != GF_METHOD_NONE && !gf_level_groups_add (block, context, error))
        return NULL;
      if (run->test->param == &gf_param_groups && gf_fit_has_deciles (fit)
          && !add_deciles (block, context, run->result, error))
        return NULL;
    }
  return g_steal_pointer (&block);
}

const GfView gf_view_fit_tests = {
  .id = "tests",
  .title = N_ ("Tests of fit"),
  .section = "tests",
  .plots = (const char *const[]){ GF_LEAD_PLOT, "test-pearson", "test-hosmer-lemeshow",
                                  "test-le-cessie", "test-proportional-odds", "test-breusch-pagan",
                                  "test-kolmogorov-smirnov", "test-deviance", "test-durbin-watson",
                                  "test-ljung-box", "test-group-normality", QQ_PLOT, "deciles",
                                  GF_CELLS_PLOT, NULL },
  .params = (const GfParam *const[]){ &gf_param_groups, &gf_param_level, &gf_param_seed,
                                      &gf_param_report_omit, &gf_param_residuals, NULL },
  .build = build_tests,
};
