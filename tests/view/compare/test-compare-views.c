/* What the Compare page says, and that each of its views builds for any mix of models. */
#include "base/gf-limits.h"
#include "export/gf-writer.h"
#include "gf-test.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"

static GfNode *
build_page (const char *file, const char *const *texts, GfAudience audience)
{
  g_autoptr (GfTable) table = gf_test_read (file);
  g_autoptr (GPtrArray) fits = gf_test_fit_together (table, texts);
  GfViewModel models[GF_MAX_MODELS];
  GfViewContext context = { audience, table, .models = models, .n_models = fits->len };
  GfNode *page = gf_node_new (NULL, NULL);

  for (guint i = 0; i < fits->len; i++)
    {
      g_autoptr (GfFit) alone = gf_test_fit (table, texts[i]);

      models[i] =
          (GfViewModel){ i, texts[i], fits->pdata[i], NULL, gf_fit_get_response (alone)->n_rows };
    }
  for (const GfView *const *view = gf_compare_views; *view != NULL; view++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GfNode) block = (*view)->build (&context, &error);

      g_assert_no_error (error);
      gf_node_append (page, block);
    }
  return page;
}

/* Checks for each phrase, or for its absence if it starts with !, wherever lines happen to break.
 */
static void
assert_says (const char *file, const char *const *texts, const char *const *phrases)
{
  g_autoptr (GfNode) page = build_page (file, texts, GF_AUDIENCE_TERMINAL);
  g_autofree char *wrapped = gf_writer_to_text (&gf_writer_text, page, NULL);
  g_autoptr (GRegex) spaces = g_regex_new ("\\s+", 0, 0, NULL);
  g_autofree char *text = g_regex_replace_literal (spaces, wrapped, -1, 0, " ", 0, NULL);

  for (; *phrases != NULL; phrases++)
    if ((strstr (text, *phrases + (**phrases == '!')) == NULL) != (**phrases == '!'))
      g_error ("Expected “%s” in:\n%s", *phrases, wrapped);
}

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The numbers are R's. */
static void
test_disagreement (void)
{
  assert_says (
      "birthwt.csv",
      LIST ("binomial: low ~ age + lwt", "binomial: low ~ age + lwt + race + smoke + ht + ui"),
      LIST ("Model B is clearly the best by AIC", "BIC prefers the simpler model A", "23.175",
            "233.12", "219.95", "242.85", "245.88", "10.907", "!Cross-validation",
            "!its own checks"));
}

/* With 11 rows, degree 9 has no AICc, and that of degree 7 is 180 above its AIC. */
static void
test_overfitting (void)
{
  const char *const *models = LIST ("y1 ~ x1", "y1 ~ poly(x1, 9)");
  g_autoptr (GfNode) page = build_page ("anscombe.csv", models, GF_AUDIENCE_PROGRAM);
  g_autofree char *json = gf_writer_to_text (&gf_writer_json, page, NULL);

  g_assert_true (g_regex_match_simple ("\"criterion\": \"aicc\",\\s*\"best\": 0", json, 0, 0));
  assert_says (
      "anscombe.csv", models,
      LIST ("Only model A has few enough", "AIC prefers the larger model B", "fitting noise"));
  assert_says ("anscombe.csv", LIST ("y1 ~ x1", "y1 ~ poly(x1, 7)"),
               LIST ("Model A is clearly the best by AICc"));
}

static void
test_cross_validation_disagrees (void)
{
  g_autoptr (GfTable) table = gf_test_read ("anscombe.csv");
  g_autoptr (GPtrArray) fits =
      gf_test_fit_together (table, LIST ("y1 ~ x1", "y1 ~ poly(x1, 9)", "y1 ~ poly(x1, 8)"));
  GfViewModel models[] = { { 0, "", fits->pdata[0] },
                           { 1, "", fits->pdata[1] },
                           { 2, "", fits->pdata[2] } };

  for (int by_aic = FALSE; by_aic <= TRUE; by_aic++)
    {
      g_autoptr (GfOptions) options = gf_options_with (NULL, "criterion", by_aic ? "aic" : NULL);
      GfViewContext context = { GF_AUDIENCE_REPORT, table, .options = options, .models = models,
                                .n_models = 3 };
      g_autoptr (GfNode) block = gf_view_compare_agreement.build (&context, NULL);
      g_autofree char *text = gf_writer_to_text (&gf_writer_text, block, NULL);

      g_assert_cmpint (strstr (text, "disagrees: model A") != NULL, ==, by_aic);
    }
}

/* The two have nearly the same means, so either may have the lower RMSE; but the days vary some 13
 * times as much as the Poisson model allows. */
