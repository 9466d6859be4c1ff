/* Table 1, regression tables and the brief report. Expected numbers are R's, from table (),
 * quantile (), glm () and confint.default (). */
#include "../export/gf-test-report.h"
#include "assess/describe/gf-description.h"

#include "doc/gf-node-private.h"
#include "engine/gf-run.h"
#include "export/gf-pages.h"
#include "gf-test.h"
#include "plot/gf-plot.h"
#include "project/gf-saved.h"
#include "view/gf-model-name.h"
#include "view/report/gf-pins.h"
#include "view/report/gf-report.h"

#include <gsl/gsl_statistics_double.h>

#define SMALL "binomial: low ~ age + lwt"
#define LARGE "binomial: low ~ age + lwt + race + smoke"
#define TEXTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static GfRecipe *
make_recipe (const char *file, const char *const *models)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", file, NULL);
  g_autoptr (GfSource) source = gf_source_new_for_path (path, NULL);
  GfRecipe *recipe = gf_recipe_new (source, NULL);

  for (; models != NULL && *models != NULL; models++)
    gf_recipe_add_model (recipe, *models, GF_FAMILY_CHOSEN, NULL);
  return recipe;
}

static GfNode *
build_report (GfRecipe *recipe)
{
  g_autoptr (GfCache) cache = gf_cache_new ();
  g_autoptr (GfRun) run = gf_run_new (cache, recipe, NULL);
  g_autoptr (GError) error = NULL;
  GfNode *report = gf_run_build_report (run, &error);

  g_assert_no_error (error);
  return report;
}

/* With every run of white space as one space. */
static char *
write_report (GfRecipe *recipe)
{
  g_autoptr (GfNode) report = build_report (recipe);
  g_autofree char *text = gf_writer_to_text (&gf_writer_text, report, NULL);
  g_autoptr (GRegex) spaces = g_regex_new ("[\\s\u00a0]+", 0, 0, NULL);

  return g_regex_replace_literal (spaces, text, -1, 0, " ", 0, NULL);
}

static void
assert_in_order (const char *text, const char *const *parts)
{
  for (; *parts != NULL; parts++)
    {
      gf_assert_holds (text, *parts);
      text = strstr (text, *parts) + strlen (*parts);
    }
}

static void
test_table_one (void)
{
  g_autoptr (GfRecipe) recipe = make_recipe ("birthwt.csv", TEXTS (LARGE));
  g_autofree char *text = NULL;

  gf_recipe_set_steps (recipe, TEXTS ("label age Age years"));
  gf_recipe_set_option (recipe, "table-by", "smoke");
  assert_in_order (text = write_report (recipe),
                   TEXTS ("Table 1. Characteristics of the sample, by smoke", "n = 74",
                          "Age (years), mean (SD)", "22.9 (5.0)", "lwt, median (IQR)",
                          "120 (107 to 137)", "white 96 (51%) 44 (38%) 52 (70%)",
                          "189 rows, 59 events"));
}

static void
test_missing_counts (void)
{
  g_autoptr (GfRecipe) recipe = make_recipe ("airquality.csv", NULL);
  g_autofree char *text = NULL;

  gf_recipe_set_option (recipe, "table-by", "Month");
  assert_in_order (text = write_report (recipe), TEXTS ("Ozone, median", "Missing 37 5 21 5 5 1"));
}

/* A row with a frequency must count just as that many rows would. */
static void
test_frequencies (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (23);
  g_autoptr (GfTable) table = gf_test_read ("cars.csv");
  g_autoptr (GfSample) sample = gf_sample_new (table, NULL, 0, NULL, NULL, NULL, NULL);
  const GfColumn *column = gf_table_lookup (table, "speed"); /* It rises. */

  for (int run = 0; run < 50; run++)
    {
      double freq[50], expanded[150];
      guint of_row[50];
      gsize n = 0;
      g_autoptr (GArray) all = NULL;
      const GfDescription *first;

      for (gsize i = 0; i < G_N_ELEMENTS (freq); i++)
        {
          freq[i] = g_rand_int_range (rand, 1, 4);
          of_row[i] = g_rand_boolean (rand);
          for (int k = 0; k < freq[i] && of_row[i] == 0; k++)
            expanded[n++] = gf_column_get_numbers (column)[i];
        }
      all = gf_describe_column (column, &(GfStrata){ sample, freq, of_row, 2 }, NULL, NULL);
      first = (const GfDescription *) all->data;
      gf_assert_near (first->sd, gsl_stats_sd (expanded, 1, n), 1e-12);
      gf_assert_near (first->q1, gsl_stats_quantile_from_sorted_data (expanded, 1, n, 0.25), 1e-12);
      gf_assert_near (first->median, gsl_stats_median_from_sorted_data (expanded, 1, n), 1e-12);
      gf_assert_near (first->q3, gsl_stats_quantile_from_sorted_data (expanded, 1, n, 0.75), 1e-12);
    }
}

