/* Walks every kind of model through every question, measure, test, check and view. Each works, or
 * says why not. */
#include "assess/compare/gf-validation.h"
#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/fit/gf-fit-test.h"
#include "assess/fit/gf-measure.h"
#include "gf-test.h"
#include "model/fit/gf-predict.h"
#include "model/fit/gf-refit.h"
#include "view/effects/gf-effects-views.h"

#include <math.h>

typedef struct
{
  const char *name, *file, *model;
} Kind;

static const Kind kinds[] = {
  { "linear", "mtcars.csv", "mpg ~ wt + factor(cyl)" },
  { "one-column", "trees.csv", "gamma: Volume ~ 1" },
  { "held", "quine.csv", "negbin: Days ~ 1; hold size = 1" },
  { "spread", "cars.csv", "dist ~ speed; dispersion ~ speed" },
  { "events", "birthwt.csv", "binomial: low ~ age + race" },
  { "trials", "menarche.csv", "binomial(probit): Menarche | trials(Total) ~ Age" },
  { "penalised", "birthwt.csv", "firth: low ~ age + race" },
  { "quasi", "warpbreaks.csv", "quasipoisson: breaks ~ wool * tension" },
  { "extra-zeros", "quine.csv", "zinb: Days ~ Eth + Age; zero ~ Sex" },
  { "lifetimes", "veterans.csv", "weibull: days | event(died == 'yes') ~ performance + cell_type" },
  { "tobit", "quine.csv", "Days | at_most(Days <= 0) ~ Eth + Age" },
  { "intervals", "cars.csv", "gamma: dist | up_to(dist + 10) ~ speed" },
  { "long-tails", "duncan.csv", "student: prestige ~ income + education" },
  { "amounts-with-zeros", "quine.csv", "tweedie: Days ~ Eth + Age" },
  { "hurdle", "quine.csv", "hurdle: Days ~ Eth + Age; zero ~ Sex" },
  { "shares-with-ends", "menarche.csv", "ordbeta: I(Menarche / Total) ~ Age" },
  { "varying-chance", "menarche.csv", "betabinomial: Menarche | trials(Total) ~ Age" },
  { "curves", "rabbits.csv", "pressure_rise ~ hill(dose); ec50 ~ treatment" },
  { "curve-of-counts", "cars.csv", "poisson: dist ~ curve(a * speed^b)" },
  { "random-intercept", "sleepstudy.csv", "Reaction ~ Days + (1 | Subject)" },
  { "random-slopes", "sleepstudy.csv", "Reaction ~ Days + (Days | Subject); dispersion ~ Days" },
  { "split-plot", "oats.csv", "Y ~ V + N + (1 | B/V)" },
  { "crossed-zeros", "quine.csv", "zinb: Days ~ Eth + (1 | Age) + (1 | Sex:Lrn); zero ~ Eth" },
  { "grouped-lifetimes", "veterans.csv",
    "weibull: days | event(died == 'yes') ~ performance + (1 | cell_type)" },
  { "grouped-events", "bacteria.csv", "binomial: y ~ week + (1 | ID)" },
  { "panel", "sleepstudy.csv", "Reaction ~ Days; errors ar1(Days | Subject)" },
  { "survey", "birthwt.csv", "binomial: low | sampling(age) ~ lwt + race" },
  { "serial", "huron.csv", "level ~ year; errors ar1(year)" },
  { "serial-in-groups", "sleepstudy.csv", "Reaction ~ Days + (1 | Subject); errors ar1(Days)" },
  { "survey-choices", "schools.csv", "multinomial: stype | sampling(pw) ~ meals" },
  { "ratings", "housing.csv", "ordinal(probit): Sat | freq(Freq) ~ Infl + Type" },
  { "uneven-ratings", "wine.csv", "ordinal: rating ~ temp + contact; threshold ~ contact" },
  { "grouped-ratings", "wine.csv", "ordinal: rating ~ temp + (1 | judge)" },
  { "choices", "womenlf.csv", "multinomial: partic ~ hincome + children" },
  { "cross-table", "womenlf.csv", "multinomial: partic ~ children" },
};

static void
check_questions (const GfFit *fit, GfTable *table)
{
  const GfResponse *response = gf_fit_get_response (fit);
  g_autoptr (GArray) predictions = gf_fit_predict (fit, table, NULL, NULL, NULL);
  g_autoptr (GfFit) refit = gf_fit_refit (fit, NULL, NULL, NULL, NULL);
  const GfPrediction *first =
      &g_array_index (predictions, GfPrediction, gf_sample_get_row (gf_fit_get_sample (fit), 0));
  GfObservation observed = gf_response_get_observation (response, 0);
  GfOutcome outcome = gf_fit_get_outcome (fit, 0);
  g_autofree double *y = g_new (double, response->n_rows);
  g_autoptr (gsl_rng) rng = gf_random_new (1, 0);
  g_autoptr (GfFit) simulated = NULL;

  g_assert_true (first->lower < first->fitted && first->fitted < first->upper);
  gf_assert_near (gf_fit_get_fitted (refit)[0], gf_fit_get_fitted (fit)[0], 1e-5);
  if (!gf_fit_has (fit, GF_TRAIT_LIKELIHOOD))
    return;
  g_assert_true (
      isfinite (gf_family_get_log_likelihood (gf_fit_get_spec (fit)->family, &observed, &outcome)));
  gf_fit_draw (fit, rng, y);
  simulated = gf_fit_refit (fit, y, NULL, NULL, NULL);
  g_assert_true (gf_fit_is (simulated, GF_FIT_CONVERGED));
  g_assert_cmpfloat (gf_fit_get_summary (simulated)->log_likelihood, !=,
                     gf_fit_get_summary (fit)->log_likelihood);
}

