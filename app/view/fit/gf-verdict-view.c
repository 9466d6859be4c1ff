/* The evidence weighed in two sentences: on the fit, then on the predictors. */
#include "assess/categories/gf-category-tests.h"
#include "assess/categories/gf-cross-table.h"
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/fit/gf-risks.h"
#include "assess/gf-thresholds.h"
#include "base/gf-format.h"
#include "base/gf-parallel.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum
{
  GOOD,
  UNKNOWN,
  WEAK,
  UNJUDGED,
  CAUTION,
  POOR,
  PROBLEM,
} Level;

static const struct
{
  const char *id;
  GfTone tone;
} levels[] = {
  [GOOD] = { "good", GF_TONE_GOOD },          [UNKNOWN] = { "unknown", GF_TONE_PLAIN },
  [WEAK] = { "caution", GF_TONE_PLAIN },      [UNJUDGED] = { "unknown", GF_TONE_CAUTION },
  [CAUTION] = { "caution", GF_TONE_CAUTION }, [POOR] = { "poor", GF_TONE_CAUTION },
  [PROBLEM] = { "poor", GF_TONE_PROBLEM },
};

typedef struct
{
  Level level;
  const char *text;
  char *detail;
  const GfFinding *finding;
} Verdict;

const char *
gf_fit_view_name_problem (const GfFinding *finding)
{
  static const GfChoice problems[] = {
    { "wrong-family", N_ ("The family does not suit this kind of response.") },
    { "separation", N_ ("Some coefficients are infinite.") },
    { "boundary", N_ ("The model has a part that the data do not need.") },
    { "curvature", N_ ("The model misses a bend in the data.") },
    { "interaction", N_ ("The model misses an interaction between predictors.") },
    { "unequal-variance", N_ ("The scatter is not as even as the model assumes.") },
    { "non-normal", N_ ("The residuals do not have the shape that the model assumes.") },
    { "overdispersion", N_ ("The model does not fit: the data are overdispersed.") },
    { "underdispersion", N_ ("The model does not fit: the data are underdispersed.") },
    { "excess-zeros", N_ ("There are more zeros than the model allows.") },
    { "influential", N_ ("A few rows lie far from the model, or decide its results.") },
    { "clustered", N_ ("The rows come in groups, and are not independent.") },
    { "serial-correlation", N_ ("The rows follow one another, and are not independent.") },
    { "random-slope", N_ ("An effect differs between the groups, which the model leaves out.") },
    { "non-proportional", N_ ("Some effects are not the same at every step of the scale.") },
    { "collinear", N_ ("Some predictors are too alike for their effects to be told apart.") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (problems); i++)
    if (g_str_equal (finding->code, problems[i].id))
      return _ (problems[i].title);
  return _ ("There is clear evidence that the model does not fit.");
}

static const char *
name_fitting_trouble (const GfFit *fit)
{
  if (!gf_fit_is (fit, GF_FIT_CONVERGED))
    return _ ("The fit did not converge, so these numbers should not be reported.");
  if (gf_fit_is (fit, GF_FIT_PERFECT))
    return _ ("The model passes through every point, so its fit cannot be judged.");
  if (gf_fit_is (fit, GF_FIT_SEPARATED))
    return _ ("Some coefficients are infinite, so the fit cannot be tested.");
  return NULL;
}

/* The test with the smallest p among those whose misfit is, or is not, @slight. */
static const GfTestRun *
find_strongest (const GArray *runs, gboolean slight)
{
  const GfTestRun *strongest = NULL;

  for (guint i = 0; i < runs->len; i++)
    {
      const GfTestRun *run = &g_array_index (runs, GfTestRun, i);

      if (gf_test_result_is_telling (run->result)
          && gf_test_result_is_slight (run->result) == slight
          && (strongest == NULL || run->result->p < strongest->result->p))
        strongest = run;
    }
  return strongest;
}

static char *
cite_test (const GfTestRun *run, const char *comment)
{
  g_autofree char *clause = gf_test_view_dup_clause (run->result);
  g_autofree char *misfit = comment == NULL ? gf_fit_view_describe_misfit (run->result) : NULL;
  /* Translators: the name of a test, and its result. */
  g_autofree char *citation = g_strdup_printf (_ ("%s: %s."), _ (run->test->title), clause);

  return g_strjoin (" ", citation, comment != NULL ? comment : misfit, NULL);
}

guint
gf_fit_view_count_tests (const GArray *runs)
{
  guint n_tests = 0;

  for (guint i = 0; i < runs->len; i++)
    n_tests += gf_test_result_is_telling (g_array_index (runs, GfTestRun, i).result);
  return n_tests;
}

/* With several tests, one small p is to be expected, so each is held to its share of @alpha. */
const GfTestRun *
gf_fit_view_find_objection (const GArray *runs, double alpha)
{
  const GfTestRun *marked = find_strongest (runs, FALSE);

  return marked != NULL && marked->result->p < alpha / gf_fit_view_count_tests (runs) ? marked
                                                                                      : NULL;
}

static Verdict
weigh_tests (const GfFit *fit, const GArray *runs, double alpha, gboolean is_partial)
{
  const GfTestRun *marked = find_strongest (runs, FALSE), *slight = find_strongest (runs, TRUE);
  g_autofree char *checks = gf_fit_dup_checks (fit, GF_CHECKS_MADE);

  if (gf_fit_view_count_tests (runs) == 0 && gf_fit_has_cross_table (fit)
      && (!gf_fit_has (fit, GF_TRAIT_ORDERED) || gf_fit_get_response (fit)->n_levels == 2))
    return (Verdict){ UNKNOWN, _ ("The model matches the table exactly, so it has no fit to test."),
                      g_strdup (
                          _ ("The tests take the observations to be independent of each other.")) };
  if (gf_fit_view_count_tests (runs) == 0)
    return (Verdict){
      UNKNOWN, _ ("No formal test of fit is valid for this model."),
      g_strdup (checks == NULL ? _ ("No check of the residuals applies to this model.")
                               : _ ("The checks of its residuals found no problem, but look at the "
                                    "plots too."))
    };
  if (marked != NULL && marked == gf_fit_view_find_objection (runs, alpha))
    return (Verdict){ POOR, _ ("There is evidence of poor fit."), cite_test (marked, NULL) };
  if (slight != NULL && slight->result->p < alpha)
    return (Verdict){ GOOD, _ ("A sample this large shows a misfit, but a slight one."),
                      cite_test (slight, NULL) };
  if (marked != NULL && marked->result->p < alpha)
    return (Verdict){ WEAK, _ ("There is only weak evidence of poor fit."),
                      cite_test (marked, _ ("Among several tests, chance often gives one such "
                                            "p-value.")) };
  return (Verdict){ GOOD,
                    is_partial ? _ ("The checks that could be made show no poor fit.")
                               : _ ("No evidence of poor fit."),
                    g_strdup (gf_fit_get_summary (fit)->n < GF_FEW_ROWS
                                  ? _ ("With so few rows, the tests can easily miss a real flaw.")
                                  : _ ("That does not prove the model right: the tests find only "
                                       "what they look for.")) };
}

static Verdict
weigh (const GfFit *fit, const GArray *runs, const GPtrArray *findings, double alpha,
       gboolean is_partial)
{
  const GfFinding *first = findings->len > 0 ? findings->pdata[0] : NULL;
  Verdict verdict;

  if (name_fitting_trouble (fit) != NULL)
    return (Verdict){ gf_fit_is (fit, GF_FIT_CONVERGED) ? UNJUDGED : PROBLEM,
                      name_fitting_trouble (fit) };
  if (first != NULL && first->severity == GF_SEVERITY_PROBLEM)
    return (Verdict){ PROBLEM, gf_fit_view_name_problem (first), g_strdup (first->text), first };

  verdict = weigh_tests (fit, runs, alpha, is_partial);
  if (verdict.level == GOOD && is_partial)
    verdict.level = UNKNOWN;
  if (first == NULL || first->severity != GF_SEVERITY_CAUTION)
    return verdict;
  g_free (verdict.detail);
  return (Verdict){ MAX (verdict.level, CAUTION),
                    verdict.level == POOR
                        ? verdict.text
                        : _ ("No strong evidence of poor fit, but something needs a look."),
                    g_strdup (first->text), first };
}

static char *
judge_predictors (const GfTestResult *overall, double alpha)
{
  if (overall == NULL || isnan (overall->p))
    return NULL;
  /* Translators: %s is a p-value, such as "p = 0.03". */
  return g_strdup_printf (
      overall->p < alpha ? _ ("The model does better than one with no predictors (%s).")
                         : _ ("The model is not clearly better than one with no predictors (%s)."),
      gf_format_p_clause (overall->p).text);
}

char *
gf_fit_view_describe_skipped (const char *checks)
{
  /* Translators: %s is a list, such as “unequal variance and non-normal errors”. */
  return g_strdup_printf (_ ("The model could not be checked for %s."), checks);
}

static void
add_verdict (GfNode *block, const Verdict *verdict, const char *skipped, const char *second)
{
  g_autofree char *gap = skipped != NULL && verdict->level != UNJUDGED && verdict->level != PROBLEM
                             ? gf_fit_view_describe_skipped (skipped)
                             : NULL;
  g_autofree char *first = g_strjoin (" ", verdict->text, gap, NULL);
  g_autofree char *text = g_strjoin (" ", first, second, NULL);
  GfNode *node = gf_node_add_verdict (block, levels[verdict->level].tone, "%s", text);
  const GfFinding *finding = verdict->finding;

  gf_node_add_field (block, "verdict/level", NULL, gf_cell_text (levels[verdict->level].id));
  gf_node_add_field (block, "verdict/text", NULL, gf_cell_text (text));
  gf_node_add_field (block, "verdict/detail", NULL, gf_cell_text (verdict->detail));
  gf_node_set_sentence (node, "%s", text);
  if (verdict->detail != NULL)
    gf_node_set_caption (node, "%s", verdict->detail);
  if (finding != NULL && finding->fix != NULL)
    gf_node_emphasise (
        gf_node_add_button (node, finding->fix_label, GF_ACTION_ADD_REMEDY, finding->fix));
  if (finding != NULL)
    gf_node_add_button (node, _ ("Open Diagnostics"), "win.show-page", "diagnostics");
}

/* The fit keeps each result. One that fails is tried again, and reported, when it is read. */
static void
gather_evidence (gsize task, guint worker, gpointer data)
{
  const GfViewContext *context = data;
  const GfFit *fit = context->model->fit;
  const GfFitTest *test = task > 0 ? gf_fit_test_list ()[task - 1] : NULL;

  if (test == NULL)
    gf_fit_diagnose (fit, context->options, context->progress, NULL);
  else if (gf_fit_test_applies (test, fit))
    gf_fit_test_run (test, fit, context->options, context->progress, NULL);
}

static GfNode *
build_verdict (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  double alpha = 1 - gf_fit_view_get_level (context);
  const GfTestResult *overall = NULL;
  const GPtrArray *findings;
  g_autoptr (GArray) runs = NULL;
  g_autofree char *second = NULL;
  g_autofree char *skipped = gf_fit_dup_checks (fit, GF_CHECKS_SKIPPED);
  Verdict verdict;
  GfNode *block;

  if (!gf_parallel_overlap (1 + g_strv_length ((GStrv) gf_fit_test_list ()), gather_evidence,
                            (gpointer) context, context->progress, error)
      || (runs = gf_fit_view_run_tests (context, error)) == NULL
      || (findings = gf_fit_diagnose (fit, context->options, context->progress, error)) == NULL)
    return NULL;
  if (gf_fit_test_applies (&gf_fit_test_overall, fit)
      && (overall = gf_fit_test_run (&gf_fit_test_overall, fit, NULL, context->progress, error))
             == NULL)
    return NULL;

  verdict = weigh (fit, runs, findings, alpha, skipped != NULL);
  if (verdict.detail == NULL && context->audience != GF_AUDIENCE_WINDOW
      && gf_fit_get_findings (fit)->len > 0)
    verdict.detail = g_strdup (((const GfFinding *) gf_fit_get_findings (fit)->pdata[0])->text);
  /* A model with a problem has p-values that cannot be trusted. */
  second = verdict.level != PROBLEM ? judge_predictors (overall, alpha) : NULL;
  block = gf_node_new (NULL, NULL);
  if (context->audience == GF_AUDIENCE_WINDOW && gf_table_get_n_columns (context->table) > 1
      && gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len == 0
      && gf_fit_get_response (fit)->shares == NULL)
    gf_node_add_text (block, _ ("This is the distribution of the response alone. Tick predictors "
                                "in the sidebar to explain it."));

  /* The block of counts and expected shares gives its own answer. */
  if (context->audience == GF_AUDIENCE_PROGRAM || !gf_fit_is_of_shares (fit))
    add_verdict (block, &verdict, skipped, second);
  g_free (verdict.detail);
  return block;
}

const GfView gf_view_verdict = {
  .id = "verdict",
  .title = N_ ("Verdict"),
  .section = "verdict",
  .params = (const GfParam *const[]){ &gf_param_groups, &gf_param_level, &gf_param_seed,
                                      &gf_param_standard_errors, NULL },
  .build = build_verdict,
};
