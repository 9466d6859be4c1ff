/* What the predictors add: all together, and one term at a time. */
#include "assess/fit/gf-measure.h"
#include "assess/fit/gf-risks.h"
#include "assess/fit/gf-terms.h"
#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"
#include "view/gf-names.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define OVERALL_PLOT "test-overall"

static gboolean
measure (const GfViewContext *context, const char *id, double *value, GError **error)
{
  return gf_measure_compute (gf_measure_lookup (id), context->model->fit, value, context->progress,
                             error);
}

static void
add_anova (GfNode *parent, const GfFit *fit, const GfTestResult *overall, double total)
{
  const GfFitSummary *summary = gf_fit_get_summary (fit);
  gboolean centred = gf_design_spans_constant (gf_fit_get_design (fit, GF_PART_MEAN));
  double df = (double) summary->n_coefficients - centred, explained = total - summary->deviance;
  GfNode *table = gf_node_add_table (parent, NULL, _ ("Analysis of variance"));

  gf_node_add_column (table, NULL, _ ("Variation"));
  gf_node_add_column (table, NULL, _ ("Sum of squares"));
  gf_node_add_column (table, NULL, _ ("df"));
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Mean square")),
                   _ ("The variation for each degree of freedom. F is the explained mean square "
                      "over the residual one."),
                   _ ("sum of squares / df"));
  gf_node_add_column (table, NULL, "F");
  gf_node_add_column (table, NULL, _ ("p"));
  gf_node_add_row (table, NULL, gf_cell_text (_ ("Explained")), gf_cell_number (explained),
                   gf_cell_count (df), gf_cell_number (explained / df),
                   gf_cell_fixed (overall->statistic, 2), gf_cell_p_value (overall->p));
  gf_node_add_row (table, NULL, gf_cell_text (_ ("Residual")), gf_cell_number (summary->deviance),
                   gf_cell_count (summary->df_residual), gf_cell_number (summary->dispersion));
  gf_node_emphasise (
      gf_node_add_row (table, NULL, gf_cell_text (centred ? _ ("Total") : _ ("Total, about zero")),
                       gf_cell_number (total), gf_cell_count (summary->df_residual + df)));
}

/* The model's own deviance, and above it what the predictors took away. */
static GfPlot *
draw_ladder (const GfViewContext *context, double null_deviance)
{
  const GfViewModel *model = context->model;
  double deviance = gf_fit_get_summary (model->fit)->deviance;
  const char *names[] = { _ ("Null model"), _ ("This model"), _ ("Saturated model") };
  GfText values[] = { gf_format_number (null_deviance, 4), gf_format_number (deviance, 4) };

  GfPlot *plot = gf_plot_new ("ladder", _ ("Deviance ladder"),
                              _ ("Bars of the deviance of the null model, this model and the "
                                 "saturated model."));
  /* Translators: %s is a percentage. */
  g_autofree char *caption = g_strdup_printf (
      _ ("The model goes %s of the way from having no predictors to matching every row."),
      gf_format_percent (1 - deviance / null_deviance).text);

  gf_plot_set_caption (plot, caption);
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ _ ("Deviance") });
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ NULL, GF_SCALE_CATEGORY, names, G_N_ELEMENTS (names) });
  gf_plot_add (plot, &(GfMark){ GF_MARK_ROW_BARS, GF_COLOUR_NEUTRAL, NULL, 2,
                                (const double[]){ null_deviance, 0 }, (const double[]){ 0, 2 },
                                .texts = (const char *[]){ values[0].text, "0" }, .width = 0.6 });
  gf_plot_add (plot, &(GfMark){ GF_MARK_ROW_BARS, gf_colour_series (model->slot), NULL, 1,
                                &deviance, &(double){ 1 },
                                .texts = (const char *[]){ values[1].text }, .width = 0.6 });
  return plot;
}