static void
check_assessments (const GfFit *fit)
{
  const GfValidation *validation = gf_fit_validate (fit, NULL, NULL, NULL, NULL);
  g_autofree char *made = gf_fit_dup_checks (fit, GF_CHECKS_MADE);

  for (const GfMeasure *const *measure = gf_measure_list (); *measure != NULL; measure++)
    {
      double value;

      g_assert_true (gf_measure_compute (*measure, fit, &value, NULL, NULL));
      if (!gf_fit_has (fit, (*measure)->needs))
        g_assert_true (isnan (value) && gf_fit_explain_lack (fit, (*measure)->needs) != NULL);
      else if (gf_measure_applies (*measure, fit) && isnan (value))
        g_assert_nonnull (gf_measure_get_reason (*measure, fit));
    }
  for (const GfFitTest *const *test = gf_fit_test_list (); *test != NULL; test++)
    if (gf_fit_test_applies (*test, fit))
      {
        const GfTestResult *result = gf_fit_test_run (*test, fit, NULL, NULL, NULL);

        g_assert_true (result->method == GF_METHOD_NONE ? result->reason != NULL
                                                        : result->p >= 0 && result->p <= 1);
      }
  g_assert_nonnull (gf_fit_diagnose (fit, NULL, NULL, NULL));
  g_assert_nonnull (made);
  g_assert_true (validation->failure != NULL || validation->held_out.rmse > 0
                 || validation->held_out.cross_entropy > 0);
}

/* Every term gets a plot, and comparisons that lie within their intervals. */
static void
check_effects (const GfViewContext *context)
{
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GfNode) block = gf_view_build (&gf_view_term_effects, context, NULL);
  g_autoptr (GPtrArray) plots = gf_node_list_plots (block);

  g_assert_true (gf_effects_page_init (&page, context, NULL));
  g_assert_cmpuint (plots->len, ==, page.terms->len);
  for (guint t = 0; t < page.terms->len; t++)
    {
      g_autoptr (GPtrArray) effects = gf_effects_page_compare (
          &page, &g_array_index (page.terms, GfEffectTerm, t), 0, GF_CONTRASTS_TUKEY, NULL);

      for (guint e = 0; e < effects->len; e++)
        {
          GfCoefficient value = gf_effect_express (effects->pdata[e], 0);

          g_assert_true (value.lower < value.estimate && value.estimate < value.upper);
          g_assert_true (value.p >= 0 && value.p <= 1);
        }
    }
}

static void
test_kind (gconstpointer data)
{
  const Kind *kind = data;
  g_autoptr (GfTable) table = gf_test_read (kind->file);
  g_autoptr (GfFit) fit = gf_test_fit (table, kind->model);
  gsize n_rows = gf_fit_get_response (fit)->n_rows;
  const GfViewModel models[] = { { 0, kind->model, fit, NULL, n_rows },
                                 { 1, kind->model, fit, NULL, n_rows } };
  GfViewContext context = { .table = table, .model = models, .models = models, .n_models = 2 };
  gboolean has_effects = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms->len > 0;

  g_assert_true (gf_fit_is (fit, GF_FIT_CONVERGED));
  check_questions (fit, table);
  check_assessments (fit);
  if (has_effects)
    check_effects (&context);
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (context.audience = GF_AUDIENCE_WINDOW;
         gf_page_registry[page].scope != GF_SCOPE_DATA && context.audience <= GF_AUDIENCE_PROGRAM;
         context.audience++)
      {
        guint n_blocks = 0;

        for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
          {
            g_autoptr (GError) error = NULL;
            g_autoptr (GfNode) block = gf_view_build (*view, &context, &error);

            g_assert_no_error (error);
            n_blocks += block != NULL;
          }
        if (page == GF_PAGE_EFFECTS && context.audience == GF_AUDIENCE_REPORT && !has_effects)
          g_assert_cmpuint (n_blocks, ==, 0);
        else
          g_assert_true (n_blocks > 0 || context.audience > GF_AUDIENCE_REPORT);
      }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *path = g_strconcat ("/contract/", kinds[i].name, NULL);

      g_test_add_data_func (path, &kinds[i], test_kind);
    }
  return g_test_run ();
}