static void
test_events_of_trials (void)
{
  g_autoptr (GfTable) table = gf_test_read ("menarche.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "binomial: Menarche | trials(Total) ~ Age");

  g_assert_cmpfloat (gf_fit_count_cases (fit), ==, 3918);
  g_assert_cmpfloat (gf_fit_count_events (fit), ==, 2308);
}

static void
test_brief_report (void)
{
  g_autoptr (GfRecipe) recipe = make_recipe ("birthwt.csv", TEXTS (SMALL, LARGE));
  g_autoptr (GfNode) report = NULL;
  g_autoptr (GfPages) pages = NULL;
  g_autofree char *text = NULL;

  gf_recipe_name_model (recipe, 1, " Adjusted ");
  assert_in_order (text = write_report (recipe),
                   TEXTS ("Conclusion", "Model B is", "Table 1.", "Table 2. Model selection",
                          "(B) Adjusted", "6 −107.29 227.04 *0.0", "3 −113.56 233.25 6.2",
                          "Hosmer-Lemeshow", "(B) Results", "(B) How well", "Methods"));
  g_assert_null (strstr (text, "(A) Results"));
  pages = gf_pages_new (report = build_report (recipe), NULL, NULL, NULL);
  g_assert_cmpuint (gf_pages_get_n_pages (pages), <=, 8);

  for (const GfWriter *const *writer = gf_report_writers; *writer != NULL; writer++)
    {
      g_autofree char *path = gf_test_report_save (*writer, report);
      g_autofree char *written = gf_test_report_read (*writer, path);

      gf_assert_holds (written, "Figure ");
      gf_assert_holds (written, ". Residuals against fitted values.");
    }
}

static void
test_model_to_present (void)
{
  g_autoptr (GfRecipe) recipe = make_recipe ("birthwt.csv", TEXTS (SMALL, LARGE));
  g_autofree char *text = NULL;

  gf_recipe_set_option (recipe, gf_param_report_model.id, "A");
  gf_assert_holds (text = write_report (recipe), "(A) Results");
  g_assert_null (strstr (text, "(B) Results"));
}

static void
test_regression_table (void)
{
  g_autoptr (GfRecipe) recipe = make_recipe ("birthwt.csv", TEXTS (LARGE));
  g_autofree char *text = NULL;

  gf_recipe_set_steps (recipe, TEXTS ("label smoke Smoking"));
  gf_recipe_set_option (recipe, "crude", "true");
  assert_in_order (text = write_report (recipe),
                   TEXTS ("Crude", "black 26 11 Reference Reference", "white 96 23",
                          "0.29 (0.11 to 0.80)", "Smoking no 115 29 Reference",
                          "yes 74 30 2.02 (1.08 to 3.78) 0.028 2.87 (1.36 to 6.04)"));
}

static void
test_models_in_columns (void)
{
  g_autoptr (GfRecipe) recipe =
      make_recipe ("birthwt.csv", TEXTS ("binomial: low ~ smoke", LARGE, SMALL));
  g_autofree char *text = write_report (recipe);

  assert_in_order (
      text, TEXTS ("Effects in each model", "yes 74 30 2.02 (1.08 to 3.78) 2.87 (1.36 to 6.04)"));
}

static guint
count_plots (GfRecipe *recipe, const char *id)
{
  g_autoptr (GfNode) report = build_report (recipe);
  g_autoptr (GPtrArray) plots = gf_node_list_plots (report);
  guint n = 0;

  for (guint i = 0; i < plots->len; i++)
    n += g_str_equal (gf_plot_get_id (plots->pdata[i]), id);
  return n;
}

static void
test_pins_and_names_are_saved (void)
{
  g_autoptr (GfRecipe) recipe = make_recipe ("birthwt.csv", TEXTS (SMALL));
  g_autoptr (GfRecipe) reopened = NULL;
  g_autoptr (GBytes) saved = NULL;
  g_autofree char *left = NULL;

  g_assert_cmpuint (count_plots (recipe, "roc"), ==, 0);
  gf_recipe_set_option (recipe, GF_REPORT_PINS,
                        "A/classification/roc~low,A/residuals/qq~low,C/residuals/qq~low");
  g_assert_cmpuint (count_plots (recipe, "roc"), ==, 1);
  g_assert_cmpuint (count_plots (recipe, "qq"), ==, 1);

  gf_recipe_name_model (recipe, 0, "Crude\t<b>");
  gf_recipe_set_model (recipe, 0, LARGE, GF_FAMILY_CHOSEN);
  reopened = gf_saved_decode (saved = gf_saved_encode (recipe, "/"), "/");
  g_assert_cmpstr (reopened->models[0].name, ==, "Crude <b>");
  g_assert_cmpstr (left = gf_pins_toggle (reopened->options, "A/residuals/qq~low"), ==,
                   "A/classification/roc~low,C/residuals/qq~low");
}

static void
test_models_never_look_alike (void)
{
  const char *const *texts = TEXTS (
      "poisson: ptl ~ age", "poisson: ptl ~ age + offset(log(lwt))",
      "poisson: ptl ~ age + offset(log(bwt))", "poisson: ptl ~ 0 + age", "lwt ~ age",
      "lwt | weights(bwt) ~ age", "lwt ~ age; dispersion ~ race", "lwt ~ age; dispersion ~ smoke",
      "binomial: low ~ race", "binomial: low ~ factor(race, ref = \"white\")");
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");
  g_autoptr (GPtrArray) fits = gf_test_fit_together (table, texts);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GfViewModel models[GF_MAX_MODELS];

  for (guint i = 0; i < fits->len; i++)
    models[i] = (GfViewModel){ i, texts[i], fits->pdata[i] };
  for (guint i = 0; i < fits->len; i++)
    g_assert_true (g_hash_table_add (names, gf_model_dup_name (&models[i], models, fits->len)));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/paper/table-one", test_table_one);
  g_test_add_func ("/paper/missing-counts", test_missing_counts);
  g_test_add_func ("/paper/frequencies", test_frequencies);
  g_test_add_func ("/paper/events-of-trials", test_events_of_trials);
  g_test_add_func ("/paper/brief-report", test_brief_report);
  g_test_add_func ("/paper/model-to-present", test_model_to_present);
  g_test_add_func ("/paper/pins-and-names-are-saved", test_pins_and_names_are_saved);
  g_test_add_func ("/paper/models-never-look-alike", test_models_never_look_alike);
  g_test_add_func ("/paper/regression-table", test_regression_table);
  g_test_add_func ("/paper/models-in-columns", test_models_in_columns);
  return g_test_run ();
}