static gboolean
add_breakdown (GfNode *block, const GfViewContext *context, const GfTestResult *overall,
               GError **error)
{
  double total, explained, null_deviance;

  if (!measure (context, "ss_total", &total, error)
      || !measure (context, "r2_deviance", &explained, error))
    return FALSE;
  if (isfinite (total))
    add_anova (block, context->model->fit, overall, total);
  if (isfinite (explained) && gf_fit_view_has_plots (context))
    {
      if (!measure (context, "null_deviance", &null_deviance, error))
        return FALSE;
      gf_node_add_figure (block, draw_ladder (context, null_deviance));
    }
  return TRUE;
}

/* The plot is the leading one if no test of fit has a reference distribution to draw. */
static gboolean
add_overall_plot (GfNode *grid, const GfViewContext *context, const GfTestResult *overall,
                  GError **error)
{
  g_autoptr (GArray) runs = gf_fit_view_run_tests (context, error);
  const char *id = GF_LEAD_PLOT;

  if (runs == NULL)
    return FALSE;
  for (guint i = 0; i < runs->len; i++)
    if (!g_array_index (runs, GfTestRun, i).test->shape_test
        && gf_test_result_has_reference (g_array_index (runs, GfTestRun, i).result))
      id = OVERALL_PLOT;
  gf_node_add_figure (grid, gf_test_view_plot_new (overall, gf_fit_view_get_level (context), id,
                                                   _ (gf_fit_test_overall.title)));
  return TRUE;
}

static void
add_overall_answer (GfNode *words, const GfViewContext *context, const GfTestResult *overall)
{
  g_autofree char *clause = gf_test_view_dup_clause (overall);
  g_autofree char *title = gf_model_dup_title (context->model->fit);
  gboolean helps = overall->p < 1 - gf_fit_view_get_level (context);

  gf_node_add_verdict (words, helps ? GF_TONE_GOOD : GF_TONE_PLAIN,
                       helps ? _ ("The predictors help (%s).")
                             : _ ("No clear evidence that the predictors help (%s)."),
                       gf_format_p_clause (overall->p).text);
  /* Translators: a model's title, its number of rows, and a test's result. */
  gf_node_set_sentence (words, _ ("%s, n = %s, against the null model: %s."), title,
                        gf_format_count (gf_fit_get_summary (context->model->fit)->n).text, clause);
}

static GfNode *
build_overall (const GfViewContext *context, GError **error)
{
  const GfFitTest *test = &gf_fit_test_overall;
  g_autoptr (GfNode) block = gf_node_new ("tests", _ ("Do the predictors help?"));
  g_autoptr (GfNode) fields = NULL;
  const GfTestResult *overall;
  GfNode *grid, *words;

  if (!gf_fit_test_applies (test, context->model->fit)
      || (overall = gf_fit_test_run (test, context->model->fit, NULL, context->progress, error))
             == NULL)
    return NULL;
  grid = gf_node_add_grid (block);
  words = gf_node_add_section (grid, NULL, _ (test->title));
  gf_node_set_caption (words, "%s", _ (test->question));
  gf_node_explain (words, _ (test->explanation), NULL);
  if (overall->method != GF_METHOD_NONE)
    add_overall_answer (words, context, overall);
  gf_node_append (words, fields = gf_test_view_fields_new (overall, test->id));

  if ((gf_fit_view_has_plots (context) && !add_overall_plot (grid, context, overall, error))
      || (context->audience != GF_AUDIENCE_PROGRAM
          && !add_breakdown (block, context, overall, error)))
    return NULL;
  return g_steal_pointer (&block);
}

const GfView gf_view_overall = {
  .id = "overall",
  .title = N_ ("Test against the null model"),
  .section = "tests",
  .plots = (const char *const[]){ GF_LEAD_PLOT, OVERALL_PLOT, "ladder", NULL },
  .params = (const GfParam *const[]){ &gf_param_groups, &gf_param_level, &gf_param_seed, NULL },
  .detail = TRUE,
  .build = build_overall,
};

static GfCell
get_inflation_cell (const GfInflation *inflation)
{
  const char *why = NULL;

  if (inflation->by_design)
    why =
        _ ("This term shares a predictor with another, as an interaction or a power does, so they "
           "overlap by construction. Its VIF depends on the coding, and is no sign of trouble.");
  else if (inflation->vif > GF_LARGE_INFLATION
           && gf_inflation_get_each (inflation) <= GF_LARGE_INFLATION)
    why = _ ("This is the product over the term’s several coefficients. For each of them it is "
             "below 10, and no sign of trouble.");
  return isnan (inflation->vif) ? gf_cell_none ()
                                : gf_cell_note (gf_cell_fixed (inflation->vif, 2), why);
}