static void
test_cross_validation_judges_spread (void)
{
  g_autoptr (GfTable) table = gf_test_read ("quine.csv");
  g_autoptr (GPtrArray) fits =
      gf_test_fit_together (table, LIST ("negbin: Days ~ Eth + Age", "poisson: Days ~ Eth + Age"));
  GfViewModel models[] = { { 0, "", fits->pdata[0] }, { 1, "", fits->pdata[1] } };
  GfViewContext context = { GF_AUDIENCE_REPORT, table, .models = models, .n_models = 2 };
  g_autoptr (GfNode) block = gf_view_compare_agreement.build (&context, NULL);
  g_autofree char *text = gf_writer_to_text (&gf_writer_text, block, NULL);

  g_assert_null (strstr (text, "disagrees"));
}

static void
test_best_marks (void)
{
  g_autoptr (GfTable) table = gf_test_read ("mtcars.csv");
  g_autoptr (GPtrArray) fits =
      gf_test_fit_together (table, LIST ("mpg ~ hp", "mpg ~ wt", "mpg ~ wt + hp"));

  for (const char *const *id = LIST ("r2", "deviance", "loglik", "rmse", "r2_adjusted", "aicc");
       *id != NULL; id++)
    {
      GfStandings alike, unlike;

      gf_standings_measure (&alike, gf_measure_lookup (*id), (const GfFit **) fits->pdata, 2, NULL,
                            NULL);
      gf_standings_measure (&unlike, gf_measure_lookup (*id), (const GfFit **) fits->pdata, 3, NULL,
                            NULL);
      g_assert_true (alike.of[1].best);
      g_assert_cmpint (unlike.of[2].best, ==, g_strv_contains (LIST ("r2_adjusted", "aicc"), *id));
    }
}

static void
test_flawed_leader (void)
{
  assert_says ("quine.csv", LIST ("poisson: Days ~ Eth", "poisson: Days ~ Eth + Age"),
               LIST ("Model B is clearly the best",
                     "Model B comes first, but its own checks find a problem"));
}

static void
test_shared_rows (void)
{
  assert_says (
      "airquality.csv", LIST ("Ozone ~ Wind", "Ozone ~ Temp + Solar.R"),
      LIST ("costs model A 5 of its 116 rows", "Solar.R", "is not nested", "by AIC or BIC"));
}

static void
test_not_ranked (void)
{
  assert_says ("quine.csv", LIST ("Days ~ Eth", "poisson: Days ~ Eth"),
               LIST ("cannot rank these models", "densities", "!AIC difference"));
  assert_says (
      "quine.csv",
      LIST ("Days ~ Eth", "poisson: Days ~ Eth", "negbin: Days ~ Eth", "quasipoisson: Days ~ Eth"),
      LIST ("Model C is clearly", "only models B and C", "Model A is not ranked against model B",
            "Model D is not ranked. A quasi family", "mixture"));
}

static void
assert_plots (const char *file, const char *const *texts, const char *wanted)
{
  g_autoptr (GfNode) page = build_page (file, texts, GF_AUDIENCE_WINDOW);
  g_autoptr (GPtrArray) plots = gf_node_list_plots (page);
  g_autoptr (GString) ids = g_string_new (NULL);

  for (guint i = 0; i < plots->len; i++)
    g_string_append_printf (ids, "%s%s", i > 0 ? " " : "", gf_plot_get_id (plots->pdata[i]));
  g_assert_cmpstr (ids->str, ==, wanted);
}

static void
test_plots (void)
{
  assert_plots ("birthwt.csv",
                LIST ("binomial: low ~ age", "binomial: low ~ age + race", "firth: low ~ lwt"),
                "criteria nested-test cross-validation cross-validation-calibration curves deciles "
                "calibration roc model-effects forest compare-residuals compare-qq");
  assert_plots ("duncan.csv", LIST ("prestige/100 ~ 1", "beta: prestige/100 ~ 1"),
                "criteria cross-validation curves compare-residuals compare-qq");
  assert_plots ("cars.csv", LIST ("dist ~ speed"), "");
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/compare-views/disagreement", test_disagreement);
  g_test_add_func ("/compare-views/overfitting", test_overfitting);
  g_test_add_func ("/compare-views/cross-validation-disagrees", test_cross_validation_disagrees);
  g_test_add_func ("/compare-views/cross-validation-judges-spread",
                   test_cross_validation_judges_spread);
  g_test_add_func ("/compare-views/best-marks", test_best_marks);
  g_test_add_func ("/compare-views/flawed-leader", test_flawed_leader);
  g_test_add_func ("/compare-views/shared-rows", test_shared_rows);
  g_test_add_func ("/compare-views/not-ranked", test_not_ranked);
  g_test_add_func ("/compare-views/plots", test_plots);
  return g_test_run ();
}
