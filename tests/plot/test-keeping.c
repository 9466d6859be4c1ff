/* An analysis keeps its plots' settings and its figure. */
#include "../engine/engine-support.h"
#include "engine/gf-figure-plan.h"
#include "plot/gf-plot-settings.h"

static GfOptions *
get_options (GfEngine *engine)
{
  return gf_engine_get_recipe (engine)->options;
}

static GfPlot *
find_shown (GfEngine *engine, const char *id)
{
  const GfResult *result;

  settle (engine);
  for (guint i = 0; (result = gf_engine_get_result (engine, GF_PAGE_FIT, i)) != NULL; i++)
    {
      g_autoptr (GPtrArray) plots = result->node != NULL ? gf_node_list_plots (result->node) : NULL;

      for (guint k = 0; plots != NULL && k < plots->len; k++)
        if (g_str_equal (gf_plot_get_id (plots->pdata[k]), id))
          return plots->pdata[k];
    }
  g_assert_not_reached ();
}

static void
add_fit_along (GfEngine *engine, const char *column)
{
  g_autofree char *plan = NULL;

  gf_engine_set_option (engine, "along", column);
  plan = gf_figure_plan_add (get_options (engine), find_shown (engine, "fit"));
  gf_engine_set_option (engine, GF_FIGURE_PLAN, plan);
}

static gpointer
list_plots (GfRun *run, gpointer data, GError **error)
{
  return gf_run_list_figure_plots (run, GF_RUN_OWN_ROWS, GF_AUDIENCE_WINDOW, error);
}

static GPtrArray *
wait_for_plots (GfEngine *engine)
{
  g_autoptr (GAsyncResult) result = NULL;

  gf_engine_run_async (engine, NULL, list_plots, NULL, NULL, (GDestroyNotify) g_ptr_array_unref,
                       NULL, store_result, &result);
  return gf_engine_run_finish (engine, wait_for (&result), NULL);
}

static void
test_saved_and_reported (void)
{
  g_autoptr (Engine) engine =
      new_engine (g_test_get_filename (G_TEST_DIST, "data", "mtcars.csv", NULL), "mpg ~ wt + hp");
  g_autofree char *saved = dup_scratch_path ("study.goodfit"),
                  *report = dup_scratch_path ("report.pdf");
  g_autoptr (GAsyncResult) saving = NULL, reporting = NULL;
  g_autofree char *id = NULL, *words = NULL;
  g_autoptr (GPtrArray) plots = NULL, none = NULL;

  add_fit_along (engine, "wt");
  add_fit_along (engine, "hp");
  id = gf_plot_dup_option_id (find_shown (engine, "fit"), &gf_param_plot_title);
  gf_engine_set_option (engine, id, "Power");
  gf_engine_undo (engine);
  g_assert_null (gf_options_lookup (get_options (engine), id));
  gf_engine_set_option (engine, id, "Horsepower");

  gf_engine_save_async (engine, saved, store_result, &saving);
  g_assert_true (gf_engine_write_finish (engine, wait_for (&saving), NULL));
  g_assert_true (open_file (engine, saved, GF_OPEN_AFRESH, NULL));
  plots = wait_for_plots (engine);
  g_assert_cmpstr (gf_plot_get_label (plots->pdata[0], GF_X), ==, "wt");
  g_assert_cmpstr (gf_plot_get_label (plots->pdata[1], GF_X), ==, "hp");

  /* The title shows on the model's page and in the figure. */
  gf_engine_export_report_async (engine, report, store_result, &reporting);
  g_assert_true (gf_engine_write_finish (engine, wait_for (&reporting), NULL));
  g_assert_true (g_spawn_sync (NULL, (char *[]){ (char *) "pdftotext", report, (char *) "-", NULL },
                               NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &words, NULL, NULL, NULL));
  g_assert_true (
      g_regex_match_simple ("Horsepower.*\\(b\\) +Horsepower", words, G_REGEX_DOTALL, 0));

  gf_engine_remove_model (engine, 0);
  none = wait_for_plots (engine);
  g_assert_true (none->len == 2 && none->pdata[0] == NULL && none->pdata[1] == NULL);
}

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  g_test_add_func ("/keeping/saved-and-reported", test_saved_and_reported);
  return g_test_run ();
}