static void
add_term_row (GfNode *table, const GfFit *fit, const GfTerm *term, const GfTestResult *test,
              const GfInflation *inflation)
{
  g_autofree char *name = gf_name_dup_term (fit, term);
  GfCell p = isnan (test->p) ? gf_cell_undefined (test->reason) : gf_cell_p_value (test->p);
  GfNode *row = gf_node_add_row (table, NULL, gf_cell_named (term->label, name),
                                 gf_cell_fixed (test->statistic, 3), gf_cell_count (test->df),
                                 isnan (test->df2)                ? gf_cell_none ()
                                 : test->df2 == round (test->df2) ? gf_cell_count (test->df2)
                                                                  : gf_cell_fixed (test->df2, 1),
                                 p, get_inflation_cell (inflation));

  if (!isnan (test->p))
    {
      g_autofree char *clause = gf_test_view_dup_clause (test);

      /* Translators: a term of the model, and a test's result. */
      gf_node_set_sentence (row, _ ("Type II test of %s: %s."), name, clause);
    }
}

static GfNode *
build_terms (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  const GPtrArray *terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;
  const GfTestResult *tests = gf_fit_get_term_tests (fit, context->progress, error);
  const GfInflation *inflation;
  gboolean scaled = gf_fit_is (fit, GF_FIT_SCALED),
           restricted = gf_fit_is (fit, GF_FIT_RESTRICTED | GF_FIT_SAMPLED);
  GfNode *block, *table;

  if (tests == NULL || (inflation = gf_fit_get_inflation (fit, context->progress, error)) == NULL)
    return NULL;
  block =
      gf_node_new (NULL, context->audience == GF_AUDIENCE_REPORT ? _ (gf_view_terms.title)
                                                                 : _ ("What does each term add?"));
  gf_node_set_caption (block, _ ("A small p means that the model would be clearly worse without "
                                 "the term"));
  table = gf_node_add_table (block, "terms", NULL);
  gf_node_set_method (table, scaled || restricted
                                 ? _ ("Terms have Type II F tests.")
                                 : _ ("Terms have Type II likelihood-ratio tests."));
  gf_node_add_column (table, "term", _ ("Term"));
  gf_node_explain (gf_node_add_column (table, "statistic", scaled || restricted ? "F" : "χ²"),
                   _ ("A Type II test: the term is added last, after all the others that do not "
                      "contain it. All the levels of a category are tested together."),
                   gf_fit_is (fit, GF_FIT_SAMPLED) ? _ ("Wald statistic / df")
                   : restricted ? _ ("Wald statistic / df, with Satterthwaite’s denominator df")
                   : scaled     ? _ ("(fall in deviance / df) / dispersion")
                                : _ ("2 × gain in log-likelihood"));
  gf_node_add_column (table, "df", _ ("df"));
  gf_node_add_column (table, "df2", restricted ? _ ("Denominator df") : NULL);
  gf_node_add_column (table, "p", _ ("p"));
  gf_node_explain (gf_node_add_column (table, "vif", terms->len > 1 ? _ ("VIF") : NULL),
                   _ ("The variance inflation factor: how many times larger the variance of the "
                      "coefficient is because other terms repeat its information. 1 is ideal, and "
                      "above 10 is high. For a term with several df, take its df-th root first."),
                   _ ("1 / (1 − R² of the term on the others), generalised for several df"));
  for (guint i = 0; i < terms->len; i++)
    add_term_row (table, fit, terms->pdata[i], &tests[i], &inflation[i]);
  return terms->len > 0 ? block : gf_node_hide (block);
}

const GfView gf_view_terms = {
  .id = "terms",
  .title = N_ ("Tests of the terms"),
  .section = "terms",
  .detail = TRUE,
  .needs = GF_TRAIT_TERMS,
  .build = build_terms,
};
